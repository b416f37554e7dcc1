#pragma once

#include "options.hpp"
#include "table.hpp"

namespace window_csv {

/// Reads the whole input, or throws with the line, column and text of the first bad cell.
table read_table(const options& chosen);

}  // namespace window_csv
