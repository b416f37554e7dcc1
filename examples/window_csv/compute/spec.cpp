#include "compute/spec.hpp"

#include "failure.hpp"
#include "lengths.hpp"
#include "text.hpp"

namespace window_csv {

spec::spec(std::string_view text) : text_(trim(text)) {
  auto parts = split_at(text, ':');
  name_ = parts.first;
  while (parts.second) {
    parts = split_at(*parts.second, ',');
    arguments_.push_back(parts.first);
  }
}

bool spec::is(std::string_view usage) const {
  const spec expected{usage};
  return name_ == expected.name_ && arguments_.size() == expected.arguments_.size();
}

duration spec::length(std::size_t index) const { return parse_length(argument(index)); }

std::size_t spec::count() const {
  const auto number = to_number<std::ptrdiff_t>(argument(0));
  if (!number || *number < 1) throw failure("{} needs a whole number of at least 1", text_);
  return static_cast<std::size_t>(*number);
}

std::ptrdiff_t spec::row_offset(std::size_t index) const {
  const auto number = to_number<std::ptrdiff_t>(argument(index));
  if (!number) throw failure("{} needs whole numbers of rows", text_);
  return *number;
}

double spec::share() const {
  const auto number = to_number<double>(argument(0));
  if (number && *number >= 0 && *number <= 1) return *number;
  throw failure("{} needs a number from 0 to 1", text_);
}

}  // namespace window_csv
