#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <oriel/core/length.hpp>
#include <oriel/window/options.hpp>
#include <oriel/window/schedule.hpp>
#include <oriel/window/wall_clock.hpp>
#include <ratio>
#include <utility>

namespace oriel {
namespace detail {

/// A whole number of days or of months. Periods are numbered from the one that starts on `first_day`.
struct calendar_period {
  /// The calendar reaches this far from 1970, either way.
  static constexpr std::int64_t farthest_day = 8'000LL * 365;

  std::int64_t count = 1;
  bool in_months = false;
  std::int64_t first_day = 0;

  /// Days since 1970; beyond `farthest_day`, only some day that is as far.
  [[nodiscard]] std::int64_t day_of(std::int64_t number) const {
    const std::int64_t units = number * count;
    if (!in_months) return first_day + units;
    using namespace std::chrono;
    const months since_1970(static_cast<int>(larger(lesser(units, farthest_day / 15), -farthest_day / 15)));
    return sys_days((year(1970) / January + since_1970) / 1).time_since_epoch().count();
  }

  /// The period that holds `day`, give or take one.
  [[nodiscard]] std::int64_t number_near(std::int64_t day) const {
    constexpr std::int64_t days_in_400_years = 146'097;
    return floor_divide(in_months ? floor_divide(day * 400 * 12, days_in_400_years) : day - first_day, count);
  }
};

/// Each boundary is computed from its number, never from the one before, so nothing drifts.
template <class Time>
class calendar_schedule {
 public:
  static constexpr bool points = false;

  calendar_schedule(calendar_period period, wall_clock clock, ticks offset)
      : period_(period), clock_(std::move(clock)), offset_(floor_seconds(offset)) {
    require(-farthest < offset_ && offset_ < farthest, "a calendar's offset of ", offset_, " s is too large");
    if constexpr (tick::den > 1) offset_ticks_ = floor_modulo(offset, tick::den);
    // Whole seconds that leave room for the offset's fraction of one.
    const std::int64_t from = floor_seconds(unshifted(range_of<Time>.from));
    const std::int64_t through = floor_seconds(unshifted(range_of<Time>.through));
    seconds_ = {from < 0 ? larger(from, -farthest) + 1 : 0, lesser(through, farthest) - 1};
    first_ = last_number([&](std::int64_t number) { return moment(number).seconds < seconds_.from; },
                         seconds_.from) +
             1;
    last_ = last_number([&](std::int64_t number) { return moment(number).seconds <= seconds_.through; },
                        seconds_.through);
  }

  [[nodiscard]] std::uint64_t size() const { return last_ > first_ ? distance(first_, last_) : 0; }

  slot operator[](std::uint64_t window) const {
    const std::int64_t number = step_forward(first_, window);
    const ticks start = boundary(number);
    const ticks end = boundary(number + 1);
    return {start, end, {start, end - 1}};
  }

  [[nodiscard]] std::uint64_t ended_before(ticks time) const { return larger(boundaries_up_to(time), 1) - 1; }
  [[nodiscard]] std::uint64_t begun_by(ticks time) const { return lesser(boundaries_up_to(time), size()); }

  [[nodiscard]] tick_range reportable() const {
    if (size() == 0) return {last_tick, first_tick};
    return {rounded_boundary(first_), rounded_boundary(last_) - 1};
  }

 private:
  using tick = typename time_traits<Time>::period;
  static_assert(tick::num == 1 || tick::den == 1,
                "oriel: a calendar needs ticks that divide a second, or whole seconds");
  static constexpr std::int64_t farthest = calendar_period::farthest_day * seconds_per_day;

  static ticks unshifted(ticks time) {
    return zero_tick<Time> != 0 && time >= 0 ? last_tick : time ^ zero_tick<Time>;
  }

  static std::int64_t floor_seconds(ticks count) {
    return checked_multiply(floor_divide(count, tick::den), tick::num)
        .value_or(count < 0 ? first_tick : last_tick);
  }

  [[nodiscard]] wall_clock::moment moment(std::int64_t number) const {
    const std::int64_t wall_time = period_.day_of(number) * seconds_per_day + offset_;
    const bool beyond = wall_time < -farthest - seconds_per_day || wall_time > farthest + seconds_per_day;
    return beyond ? wall_clock::moment{wall_time, false} : clock_.first_showing(wall_time);
  }

  [[nodiscard]] static ticks ticks_at(wall_clock::moment when, ticks fraction) {
    return (-floor_divide(-when.seconds * tick::den, tick::num) + (when.skipped ? 0 : fraction)) ^
           zero_tick<Time>;
  }
  [[nodiscard]] ticks rounded_boundary(std::int64_t number) const {
    return ticks_at(moment(number), offset_ticks_);
  }

  [[nodiscard]] ticks boundary(std::int64_t number) const {
    const wall_clock::moment when = moment(number);
    require(when.seconds % tick::num == 0, "a calendar boundary at ", when.seconds,
            " s is not a whole number of the series' ticks; use a finer time type");
    return ticks_at(when, offset_ticks_);
  }

  /// The last period for which `holds` is true, searching from the one around `seconds`.
  [[nodiscard]] std::int64_t last_number(auto holds, std::int64_t seconds) const {
    std::int64_t number = period_.number_near(floor_divide(seconds - offset_, seconds_per_day));
    while (!holds(number)) --number;
    while (holds(number + 1)) ++number;
    return number;
  }

  [[nodiscard]] std::uint64_t boundaries_up_to(ticks time) const {
    if (size() == 0 || time < range_of<Time>.from) return 0;
    const auto reached = [&](std::int64_t number) {
      return number < first_ || (number <= last_ && rounded_boundary(number) <= time);
    };
    const std::int64_t seconds =
        larger(lesser(floor_seconds(unshifted(time)), seconds_.through), seconds_.from);
    return distance(first_ - 1, last_number(reached, seconds));
  }

  calendar_period period_;
  wall_clock clock_;
  std::int64_t offset_;     // whole seconds
  ticks offset_ticks_ = 0;  // and the rest
  tick_range seconds_;      // what both the time type and the calendar reach
  std::int64_t first_ = 0;  // the numbers of the first and last boundaries in that range
  std::int64_t last_ = 0;
};

template <class Time>
concept civil_time = std::same_as<typename Time::clock, std::chrono::system_clock> ||
                     std::same_as<typename Time::clock, std::chrono::local_t>;

class calendar_window : public with_min_rows<calendar_window> {
 public:
  explicit calendar_window(calendar_period period) : period_(period) {}

  /// Uses the zone's midnights. It must outlive this window and any stream made from it.
  template <zone_pointer Zone>
  [[nodiscard]] calendar_window in(Zone zone) const {
    if constexpr (std::equality_comparable_with<Zone, std::nullptr_t>)
      require(zone != nullptr, "the time zone is null");
    calendar_window changed = *this;
    changed.clock_ = wall_clock(std::move(zone));
    return changed;
  }

  /// Starts each window this long after midnight, by the wall clock.
  [[nodiscard]] calendar_window offset(length<family::chrono> shift) const {
    calendar_window changed = *this;
    changed.offset_ = shift;
    return changed;
  }

  /// Also reports the empty windows between the first and the last that hold a row.
  [[nodiscard]] calendar_window keep_empty() const {
    calendar_window changed = *this;
    changed.keep_empty_ = true;
    return changed;
  }

  template <class Time>
  [[nodiscard]] auto start(time_scale<Time> /*scale*/) const {
    static_assert(civil_time<Time>,
                  "oriel: a calendar needs dates; use std::chrono::sys_time as the time type");
    scheduled_cursor cursor(calendar_schedule<Time>(period_, clock_, exact_ticks<Time>(offset_)),
                            keep_empty_);
    cursor.fewest_rows = fewest_rows_;
    return cursor;
  }

 private:
  calendar_period period_;
  wall_clock clock_;
  length<family::chrono> offset_;
  bool keep_empty_ = false;
};

}  // namespace detail

/// Windows of whole days, weeks, months or years, from one local midnight to another. Weeks start on
/// Monday, and multiples count from 1970.
///
///     aggregate(s, calendar(std::chrono::months{1}).in(zone).offset(6h), sum())
template <class Rep, class Period>
[[nodiscard]] detail::calendar_window calendar(std::chrono::duration<Rep, Period> size) {
  using namespace std::chrono;
  constexpr bool in_months = Period::num % months::period::num == 0;
  constexpr bool in_weeks = Period::num == weeks::period::num;
  static_assert(
      detail::integer<Rep> && Period::den == 1 && (in_months || Period::num % days::period::num == 0),
      "oriel: a calendar counts days, weeks, months or years; use tumbling(...) for other lengths");
  constexpr std::int64_t units = Period::num / (in_months ? months::period::num : days::period::num);
  constexpr std::int64_t most = detail::calendar_period::farthest_day / (in_months ? 31 : 1) / units;
  const auto count = detail::saturate_to<std::int64_t>(size.count());
  detail::require(count > 0 && count <= most, "a calendar window's size must be from 1 to ", most,
                  ", but is ", count);
  constexpr std::int64_t monday_before_1970 = -3;
  return detail::calendar_window({count * units, in_months, in_weeks ? monday_before_1970 : 0});
}

}  // namespace oriel
