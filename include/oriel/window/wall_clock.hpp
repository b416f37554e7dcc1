// From a time on the wall to the instant at which it is shown.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <memory>
#include <oriel/core/error.hpp>
#include <oriel/window/zone_eras.hpp>
#include <string>
#include <utility>

namespace oriel::detail {

/// Fits the standard's `time_zone` and Howard Hinnant's.
template <class Zone>
concept zone_pointer = requires(const Zone& zone, std::chrono::sys_seconds time) {
  zone->get_info(time).offset;
  zone->get_info(time).begin;
  zone->get_info(time).end;
};

template <zone_pointer Zone>
bool is_null_zone([[maybe_unused]] const Zone& zone) {
  if constexpr (std::equality_comparable_with<Zone, std::nullptr_t>) return zone == nullptr;
  return false;
}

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
  wall_clock(Zone zone)
      : zone_(detail::is_null_zone(zone) ? nullptr : std::make_shared<eras_of<Zone>>(std::move(zone))) {}

  [[nodiscard]] std::string name() const { return zone_ ? zone_->name : "UTC"; }

  /// The wall is never further than this from UTC, which is known without asking the zone.
  [[nodiscard]] std::int64_t greatest_offset() const { return zone_ ? 2 * seconds_per_day : 0; }

  [[nodiscard]] std::int64_t shown_at(std::int64_t time) const {
    return zone_ ? time + era_at(time).offset : time;
  }

  /// A time that is shown twice is the earlier; one that is skipped is the instant of the change.
  [[nodiscard]] moment first_showing(std::int64_t wall_time) const {
    if (!zone_) return {wall_time, false};
    for (std::int64_t asked = wall_time - greatest_offset();;) {
      const era current = era_at(asked);
      const std::int64_t time = wall_time - current.offset;
      if (time < current.begin) {
        if (asked < current.begin) fail_without_answer(time);
        return {current.begin, true};
      }
      if (time < current.end) return {time, false};
      asked = current.end;
    }
  }

 private:
  [[noreturn]] static void fail_without_answer(std::int64_t time) {
    fail(error_kind::invalid_argument, "the time zone has no answer for ", time,
         " s after 1970; extend its table to a window before and after the rows");
  }

  /// Every search through the eras ends, because each ends after `time` and has a bounded offset.
  [[nodiscard]] era era_at(std::int64_t time) const {
    const era found = zone_->at(time);
    if (found.end <= time) fail_without_answer(time);
    require(-greatest_offset() <= found.offset && found.offset <= greatest_offset(), "the time zone is ",
            found.offset, " s from UTC at ", time, " s after 1970, which is more than two days");
    return found;
  }

  std::shared_ptr<zone_eras> zone_;
};

}  // namespace oriel::detail
