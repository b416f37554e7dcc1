// A query, and what it does with whole columns.
#pragma once

#include <nanobind/stl/tuple.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "arrays.hpp"

namespace oriel_python {

/// A `Zone` of _zones.py, as a calendar asks for one.
class python_zone {
 public:
  struct period {
    std::chrono::seconds offset;
    std::chrono::sys_seconds begin;
    std::chrono::sys_seconds end;
  };

  explicit python_zone(nb::object zone)
      : name_(nb::cast<std::string>(zone.attr("name"))), zone_(std::move(zone)) {}
  python_zone(const python_zone&) = delete;
  python_zone& operator=(const python_zone&) = delete;
  ~python_zone() {
    const nb::gil_scoped_acquire acquired;
    zone_.reset();
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] period get_info(std::chrono::sys_seconds time) const {
    using std::chrono::seconds;
    using std::chrono::sys_seconds;
    const nb::gil_scoped_acquire acquired;
    const auto [offset, begin, end] = nb::cast<std::tuple<std::int64_t, std::int64_t, std::int64_t>>(
        zone_.attr("period_at")(time.time_since_epoch().count()));
    return {seconds(offset), sys_seconds(seconds(begin)), sys_seconds(seconds(end))};
  }

 private:
  std::string name_;
  nb::object zone_;
};

inline void make_query(oriel::query* place, std::string_view window, std::string_view statistics,
                       std::optional<std::size_t> min_rows, bool keep_empty,
                       std::optional<std::string_view> max_gap, nb::object zone) {
  oriel::query_options options{.min_rows = min_rows, .keep_empty = keep_empty};
  if (max_gap) options.max_gap = oriel::query::parse_length(*max_gap);
  if (!zone.is_none()) options.zone = std::make_shared<const python_zone>(std::move(zone));
  new (place) oriel::query(window, statistics, options);
}

/// `values` is `series` columns end to end, and so is each statistic's result.
inline nb::list rolling(const oriel::query& asked, const lent<double>& values, std::size_t series) {
  auto results = without_gil([&] {
    const std::size_t rows = series == 0 ? 0 : values.size() / series;
    auto all = asked.run(span_of(values).first(rows)).columns;
    for (std::vector<double>& column : all) column.reserve(values.size());
    for (std::size_t next = 1; next < series; ++next) {
      const auto more = asked.run(span_of(values).subspan(next * rows, rows)).columns;
      for (std::size_t place = 0; place < all.size(); ++place)
        all[place].insert(all[place].end(), more[place].begin(), more[place].end());
    }
    return all;
  });
  return each_given_away(results);
}

/// The keys, the columns of times that place each result, and the results.
template <class Key>
nb::tuple parts_of(oriel::keyed_query_table<Key>& found, oriel::policy_kind kind, nb::object keys) {
  nb::list places;
  if (kind == oriel::policy_kind::window) places = all_given_away(found.starts, found.ends);
  if (kind == oriel::policy_kind::grid) places = all_given_away(found.times);
  return nb::make_tuple(keys, places, each_given_away(found.columns));
}

template <class Key>
nb::tuple run_keyed(const oriel::query& asked, const lent<Key>& keys, const lent<std::int64_t>& times,
                    const std::vector<lent<double>>& values) {
  auto found =
      without_gil([&] { return asked.run_columns(span_of(keys), times_of(times), columns_of(values)); });
  return parts_of(found, asked.kind(), given_away(std::move(found.keys)));
}

inline nb::tuple run_by_text(const oriel::query& asked, const lent<std::int64_t>& key_offsets,
                             const lent<std::uint8_t>& key_text, const lent<std::int64_t>& times,
                             const std::vector<lent<double>>& values) {
  const lent_texts given(key_offsets, key_text);
  const auto key_of = [&](std::size_t row) { return given[row]; };
  gathered_texts keys;
  auto found = without_gil([&] {
    const auto each_key = std::views::iota(std::size_t{0}, times.size()) | std::views::transform(key_of);
    auto table = asked.run_columns(each_key, times_of(times), columns_of(values));
    for (const std::string_view key : table.keys) keys.push_back(key);
    return table;
  });
  return parts_of(found, asked.kind(), all_given_away(keys.offsets, keys.text));
}

/// The caller has seen that the times are in order.
inline nb::tuple run_sorted(const oriel::query& asked, const lent<std::int64_t>& times,
                            const std::vector<lent<double>>& values) {
  auto found = without_gil(
      [&] { return asked.run_columns(oriel::assume_sorted, times_of(times), columns_of(values)); });
  return parts_of(found, asked.kind(), nb::none());
}

}  // namespace oriel_python
