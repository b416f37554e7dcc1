#include "input/time_reader.hpp"

#include "failure.hpp"
#include "input/timestamp.hpp"
#include "lengths.hpp"
#include "text.hpp"

namespace window_csv {
namespace {

using namespace std::chrono_literals;
namespace chrono = std::chrono;

// The whole years that 64 bits of nanoseconds reach.
constexpr chrono::sys_days first_day = 1678y / 1 / 1;
constexpr chrono::sys_days last_day = 2261y / 12 / 31;

bool is_bare_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(text, is_digit));
  const bool has_mark = digits + 1 == text.size() && text.find_first_of(".,") != std::string_view::npos;
  return digits > 0 && is_digit(text.front()) && (digits == text.size() || has_mark);
}

instant from_serial_days(std::string_view text) {
  const auto days = multiple_of(24h, text);
  // Spreadsheets disagree on the days before March 1900.
  if (!days || *days < 61 * 24h) throw failure("is not a serial day from 1900-03-01 to 2191-12-31");
  // A serial day has too few digits to tell anything finer than a millisecond.
  return chrono::sys_days{1899y / 12 / 30} + chrono::round<chrono::milliseconds>(*days);
}

}  // namespace

time_reader::time_reader(const options& chosen)
    : date_order_(chosen.date_order), unit_(chosen.time_unit), zone_(zone_named(chosen.input_zone)) {}

instant time_reader::read(std::string_view text) {
  if (is_bare_number(text)) {
    return unit_ == "excel" ? from_wall_clock(from_serial_days(text)) : read_count(text);
  }
  const timestamp stamp = parse_timestamp(text, date_order_);
  if (stamp.day < first_day || stamp.day > last_day) throw failure("is outside the years 1678 to 2261");
  const instant wall_clock = stamp.day + stamp.time_of_day;
  return stamp.utc_offset ? wall_clock - *stamp.utc_offset : from_wall_clock(wall_clock);
}

instant time_reader::read_count(std::string_view text) const {
  const auto unit = unit_named(unit_);
  if (!unit) throw failure("is a bare number; give its unit with --time-unit s, ms, us, ns or excel");
  const auto since_1970 = multiple_of(*unit, text);
  if (!since_1970 || instant{*since_1970} < first_day || instant{*since_1970} >= last_day + 24h) {
    throw failure("is outside the years 1678 to 2261 with --time-unit {}", unit_);
  }
  return instant{*since_1970};
}

instant time_reader::from_wall_clock(instant wall_clock) {
  if (zone_ == nullptr) {
    assumed_utc_ = true;
    return wall_clock;
  }
  const auto found = zone_->get_info(date::local_time<duration>{wall_clock.time_since_epoch()});
  if (found.result != date::local_info::unique) {
    throw failure("{} in {}, where the clocks changed; write it with an offset",
                  found.result == date::local_info::ambiguous ? "happened twice" : "never happened",
                  zone_->name());
  }
  return wall_clock - found.first.offset;
}

}  // namespace window_csv
