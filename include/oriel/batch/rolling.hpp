#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <oriel/batch/by_column.hpp>
#include <oriel/batch/job.hpp>
#include <oriel/batch/row_output.hpp>
#include <oriel/engine/select.hpp>
#include <oriel/protocol/cursor.hpp>
#include <ranges>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel {
namespace detail {

template <class View, class Frame, class Shapes, class... Plans>
auto frame_cutter(const View& input, const Frame& shape, const plan_set<Shapes, Plans...>& /*plans*/) {
  static_assert(rolling_frame<Frame>,
                "oriel: rolling takes a rows:: or range:: frame, such as rows::trailing(11); for a window, "
                "use aggregate");
  [[maybe_unused]] auto cursor =
      detail::start_cursor<time_of_t<View>, row_of_t<View>, any_reads_signal<Plans...>>(shape);
  if constexpr (provides::offsets<Frame>) {
    return row_cutter<View, Plans...>(input, row_reach::of(shape.offsets()));
  } else {
    return cursor_cutter(input, std::move(cursor), detail::reader_of(shape));
  }
}

template <class View, class Cutter, class Plans, class... Targets>
void roll_into(const executor auto& threads, const View& input, Cutter cutter, const Plans& plans,
               std::tuple<Targets*...> targets) {
  if constexpr (requires { input.columns; }) {
    column_job<decltype(input.rows.values), Plans, decltype(targets)> work{&input, cutter.reach(), &plans,
                                                                           targets};
    threads.run(work);
  } else if constexpr (View::reordered) {
    scattered_output<std::tuple<Targets*...>, typename Plans::results> output{targets, input.origins()};
    detail::run_job(threads, input, std::move(cutter), output, plans);
  } else {
    direct_output<Targets...> output{targets};
    detail::run_job(threads, input, std::move(cutter), output, plans);
  }
}

template <class View, class Cutter, class Plans>
auto roll(const executor auto& threads, const View& input, Cutter cutter, const Plans& plans) {
  appended_output<typename Plans::results> output;
  output.columns.reserve(input.size());
  if constexpr (View::reordered) {
    detail::roll_into(threads, input, std::move(cutter), plans, output.columns.extend(input.size(), [] {}));
  } else {
    detail::run_job(threads, input, std::move(cutter), output, plans);
  }
  return std::move(output.columns).take();
}

template <class Out>
auto spans_of(Out& out) {
  if constexpr (std::ranges::contiguous_range<Out>) {
    return std::tuple{std::span(std::ranges::data(out), std::ranges::size(out))};
  } else {
    return std::apply([](auto&... each) { return std::tuple_cat(detail::spans_of(each)...); }, out);
  }
}

/// Later frames would read what earlier ones wrote.
template <class Column, class T>
void require_apart([[maybe_unused]] const Column& column, [[maybe_unused]] std::span<T> out) {
  if constexpr (std::is_pointer_v<Column>) {
    const auto before = [](const void* a, const void* b) { return std::ranges::less{}(a, b); };
    require(!before(column, out.data() + out.size()) || !before(out.data(), column + out.size()),
            "the output overlaps the input; write to other memory");
  } else if constexpr (requires { column.visit_parts(std::identity()); }) {
    column.visit_parts([&](const auto& part) { detail::require_apart(part, out); });
  }
}

template <class View, class Plans, class... Targets>
std::tuple<Targets*...> checked_targets(const View& input, const Plans& /*plans*/,
                                        const std::tuple<std::span<Targets>...>& spans) {
  static_assert(
      std::same_as<std::tuple<Targets...>, typename Plans::results>,
      "oriel: rolling_into needs one writable span for each aggregator, of the type that rolling would give");
  const auto checked = [&](auto out) {
    if (out.size() != input.size()) {
      fail(error_kind::length_mismatch, "the output has room for ", out.size(), " results but there are ",
           input.size(), " rows; give one place for every row");
    }
    if constexpr (requires { input.rows; }) {
      detail::require_apart(input.rows.times, out);
      detail::require_apart(input.rows.values, out);
    }
    return out.data();
  };
  return std::apply([&](auto... each) { return std::tuple{checked(each)...}; }, spans);
}

}  // namespace detail

template <detail::batch_input Input, class Frame, class... Aggregators>
[[nodiscard]] auto rolling(const detail::executor auto& threads, const Input& input, const Frame& shape,
                           const Aggregators&... aggregators) {
  auto view = detail::view_of(input);
  const auto plans = detail::plans_for<decltype(view), policy_kind::frame>(aggregators...);
  return detail::roll(threads, view, detail::frame_cutter(view, shape, plans), plans);
}

/// One result for each row, in the input's own row order: a vector, or a tuple of them for several
/// aggregators. Working memory grows with the frame, not with the series.
///
///     auto [mean, p95] = rolling(s, range::trailing(5min), avg(), percentile_cont(0.95));
template <detail::batch_input Input, class Frame, class... Aggregators>
[[nodiscard]] auto rolling(const Input& input, const Frame& shape, const Aggregators&... aggregators) {
  return oriel::rolling(detail::one_thread{}, input, shape, aggregators...);
}

template <class Out, detail::batch_input Input, class Frame, class... Aggregators>
void rolling_into(const detail::executor auto& threads, Out&& out, const Input& input, const Frame& shape,
                  const Aggregators&... aggregators) {
  auto view = detail::view_of(input);
  const auto plans = detail::plans_for<decltype(view), policy_kind::frame>(aggregators...);
  detail::roll_into(threads, view, detail::frame_cutter(view, shape, plans), plans,
                    detail::checked_targets(view, plans, detail::spans_of(out)));
}

/// `rolling` into the caller's memory: a span, or a tuple of them for several aggregators.
template <class Out, detail::batch_input Input, class Frame, class... Aggregators>
  requires(!detail::executor<std::remove_cvref_t<Out>>)
void rolling_into(Out&& out, const Input& input, const Frame& shape, const Aggregators&... aggregators) {
  oriel::rolling_into(detail::one_thread{}, out, input, shape, aggregators...);
}

}  // namespace oriel
