// Totals and averages. Each window's is added up from its own values; nothing is ever subtracted.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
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
  static std::optional<state> lift_run(const auto& source, std::size_t first, std::size_t last)
    requires binary_float<Value>
  {
    return detail::total_of_run(source, first, last);
  }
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
  static std::optional<state> lift_run(const auto& source, std::size_t first, std::size_t last)
    requires binary_float<Value>
  {
    const auto total = detail::total_of_run(source, first, last);
    return total ? std::optional(state{*total, static_cast<std::int64_t>(last - first)}) : std::nullopt;
  }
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
