#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "table.hpp"

namespace window_csv {

/// A date and time as it was written, before any zone is applied.
struct timestamp {
  int year = 0;
  int month = 0;
  int day = 0;
  bool may_be_month_first = false;  // as in 01/02/2024, where `day` has the first number
  bool is_bare_date = false;
  duration time_of_day{};
  bool is_leap_second = false;  // `time_of_day` then has it as the next minute's first
  std::optional<std::chrono::seconds> utc_offset;
};

/// Reads a date, then perhaps a time of day, then perhaps an offset.
timestamp parse_timestamp(std::string_view text);

}  // namespace window_csv
