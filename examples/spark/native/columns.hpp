#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "arrow_abi.hpp"

namespace oriel_arrow {

/// An Arrow array that the caller keeps alive and releases.
struct column {
  const arrow_schema* schema;
  const arrow_array* array;

  [[nodiscard]] bool may_have_nulls() const { return array->null_count != 0 && array->buffers[0] != nullptr; }

  /// Only for a column that `may_have_nulls`.
  [[nodiscard]] bool is_null(std::size_t row) const {
    const auto* validity = static_cast<const std::uint8_t*>(array->buffers[0]);
    const std::size_t bit = static_cast<std::size_t>(array->offset) + row;
    return (validity[bit / 8] & (1U << (bit % 8))) == 0;
  }

  /// The values in place, if the Arrow format starts with `format`.
  template <class T>
  [[nodiscard]] std::span<const T> view(std::string_view format, const char* requirement) const {
    if (!std::string_view{schema->format}.starts_with(format)) {
      throw std::invalid_argument{std::string{requirement} + ", not Arrow format '" + schema->format +
                                  "'; cast the column"};
    }
    return {static_cast<const T*>(array->buffers[1]) + array->offset,
            static_cast<std::size_t>(array->length)};
  }
};

/// Microseconds since 1970, never copied.
inline std::span<const std::int64_t> read_times(const column& input) {
  const auto times = input.view<std::int64_t>("tsu:", "times must be timestamps in microseconds");
  if (input.may_have_nulls()) {
    for (std::size_t row = 0; row < times.size(); ++row) {
      if (input.is_null(row)) {
        throw std::invalid_argument{"row " + std::to_string(row) + " has a null time; drop it"};
      }
    }
  }
  return times;
}

/// Arrow's own buffer if there are no nulls. Otherwise a copy in `storage` with NaN, oriel's
/// missing value, for each null: what Arrow holds under a null is arbitrary.
inline std::span<const double> read_values(const column& input, std::vector<double>& storage) {
  const auto values = input.view<double>("g", "values must be float64");
  if (!input.may_have_nulls()) {
    return values;
  }
  storage.resize(values.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    storage[row] = input.is_null(row) ? std::numeric_limits<double>::quiet_NaN() : values[row];
  }
  return storage;
}

}  // namespace oriel_arrow
