#pragma once

#include <oriel/core/aggregator.hpp>

namespace oriel {
namespace detail {

template <class Value>
struct first_aggregator {
  static Value lift(const Value& value) { return value; }
  static Value combine(const Value& earlier, const Value& /*later*/) { return earlier; }
  static Value lower(const Value& first) { return first; }
};

template <class Value>
struct last_aggregator : first_aggregator<Value> {
  static Value combine(const Value& /*earlier*/, const Value& later) { return later; }
};

}  // namespace detail

/// The earliest value that is not missing.
[[nodiscard]] constexpr detail::for_any_value<detail::first_aggregator> first_value() { return {}; }

/// The latest value that is not missing.
[[nodiscard]] constexpr detail::for_any_value<detail::last_aggregator> last_value() { return {}; }

}  // namespace oriel
