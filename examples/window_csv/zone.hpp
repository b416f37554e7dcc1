#pragma once

#include <cctz/time_zone.h>

#include <chrono>
#include <memory>
#include <string>

#include "table.hpp"

namespace window_csv {

/// The instant at which a wall clock showed some time.
struct wall_time {
  instant first{};
  duration again_after{};  // zero, unless the clocks went back and it showed that time twice
};

/// A time zone as oriel's calendars ask for one. The system's files list changes only up to 2037 at most,
/// and then give a rule; cctz follows that rule, which the `date` library does not.
class zone {
 public:
  /// A stretch of time with one offset from UTC.
  struct era {
    std::chrono::seconds offset{};
    std::chrono::sys_seconds begin;
    std::chrono::sys_seconds end;
  };

  explicit zone(const std::string& name);

  std::string name() const { return rules_.name(); }
  std::chrono::seconds offset_at(std::chrono::sys_seconds time) const {
    return std::chrono::seconds{rules_.lookup(time).offset};
  }
  era get_info(std::chrono::sys_seconds time) const;

  bool is_utc() const;

  /// A time that the clocks skipped is an error.
  wall_time from_wall_clock(instant wall_clock) const;

  /// The first instant of the day that has this midnight on the wall, even if the clocks change then.
  instant start_of_day(instant midnight) const;

 private:
  cctz::time_zone rules_;
};

/// Null for no name.
std::shared_ptr<const zone> zone_named(const std::string& name);

}  // namespace window_csv
