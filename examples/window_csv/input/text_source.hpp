#pragma once

#include <csv.h>

#include <memory>
#include <string>

namespace window_csv {

/// The bytes of a file ("-" is standard input), made safe for the line reader: every line ends in a line
/// feed, and a read error or a NUL byte is an error, where the reader would take it for an end.
std::unique_ptr<io::ByteSourceBase> open_text(const std::string& path);

}  // namespace window_csv
