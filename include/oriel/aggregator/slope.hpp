#pragma once

#include <oriel/core/aggregator.hpp>
#include <oriel/core/length.hpp>
#include <oriel/core/moments.hpp>

namespace oriel {
namespace detail {

template <class Value, class Time>
struct slope_aggregator {
  using state = joint_moments<ticks, Value>;
  double unit;

  static state lift(Time time, const Value& value) { return state::of(to_ticks(time), value); }
  static state combine(const state& a, const state& b) { return a.merged(b); }
  [[nodiscard]] real_t<Value> lower(const state& all) const {
    if (all.x.variance == 0 || is_missing(all.y.variance)) return missing<real_t<Value>>();
    return static_cast<real_t<Value>>(all.covariance / all.x.variance * unit);
  }
};

}  // namespace detail

/// The least-squares change in value per `unit` of time; missing if all values share one time.
template <class Unit>
[[nodiscard]] auto slope(Unit unit) {
  return detail::with_unit<detail::slope_aggregator, detail::family_of<Unit>>{{}, {unit, "a slope's unit"}};
}

}  // namespace oriel
