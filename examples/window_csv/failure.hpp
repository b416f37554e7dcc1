#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace window_csv {

/// Something that the user can mend. The message says what was wrong, where, and how.
class failure : public std::runtime_error {
 public:
  template <class... Args>
  explicit failure(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

}  // namespace window_csv
