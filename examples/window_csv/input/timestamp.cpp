#include "input/timestamp.hpp"

#include <array>
#include <utility>

#include "failure.hpp"
#include "text.hpp"

namespace window_csv {
namespace {

using namespace std::chrono_literals;
namespace chrono = std::chrono;

[[noreturn]] void reject() { throw failure("is not a time; write it like 2024-01-31 13:45:00"); }

/// A run of digits, or the name of a month.
struct numeral {
  int value = 0;
  int digits = 0;

  bool is_name() const { return digits == 0; }

  int checked(int fewest_digits, int most_digits, int greatest) const {
    if (digits < fewest_digits || digits > most_digits || value > greatest) reject();
    return value;
  }
};

/// Takes pieces off the front of a text. One scan serves every layout, where stream parsing would need an
/// attempt for each.
class scanner {
 public:
  explicit scanner(std::string_view text) : next_(text.data()), end_(text.data() + text.size()) {}

  bool done() const { return next_ == end_; }
  bool at_digit() const { return !done() && is_digit(*next_); }

  bool skip(char wanted) {
    if (done() || to_lower(*next_) != to_lower(wanted)) return false;
    ++next_;
    return true;
  }

  bool skip(std::string_view word) {
    if (std::cmp_less(end_ - next_, word.size()) || !equal_ignoring_case({next_, word.size()}, word))
      return false;
    next_ += word.size();
    return true;
  }

  template <class Predicate>
  std::string_view take_while(Predicate wanted) {
    const char* first = next_;
    while (!done() && wanted(*next_)) ++next_;
    return {first, next_};
  }

  /// Some locales put a no-break space before AM and PM.
  void skip_blanks() {
    take_while(is_blank);
    if (!skip("\u202f")) skip("\u00a0");
  }

  /// At most nine digits, which an `int` holds.
  numeral number(int most_digits = 9) {
    numeral found;
    for (; found.digits < most_digits && at_digit(); ++found.digits)
      found.value = found.value * 10 + (*next_++ - '0');
    return found;
  }

 private:
  const char* next_;
  const char* end_;
};

int month_named(std::string_view name) {
  static constexpr std::array<std::string_view, 12> names{"January",   "February", "March",    "April",
                                                          "May",       "June",     "July",     "August",
                                                          "September", "October",  "November", "December"};
  for (std::size_t i = 0; name.size() >= 3 && i < names.size(); ++i) {
    if (equal_ignoring_case(name, names[i].substr(0, name.size()))) return static_cast<int>(i) + 1;
  }
  reject();
}

void scan_date(scanner& in, timestamp& stamp) {
  const auto is_divider = [](char c) { return c == '-' || c == '/' || c == '.' || c == ' ' || c == ','; };
  const auto part = [&] {
    return in.at_digit() ? in.number()
                         : numeral{month_named(in.take_while([&](char c) { return !is_divider(c); }))};
  };
  const auto skip_divider = [&] {
    if (in.take_while(is_divider).empty()) reject();
  };
  numeral day = part();
  numeral month;
  numeral year;
  if (day.digits == 8) {  // 20240131
    year = {day.value / 10'000, 4};
    month = {day.value / 100 % 100, 2};
    day = {day.value % 100, 2};
  } else {
    skip_divider();
    month = part();
    skip_divider();
    year = in.number();
    if (day.digits == 4) {
      std::swap(year, day);
    } else if (day.is_name()) {
      std::swap(month, day);
    } else {
      stamp.may_be_month_first = !month.is_name();
    }
  }
  stamp.year = year.checked(4, 4, 9999);
  stamp.month = month.checked(0, 2, 99);
  stamp.day = day.checked(1, 2, 99);
}

/// Two more digits of a time or an offset, which has colons throughout or none.
std::optional<int> scan_pair(scanner& in, bool has_colons, int greatest) {
  if (has_colons ? !in.skip(':') : !in.at_digit()) return std::nullopt;
  return in.number(2).checked(2, 2, greatest);
}

/// What follows a decimal mark, rounded to the nanosecond.
duration scan_fraction(scanner& in) {
  auto [nanoseconds, digits] = in.number();
  for (; digits < 9; ++digits) nanoseconds *= 10;
  const auto beyond = in.take_while(is_digit);
  return duration{nanoseconds + (!beyond.empty() && beyond.front() >= '5' ? 1 : 0)};
}

void scan_time_of_day(scanner& in, timestamp& stamp) {
  int hour = in.number(2).checked(1, 2, 24);
  const bool has_colons = !in.at_digit();
  const auto minute = scan_pair(in, has_colons, 59);
  if (!minute) reject();
  duration within_hour = chrono::minutes{*minute};
  if (const auto second = scan_pair(in, has_colons, 60)) {
    stamp.is_leap_second = *second == 60;
    within_hour += chrono::seconds{*second};
    if (in.skip('.') || in.skip(',')) within_hour += scan_fraction(in);
  }
  in.skip_blanks();
  if (const bool afternoon = in.skip("PM"); afternoon || in.skip("AM")) {
    if (hour < 1 || hour > 12) reject();
    hour = (hour % 12) + (afternoon ? 12 : 0);
  }
  if (hour == 24 && within_hour != 0s) reject();
  stamp.time_of_day = chrono::hours{hour} + within_hour;
}

chrono::seconds scan_offset(scanner& in) {
  in.skip_blanks();
  if (in.skip('Z') || in.skip("UTC") || in.skip("GMT")) return 0s;
  const bool west = in.skip('-');
  if (!west && !in.skip('+')) reject();

  chrono::seconds offset = chrono::hours{in.number(2).checked(2, 2, 23)};
  if (offset >= 16h)
    throw failure("has an offset that no zone has; for a range of times, keep only its start");
  const bool has_colons = !in.at_digit();
  offset += chrono::minutes{scan_pair(in, has_colons, 59).value_or(0)};
  offset += chrono::seconds{scan_pair(in, has_colons, 59).value_or(0)};
  return west ? -offset : offset;
}

}  // namespace

// Inlined whole, the scanner stays in registers.
[[gnu::flatten]] timestamp parse_timestamp(std::string_view text) {
  scanner in{text};
  timestamp stamp;
  scan_date(in, stamp);
  stamp.is_bare_date = in.done();
  if (in.done()) return stamp;

  if (!in.skip('T') && !in.skip(' ') && !in.skip(',')) reject();
  in.skip_blanks();
  scan_time_of_day(in, stamp);
  if (!in.done()) stamp.utc_offset = scan_offset(in);
  if (!in.done()) reject();
  return stamp;
}

}  // namespace window_csv
