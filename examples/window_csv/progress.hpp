#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <string_view>

namespace window_csv {

/// One line of status on standard error, shown only on a terminal and only once a file proves long.
/// It is wiped at the end of its scope, so that results and errors start on a clean line.
class progress {
 public:
  static constexpr std::size_t rows_per_update = 250'000;

  progress() = default;
  progress(const progress&) = delete;
  progress& operator=(const progress&) = delete;
  ~progress() {
    if (shown_) static_cast<void>(std::fputs(wipe, stderr));
  }

  void show(std::string_view activity, std::size_t rows) {
    if (!on_terminal_ || rows < rows_per_update) return;
    fmt::print(stderr, "{}{}: {} rows", wipe, activity, rows);
    shown_ = true;
  }

  /// Cheap enough to call for every row.
  void count(std::string_view activity, std::size_t rows) {
    if (rows % rows_per_update == 0) show(activity, rows);
  }

 private:
  static constexpr const char* wipe = "\r\x1b[K";
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
};

}  // namespace window_csv
