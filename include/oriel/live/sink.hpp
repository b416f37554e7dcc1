// How a result reaches a sink.
#pragma once

#include <cstddef>
#include <oriel/core/invoke.hpp>
#include <oriel/core/key.hpp>
#include <oriel/core/time.hpp>
#include <oriel/protocol/cursor.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// The compiler prints these types after the sentence.
template <class Sink, class... Arguments>
concept sink_is_given = std::is_invocable_v<Sink&, const Arguments&...>;

template <bool HasBounds, bool Keyed, class Sink, class... Arguments>
ORIEL_DETAIL_INLINE void call_sink(Sink& sink, const Arguments&... arguments) {
  if constexpr (sink_is_given<Sink, Arguments...>) {
    detail::invoke(sink, arguments...);
  } else if constexpr (HasBounds) {
    static_assert(
        Keyed || sink_is_given<Sink, Arguments...>,
        "oriel: a sink takes the key if there is one, then a window's bounds; this one is called as "
        "sink(start, end, results...), with one result for each aggregator");
    static_assert(!Keyed || sink_is_given<Sink, Arguments...>,
                  "oriel: this sink is called as sink(key, start, end, results...), with one result for each "
                  "aggregator");
  } else {
    static_assert(
        Keyed || sink_is_given<Sink, Arguments...>,
        "oriel: this sink is called as sink(time, results...), with one result for each aggregator");
    static_assert(
        !Keyed || sink_is_given<Sink, Arguments...>,
        "oriel: this sink is called as sink(key, time, results...), with one result for each aggregator");
  }
}

/// Calls a sink with a result as an operator gives it: with the bounds in ticks, and the results in a tuple.
template <class Definition, class Sink>
struct delivery {
  Sink* sink;

  template <class Key, class... Results>
  ORIEL_DETAIL_INLINE void operator()(const Key& key, ticks start, ticks end,
                                      const std::tuple<Results...>& results) const {
    [&]<std::size_t... I>(std::index_sequence<I...>) ORIEL_DETAIL_INLINE_LAMBDA {
      if constexpr (has_bounds) {
        send(key, from_ticks<time>(start), from_ticks<time>(end), std::get<I>(results)...);
      } else {
        send(key, from_ticks<time>(end), std::get<I>(results)...);
      }
    }(std::index_sequence_for<Results...>{});
  }

 private:
  using time = typename Definition::time_type;
  static constexpr bool has_bounds = Definition::kind == policy_kind::window;

  ORIEL_DETAIL_INLINE void send(const no_key& /*key*/, const auto&... arguments) const {
    detail::call_sink<has_bounds, false>(*sink, arguments...);
  }
  ORIEL_DETAIL_INLINE void send(const auto&... arguments) const {
    detail::call_sink<has_bounds, true>(*sink, arguments...);
  }
};

}  // namespace oriel::detail
