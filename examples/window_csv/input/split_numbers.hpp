#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "failure.hpp"
#include "input/header.hpp"
#include "input/number_reader.hpp"
#include "text.hpp"

namespace window_csv {

/// An unquoted 1,234 or 12,5 moves the later cells along, and if the last is empty the row still fits. A
/// spare comma at the end of every row looks the same, so it takes a row without one, or digits in a column
/// that has no name, to tell.
class split_number_watch {
 public:
  /// Throws once a row so far seems to have such a number.
  void check(const header& columns, const std::vector<std::string_view>& fields, std::size_t line) {
    if (fields.size() > columns.most_fields) {
      for (const named_column& each : columns.values) look_at(columns, fields, each.position, line);
    } else {
      is_telling_ = true;
    }
    if (!suspect_ || !is_telling_) return;
    throw failure(
        "line {} has more fields than the header, so {} may be one number; put it in quotes, or remove the "
        "spare comma",
        suspect_->line, suspect_->text);
  }

 private:
  void look_at(const header& columns, const std::vector<std::string_view>& fields, std::size_t place,
               std::size_t line) {
    const std::string_view rest = fields[place + 1];
    if (!to_number<std::int64_t>(fields[place]) || !to_number<double>(rest) || !is_digit(rest.front()))
      return;
    if (!suspect_) suspect_ = {line, fmt::format("{},{}", fields[place], rest)};
    is_telling_ = is_telling_ || place + 1 >= columns.fewest_fields;
  }

  std::optional<remembered_cell> suspect_;
  bool is_telling_ = false;
};

}  // namespace window_csv
