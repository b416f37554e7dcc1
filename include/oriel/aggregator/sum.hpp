// Totals and averages. Each window's is added up from its own values; nothing is ever subtracted.
#pragma once

#include <concepts>
#include <cstdint>
#include <oriel/core/aggregator.hpp>
#include <oriel/core/number.hpp>
#include <oriel/core/total.hpp>
#include <type_traits>

namespace oriel {
namespace detail {

template <class Value>
struct sum_aggregator {
  static constexpr statistic kernel{};
  using state = total_t<Value>;

  static state lift(const Value& value) { return detail::total_of(value); }
  static state combine(state a, state b) { return a + b; }
  static auto lower(state total) {
    if constexpr (std::integral<Value>) {
      constexpr bool is_unsigned = std::is_unsigned_v<Value> && !std::same_as<Value, bool>;
      return total.template as<std::conditional_t<is_unsigned, std::uint64_t, std::int64_t>>();
    } else {
      return static_cast<real_t<Value>>(total.divided_by(1));
    }
  }
};

template <class Value>
struct avg_aggregator {
  static constexpr statistic kernel{.divides = true};
  struct state {
    total_t<Value> total;
    std::int64_t count;
  };

  static state lift(const Value& value) { return {detail::total_of(value), 1}; }
  static state combine(const state& a, const state& b) { return {a.total + b.total, a.count + b.count}; }
  static real_t<Value> lower(const state& all) {
    return static_cast<real_t<Value>>(all.total.divided_by(static_cast<double>(all.count)));
  }
};

}  // namespace detail

/// The total. That of integers is exact and 64 bits wide, or an `overflow` error.
[[nodiscard]] constexpr detail::for_any_value<detail::sum_aggregator> sum() { return {}; }

/// The arithmetic mean. That of finite values is finite.
[[nodiscard]] constexpr detail::for_any_value<detail::avg_aggregator> avg() { return {}; }

}  // namespace oriel
