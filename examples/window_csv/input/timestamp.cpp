#include "input/timestamp.hpp"

#include <array>
#include <functional>

#include "failure.hpp"
#include "lengths.hpp"
#include "text.hpp"

namespace window_csv {
namespace {

using namespace std::chrono_literals;
namespace chrono = std::chrono;

[[noreturn]] void reject() { throw failure("is not a time; write it like 2024-01-31 13:45:00"); }

/// Takes pieces off the front of a text. One scan serves every layout, where stream parsing would need an
/// attempt for each.
class scanner {
 public:
  explicit scanner(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }

  bool skip(std::string_view word) {
    if (!equal_ignoring_case(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  template <class Predicate>
  std::string_view take_while(Predicate wanted) {
    const std::string_view taken{rest_.begin(), std::ranges::find_if_not(rest_, wanted)};
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view digits() { return take_while(is_digit); }
  void skip_blanks() { take_while(is_blank); }

 private:
  std::string_view rest_;
};

int number(std::string_view digits, std::size_t fewest, std::size_t most, int greatest) {
  const auto value = to_number<int>(digits);
  if (digits.size() < fewest || digits.size() > most || !value || *value > greatest) reject();
  return *value;
}

std::optional<int> month_named(std::string_view name) {
  static constexpr std::array<std::string_view, 12> names{"January",   "February", "March",    "April",
                                                          "May",       "June",     "July",     "August",
                                                          "September", "October",  "November", "December"};
  for (std::size_t i = 0; name.size() >= 3 && i < names.size(); ++i) {
    if (equal_ignoring_case(name, names[i].substr(0, name.size()))) return static_cast<int>(i) + 1;
  }
  return std::nullopt;
}

chrono::sys_days scan_date(scanner& in, std::string_view date_order) {
  const auto is_divider = [](char c) { return c == '-' || c == '/' || c == '.' || c == ' ' || c == ','; };
  const auto first = in.take_while(std::not_fn(is_divider));
  in.take_while(is_divider);
  const auto second = in.take_while(std::not_fn(is_divider));
  in.take_while(is_divider);
  const auto third = in.digits();

  const bool year_first = to_number<int>(first) && first.size() == 4;
  const int year = number(year_first ? first : third, 4, 4, 9999);
  auto month = second;
  auto day = year_first ? third : first;
  if (!year_first && !month_named(second)) {
    if (month_named(first) || date_order == "mdy") {
      std::swap(month, day);
    } else if (date_order.empty()) {
      throw failure("may have the day or the month first; give --date-order dmy or --date-order mdy");
    }
  }
  const auto named = month_named(month);
  const auto date = chrono::year{year} / (named ? *named : number(month, 1, 2, 99)) / number(day, 1, 2, 99);
  if (!date.ok()) throw failure("is not a date in the calendar");
  return date;
}

duration scan_time_of_day(scanner& in) {
  int hour = number(in.digits(), 1, 2, 23);
  if (!in.skip(":")) reject();
  duration within_hour = chrono::minutes{number(in.digits(), 2, 2, 59)};
  if (in.skip(":")) {
    const auto seconds = in.take_while([](char c) { return is_digit(c) || c == '.' || c == ','; });
    const auto length = multiple_of(1s, seconds);
    if (!length) reject();
    number(seconds.substr(0, seconds.find_first_of(".,")), 2, 2, 59);
    within_hour += *length;
  }
  in.skip_blanks();
  if (const bool afternoon = in.skip("PM"); afternoon || in.skip("AM")) {
    if (hour < 1 || hour > 12) reject();
    hour = (hour % 12) + (afternoon ? 12 : 0);
  }
  return chrono::hours{hour} + within_hour;
}

std::optional<chrono::minutes> scan_offset(scanner& in) {
  in.skip_blanks();
  if (in.skip("Z") || in.skip("UTC") || in.skip("GMT")) return 0min;
  const bool west = in.skip("-");
  if (!west && !in.skip("+")) return std::nullopt;

  const auto digits = in.digits();
  chrono::minutes offset = chrono::hours{number(digits.substr(0, 2), 2, 2, 23)};
  if (digits.size() > 2) {
    offset += chrono::minutes{number(digits.substr(2), 2, 2, 59)};
  } else if (in.skip(":")) {
    offset += chrono::minutes{number(in.digits(), 2, 2, 59)};
  }
  return west ? -offset : offset;
}

}  // namespace

timestamp parse_timestamp(std::string_view text, std::string_view date_order) {
  scanner in{text};
  timestamp stamp{scan_date(in, date_order), 0s, std::nullopt};
  if (in.done()) return stamp;

  if (!in.skip("T") && !in.skip(" ") && !in.skip(",")) reject();
  in.skip_blanks();
  stamp.time_of_day = scan_time_of_day(in);
  stamp.utc_offset = scan_offset(in);
  if (!in.done()) reject();
  return stamp;
}

}  // namespace window_csv
