#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "table.hpp"
#include "zone.hpp"

namespace window_csv {

/// `text` as a CSV field that a spreadsheet will not take for a formula.
std::string text_field(std::string_view text);

/// Appends the shortest text that reads back as `number`; nothing if it is missing.
void append_number(fmt::memory_buffer& out, double number);

struct time_style {
  const date::time_zone* zone = nullptr;  // null is UTC, written with no offset
  int fraction_digits = 0;
};

/// How many digits after the seconds `time` needs: 0, 3, 6 or 9.
int fraction_digits(instant time);

void append_time(fmt::memory_buffer& out, instant time, const time_style& style);

}  // namespace window_csv
