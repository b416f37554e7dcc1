// oriel._native. The package gives it columns of the right types, and of one length.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "batch.hpp"
#include "stream.hpp"

namespace oriel_python {
namespace {

void bind_query(nb::module_& module) {
  using oriel::query;
  nb::enum_<oriel::policy_kind>(module, "Kind")
      .value("frame", oriel::policy_kind::frame)
      .value("window", oriel::policy_kind::window)
      .value("grid", oriel::policy_kind::grid);
  const auto reach = [](const query& asked) -> std::optional<std::pair<std::int64_t, std::size_t>> {
    if (const auto found = asked.reach()) return std::pair(found->time.count(), found->rows);
    return std::nullopt;
  };
  nb::class_<query>(module, "Query")
      .def("__init__", &make_query, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none(),
           nb::arg().none())
      .def_prop_ro("kind", &query::kind)
      .def_prop_ro("reads_signal", &query::reads_signal)
      .def_prop_ro("reads_times", &query::reads_times)
      .def_prop_ro("reach", reach)
      .def("rolling", &rolling)
      .def("run_sorted", &run_sorted)
      .def("run_by_text", &run_by_text)
      .def("run_keyed", &run_keyed<std::int32_t>)
      .def("run_keyed", &run_keyed<std::int64_t>);
}

void bind_stream(nb::module_& module) {
  using length = std::optional<std::string_view>;
  const auto counters = [](stream& live) {
    const oriel::stream_counters counted = live.counters();
    nb::dict all;
    all["accepted"] = counted.accepted;
    all["late"] = counted.late;
    all["revised"] = counted.revised;
    all["duplicate"] = counted.duplicate;
    all["skipped_windows"] = counted.skipped_windows;
    return all;
  };
  nb::class_<stream>(module, "Stream")
      .def(nb::init<const oriel::query&, std::size_t, bool, length, length, bool>(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg())
      .def("push", &stream::push)
      .def("advance_to", &stream::advance_to)
      .def("flush", &stream::flush)
      .def("save", &stream::save)
      .def("restore", &stream::restore)
      .def("migrate", &stream::migrate)
      .def("counters", counters);
}

}  // namespace
}  // namespace oriel_python

NB_MODULE(_native, module) {
  const nanobind::exception<oriel::error> error(module, "Error", PyExc_ValueError);
  error.attr("__module__") = "oriel";
  error.attr("__doc__") = "oriel refused the words, the rows or a checkpoint.";
  module.def("scale_times", &oriel_python::scale_times);
  oriel_python::bind_query(module);
  oriel_python::bind_stream(module);
}
