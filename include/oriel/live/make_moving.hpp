// Picks how a moving window holds its frame.
#pragma once

#include <cstddef>
#include <oriel/live/lateness.hpp>
#include <oriel/live/moving.hpp>
#include <oriel/live/windower/moving_frames.hpp>
#include <utility>

namespace oriel {
namespace detail {

template <class Time, class Row, bool Drops, class Shape, class... Aggregators>
auto moving_over(const Shape& shape, const Aggregators&... aggregators) {
  static_assert(rolling_frame<Shape>,
                "oriel: make_moving takes a rows:: or range:: frame; for a window, use make_stream");
  auto made = detail::define_live<Time, Row>(shape, aggregators...);
  using definition = decltype(made);
  if constexpr (may_fit_ring<definition>) {
    return moving_window<counted_frame<definition>, Drops>(std::in_place, std::move(made));
  } else {
    return moving_window<cursor_frame<definition>, Drops>(std::in_place, std::move(made));
  }
}

template <class Time, class Row, bool Drops, std::size_t Width, class... Aggregators>
ORIEL_DETAIL_INLINE constexpr auto moving_over(const fixed_row_frame<Width>& /*shape*/,
                                               const Aggregators&... aggregators) {
  static_assert(Width <= widest_ring,
                "oriel: this frame is too wide to lie in an object; use rows::trailing(n)");
  using definition = decltype(detail::define_live<Time, Row>(std::declval<row_frame>(), aggregators...));
  return moving_window<fixed_frame<definition, Width>, Drops>(
      std::in_place, detail::make_plans<Time, Row, policy_kind::frame>(aggregators...));
}

}  // namespace detail

/// A trailing frame whose result comes at once with each row. A row that goes back in time is an error.
///
///     auto quotes = make_moving<Time, double>(range::trailing(5min), median(), stddev());
///     auto [mid, sd] = quotes.push(t, price);
template <class Time, class Value, detail::stream_policy Frame, class... Aggregators>
[[nodiscard]] ORIEL_DETAIL_INLINE constexpr auto make_moving(const Frame& shape,
                                                             const Aggregators&... aggregators) {
  detail::require_time<Time>();
  return detail::moving_over<Time, Value, false>(shape, aggregators...);
}

/// With `lateness(0)`, such a row is counted as late and left out, and the result is the one before.
template <class Time, class Value, detail::stream_lateness Lateness, class Frame, class... Aggregators>
[[nodiscard]] ORIEL_DETAIL_INLINE constexpr auto make_moving(const Lateness& allowed, const Frame& shape,
                                                             const Aggregators&... aggregators) {
  detail::require_time<Time>();
  detail::require(allowed.is_plain_zero(),
                  "a moving window answers at once, so it takes only lateness(0); to wait for late rows, use "
                  "make_stream");
  return detail::moving_over<Time, Value, true>(shape, aggregators...);
}

/// For a `rows::` frame, which needs no time. With `rows::trailing<N>()` it needs no heap either.
///
///     constinit auto despike = make_moving<std::int16_t>(rows::trailing<9>(), percentile_disc(0.5));
template <class Value, class Frame, class... Aggregators>
[[nodiscard]] ORIEL_DETAIL_INLINE constexpr auto make_moving(const Frame& shape,
                                                             const Aggregators&... aggregators) {
  return detail::moving_over<detail::no_time, Value, false>(shape, aggregators...);
}

}  // namespace oriel
