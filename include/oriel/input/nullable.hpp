#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/core/error.hpp>
#include <oriel/core/integer.hpp>
#include <oriel/core/missing.hpp>
#include <oriel/input/column_view.hpp>
#include <span>

namespace oriel {
namespace detail {

template <class Column>
struct nullable_column {
  using cell = maybe_t<cell_t<Column>>;

  Column values;
  const std::uint8_t* validity;  // null if no value is missing
  std::size_t first_bit;

  ORIEL_DETAIL_INLINE cell operator[](std::size_t row) const {
    const std::size_t bit = first_bit + row;
    if (validity != nullptr && (unsigned{validity[bit / 8]} >> bit % 8 & 1U) == 0)
      return detail::missing<cell>();
    return values[row];
  }

  [[nodiscard]] auto memory() const { return detail::memory_of(values); }
  void visit_parts(auto visit) const { visit(values); }
};

}  // namespace detail

/// A view of values in which those whose bit is 0 are missing. `validity` is Arrow's bitmap: row i has bit
/// `bit_offset + i`, counted from the lowest bit of the first byte. If it is empty, no value is missing.
///
///     rolling(nullable(values, validity), rows::trailing(20), avg())
template <detail::given_column Values, detail::integer Offset = std::size_t>
[[nodiscard]] auto nullable(Values&& values, std::span<const std::uint8_t> validity, Offset bit_offset = 0) {
  detail::require_viewable<Values>();
  const std::size_t size = detail::size_of(values);
  const std::size_t first_bit = detail::count_of(bit_offset, "a bit offset");
  const std::uint64_t bits = std::uint64_t{validity.size()} * 8;
  if (bits > 0 && (first_bit > bits || size > bits - first_bit)) {
    detail::fail(error_kind::length_mismatch, "the validity bitmap has ", bits, " bits, but there are ", size,
                 " values from bit ", first_bit, " on; give a bit for every value");
  }
  using column = detail::nullable_column<detail::column_t<Values>>;
  return detail::column_view<column>(
      {detail::column_of(values), bits == 0 ? nullptr : validity.data(), first_bit}, size);
}

}  // namespace oriel
