#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <oriel/core/length.hpp>
#include <oriel/window/calendar_schedule.hpp>
#include <oriel/window/min_rows.hpp>
#include <oriel/window/schedule.hpp>
#include <oriel/window/wall_clock.hpp>
#include <tuple>
#include <utility>

namespace oriel {
namespace detail {

template <class Time>
concept civil_time = std::same_as<typename Time::clock, std::chrono::system_clock> ||
                     std::same_as<typename Time::clock, std::chrono::local_t>;

template <class Period, class Unit>
concept multiple_of = Period::den == 1 && Period::num % Unit::period::num == 0;

class calendar_window : public with_min_rows<calendar_window> {
 public:
  explicit calendar_window(calendar_period period) : period_(period) {}

  /// Uses the zone's wall clock. It must outlive this window and any stream made from it.
  template <zone_pointer Zone>
  [[nodiscard]] calendar_window in(Zone zone) const {
    require(!detail::is_null_zone(zone), "the time zone is null");
    return in(wall_clock(std::move(zone)));
  }
  [[nodiscard]] calendar_window in(const wall_clock& clock) const {
    return with(&calendar_window::clock_, clock);
  }

  /// A date on which a window starts; for months and years, a 1st.
  [[nodiscard]] calendar_window origin(std::chrono::year_month_day date) const {
    require(date.ok(), "a calendar's origin is not a valid date");
    require(!period_.in_months || date.day() == std::chrono::day(1),
            "the origin of months or years must be a 1st, but is day ", static_cast<unsigned>(date.day()),
            "; add the days with .offset(...)");
    calendar_window changed = *this;
    changed.period_.phase =
        floor_modulo(period_.in_months ? calendar_period::months_to(date) : calendar_period::seconds_to(date),
                     period_.count);
    return changed;
  }

  /// Starts each window this much later, by the wall clock.
  [[nodiscard]] calendar_window offset(length<family::chrono> shift) const {
    return with(&calendar_window::offset_, shift);
  }

  template <class Rep, multiple_of<std::chrono::months> Period>
  [[nodiscard]] calendar_window offset(std::chrono::duration<Rep, Period> /*shift*/) const {
    static_assert(Period::num == 0,
                  "oriel: months and years have no fixed length; give the first date to .origin(...)");
    return *this;
  }

  /// Also reports the empty windows between the first and the last that hold a row.
  [[nodiscard]] calendar_window keep_empty() const { return with(&calendar_window::keep_empty_, true); }

  /// Reports exactly the windows that start in [from, to), with rows or without.
  [[nodiscard]] calendar_window within(instant<family::chrono> from, instant<family::chrono> to) const {
    return with(&calendar_window::within_, std::pair{from, to});
  }

  /// The most windows that a batch call may make, or that a stream reports in a run with no row.
  [[nodiscard]] calendar_window limit(integer auto count) const {
    return with(&calendar_window::limit_, count_of(count, "limit"));
  }

  template <class Time>
  [[nodiscard]] auto start(time_scale<Time> scale) const {
    static_assert(civil_time<Time>,
                  "oriel: a calendar needs dates; use std::chrono::sys_time as the time type");
    require(!std::same_as<typename Time::clock, std::chrono::local_t> || clock_.greatest_offset() == 0,
            "local times are on the wall clock already; leave out .in(zone), or use std::chrono::sys_time");
    const calendar_schedule<Time> windows(period_, clock_, scale.length(offset_));
    schedule_options options{.keep_empty = keep_empty_, .fixed = within_.has_value(), .limit = limit_};
    if (within_) {
      std::tie(options.first, options.last) =
          windows.starting_in(scale.instant(within_->first), scale.instant(within_->second));
    }
    return filtered(scheduled_cursor(windows, scale, options));
  }

  void describe(auto& words) const {
    words("calendar", period_.count, period_.in_months ? "months" : "seconds", period_.phase, clock_.name());
    words("offset", offset_);
    if (keep_empty_) words("keep_empty");
    if (within_) words("within", within_->first, within_->second);
    if (limit_) words("limit", *limit_);
    describe_min_rows(words);
  }

 private:
  template <class Option, class Setting>
  [[nodiscard]] calendar_window with(Option calendar_window::* option, const Setting& setting) const {
    calendar_window changed = *this;
    changed.*option = setting;
    return changed;
  }

  calendar_period period_;
  wall_clock clock_;
  length<family::chrono> offset_;
  std::optional<std::pair<instant<family::chrono>, instant<family::chrono>>> within_;
  std::optional<std::uint64_t> limit_;
  bool keep_empty_ = false;
};

}  // namespace detail

/// Windows by the wall clock: minutes or hours that divide a day, or days, weeks, months or years from one
/// midnight to another. Weeks start on Monday, and multiples count from 1970, unless `.origin` says
/// otherwise.
///
///     aggregate(s, calendar(std::chrono::months{1}).in(zone).offset(6h), sum())
template <class Rep, class Period>
[[nodiscard]] detail::calendar_window calendar(std::chrono::duration<Rep, Period> size) {
  using namespace std::chrono;
  using detail::seconds_per_day;
  constexpr bool in_months = detail::multiple_of<Period, months>;
  static_assert(detail::integer<Rep> && (in_months || detail::multiple_of<Period, minutes>),
                "oriel: a calendar counts whole minutes, hours, days, weeks, months or years; "
                "use tumbling(...) for other lengths");
  constexpr std::int64_t units = in_months ? Period::num / months::period::num : Period::num;
  constexpr std::int64_t most = detail::calendar_reach / (in_months ? 31 * seconds_per_day : 1) / units;
  const auto count = detail::saturate_to<std::int64_t>(size.count());
  detail::require(count > 0 && count <= most, "a calendar window's size must be from 1 to ", most,
                  ", but is ", count);
  detail::require(in_months || detail::multiple_of<Period, days> || seconds_per_day % (count * units) == 0,
                  "a calendar's hours or minutes must divide a day, but are ", count * units / 60,
                  " minutes; give days, or use tumbling(...)");
  const detail::calendar_window window({in_months, count * units});
  return Period::num == weeks::period::num ? window.origin(year(1969) / December / 29) : window;
}

}  // namespace oriel
