// What the drivers may ask of a cursor beyond the public concept, with the answers for one that does not say.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/core/error.hpp>
#include <oriel/core/time.hpp>
#include <oriel/core/window_policy.hpp>
#include <utility>

namespace oriel::detail {

/// Base classes that mark the policies of `rolling` and `resample`; any other is for `aggregate`.
struct rolling_policy {};
struct grid_policy {};

template <class Policy>
concept rolling_frame = std::derived_from<Policy, rolling_policy>;
template <class Policy>
concept resampling_grid = std::derived_from<Policy, grid_policy>;
template <class Policy>
concept counts_rows = requires(const Policy& policy) { reach_of(policy); };
template <class Policy>
concept timed_bounds = !rolling_frame<Policy> || Policy::bounded_in_time;

/// A batch call may make this many windows, and two more for each row.
inline constexpr std::uint64_t default_window_limit = 100'000'000;

struct window_count {
  std::uint64_t at_most = 0;
  bool exact = false;
};

struct cursor_defaults {
  /// Windows with fewer rows are dropped.
  std::size_t fewest_rows = 0;
  /// Replaces the default limit on the number of windows.
  std::optional<std::uint64_t> limit;
  /// Every frame starts at row 0. `oldest()` then leaves out the rows that frames already hold.
  bool only_grows = false;
  /// The times of rows whose windows all have bounds that the time type can hold.
  tick_range reportable;
  /// How long before its rows a window may start.
  ticks reach_back = last_tick;
  /// How many windows a single row can bring about.
  std::uint64_t windows_per_row = 1;

  /// Whether no window will tell a new row at `time` from the newest one. A stream then merges the
  /// two into one row of the timeline, at the later time.
  static bool joins(const timeline auto& /*rows*/, ticks /*time*/) { return false; }

  /// Called when the windows feed a time-weighted aggregator, which has a value without rows.
  static void expect_signal() {}

  /// Before a batch call, for policies that can make far more windows than there are rows.
  static window_count count(const timeline auto& /*rows*/, bool /*must_be_exact*/) { return {}; }
  static void check_bounds(const timeline auto& /*rows*/) {}
};

/// A user's cursor, held to the rules that the engines rely on.
template <window_cursor Cursor>
class checked_cursor : public cursor_defaults {
 public:
  explicit checked_cursor(Cursor cursor) : cursor_(std::move(cursor)) {}

  std::optional<frame> next(const timeline auto& rows) {
    const std::optional<frame> found = cursor_.next(rows);
    if (found) {
      require(found->first >= floor_.first && found->last >= floor_.last && found->first <= found->last &&
                  found->last <= rows.size(),
              "a window policy gave rows [", found->first, ", ", found->last, ") of ", rows.size(),
              " after [", floor_.first, ", ", floor_.last, "); both ends must only move forward");
      require(found->start >= floor_.start && found->end >= floor_.end && found->start <= found->end,
              "a window policy gave the bounds ", found->start, " and ", found->end,
              "; they must be in order, and only move forward");
      floor_ = *found;
    }
    floor_.first = larger(floor_.first, lesser<std::size_t>(cursor_.oldest(), rows.size()));
    return found;
  }

  [[nodiscard]] std::size_t oldest() const { return floor_.first; }

 private:
  Cursor cursor_;
  frame floor_{0, 0, first_tick, first_tick};
};

template <class Time, bool ReadsSignal, class Policy>
auto start_cursor(const Policy& policy) {
  static_assert(!std::same_as<Time, no_time> || counts_rows<Policy>,
                "oriel: only rows:: frames work without times; pass series{times, values}");
  static_assert(!ReadsSignal || timed_bounds<Policy>,
                "oriel: time weighting needs bounds in time; use a bounded range:: frame or a window");
  auto cursor = policy.start(time_scale<Time>{});
  if constexpr (std::derived_from<decltype(cursor), cursor_defaults>) {
    if constexpr (ReadsSignal) cursor.expect_signal();
    return cursor;
  } else {
    static_assert(window_policy<Policy, Time>,
                  "oriel: a window policy's start(scale) must give a cursor with next(rows) and oldest()");
    return checked_cursor{std::move(cursor)};
  }
}

/// `timeline::first_after` over anything indexed by row. Short hops take no unpredictable branch,
/// middling ones read in the order that the prefetcher expects, and long ones gallop.
template <class Rows>
ORIEL_DETAIL_INLINE std::size_t search_after(const Rows& rows, std::size_t row, ticks time) {
  constexpr std::size_t probe = 4;
  constexpr std::size_t even_strides = 32;
  const std::size_t size = rows.size();
  if (row + probe <= size && rows[row + probe - 1] <= time) {
    std::size_t stride = probe;
    for (std::size_t taken = 0; row + stride <= size && rows[row + stride - 1] <= time; ++taken) {
      row += stride;
      if (taken >= even_strides) stride *= 2;
    }
    while (stride > probe) {
      stride /= 2;
      if (row + stride <= size && rows[row + stride - 1] <= time) row += stride;
    }
  }
  if (row + probe <= size) {
    return row + std::size_t{rows[row] <= time} + std::size_t{rows[row + 1] <= time} +
           std::size_t{rows[row + 2] <= time};
  }
  while (row < size && rows[row] <= time) ++row;
  return row;
}

/// The first row from `row` on whose time is at or after `time`.
template <timeline Rows>
ORIEL_DETAIL_INLINE std::size_t first_from(const Rows& rows, std::size_t row, ticks time) {
  return time == first_tick ? row : rows.first_after(row, time - 1);
}

}  // namespace oriel::detail
