#pragma once

#include <cstddef>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/header.hpp"
#include "input/number_reader.hpp"
#include "input/split_numbers.hpp"
#include "input/time_reader.hpp"
#include "options.hpp"

namespace window_csv {

/// Reads the input a row at a time, in constant memory. A pipe's row is given as soon as its line has ended.
/// A bad cell is an error with its line, column and text.
class row_reader {
 public:
  explicit row_reader(const options& chosen, input_file::read_hook before_read = {});

  const header& columns() const { return columns_; }

  /// Moves to the next row that is not empty; false at the end of the input.
  bool next();

  /// Nothing, for a date such as 01/02/2024 while no cell has shown whether the day or the month is first.
  std::optional<wall_time> time() const { return time_; }
  std::size_t line() const { return records_.line(); }
  std::span<const double> values() const { return values_; }
  std::string_view key() const { return columns_.key ? cell(*columns_.key) : ""; }

  /// For a row that has no time yet: its cell, to give to `settled_time` after later rows.
  remembered_cell time_cell() const { return {records_.line(), std::string{cell(columns_.time)}}; }
  wall_time settled_time(const remembered_cell& remembered);

  /// The error for a cell of the time column.
  failure bad_time(const remembered_cell& remembered, std::string_view problem) const;

  /// Throws if a value so far, such as 1,234, has a mark that no cell shows to be the decimal one.
  void require_certain_values() const;

  /// A generous guess from the file's size; 0 for a pipe.
  std::size_t expected_rows(std::size_t rows_so_far) const;

  /// What cells have shown of how the file is written.
  struct lessons {
    time_reader::date_order dates;
    std::vector<std::optional<remembered_cell>> marks;

    void serialize(auto& archive) { archive(dates.month_first, dates.line, marks); }
  };
  lessons learnt() const;

  /// Whether a later run may find more in the input and go on from `next_place`. If so, `next` stops before a
  /// last line that has no line end.
  bool is_resumable() const { return is_resumable_; }
  const input_file& file() const { return file_; }
  text_place next_place() const { return records_.next_place(); }
  void resume_at(text_place place, bool after_carriage_return, const lessons& learnt);

  /// After the last `next`: moves to the row with no line end, if there is one.
  bool next_unfinished();

 private:
  void require_no_row_above() const;
  bool is_row(const std::vector<std::string_view>& fields) const;
  bool fits_header(const std::vector<std::string_view>& fields) const;
  void read_ahead(record_batch spent);
  bool next_record();
  void read_cells();
  std::string_view cell(const named_column& column) const { return records_.fields()[column.position]; }

  time_reader times_;
  input_file file_;
  bool is_resumable_;
  header columns_;
  std::unique_ptr<record_parser> parser_;
  record_batch records_;
  std::future<std::pair<record_batch, std::size_t>> coming_;  // with the number of bytes read
  std::uint64_t bytes_read_ = 0;
  std::vector<number_reader> numbers_;
  std::optional<wall_time> time_;
  std::vector<double> values_;
  split_number_watch split_numbers_;
};

}  // namespace window_csv
