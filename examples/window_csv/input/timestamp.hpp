#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "table.hpp"

namespace window_csv {

/// A date and time as it was written, before any zone is applied.
struct timestamp {
  std::chrono::sys_days day;
  duration time_of_day;
  std::optional<std::chrono::minutes> utc_offset;
};

/// Reads a date, then perhaps a time of day, then perhaps an offset. `date_order` is "dmy", "mdy" or empty.
timestamp parse_timestamp(std::string_view text, std::string_view date_order);

}  // namespace window_csv
