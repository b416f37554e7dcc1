// Exact medians and percentiles, in O(log w) a row.
#pragma once

#include <oriel/core/aggregator.hpp>
#include <oriel/core/error.hpp>
#include <oriel/core/number.hpp>
#include <oriel/core/percentile.hpp>

namespace oriel {
namespace detail {

template <bool Discrete, class Value>
struct percentile_aggregator {
  static constexpr bool reads_ranks = true;
  static constexpr bool discrete = Discrete;
  percentile_rule percentile;

  /// `sorted` has `size()`, and gives values by rank.
  auto select(const auto& sorted) const {
    if constexpr (Discrete) {
      return Value(sorted[percentile.among(sorted.size()).rank]);
    } else {
      return static_cast<real_t<Value>>(detail::interpolate<Value>(sorted, percentile.among(sorted.size())));
    }
  }
};

template <bool Discrete>
class percentile_of : public unbound {
 public:
  explicit percentile_of(const double& fraction) : fraction_(fraction) {
    require(is_finite(fraction) && fraction >= 0 && fraction <= 1,
            "a percentile must be from 0 to 1, but is ", fraction, "; for the 95th, give 0.95");
  }

  template <class Value, class Time>
  [[nodiscard]] percentile_aggregator<Discrete, Value> bind() const {
    if constexpr (!Discrete) require_number<Value>();
    return {{fraction_, Discrete}};
  }

 private:
  double fraction_;
};

}  // namespace detail

/// Interpolates at position `fraction * (n - 1)` of the sorted values.
[[nodiscard]] inline auto percentile_cont(const double& fraction) {
  return detail::percentile_of<false>(fraction);
}

/// The k-th smallest value, for the least k with `k / n >= fraction`. It keeps the value's type.
[[nodiscard]] inline auto percentile_disc(const double& fraction) {
  return detail::percentile_of<true>(fraction);
}

[[nodiscard]] inline auto median() { return percentile_cont(0.5); }

}  // namespace oriel
