// Integer arithmetic that cannot overflow unnoticed.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <oriel/core/error.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

template <class T>
concept integer = std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= sizeof(std::int64_t);

// These four stand in for the standard's, whose names are macros in <windows.h>.
template <class T>
inline constexpr T highest = (std::numeric_limits<T>::max)();
template <class T>
inline constexpr T lowest = std::numeric_limits<T>::lowest();

template <class T>
constexpr T lesser(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}

template <class T>
constexpr T larger(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}

namespace no_adl {
template <class T>
constexpr T middle_of(T a, T b, T c) {
  return larger(lesser(a, b), lesser(larger(a, b), c));
}
}  // namespace no_adl

template <class To, integer From>
constexpr To saturate_to(From value) {
  if (std::cmp_greater(+value, highest<To>)) return highest<To>;
  return std::cmp_less(+value, lowest<To>) ? lowest<To> : static_cast<To>(value);
}

/// A number of rows or windows given by the user, who may have passed a negative one.
template <integer Count>
constexpr std::size_t count_of(Count count, const char* name) {
  detail::require(std::cmp_greater_equal(+count, 0), name, " must not be negative, but is ", count);
  return detail::saturate_to<std::size_t>(count);
}

/// `to - from`, exact whenever `from <= to`.
constexpr std::uint64_t distance(std::int64_t from, std::int64_t to) {
  return static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
}

/// `from + steps`, for a sum that is known to fit.
constexpr std::int64_t step_forward(std::int64_t from, std::uint64_t steps) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(from) + steps);
}

constexpr bool sum_fits(std::int64_t a, std::int64_t b) {
  return b < 0 ? a >= lowest<std::int64_t> - b : a <= highest<std::int64_t> - b;
}

constexpr std::int64_t saturating_add(std::int64_t a, std::int64_t b) {
  if (sum_fits(a, b)) return a + b;
  return b < 0 ? lowest<std::int64_t> : highest<std::int64_t>;
}

constexpr std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) {
  return a + lesser(b, highest<std::uint64_t> - a);
}

/// `factor` is positive.
constexpr std::optional<std::int64_t> checked_multiply(std::int64_t value, std::int64_t factor) {
  if (value > highest<std::int64_t> / factor || value < lowest<std::int64_t> / factor) return std::nullopt;
  return value * factor;
}

constexpr std::int64_t floor_divide(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

constexpr std::int64_t floor_modulo(std::int64_t value, std::int64_t divisor) {
  const std::int64_t rest = value % divisor;
  return rest < 0 ? rest + divisor : rest;
}

}  // namespace oriel::detail
