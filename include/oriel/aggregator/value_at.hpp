// Aggregators that read the signal at a window's bounds.
#pragma once

#include <oriel/core/aggregator.hpp>
#include <oriel/interpolation/signal.hpp>
#include <type_traits>

namespace oriel {
namespace detail {

template <bool AtEnd, rule Rule, class Value>
struct point_aggregator {
  static constexpr bool reads_point = true;
  static constexpr bool at_end = AtEnd;
  signal<Rule, Value> line;
};

template <bool AtEnd, rule Rule>
struct point_of : unbound {
  interpolation<Rule> method;

  template <class Value, class Time>
  [[nodiscard]] point_aggregator<AtEnd, Rule, Value> bind() const {
    return {{method, std::type_identity<Time>{}}};
  }
};

/// To `resample`, a grid point is a window of no length, and an interpolation the value at its start.
template <rule Rule>
constexpr point_of<false, Rule> aggregator_for(interpolation<Rule> method) {
  return {{}, method};
}

}  // namespace detail

template <detail::rule Rule>
[[nodiscard]] constexpr detail::point_of<false, Rule> value_at_start(detail::interpolation<Rule> method) {
  return {{}, method};
}

template <detail::rule Rule>
[[nodiscard]] constexpr detail::point_of<true, Rule> value_at_end(detail::interpolation<Rule> method) {
  return {{}, method};
}

}  // namespace oriel
