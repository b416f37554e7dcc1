// The three forms of aggregator. The engine skips missing values and handles empty windows, so none
// of them sees either. Any may give `empty_result()` to stand in place of a missing result.
#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/core/length.hpp>
#include <oriel/core/time.hpp>
#include <span>
#include <utility>

namespace oriel {
namespace detail {

template <class Aggregator, class State>
concept merges = std::copyable<State> && requires(const Aggregator& aggregator, State state) {
  { aggregator.combine(state, state) } -> std::convertible_to<State>;
  aggregator.lower(state);
};

template <class Aggregator, class Value>
concept lifts_value = requires(const Aggregator& aggregator, const Value& value) {
  requires merges<Aggregator, decltype(aggregator.lift(value))>;
};

template <class Aggregator, class Value, class Time>
concept lifts_time_and_value = requires(const Aggregator& aggregator, Time time, const Value& value) {
  requires merges<Aggregator, decltype(aggregator.lift(time, value))>;
};

}  // namespace detail

/// `lift` makes a state of one value, `combine` joins an earlier state to a later one, and `lower`
/// makes the result. `combine` must be associative; it needs no identity and no inverse. O(1) a row.
template <class Aggregator, class Value, class Time = ticks>
concept mergeable_aggregator =
    detail::lifts_value<Aggregator, Value> || detail::lifts_time_and_value<Aggregator, Value, Time>;

/// Is told of each value that enters and leaves; they leave in the order in which they came.
template <class Aggregator, class Value>
concept incremental_aggregator =
    std::copy_constructible<Aggregator> && requires(Aggregator aggregator, const Value& value) {
      aggregator.insert(value);
      aggregator.erase(value);
      aggregator.result();
    };

/// Is shown each window's values, in row order. O(w) a window. `whole_window(f)` makes one.
template <class Aggregator, class Value>
concept whole_window_aggregator =
    requires(Aggregator aggregator, std::span<const Value> values) { aggregator.evaluate(values); };

namespace detail {

// Built-in aggregators may have further capabilities, which select other engines.

/// Reads values by their rank in the window.
template <class Aggregator>
concept reads_ranks = Aggregator::reads_ranks;

/// Reads only the rank that its `percentile` names, and the next.
template <class Aggregator>
concept reads_percentile =
    reads_ranks<Aggregator> && requires(Aggregator aggregator) { aggregator.percentile; };

/// Merges like any other, and then adds the signal between the window's bounds and its samples.
template <class Aggregator>
concept reads_area = Aggregator::reads_area;

/// Reads the signal at one of the window's bounds.
template <class Aggregator>
concept reads_point = Aggregator::reads_point;

template <class Aggregator>
concept reads_signal = reads_area<Aggregator> || reads_point<Aggregator>;

/// Is shown each window's values, and where the window starts.
template <class Aggregator>
concept reads_start = Aggregator::reads_start;

/// A built-in aggregator is a description; `bind` gives the aggregator for one value and time type.
struct unbound {};

/// The description of one that has no parameter.
template <template <class> class Aggregator>
struct for_any_value : unbound {
  template <class Value, class Time>
  [[nodiscard]] Aggregator<Value> bind() const {
    return {};
  }
};

/// The description of one whose only parameter is a length of time, which it takes in ticks.
template <template <class, class> class Aggregator, family Family>
struct with_unit : unbound {
  time_unit<Family> unit;

  template <class Value, class Time>
  [[nodiscard]] Aggregator<Value, Time> bind() const {
    return {unit.template in_ticks<Time>()};
  }
};

/// What `min_count` makes.
template <class Inner>
struct gated {
  std::size_t fewest;
  Inner inner;
};

/// A mergeable aggregator that a vector kernel can stand in for names it as `kernel`.
struct statistic {
  enum class kind { sum, minimum, maximum, variance };
  kind scanned = kind::sum;
  bool divides = false;  // by the count, less `lost_degrees`
  std::size_t lost_degrees = 0;
  bool takes_root = false;

  [[nodiscard]] constexpr bool adds() const { return scanned == kind::sum || scanned == kind::variance; }
};

template <class Aggregator>
concept has_kernel = std::same_as<decltype(Aggregator::kernel), const statistic>;

}  // namespace detail
}  // namespace oriel
