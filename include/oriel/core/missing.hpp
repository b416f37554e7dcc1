// A cell is a value or is missing: NaN, or an empty std::optional.
//
// NaN and infinity are recognised by their bits, read from memory, because -ffast-math lets the
// compiler assume that a floating-point operand is neither.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <optional>
#include <oriel/core/compiler.hpp>
#include <type_traits>

namespace oriel::detail {

template <class Cell>
struct cell_traits {
  using value = Cell;
};
template <class Value>
struct cell_traits<std::optional<Value>> {
  using value = Value;
};

template <class Cell>
using value_t = typename cell_traits<Cell>::value;

template <class Cell>
concept optional_cell = !std::same_as<Cell, value_t<Cell>>;

template <class Cell>
concept can_be_missing = optional_cell<Cell> || std::floating_point<Cell>;

/// The type that holds a `T` or is missing.
template <class T>
using maybe_t = std::conditional_t<can_be_missing<T>, T, std::optional<T>>;

template <class Real>
concept binary_float = std::same_as<Real, double> || std::same_as<Real, float>;

template <binary_float Real>
struct float_bits {
  using type = std::conditional_t<std::same_as<Real, float>, std::uint32_t, std::uint64_t>;
  static constexpr type sign = type{1} << (8 * sizeof(Real) - 1);
  static constexpr type infinity =
      static_cast<type>(std::same_as<Real, float> ? 0x7f80'0000ULL : 0x7ff0'0000'0000'0000ULL);
  static constexpr type quiet_nan = infinity | (infinity >> 1);

  ORIEL_DETAIL_INLINE static constexpr type of(const Real& value) {
    if (std::is_constant_evaluated()) return std::bit_cast<type>(value);
    type bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
  }
  ORIEL_DETAIL_INLINE static constexpr type magnitude(const Real& value) { return of(value) & ~sign; }

  /// Passes through a volatile, so that the compiler cannot see a NaN or an infinity to discard.
  static Real opaque(type pattern) {
    const volatile type hidden = pattern;
    const type bits = hidden;
    Real value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }
};

ORIEL_DETAIL_INLINE constexpr bool is_finite(const double& value) {
  return float_bits<double>::of(value) << 1U < float_bits<double>::infinity << 1U;  // no sign, and no mask
}

template <class Cell>
ORIEL_DETAIL_INLINE bool is_missing([[maybe_unused]] const Cell& cell) {
  if constexpr (optional_cell<Cell>) {
    return !cell.has_value() || detail::is_missing(*cell);
  } else if constexpr (binary_float<Cell>) {
    return float_bits<Cell>::of(cell) << 1U > float_bits<Cell>::infinity << 1U;
  } else if constexpr (std::floating_point<Cell>) {
    return detail::is_missing(static_cast<double>(cell));
  } else {
    return false;
  }
}

/// The value of a cell that is not missing.
template <class Cell>
ORIEL_DETAIL_INLINE const value_t<Cell>& value_of(const Cell& cell) {
  if constexpr (optional_cell<Cell>) {
    return *cell;
  } else {
    return cell;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }
}

template <can_be_missing Cell>
Cell missing() {
  if constexpr (optional_cell<Cell>) {
    return std::nullopt;
  } else {
    return static_cast<Cell>(float_bits<double>::opaque(float_bits<double>::quiet_nan));
  }
}

}  // namespace oriel::detail
