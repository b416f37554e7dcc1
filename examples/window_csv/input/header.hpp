#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/input_file.hpp"
#include "input/record_parser.hpp"
#include "options.hpp"

namespace window_csv {

/// The longest row that is sure to be read. Without a bound, one stray quote would take in a whole feed.
inline constexpr std::size_t longest_row_mib = 16;
inline constexpr std::size_t longest_row = longest_row_mib << 20U;

struct named_column {
  std::string name;  // as the option spells it
  std::size_t position = 0;
};

/// Where the columns that the options name are.
struct header {
  named_column time;
  std::vector<named_column> values;
  std::optional<named_column> key;
  std::size_t fewest_fields = 0;  // a header may end in columns with no name
  std::size_t most_fields = 0;
  std::size_t line = 0;
  std::string above;  // the start of the text that was passed over
};

/// How many fields there are up to the last that is not blank.
std::size_t filled_width(const std::vector<std::string_view>& fields);

/// Reads as far as the first record that holds all the named columns, split by a comma, semicolon or tab.
/// The parser has that separator, and has been fed what was read beyond the header.
std::pair<header, std::unique_ptr<record_parser>> find_header(input_file& file, const options& chosen);

}  // namespace window_csv
