// The least and greatest values, and when they came. Of equal ones the earliest wins.
#pragma once

#include <concepts>
#include <oriel/core/time.hpp>
#include <oriel/math/number.hpp>
#include <oriel/protocol/aggregator.hpp>
#include <type_traits>

namespace oriel {
namespace detail {

template <bool Greatest, class Value>
constexpr bool beats(const Value& later, const Value& earlier) {
  require_order<Value>();
  return Greatest ? earlier < later : later < earlier;
}

template <bool Greatest>
struct extreme_aggregator final {
  static constexpr auto computes = Greatest ? standard_statistic::maximum : standard_statistic::minimum;
  /// Values of other types may tie and yet differ.
  template <class Value>
  static constexpr bool commutes = std::is_arithmetic_v<rep_t<Value>>;

  template <class Value>
  static Value lift(const Value& value) {
    return value;
  }

  template <class Value>
  static Value combine(Value a, Value b) {
    return detail::beats<Greatest>(b, a) ? b : a;
  }

  static auto lower(const auto& best) { return best; }
  static void describe(auto& words) { words(Greatest ? "maximum" : "minimum"); }
};

template <bool Greatest>
struct time_of_extreme final {
  template <class Time, class Value>
  struct state {
    Time time;
    Value value;
    void serialize(auto& archive) { archive(time, value); }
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
  static void describe(auto& words) { words(Greatest ? "time_of_maximum" : "time_of_minimum"); }
};

}  // namespace detail

[[nodiscard]] constexpr detail::extreme_aggregator<false> minimum() { return {}; }
[[nodiscard]] constexpr detail::extreme_aggregator<true> maximum() { return {}; }
[[nodiscard]] constexpr detail::time_of_extreme<false> time_of_minimum() { return {}; }
[[nodiscard]] constexpr detail::time_of_extreme<true> time_of_maximum() { return {}; }

}  // namespace oriel
