#include "input/header.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "failure.hpp"
#include "text.hpp"

namespace window_csv {
namespace {

using field_list = std::vector<std::string_view>;

constexpr std::size_t most_kept_above = 1 << 16;

// Letter case counts only where it tells two columns apart.
std::vector<std::size_t> columns_named(std::string_view name, const field_list& fields) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> loose;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (trim(fields[i]) == trim(name)) exact.push_back(i);
    if (equal_ignoring_case(trim(fields[i]), trim(name))) loose.push_back(i);
  }
  return exact.empty() ? loose : exact;
}

/// A record, tried as the header.
class candidate {
 public:
  candidate(const field_list& fields, std::size_t line, const options& chosen) {
    columns_.line = line;
    columns_.fewest_fields = filled_width(fields);
    columns_.most_fields = fields.size();
    columns_.time = locate(chosen.time_column, fields);
    for (const std::string& list : chosen.value_columns) {
      // Commas divide names, unless the whole is one.
      std::optional<std::string_view> rest = list;
      while (rest && rest->find(',') != std::string_view::npos && columns_named(*rest, fields).empty()) {
        const auto parts = split_at(*rest, ',');
        columns_.values.push_back(locate(parts.first, fields));
        rest = parts.second;
      }
      columns_.values.push_back(locate(rest.value_or(""), fields));
    }
    if (!chosen.key_column.empty()) columns_.key = locate(chosen.key_column, fields);
  }

  bool is_header() const { return missing_.empty(); }

  bool is_nearer_than(const candidate& other) const {
    return missing_.size() < other.missing_.size() ||
           (other.columns_.fewest_fields == 1 && columns_.fewest_fields > 1);
  }

  header columns(std::string above) const {
    if (!clash_.empty()) throw failure("line {}: {}; rename one", columns_.line, clash_);
    header found = columns_;
    found.above = std::move(above);
    return found;
  }

  std::string complaint(const field_list& fields) const {
    const std::string shown = listed(fields);
    const bool has_nul =
        std::ranges::any_of(fields, [](auto field) { return field.find('\0') != field.npos; });
    return fmt::format("no header has the column \"{}\"; line {} has {}; {}", fmt::join(missing_, "\" or \""),
                       columns_.line, shown,
                       has_nul ? "it looks like UTF-16 or a binary file, so save it as UTF-8 CSV"
                               : "name them with --time, --value and --by");
  }

 private:
  named_column locate(std::string_view name, const field_list& fields) {
    const auto found = columns_named(name, fields);
    if (found.empty()) {
      missing_.emplace_back(name);
      return {};
    }
    if (found.size() > 1) {
      clash_ = fmt::format("columns {} and {} are both named \"{}\"", found[0] + 1, found[1] + 1, name);
    }
    columns_.fewest_fields = std::max(columns_.fewest_fields, found[0] + 1);
    return {std::string{name}, found[0]};
  }

  header columns_;
  std::vector<std::string> missing_;
  std::string clash_;
};

/// The input from some line on, kept so that it can be parsed once with each separator.
class lookahead {
 public:
  explicit lookahead(input_file& file) : file_(file) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (line_at(0).starts_with(byte_order_mark)) skip(byte_order_mark.size());
  }

  /// The text from `offset` through the next CR or LF; empty at the end of the input.
  std::string_view line_at(std::size_t offset) {
    for (std::size_t searched = offset;;) {
      const std::size_t end = rest().find_first_of("\r\n", searched);
      if (end != std::string_view::npos) return rest().substr(offset, end + 1 - offset);
      searched = rest().size();
      if (searched - offset > longest_row) {
        throw failure("line {} is longer than {} MiB", lines_.line, longest_row_mib);
      }
      const std::string_view block = file_.next_block();
      if (block.empty()) return rest().substr(offset);
      text_.erase(0, std::exchange(start_, 0)).append(block);
    }
  }

  /// Feeds `parser` one record, takes it into `batch`, and gives its length; 0 if the text starts with none.
  std::size_t take_record(record_parser& parser, record_batch& batch) {
    // Bounded, so that titles with stray quotes do not each read to the end.
    constexpr int most_line_ends = 2000;
    std::size_t length = 0;
    for (int count = 0; count < most_line_ends && length <= longest_row; ++count) {
      const std::string_view line = line_at(length);
      parser.feed(line);
      length += line.size();
      batch = parser.take(std::move(batch));
      if (batch.next()) return length;
      if (line.empty() || batch.has_stray_quote()) break;
    }
    return 0;
  }

  void skip(std::size_t length) {
    for (const char c : rest().substr(0, length)) lines_.pass(c);
    start_ += length;
    offset_ += length;
  }

  std::string_view rest() const { return std::string_view{text_}.substr(start_); }
  line_counter lines() const { return lines_; }
  std::uint64_t offset() const { return offset_; }

 private:
  input_file& file_;
  std::string text_;
  std::size_t start_ = 0;
  std::uint64_t offset_ = 0;
  line_counter lines_;
};

}  // namespace

std::size_t filled_width(const field_list& fields) {
  auto width = fields.size();
  while (width > 0 && trim(fields[width - 1]).empty()) --width;
  return width;
}

std::pair<header, std::unique_ptr<record_parser>> find_header(input_file& file, const options& chosen) {
  lookahead text{file};
  record_batch record;
  std::optional<candidate> nearest;
  std::string above;
  std::string complaint = "the input is empty";
  while (std::size_t longest = text.line_at(0).size()) {
    for (const char separator : {',', ';', '\t'}) {
      auto parser = std::make_unique<record_parser>(separator, text.lines(), text.offset());
      const std::size_t length = text.take_record(*parser, record);
      // A record is passed over whole, so that no header is found inside a quoted field.
      longest = std::max(longest, length);
      if (length == 0 || filled_width(record.fields()) == 0) continue;
      const candidate tried{record.fields(), record.line(), chosen};
      if (tried.is_header()) {
        parser->feed_by_lines(text.rest().substr(length));
        return {tried.columns(std::move(above)), std::move(parser)};
      }
      if (!nearest || tried.is_nearer_than(*nearest)) {
        nearest = tried;
        complaint = tried.complaint(record.fields());
      }
    }
    if (above.size() < most_kept_above) above += text.rest().substr(0, longest);
    text.skip(longest);
  }
  throw failure("{}", complaint);
}

}  // namespace window_csv
