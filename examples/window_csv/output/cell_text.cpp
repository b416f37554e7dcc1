#include "output/cell_text.hpp"

#include <fmt/compile.h>

#include <cmath>

#include "text.hpp"

namespace window_csv {
namespace {

namespace chrono = std::chrono;

bool looks_like_formula(std::string_view text) {
  const auto start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return false;
  const auto number = to_number<double>(text);
  const bool is_plain_number = number && std::isfinite(*number);
  return std::string_view{"=+-@"}.find(text[start]) != std::string_view::npos && !is_plain_number;
}

void append_offset(fmt::memory_buffer& out, chrono::seconds offset) {
  const chrono::hh_mm_ss parts{offset};
  fmt::format_to(fmt::appender{out}, "{}{:02}:{:02}", parts.is_negative() ? '-' : '+', parts.hours().count(),
                 parts.minutes().count());
  if (parts.seconds().count() != 0) fmt::format_to(fmt::appender{out}, ":{:02}", parts.seconds().count());
}

}  // namespace

std::string text_field(std::string_view text) {
  std::string field = looks_like_formula(text) ? "'" : "";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  // Semicolons and tabs count because some spreadsheets split on them.
  const bool needs_quotes = text.find_first_of(",;\t\"\r\n") != std::string_view::npos || trim(text) != text;
  return needs_quotes ? fmt::format("\"{}\"", field) : field;
}

void append_number(fmt::memory_buffer& out, double number) {
  if (std::isnan(number)) return;
  // A spreadsheet would turn a bare -inf into the formula =-inf; number parsers skip the space.
  if (std::isinf(number) && number < 0) out.push_back(' ');
  fmt::format_to(fmt::appender{out}, FMT_COMPILE("{}"), number);
}

int fraction_digits(instant time) {
  const auto ticks = time.time_since_epoch().count();
  if (ticks % 1'000'000'000 == 0) return 0;
  if (ticks % 1'000'000 == 0) return 3;
  return ticks % 1'000 == 0 ? 6 : 9;
}

void append_time(fmt::memory_buffer& out, instant time, const time_style& style) {
  const auto second = chrono::floor<chrono::seconds>(time);
  const auto offset = style.zone != nullptr ? style.zone->get_info(second).offset : chrono::seconds{0};
  const auto midnight = chrono::floor<chrono::days>(second + offset);
  const chrono::year_month_day day{midnight};
  const chrono::hh_mm_ss clock{second + offset - midnight};
  fmt::format_to(fmt::appender{out}, FMT_COMPILE("{}-{:02}-{:02} {:02}:{:02}:{:02}"), int{day.year()},
                 unsigned{day.month()}, unsigned{day.day()}, clock.hours().count(), clock.minutes().count(),
                 clock.seconds().count());
  if (style.fraction_digits > 0) {
    fmt::format_to(fmt::appender{out}, FMT_COMPILE(".{:09}"), (time - second).count());
    out.resize(out.size() - static_cast<std::size_t>(9 - style.fraction_digits));
  }
  if (style.zone != nullptr) append_offset(out, offset);
}

}  // namespace window_csv
