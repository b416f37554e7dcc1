#pragma once

#include <cmath>
#include <oriel/core/aggregator.hpp>
#include <oriel/core/number.hpp>

namespace oriel {
namespace detail {

/// Weights are relative to each group's latest value, so they never grow, however long the silence.
template <class Value, class Time>
struct ewma_aggregator {
  struct state {
    double average;
    double weight;
    ticks latest;
  };
  double half_life;

  static state lift(Time time, const Value& value) {
    require_number<Value>();
    return {static_cast<double>(value), 1, to_ticks(time)};
  }
  [[nodiscard]] state combine(const state& a, const state& b) const {
    const double faded = a.weight * std::exp2(-to_double(distance(a.latest, b.latest)) / half_life);
    const double weight = faded + b.weight;
    // A weight that has only underflowed is still positive, so an infinity counts while it is in the window.
    if (!is_finite(a.average) || !is_finite(b.average)) return {a.average + b.average, weight, b.latest};
    return {faded < b.weight ? blend(b.average, a.average, faded / weight)
                             : blend(a.average, b.average, b.weight / weight),
            weight, b.latest};
  }
  static real_t<Value> lower(const state& all) { return static_cast<real_t<Value>>(all.average); }
};

}  // namespace detail

/// An average whose weights halve with each `half_life` before the window's latest value.
///
///     rolling(s, rows::expanding(), ewma(30s))
template <class HalfLife>
[[nodiscard]] auto ewma(HalfLife half_life) {
  return detail::with_unit<detail::ewma_aggregator, detail::family_of<HalfLife>>{{},
                                                                                 {half_life, "a half-life"}};
}

}  // namespace oriel
