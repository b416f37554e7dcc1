#pragma once

#include <cstdint>
#include <oriel/live/progress.hpp>
#include <oriel/protocol/schedule.hpp>
#include <utility>

namespace oriel::detail {

/// A stretch of time inside which no window starts or ends.
struct slice {
  tick_range times = no_times;     // from some time in it, through its last
  std::uint64_t first_window = 0;  // that does not end before it
  bool is_in_window = false;       // a grid's slices all count as in one
};

/// A schedule as a stream reads it: only the windows that are reported, and the slices between their bounds.
template <window_schedule Windows>
class slices {
 public:
  constexpr explicit slices(scheduled_windows<Windows> given)
      : windows_(std::move(given.windows)), options_(given.options) {
    options_.last = lesser(options_.last, windows_.size());
    reports_empty_ = (options_.keep_empty || options_.fixed || windows_.points) && options_.fewest_rows == 0;
    options_.fixed = options_.fixed && reports_empty_;
  }

  [[nodiscard]] constexpr const schedule_options& options() const { return options_; }
  [[nodiscard]] bool are_points() const { return windows_.points; }
  [[nodiscard]] bool reports_empty() const { return reports_empty_; }
  /// The longest run of empty windows that is reported.
  [[nodiscard]] std::uint64_t limit() const { return options_.limit.value_or(options_.default_empty_run); }

  ORIEL_DETAIL_INLINE placement operator[](std::uint64_t number) const { return windows_[number]; }

  /// The first window that does not end before `time`, or the end of those reported.
  [[nodiscard]] ORIEL_DETAIL_INLINE_FOR_SPEED std::uint64_t first_holding(ticks time) const {
    if (recent_.times.holds(time)) return recent_.first_window;
    return lesser(larger(windows_.ended_before(time), options_.first), options_.last);
  }

  /// The first window that starts after `time`, or the end of those reported.
  [[nodiscard]] std::uint64_t first_after(ticks time) const {
    return lesser(larger(windows_.begun_by(time), options_.first), options_.last);
  }

  /// The first window whose bound `end` is not before `time`. Its last time is that, or the tick before.
  [[nodiscard]] std::uint64_t first_ending_from(ticks time) const {
    if (time == first_tick) return 0;
    const std::uint64_t number = first_holding(time - 1);
    return number < options_.last && windows_[number].end < time ? first_holding(time) : number;
  }

  /// Keys mostly ask about the same slice in turn, so the last answer is kept.
  ORIEL_DETAIL_INLINE const slice& around(ticks time) {
    if (!recent_.times.holds(time)) [[unlikely]]
      recent_ = find(time);
    return recent_;
  }

  [[nodiscard]] ticks last_of_slice(ticks time) const { return find(time).times.through; }

  [[nodiscard]] bool is_in_window(ticks time) const { return find(time).is_in_window; }

 private:
  [[nodiscard]] ORIEL_DETAIL_NOINLINE slice find(ticks time) const {
    const std::uint64_t number = first_holding(time);
    if (number >= options_.last) return {{time, last_tick}, number, windows_.points};
    const tick_range held = windows_[number].held;
    if (!windows_.points && time < held.from) return {{time, held.from - 1}, number, false};
    if constexpr (Windows::overlaps) {
      // Other windows may start or end between this one's start and `time`.
      const std::uint64_t later = first_after(time);
      const ticks before_later = later < options_.last ? windows_[later].held.from - 1 : last_tick;
      return {{time, lesser(held.through, before_later)}, number, true};
    } else {
      return {{lesser(time, held.from), held.through}, number, true};
    }
  }

  Windows windows_;
  schedule_options options_;
  bool reports_empty_;
  slice recent_;
};

}  // namespace oriel::detail
