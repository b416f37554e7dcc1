#pragma once

#include <csv.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "input/fields.hpp"

namespace window_csv {

/// Reads the named columns of a CSV file. The header is the first line that holds all the names, and the
/// separator is the one that splits them.
class csv_reader {
 public:
  csv_reader(const std::string& path, const std::vector<std::string>& names);

  /// Moves to the next row that is not empty; false at the end of the file.
  bool next_row();

  /// The current row's text in the column `names[name_index]`.
  std::string_view cell(std::size_t name_index) const { return fields_[positions_[name_index]]; }

  /// The line on which the current row starts, counted from 1.
  std::size_t line() const { return line_; }

  char separator() const { return dialect_.separator; }

 private:
  void find_header(const std::vector<std::string>& names);
  bool next_record();
  split_result continue_quoted_field(std::string joined);
  std::size_t filled_width() const;

  io::LineReader lines_;
  dialect dialect_ = dialects.front();
  std::vector<std::size_t> positions_;
  std::size_t named_width_ = 0;  // a header may end in columns with no name
  std::size_t full_width_ = 0;
  std::size_t line_ = 0;
  std::string record_;
  std::vector<std::string_view> fields_;
};

}  // namespace window_csv
