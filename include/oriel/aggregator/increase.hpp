#pragma once

#include <oriel/core/aggregator.hpp>
#include <oriel/core/number.hpp>

namespace oriel {
namespace detail {

template <class Value>
struct increase_aggregator {
  struct state {
    Value first;
    Value last;
    double total;
  };

  static state lift(const Value& value) {
    require_number<Value>();
    return {value, value, 0};
  }
  static state combine(const state& a, const state& b) {
    const double rise = b.first < a.last ? static_cast<double>(b.first) : detail::difference(b.first, a.last);
    return {a.first, b.last, a.total + rise + b.total};
  }
  static real_t<Value> lower(const state& all) { return static_cast<real_t<Value>>(all.total); }
};

}  // namespace detail

/// How far a counter rose between the window's values. After a fall, a reset, the new value is the rise.
[[nodiscard]] constexpr detail::for_any_value<detail::increase_aggregator> increase() { return {}; }

}  // namespace oriel
