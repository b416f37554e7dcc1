// Statistics whose weights halve with age.
#pragma once

#include <cmath>
#include <oriel/core/length.hpp>
#include <oriel/math/moments.hpp>
#include <oriel/math/number.hpp>
#include <oriel/protocol/aggregator.hpp>

namespace oriel {
namespace detail {

/// Weights are relative to each group's latest value, so they never grow, however long the silence.
template <family Family>
struct ewma_aggregator final {
  template <class Time, class Value>
  struct state {
    double average;
    double weight;
    ticks latest;
    void serialize(auto& archive) { archive(average, weight, latest); }
  };

  time_unit<Family> half_life;

  template <class Time, class Value>
  static state<Time, Value> lift(Time time, const Value& value) {
    time_unit<Family>::template require_fits<Time>();
    return {detail::real_of(value), 1, to_ticks(time)};
  }

  template <class Time, class Value>
  [[nodiscard]] state<Time, Value> combine(const state<Time, Value>& a, const state<Time, Value>& b) const {
    const double halvings = to_double(distance(a.latest, b.latest)) / half_life.template in_ticks<Time>();
    const double faded = a.weight * std::exp2(-halvings);
    const double weight = faded + b.weight;
    // A weight that has only underflowed is still positive, so an infinity counts while it is in the window.
    if (!is_finite(b.average - a.average)) [[unlikely]] {
      if (!is_finite(a.average) || !is_finite(b.average)) return {a.average + b.average, weight, b.latest};
    }
    return {faded < b.weight ? blend(b.average, a.average, faded / weight)
                             : blend(a.average, b.average, b.weight / weight),
            weight, b.latest};
  }

  template <class Time, class Value>
  static real_t<Value> lower(const state<Time, Value>& all) {
    return static_cast<real_t<Value>>(all.average);
  }

  void describe(auto& words) const { words("ewma", half_life); }
};

template <family Family>
struct ew_stddev_aggregator final {
  template <class Time, class Value>
  struct state {
    moments<Value> values;  // anchored at the latest value, so that a faded spike costs no digits
    double weight;
    double pairs;  // (sum of w)^2 - sum of w^2, built up by additions alone
    ticks latest;
    void serialize(auto& archive) { archive(values, weight, pairs, latest); }
  };

  time_unit<Family> half_life;

  template <class Time, class Value>
  static state<Time, Value> lift(Time time, const Value& value) {
    time_unit<Family>::template require_fits<Time>();
    return {moments<Value>::of(value), 1, 0, to_ticks(time)};
  }

  template <class Time, class Value>
  [[nodiscard]] state<Time, Value> combine(const state<Time, Value>& a, const state<Time, Value>& b) const {
    const double fading =
        std::exp2(-to_double(distance(a.latest, b.latest)) / half_life.template in_ticks<Time>());
    if (fading < least_normal && !is_missing(a.values.variance)) return b;
    const double faded = a.weight * fading;
    return {b.values.merged(a.values, shares::of(b.weight, faded)), faded + b.weight,
            a.pairs * fading * fading + b.pairs + 2 * faded * b.weight, b.latest};
  }

  template <class Time, class Value>
  static maybe_t<real_t<Value>> lower(const state<Time, Value>& all) {
    if (all.pairs < least_share) return missing<maybe_t<real_t<Value>>>();
    return detail::in_unit_of<Value>(std::sqrt(all.values.variance / all.pairs) * all.weight);
  }

  void describe(auto& words) const { words("ew_stddev", half_life); }

 private:
  /// Weights below this count as none, since the variance that they carry could underflow.
  static constexpr double least_share = 0x1p-511;
};

}  // namespace detail

/// An average whose weights halve with each `half_life` before the window's latest value.
///
///     rolling(s, rows::expanding(), ewma(30s))
template <class HalfLife>
[[nodiscard]] auto ewma(HalfLife half_life) {
  return detail::ewma_aggregator<detail::family_of<HalfLife>>{{half_life, "a half-life"}};
}

/// The standard deviation around `ewma`, with its weights and without bias; missing if one value has all the
/// weight.
template <class HalfLife>
[[nodiscard]] auto ew_stddev(HalfLife half_life) {
  return detail::ew_stddev_aggregator<detail::family_of<HalfLife>>{{half_life, "a half-life"}};
}

}  // namespace oriel
