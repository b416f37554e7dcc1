// Floating-point steps that keep their digits and do not overflow on the way.
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/core/compiler.hpp>
#include <oriel/core/missing.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

template <class T>
concept number = std::is_arithmetic_v<T>;

/// The type of the cells in a run of rows.
template <class Rows>
using cell_in = std::remove_cvref_t<decltype(std::declval<const Rows&>().cell(std::size_t{}))>;

template <class Rows>
concept float_rows = binary_float<cell_in<Rows>>;

template <class Value>
struct amount_traits {
  using plain = Value;
  using real = std::conditional_t<std::same_as<Value, float>, float, double>;
};

template <class Rep, class Period>
struct amount_traits<std::chrono::duration<Rep, Period>> {
  using plain = Rep;
  using real = std::chrono::duration<double, Period>;
};

/// The value without its unit.
template <class Value>
using plain_t = typename amount_traits<Value>::plain;

/// A number, or a `std::chrono::duration`.
template <class Value>
concept amount = number<plain_t<Value>>;

/// The type of an average of `Value`s.
template <class Value>
using real_t = typename amount_traits<Value>::real;

/// The type of a result that has no unit, such as a correlation.
template <class Value>
using ratio_t = std::conditional_t<std::same_as<Value, float>, float, double>;

// These return `auto` so that they are checked where they are called, ahead of the errors that follow.
template <class Value>
constexpr auto require_amount() {
  static_assert(amount<Value>,
                "oriel: this aggregator needs numbers; pick a field with on(&Row::field, ...)");
}

template <class Value>
constexpr auto require_order() {
  static_assert(
      requires(const Value& value) { value < value; },
      "oriel: this aggregator needs values with an order; pick a field with on(&Row::field, ...)");
}

template <class Value>
constexpr auto require_no_unit() {
  static_assert(std::same_as<Value, plain_t<Value>>,
                "oriel: this result has no std::chrono unit; turn the durations into numbers with on(...)");
}

namespace no_adl {
template <class Value>
ORIEL_DETAIL_INLINE plain_t<Value> plain(const Value& value) {
  if constexpr (std::same_as<Value, plain_t<Value>>) {
    return value;
  } else {
    return value.count();
  }
}

template <class Value>
ORIEL_DETAIL_INLINE double real_of([[maybe_unused]] const Value& value) {
  require_amount<Value>();
  if constexpr (amount<Value>) {
    return static_cast<double>(detail::plain(value));
  } else {
    return 0;
  }
}
}  // namespace no_adl

/// A result in the unit of `Value`. NaN stands for a missing one.
template <class Value>
ORIEL_DETAIL_INLINE maybe_t<real_t<Value>> in_unit_of(const double& result) {
  if constexpr (!number<real_t<Value>>) {
    if (is_missing(result)) return std::nullopt;
  }
  return static_cast<real_t<Value>>(result);
}

/// Below it a `double` loses digits, and most CPUs slow down.
inline constexpr double least_normal = 0x1p-1022;

/// Most CPUs convert a signed integer in one instruction, and an unsigned one in several.
ORIEL_DETAIL_INLINE constexpr double to_double(std::uint64_t count) {
  const auto as_signed = static_cast<std::int64_t>(count);
  if (as_signed >= 0) [[likely]]
    return static_cast<double>(as_signed);
  return static_cast<double>(count);
}

/// `a - b`, rounded once. 64-bit integers are subtracted before they are converted.
template <amount Value>
ORIEL_DETAIL_INLINE double difference(Value a, Value b) {
  if constexpr (!number<Value>) {
    return detail::difference(a.count(), b.count());
  } else if constexpr (std::integral<Value> && sizeof(Value) == sizeof(std::uint64_t)) {
    const auto gap = static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b);
    const auto signed_gap = static_cast<std::int64_t>(gap);
    if ((signed_gap < 0) == (a < b)) [[likely]]
      return static_cast<double>(signed_gap);
    return a < b ? -static_cast<double>(0 - gap) : static_cast<double>(gap);
  } else {
    return static_cast<double>(a) - static_cast<double>(b);
  }
}

/// The point `share` of the way from `a` to `b`, for a share strictly between 0 and 1.
template <amount Value>
ORIEL_DETAIL_INLINE double blend(Value a, Value b, double share) {
  const double gap = detail::difference(b, a);
  if (!is_finite(gap)) [[unlikely]]
    return detail::real_of(a) * (1 - share) + detail::real_of(b) * share;
  double step = gap * share;
  detail::keep_unfused(step);
  return detail::real_of(a) + step;
}

}  // namespace oriel::detail
