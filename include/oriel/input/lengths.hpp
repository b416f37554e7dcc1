#pragma once

#include <cstddef>
#include <optional>
#include <oriel/core/error.hpp>
#include <span>

namespace oriel::detail {

inline std::optional<error> check_lengths(std::size_t count, const char* name, std::size_t values) {
  if (count == values) return std::nullopt;
  return make_error(error_kind::length_mismatch, "there are ", count, " ", name, " but ", values,
                    " values; give one of each for every row");
}

namespace no_adl {
void require_one_each(auto& column, const char* name, auto& values) {
  const auto size = [](auto& range) { return static_cast<std::size_t>(std::ranges::size(range)); };
  if (const auto problem = check_lengths(size(column), name, size(values))) report(*problem);
}
}  // namespace no_adl

}  // namespace oriel::detail
