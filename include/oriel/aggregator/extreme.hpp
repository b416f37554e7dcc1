// The least and greatest values, and when they came. Of equal ones the earliest wins.
#pragma once

#include <concepts>
#include <oriel/core/aggregator.hpp>
#include <oriel/core/time.hpp>

namespace oriel {
namespace detail {

template <bool Greatest, class Value>
constexpr bool beats(const Value& later, const Value& earlier) {
  static_assert(
      requires { later < earlier; },
      "oriel: this aggregator needs values with an order; pick a field with on(&Row::field, ...)");
  return Greatest ? earlier < later : later < earlier;
}

template <bool Greatest, class Value>
struct extreme_aggregator {
  static constexpr statistic kernel{.scanned =
                                        Greatest ? statistic::kind::maximum : statistic::kind::minimum};

  static Value lift(const Value& value) { return value; }
  static Value combine(Value a, Value b) { return detail::beats<Greatest>(b, a) ? b : a; }
  static Value lower(const Value& best) { return best; }
};

template <class Value>
using minimum_aggregator = extreme_aggregator<false, Value>;
template <class Value>
using maximum_aggregator = extreme_aggregator<true, Value>;

template <bool Greatest>
struct time_of_extreme {
  template <class Time, class Value>
  struct state {
    Time time;
    Value value;
  };

  template <class Time, class Value>
  static state<Time, Value> lift(Time time, const Value& value) {
    return {time, value};
  }
  template <class State>
  static State combine(const State& a, const State& b) {
    return detail::beats<Greatest>(b.value, a.value) ? b : a;
  }
  static auto lower(const auto& best) { return best.time; }
};

}  // namespace detail

[[nodiscard]] constexpr detail::for_any_value<detail::minimum_aggregator> minimum() { return {}; }
[[nodiscard]] constexpr detail::for_any_value<detail::maximum_aggregator> maximum() { return {}; }
[[nodiscard]] constexpr detail::time_of_extreme<false> time_of_minimum() { return {}; }
[[nodiscard]] constexpr detail::time_of_extreme<true> time_of_maximum() { return {}; }

}  // namespace oriel
