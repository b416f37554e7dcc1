#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace window_csv {

/// A cell, kept for a message about it.
struct remembered_cell {
  std::size_t line = 0;
  std::string text;

  void serialize(auto& archive) { archive(line, text); }
};

/// Reads one column of numbers exactly. The column has one decimal mark, a point or a comma: the one given
/// by --decimal, or else the one that its cells use.
class number_reader {
 public:
  number_reader(std::string_view decimal_option, char separator);

  /// The number, or NaN for a missing one.
  double read(std::string_view text, std::size_t line);

  /// After the last row: a cell such as 1,234 whose mark nothing shows to be the decimal one. The usual mark
  /// needs no showing, unless another of the file's columns has shown the other.
  std::optional<remembered_cell> ambiguous_cell(std::span<const number_reader> columns) const;

  /// The cell that says most about the mark. Reading it again teaches another reader the same.
  std::optional<remembered_cell> telling_cell() const { return telling_; }

 private:
  void learn_mark(std::string_view text, std::size_t line);
  void remove_thousands_marks();

  char given_mark_ = 0;
  char usual_mark_;  // a comma beside semicolons, else a point
  char seen_mark_ = 0;
  bool is_settled_ = false;
  std::optional<remembered_cell> telling_;  // the one that settles the mark, or else the first with a mark
  std::string digits_;
};

}  // namespace window_csv
