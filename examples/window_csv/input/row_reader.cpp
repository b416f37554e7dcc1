#include "input/row_reader.hpp"

#include <cmath>
#include <tuple>

#include "failure.hpp"
#include "text.hpp"

namespace window_csv {
namespace {

// A crash can leave these in a log.
constexpr const char* nul_problem = "has a NUL byte, as a damaged file does";
bool has_nul(std::string_view text) { return text.find('\0') != std::string_view::npos; }

failure bad_cell(std::size_t line, const named_column& column, std::string_view text,
                 std::string_view problem) {
  return failure(R"(line {}, column "{}": {} {})", line, column.name, listed({text}), problem);
}

template <class Read>
auto read_cell(std::size_t line, const named_column& column, std::string_view text, Read read) {
  try {
    return read(trim(text));
  } catch (const failure& problem) {
    throw bad_cell(line, column, text, has_nul(text) ? nul_problem : problem.what());
  }
}

}  // namespace

row_reader::row_reader(const options& chosen, input_file::read_hook before_read)
    : times_(chosen),
      file_(chosen.file, std::move(before_read)),
      is_resumable_(!chosen.checkpoint.empty() && file_.size() > 0) {
  std::tie(columns_, parser_) = find_header(file_, chosen);
  numbers_.assign(columns_.values.size(), number_reader{chosen.decimal_mark, parser_->separator()});
  values_.resize(numbers_.size());
  require_no_row_above();
  records_ = parser_->take();
  read_ahead({});
}

// Sorting a file, or joining two, can put rows above the header. They must not pass for a title.
void row_reader::require_no_row_above() const {
  record_parser parser{parser_->separator(), {}, 0};
  parser.feed(columns_.above);
  for (record_batch above = parser.take(); above.next();) {
    if (is_row(above.fields())) {
      throw failure("line {} is a row, but the header is on line {}; put the header first", above.line(),
                    columns_.line);
    }
  }
}

bool row_reader::is_row(const std::vector<std::string_view>& fields) const {
  if (!fits_header(fields)) return false;
  try {
    time_reader{times_}.read(trim(fields[columns_.time.position]), 0);
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      if (!std::isnan(number_reader{numbers_[i]}.read(trim(fields[columns_.values[i].position]), 0)))
        return true;
    }
    return false;
  } catch (const failure&) {
    return false;
  }
}

bool row_reader::fits_header(const std::vector<std::string_view>& fields) const {
  return fields.size() >= columns_.fewest_fields && filled_width(fields) <= columns_.most_fields;
}

// A file's next block is split on a second thread while this one reads cells. A pipe's is not, since an
// error would then have to wait for more input.
void row_reader::read_ahead(record_batch spent) {
  const auto split_block = [this](record_batch memory) {
    const std::string_view block = file_.next_block();
    is_resumable_ ? parser_->feed_by_lines(block) : parser_->feed(block);
    return std::pair{parser_->take(std::move(memory)), block.size()};
  };
  coming_ = std::async(file_.is_all_there() ? std::launch::async : std::launch::deferred, split_block,
                       std::move(spent));
}

bool row_reader::next() {
  while (next_record()) {
    const auto& fields = records_.fields();
    if (filled_width(fields) == 0) continue;
    if (!fits_header(fields)) {
      throw failure("the header has {} fields but line {} has {}: {}", columns_.most_fields, records_.line(),
                    fields.size(), listed(fields));
    }
    if (parser_->separator() == ',') split_numbers_.check(columns_, fields, records_.line());
    read_cells();
    return true;
  }
  return false;
}

bool row_reader::next_record() {
  for (std::size_t length = 0; !records_.next();) {
    if (records_.has_stray_quote()) {
      throw failure("line {} opens a quote that does not close at the end of a field", records_.line());
    }
    if (length > longest_row) {
      throw failure("line {} is longer than {} MiB, or opens a quote that does not close", records_.line(),
                    longest_row_mib);
    }
    if (!coming_.valid()) return false;
    auto [batch, bytes] = coming_.get();
    std::swap(records_, batch);
    if (bytes > 0) read_ahead(std::move(batch));
    length += bytes;
    bytes_read_ += bytes;
  }
  return true;
}

std::size_t row_reader::expected_rows(std::size_t rows_so_far) const {
  const double times_as_long = static_cast<double>(file_.size()) / static_cast<double>(bytes_read_ + 1);
  return static_cast<std::size_t>(1.1 * times_as_long * static_cast<double>(rows_so_far));
}

void row_reader::read_cells() {
  const std::size_t line = records_.line();
  time_ =
      read_cell(line, columns_.time, cell(columns_.time), [&](auto text) { return times_.read(text, line); });
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const named_column& column = columns_.values[i];
    values_[i] =
        read_cell(line, column, cell(column), [&](auto text) { return numbers_[i].read(text, line); });
  }
  if (columns_.key && has_nul(key())) throw bad_cell(line, *columns_.key, key(), nul_problem);
}

wall_time row_reader::settled_time(const remembered_cell& remembered) {
  return read_cell(remembered.line, columns_.time, remembered.text, [&](auto text) {
    if (const auto time = times_.read(text, remembered.line)) return *time;
    throw failure("may have the day or the month first; give --date-order dmy or --date-order mdy");
  });
}

failure row_reader::bad_time(const remembered_cell& remembered, std::string_view problem) const {
  return bad_cell(remembered.line, columns_.time, remembered.text, problem);
}

row_reader::lessons row_reader::learnt() const {
  lessons all{times_.learnt(), {}};
  for (const number_reader& column : numbers_) all.marks.push_back(column.telling_cell());
  return all;
}

void row_reader::resume_at(text_place place, bool after_carriage_return, const lessons& learnt) {
  file_.seek(place.offset);
  const line_counter lines{place.line, after_carriage_return ? '\r' : '\n'};
  parser_ = std::make_unique<record_parser>(parser_->separator(), lines, place.offset);
  records_ = parser_->take();
  times_.recall(learnt.dates);
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    if (const auto& mark = learnt.marks.at(i))
      read_cell(mark->line, columns_.values[i], mark->text,
                [&](auto text) { return numbers_[i].read(text, mark->line); });
  }
}

bool row_reader::next_unfinished() {
  parser_->feed({});
  records_ = parser_->take();
  return next();
}

void row_reader::require_certain_values() const {
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    if (const auto doubtful = numbers_[i].ambiguous_cell(numbers_)) {
      throw bad_cell(doubtful->line, columns_.values[i], doubtful->text,
                     "may have a decimal mark or a thousands mark; give --decimal point or --decimal comma");
    }
  }
}

}  // namespace window_csv
