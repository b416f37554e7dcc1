// Adds a run of floating-point values with no rounding, in two integers.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <oriel/core/integer.hpp>
#include <oriel/core/missing.hpp>
#include <oriel/math/total.hpp>

namespace oriel::detail {

/// No more than these overflow a `usual_total`.
inline constexpr std::size_t most_rows_in_run = 1024;

/// Of the exponent of a double's last bit.
inline constexpr int exponent_bias = 1075;

constexpr int exponent_field(std::uint64_t bits) { return static_cast<int>(bits >> 52U & 2047U); }

/// `units` x 2^shift, for a shift below 64.
ORIEL_DETAIL_INLINE integer_total widened(std::int64_t units, int shift) {
  return {static_cast<std::uint64_t>(units) << shift, units >> 1 >> (63 - shift)};
}

/// Takes the values of 52 exponents around a sample's. Scaled to lie from 1 to 2^52, each is a whole part
/// and 52 bits of fraction. No step rounds, so no rounding mode or compiler flag can change the total.
class usual_total {
 public:
  ORIEL_DETAIL_INLINE usual_total(const double& sample, int least_exponent)
      : base_(larger(lesser(exponent_field(bits::of(sample)) - 30, 2047 - span),
                     larger(least_exponent + exponent_bias, 1))),
        scale_(std::bit_cast<double>(static_cast<std::uint64_t>(2046 - base_) << 52U)) {}

  /// Gives false, and adds nothing, for a value of another size.
  ORIEL_DETAIL_INLINE bool add(const double& value) {
    if ((bits::of(value) << 1U) - (static_cast<std::uint64_t>(base_) << 53U) >= std::uint64_t{span} << 53U)
      return false;
    const double scaled = value * scale_;
    const auto whole = static_cast<std::int64_t>(scaled);
    wholes_ += whole;
    fractions_ += static_cast<std::int64_t>((scaled - static_cast<double>(whole)) * 0x1p52);
    return true;
  }

  /// The total is `units()` x 2^`exponent()`.
  [[nodiscard]] integer_total units() const { return widened(wholes_, 52) + integer_total::of(fractions_); }
  [[nodiscard]] int exponent() const { return base_ - exponent_bias; }

 private:
  using bits = float_bits<double>;
  static constexpr int span = 52;

  int base_;  // the least exponent field that it takes
  double scale_;
  std::int64_t wholes_ = 0;
  std::int64_t fractions_ = 0;
};

}  // namespace oriel::detail
