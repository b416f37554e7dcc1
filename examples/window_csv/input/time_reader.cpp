#include "input/time_reader.hpp"

#include <utility>

#include "failure.hpp"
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
  const auto is_digits = [](std::string_view part) { return std::ranges::all_of(part, is_digit); };
  const auto whole = static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  if (whole == 0 || whole == text.size()) return whole > 0;
  return (text[whole] == '.' || text[whole] == ',') && is_digits(text.substr(whole + 1));
}

/// As 20240131 is. A count of seconds that looked so would be in the summer of 1970.
bool is_compact_date(std::string_view text) {
  if (text.size() != 8) return false;
  const int digits = to_number<int>(text).value_or(0);
  const auto date = chrono::year{digits / 10'000} / (digits / 100 % 100) / (digits % 100);
  return date.ok() && first_day <= date && date <= last_day;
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
    : unit_name_(chosen.time_unit), unit_(unit_named(unit_name_)), zone_(zone_named(chosen.input_zone)) {
  if (!chosen.date_order.empty()) order_.month_first = chosen.date_order == "mdy";
  if (!chosen.zone.empty() && !zone{chosen.zone}.is_utc()) rival_zone_ = chosen.zone;
}

std::optional<wall_time> time_reader::read(std::string_view text, std::size_t line) {
  if (is_bare_number(text) && !(unit_name_.empty() && is_compact_date(text))) {
    return unit_name_ == "excel" ? from_wall_clock(from_serial_days(text), false)
                                 : wall_time{read_count(text)};
  }
  timestamp stamp = parse_timestamp(text);
  if (stamp.may_be_month_first && stamp.day != stamp.month) {
    learn_order(stamp, line);
    if (!order_.month_first) return std::nullopt;
    if (*order_.month_first) std::swap(stamp.day, stamp.month);
  }
  return from_timestamp(stamp);
}

void time_reader::learn_order(const timestamp& stamp, std::size_t line) {
  if (stamp.day <= 12 && stamp.month <= 12) return;
  const bool month_first = stamp.day <= 12;
  if (!order_.month_first) {
    order_.month_first = month_first;
    order_.line = line;
  } else if (order_.line != 0 && month_first != *order_.month_first) {
    throw failure("cannot have the {} first, as line {} has", *order_.month_first ? "month" : "day",
                  order_.line);
  }
}

instant time_reader::read_count(std::string_view text) const {
  if (!unit_) throw failure("is a bare number; give its unit with --time-unit s, ms, us, ns or excel");
  const auto since_1970 = multiple_of(*unit_, text);
  if (!since_1970 || instant{*since_1970} < first_day || instant{*since_1970} >= last_day + 24h) {
    throw failure("is outside the years 1678 to 2261 with --time-unit {}", unit_name_);
  }
  return instant{*since_1970};
}

wall_time time_reader::from_timestamp(const timestamp& stamp) const {
  const auto date = chrono::year{stamp.year} / stamp.month / stamp.day;
  if (!date.ok()) throw failure("is not a date in the calendar");
  const chrono::sys_days day = date;
  if (day < first_day || day > last_day) throw failure("is outside the years 1678 to 2261");
  const instant wall_clock = day + stamp.time_of_day;
  const wall_time time = stamp.utc_offset ? wall_time{wall_clock - *stamp.utc_offset}
                                          : from_wall_clock(wall_clock, stamp.is_bare_date);
  if (stamp.is_leap_second && time.first - chrono::floor<chrono::days>(time.first) >= 1s) {
    throw failure("has a 60th second, which only a leap second at 23:59 UTC has");
  }
  return time;
}

wall_time time_reader::from_wall_clock(instant wall_clock, bool is_bare_date) const {
  if (zone_)
    return is_bare_date ? wall_time{zone_->start_of_day(wall_clock)} : zone_->from_wall_clock(wall_clock);
  if (rival_zone_.empty()) return {wall_clock};
  throw failure("has no offset, so it may be local or UTC; give --input-zone {} or --input-zone UTC",
                rival_zone_);
}

}  // namespace window_csv
