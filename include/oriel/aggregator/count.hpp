#pragma once

#include <cstddef>
#include <oriel/core/aggregator.hpp>

namespace oriel {
namespace detail {

template <class Value>
struct count_aggregator {
  static std::size_t lift(const Value& /*value*/) { return 1; }
  static std::size_t combine(std::size_t a, std::size_t b) { return a + b; }
  static std::size_t lower(std::size_t total) { return total; }
  static std::size_t empty_result() { return 0; }
};

}  // namespace detail

/// The number of values that are not missing.
[[nodiscard]] constexpr detail::for_any_value<detail::count_aggregator> count() { return {}; }

}  // namespace oriel
