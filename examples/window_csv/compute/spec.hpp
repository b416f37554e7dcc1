#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "table.hpp"

namespace window_csv {

/// A window, aggregator or sampler as typed: a name, then perhaps a colon and arguments
/// ("hopping:30min,10min"). It refers to the text that it was made from.
class spec {
 public:
  explicit spec(std::string_view text);

  std::string_view text() const { return text_; }
  std::string_view name() const { return name_; }

  /// Whether this is written as `usage` is: the same name, and as many arguments as "hopping:SIZE,HOP" shows.
  bool is(std::string_view usage) const;

  std::string_view argument(std::size_t index) const { return arguments_.at(index); }
  duration length(std::size_t index = 0) const;
  std::size_t count() const;
  std::ptrdiff_t row_offset(std::size_t index) const;
  double share() const;

 private:
  std::string_view text_;
  std::string_view name_;
  std::vector<std::string_view> arguments_;
};

}  // namespace window_csv
