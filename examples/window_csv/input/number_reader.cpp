#include "input/number_reader.hpp"

#include <array>
#include <limits>

#include "failure.hpp"
#include "text.hpp"

namespace window_csv {
namespace {

bool is_missing(std::string_view text) {
  static constexpr std::array<std::string_view, 6> spellings{"", "NA", "NaN", "N/A", "#N/A", "null"};
  return std::ranges::any_of(spellings, [&](auto spelling) { return equal_ignoring_case(text, spelling); });
}

/// Whether `text` is a whole number with `mark` between its thousands, as in 12,345,678.
bool is_grouped(std::string_view text, char mark) {
  for (const std::string_view sign : {"-", "+", "\u2212"}) {
    if (text.starts_with(sign)) text.remove_prefix(sign.size());
  }
  if (text.size() < 5 || text.size() % 4 == 0 || text.front() == '0') return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 == 0 ? text[i] != mark : !is_digit(text[i])) return false;
  }
  return true;
}

bool is_mark(char c) { return c == '.' || c == ','; }

bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }

/// Rewrites the minus sign and the spaces between thousands that some locales use.
void simplify_typography(std::string& text) {
  const auto replace = [&](std::string_view from, char to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at)) {
      text.replace(at, from.size(), 1, to);
    }
  };
  replace("\u2212", '-');
  replace("\u00a0", ' ');
  replace("\u202f", ' ');
  const auto whole = std::string_view{text}.substr(0, text.find_first_of(".,"));
  if (is_grouped(whole, ' ') && text.rfind(' ') < whole.size()) std::erase(text, ' ');
}

}  // namespace

number_reader::number_reader(std::string_view decimal_option, char separator)
    : usual_mark_(separator == ';' ? ',' : '.') {
  if (!decimal_option.empty()) given_mark_ = decimal_option == "comma" ? ',' : '.';
}

double number_reader::read(std::string_view text, std::size_t line) {
  // Most cells need no rewriting.
  if (given_mark_ == '.' || seen_mark_ == '.') {
    const auto plain = to_number<double>(text);
    if (plain && given_mark_ == 0 && !is_settled_) learn_mark(text, line);
    if (plain) return *plain;
  }
  if (is_missing(text)) return std::numeric_limits<double>::quiet_NaN();

  digits_ = text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
  if (!std::ranges::all_of(text, is_visible_ascii)) simplify_typography(digits_);
  if (given_mark_ != 0) remove_thousands_marks();
  std::ranges::replace(digits_, ',', '.');
  const auto number = to_number<double>(digits_);
  if (!number && given_mark_ == 0 && std::ranges::count(digits_, '.') > 1) {
    throw failure("is not a number; if it has thousands marks, give --decimal point or --decimal comma");
  }
  if (!number) throw failure("is not a number that a double holds; write it like -1234.5, or leave it empty");
  if (given_mark_ == 0) learn_mark(text, line);
  return *number;
}

std::optional<remembered_cell> number_reader::ambiguous_cell(std::span<const number_reader> columns) const {
  const auto disagrees = [&](const number_reader& other) {
    return other.is_settled_ && other.seen_mark_ != seen_mark_;
  };
  if (is_settled_ || (seen_mark_ == usual_mark_ && std::ranges::none_of(columns, disagrees)))
    return std::nullopt;
  return telling_;
}

void number_reader::learn_mark(std::string_view text, std::size_t line) {
  const auto mark = std::ranges::find_if(text, is_mark);
  if (mark == text.end()) return;
  if (!telling_) {
    seen_mark_ = *mark;
    telling_ = {line, std::string{text}};
  }
  if (*mark != seen_mark_) {
    throw failure("and \"{}\" on line {} have different marks; give --decimal point or --decimal comma",
                  telling_->text, telling_->line);
  }
  if (is_settled_ || is_grouped(text, *mark)) return;
  is_settled_ = true;
  telling_ = {line, std::string{text}};
}

void number_reader::remove_thousands_marks() {
  const char thousands_mark = given_mark_ == '.' ? ',' : '.';
  const auto last = digits_.rfind(thousands_mark);
  if (last == std::string::npos) return;
  const auto whole = std::string_view{digits_}.substr(0, digits_.find(given_mark_));
  if (last > whole.size() || !is_grouped(whole, thousands_mark)) {
    throw failure("is not a number with a decimal {}, as --decimal says",
                  given_mark_ == '.' ? "point" : "comma");
  }
  std::erase(digits_, thousands_mark);
}

}  // namespace window_csv
