// Spread. Never negative, exactly 0 for equal values, and NaN if the window holds an infinity.
#pragma once

#include <cmath>
#include <cstddef>
#include <oriel/core/aggregator.hpp>
#include <oriel/core/moments.hpp>

namespace oriel {
namespace detail {

template <std::size_t LostDegrees, bool TakesRoot>
struct spread_of {
  template <class Value>
  struct aggregator {
    static constexpr statistic kernel{statistic::kind::variance, true, LostDegrees, TakesRoot};
    struct state {
      moments<Value> values;
      double count;
    };

    static state lift(const Value& value) { return {moments<Value>::of(value), 1}; }
    static state combine(const state& a, const state& b) {
      return {a.values.merged(b.values, shares::of(a.count, b.count)), a.count + b.count};
    }
    static real_t<Value> lower(const state& all) {
      if (all.count <= LostDegrees) return missing<real_t<Value>>();
      const double variance = all.values.variance * (all.count / (all.count - LostDegrees));
      return static_cast<real_t<Value>>(TakesRoot ? std::sqrt(variance) : variance);
    }
  };
};

}  // namespace detail

/// Divides by n - 1, and is missing for one value.
[[nodiscard]] constexpr detail::for_any_value<detail::spread_of<1, false>::aggregator> variance() {
  return {};
}
[[nodiscard]] constexpr detail::for_any_value<detail::spread_of<1, true>::aggregator> stddev() { return {}; }

/// Divides by n.
[[nodiscard]] constexpr detail::for_any_value<detail::spread_of<0, false>::aggregator> variance_pop() {
  return {};
}
[[nodiscard]] constexpr detail::for_any_value<detail::spread_of<0, true>::aggregator> stddev_pop() {
  return {};
}

}  // namespace oriel
