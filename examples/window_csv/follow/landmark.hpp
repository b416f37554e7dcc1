#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <string>

namespace window_csv {

/// A place in a file and the bytes before it, by which a file that was replaced or cut is told from one that
/// has only grown. Every file has the one at 0.
struct landmark {
  std::uint64_t offset = 0;
  std::string before;

  static landmark in(int file, std::uint64_t offset) {
    std::string bytes(std::min(offset, longest), '\0');
    const auto count = pread(file, bytes.data(), bytes.size(), static_cast<off_t>(offset - bytes.size()));
    bytes.resize(count < 0 ? 0 : static_cast<std::size_t>(count));
    return {offset, bytes};
  }

  bool is_in(int file) const {
    return before.size() == std::min(offset, longest) && in(file, offset).before == before;
  }

  void serialize(auto& archive) { archive(offset, before); }

 private:
  static constexpr std::uint64_t longest = 16'384;  // so that it has the time of even a wide row
};

}  // namespace window_csv
