// From a time on the wall to the instant at which it is shown.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <utility>

namespace oriel::detail {

/// Fits the standard's `time_zone` and Howard Hinnant's.
template <class Zone>
concept zone_pointer = requires(const Zone& zone, std::chrono::sys_seconds time) {
  zone->get_info(time).offset;
  zone->get_info(time).begin;
  zone->get_info(time).end;
};

inline constexpr std::int64_t seconds_per_day = 86'400;

/// UTC, unless it is given a zone. Times are seconds since 1970.
class wall_clock {
 public:
  struct moment {
    std::int64_t seconds;
    bool skipped;
  };

  wall_clock() = default;

  template <zone_pointer Zone>
  explicit wall_clock(Zone zone)
      : era_at_([zone = std::move(zone)](std::int64_t time) {
          using std::chrono::seconds;
          const auto info = zone->get_info(std::chrono::sys_seconds(seconds(time)));
          return era{seconds(info.offset).count(), seconds(info.begin.time_since_epoch()).count(),
                     seconds(info.end.time_since_epoch()).count()};
        }) {}

  /// A time that is shown twice is the earlier; one that is skipped is the instant of the change.
  [[nodiscard]] moment first_showing(std::int64_t wall_time) const {
    if (!era_at_) return {wall_time, false};
    // No zone is two days from UTC, so the search starts before the answer.
    for (era current = era_at_(wall_time - 2 * seconds_per_day);; current = era_at_(current.end)) {
      const std::int64_t time = wall_time - current.offset;
      if (time < current.begin) return {current.begin, true};
      if (time < current.end) return {time, false};
    }
  }

 private:
  /// A stretch of time with one offset from UTC.
  struct era {
    std::int64_t offset;
    std::int64_t begin;
    std::int64_t end;
  };

  std::function<era(std::int64_t)> era_at_;
};

}  // namespace oriel::detail
