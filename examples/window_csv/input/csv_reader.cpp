#include "input/csv_reader.hpp"

#include <fmt/ranges.h>

#include <optional>

#include "failure.hpp"
#include "input/text_source.hpp"

namespace window_csv {
namespace {

using positions = std::vector<std::size_t>;

// Letter case counts only where it tells two columns apart.
positions columns_named(std::string_view name, const std::vector<std::string_view>& fields) {
  positions exact;
  positions loose;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (trim(fields[i]) == trim(name)) exact.push_back(i);
    if (equal_ignoring_case(trim(fields[i]), trim(name))) loose.push_back(i);
  }
  return exact.empty() ? loose : exact;
}

/// The line that came nearest to being the header, for the message when none is.
struct near_miss {
  std::size_t line;
  std::vector<std::string> fields;
  std::vector<std::string> missing;
};

failure no_header(const std::optional<near_miss>& nearest) {
  if (!nearest) return failure("the input is empty");
  return failure("no header has the column \"{}\"; line {} has {}; name them with --time, --value and --by",
                 fmt::join(nearest->missing, "\" or \""), nearest->line,
                 fmt::format("\"{:.200}\"", fmt::to_string(fmt::join(nearest->fields, "\", \""))));
}

}  // namespace

csv_reader::csv_reader(const std::string& path, const std::vector<std::string>& names)
    : lines_(path, open_text(path)) {
  find_header(names);
  named_width_ = filled_width();
  full_width_ = fields_.size();
  for (const auto& name : names) {
    const auto found = columns_named(name, fields_);
    if (found.size() > 1) {
      throw failure("line {}: columns {} and {} are both named \"{}\"; rename one", line_, found[0] + 1,
                    found[1] + 1, name);
    }
    positions_.push_back(found.front());
    named_width_ = std::max(named_width_, found.front() + 1);
  }
}

void csv_reader::find_header(const std::vector<std::string>& names) {
  std::optional<near_miss> nearest;
  std::vector<std::string> missing;
  while (const char* text = lines_.next_line()) {
    line_ = lines_.get_file_line();
    for (const dialect& candidate : dialects) {
      record_ = text;
      if (candidate.split(record_, fields_) != split_result::complete || filled_width() == 0) continue;
      missing = names;
      std::erase_if(missing, [&](const auto& name) { return !columns_named(name, fields_).empty(); });
      if (missing.empty()) {
        dialect_ = candidate;
        return;
      }
      if (!nearest || missing.size() < nearest->missing.size() ||
          (nearest->fields.size() == 1 && fields_.size() > 1)) {
        nearest = near_miss{line_, {fields_.begin(), fields_.end()}, missing};
      }
    }
  }
  throw no_header(nearest);
}

bool csv_reader::next_row() {
  while (next_record()) {
    const auto filled = filled_width();
    if (filled == 0) continue;
    if (fields_.size() < named_width_ || filled > full_width_) {
      throw failure("the header has {} fields but line {} has {}: \"{:.200}\"", full_width_, line_,
                    fields_.size(), fmt::to_string(fmt::join(fields_, "\", \"")));
    }
    return true;
  }
  return false;
}

bool csv_reader::next_record() {
  const char* text = lines_.next_line();
  if (text == nullptr) return false;
  line_ = lines_.get_file_line();
  record_ = text;
  auto result = dialect_.split(record_, fields_);
  if (result == split_result::open_quote) result = continue_quoted_field(text);
  if (result == split_result::complete) return true;
  throw failure("line {} opens a quote that does not close at the end of a field", line_);
}

split_result csv_reader::continue_quoted_field(std::string joined) {
  // Bounded, so that one stray quote does not make every later line a new attempt at a longer record.
  constexpr std::size_t most_lines = 1000;
  auto result = split_result::open_quote;
  while (result == split_result::open_quote && lines_.get_file_line() - line_ < most_lines) {
    const char* text = lines_.next_line();
    if (text == nullptr) break;
    record_ = joined.append("\n").append(text);
    result = dialect_.split(record_, fields_);
  }
  return result;
}

std::size_t csv_reader::filled_width() const {
  auto width = fields_.size();
  while (width > 0 && trim(fields_[width - 1]).empty()) --width;
  return width;
}

}  // namespace window_csv
