// Where a percentile lies among sorted values. Aggregators, engines and kernels all ask here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/core/compiler.hpp>
#include <oriel/core/integer.hpp>
#include <oriel/math/number.hpp>
#include <oriel/protocol/aggregator.hpp>

namespace oriel::detail {

/// `share` of the way from the value of `rank` (0 is the least) to the next one.
struct rank_position {
  std::size_t rank = 0;
  double share = 0;
};

/// One less than the least k for which the `double` k / count is at least `fraction`.
///
/// That quotient rounds to `fraction` or more once it passes the midpoint between `fraction` and the `double`
/// below. The midpoint is a 54-bit integer over a power of two, so no floating-point unit is needed.
inline std::size_t discrete_rank(const double& fraction, std::size_t count) {
  constexpr std::uint64_t leading = std::uint64_t{1} << 52U;
  constexpr std::uint64_t half = 0xffff'ffff;
  const std::uint64_t below = larger(float_bits<double>::magnitude(fraction), 1) - 1;
  const std::uint64_t midpoint = 2 * (below % leading + leading) + 1;
  const auto shift = static_cast<unsigned>(1076 - 32 - below / leading);
  // The product with `count`, over 2^32, in two parts: the second only where `count` has over 32 bits.
  const std::uint64_t low = (count & half) * (midpoint >> 32U) + ((count & half) * (midpoint & half) >> 32U);
  const std::uint64_t blocks = std::uint64_t{count} >> 32U;
  if (blocks == 0) [[likely]]
    return shift < 64 ? static_cast<std::size_t>(low >> shift) : 0;
  const std::uint64_t middle = blocks * (midpoint & half) + (low & half);
  const std::uint64_t high = blocks * (midpoint >> 32U) + (low >> 32U) + (middle >> 32U);
  if (shift < 32) return static_cast<std::size_t>(high << (32 - shift) | (middle & half) >> shift);
  return shift < 96 ? static_cast<std::size_t>(high >> (shift - 32)) : 0;
}

struct percentile_rule {
  double fraction = 0.5;
  bool discrete = false;

  template <provides::fraction Aggregator>
  static percentile_rule of(const Aggregator& aggregator) {
    return {aggregator.fraction(), Aggregator::computes == standard_statistic::percentile_disc};
  }

  /// `count` is at least 1.
  [[nodiscard]] ORIEL_DETAIL_INLINE rank_position among(std::size_t count) const {
    if (discrete) return {discrete_rank(fraction, count), 0};
    const auto size = static_cast<double>(static_cast<std::int64_t>(count));
    double position = rounded(fraction * (size - 1));
    keep_unfused(position);
    const auto rank = static_cast<std::int64_t>(position);
    return {static_cast<std::size_t>(rank), position - static_cast<double>(rank)};
  }
};

}  // namespace oriel::detail
