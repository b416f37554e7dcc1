#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <oriel/aggregator/derived.hpp>
#include <oriel/aggregator/named.hpp>
#include <oriel/aggregator/partial_state.hpp>
#include <oriel/core/error.hpp>
#include <oriel/core/field.hpp>
#include <oriel/core/missing.hpp>
#include <oriel/core/projection.hpp>
#include <oriel/protocol/wrappers.hpp>
#include <ratio>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel {
namespace detail {

/// Merges partial states into another.
template <class Aggregator, class Partial>
struct partial_merger {
  Aggregator inner;

  static Partial lift(const Partial& state) { return state; }
  [[nodiscard]] Partial combine(Partial earlier, const Partial& later) const {
    earlier.append(inner, later);
    return earlier;
  }
};

template <class A, class B>
concept chrono_pair = requires {
  typename A::period;
  typename std::common_type_t<A, B>::period;
};

/// How a time in the ticks of `Inner` lies to one in those of `Outer`, if that can be told.
template <class Inner, class Outer>
std::partial_ordering compare_times([[maybe_unused]] ticks inner, [[maybe_unused]] ticks outer) {
  if constexpr (std::same_as<Inner, Outer>) {
    return inner <=> outer;
  } else if constexpr (chrono_pair<Inner, Outer>) {
    using ratio = std::ratio_divide<typename Inner::period, typename Outer::period>;
    const auto one = checked_multiply(inner ^ zero_tick<Inner>, ratio::num);
    const auto other = checked_multiply(outer ^ zero_tick<Outer>, ratio::den);
    return one && other ? *one <=> *other : std::partial_ordering::unordered;
  } else {
    return std::partial_ordering::unordered;
  }
}

/// Refuses a state whose rows belong to another window, wholly or in part.
template <class Rollup, class Partial, class Time>
struct checking_windows final : Rollup {
  [[nodiscard]] auto lower(Partial all, const frame& window) const {
    if (all.windows) require_inside(all.windows->first, all.windows->last, window);
    return detail::lower(static_cast<const Rollup&>(*this), std::move(all), window);
  }

 private:
  using inner_time = typename Partial::time_type;
  using bounds = std::pair<ticks, ticks>;

  static void require_inside(bounds first, bounds last, const frame& window) {
    constexpr auto compare = compare_times<inner_time, Time>;
    for (const bounds& state : {first, last}) {
      for (const ticks bound : {window.start, window.end}) {
        if (std::is_lt(compare(state.first, bound)) && std::is_gt(compare(state.second, bound)))
          refuse(state, "crosses a bound of", window,
                 "give partial shorter windows, or the same offset or zone");
      }
    }
    // A window that runs from its first row's time to its last one's, as by_count does, is let through.
    const auto is_at = [](ticks time, ticks bound) { return std::is_eq(compare(time, bound)); };
    if (last.first < last.second && is_at(last.first, window.end) && !is_at(first.first, window.start))
      refuse(last, "lies after", window,
             "for windows that are closed on the right, time the states by their ends");
    if (first.first < first.second && is_at(first.second, window.start) && !is_at(last.second, window.end))
      refuse(first, "lies before", window,
             "for windows that are closed on the left, time the states by their starts");
  }

  [[noreturn]] static void refuse(bounds state, const char* fault, const frame& window, const char* advice) {
    fail(error_kind::invalid_argument, "the state of the window from ", state.first ^ zero_tick<inner_time>,
         " to ", state.second ^ zero_tick<inner_time>, " ", fault, " the one that rolls it up, from ",
         window.start ^ zero_tick<Time>, " to ", window.end ^ zero_tick<Time>, "; ", advice);
  }
};

/// `Time` is that of the states' own series.
template <class Aggregator, class Partial, class Time, bool Gated>
class rollup_aggregator : public partial_merger<Aggregator, Partial> {
  static constexpr bool reads_signal = reads_interval<Aggregator, typename Partial::value_type>;
  static constexpr bool reads_bounds =
      reads_signal || !lowers_state<Aggregator, typename Partial::state_type>;

 public:
  rollup_aggregator(Aggregator aggregator, std::size_t fewest)
      : partial_merger<Aggregator, Partial>{std::move(aggregator)}, fewest_(fewest) {}

  [[nodiscard]] auto lower(Partial all) const
    requires(!reads_bounds)
  {
    return answer(all, all.held.has_value(), [&] { return this->inner.lower(std::move(*all.held)); });
  }

  [[nodiscard]] auto lower(Partial all, const frame& window) const
    requires reads_bounds
  {
    if constexpr (reads_signal) {
      const auto address = [](const auto& maybe) { return maybe ? &*maybe : nullptr; };
      return answer(all, all.span.has_value(), [&] {
        // The first and last windows reach past their states, but a frame need not even cover them.
        const auto [start, end] = *all.span;
        const bool covers =
            std::same_as<Time, typename Partial::time_type> && window.start <= start && end <= window.end;
        // Only the nearest sample on each side is known, so none may lie between the states and the bound.
        const bool knows_rest = (!all.before || all.before->time <= window.start) &&
                                (!all.after || all.after->time >= window.end);
        return this->inner.lower(
            address(all.before), address(all.held), address(all.after),
            covers && knows_rest ? window : frame{window.first, window.last, start, end});
      });
    } else {
      return answer(all, all.held.has_value(),
                    [&] { return this->inner.lower(std::move(*all.held), window); });
    }
  }

  [[nodiscard]] auto empty_result() const
    requires provides::empty_result<Aggregator>
  {
    if constexpr (reads_bounds) {
      return lower({}, {});
    } else {
      return lower({});
    }
  }

  [[nodiscard]] auto over_windows() const {
    return checking_windows<rollup_aggregator, Partial, Time>{*this};
  }
  void describe(auto& words) const { words("rollup", this->inner, fewest_); }

 private:
  /// The rules for an empty window and for `min_count`, applied to the values behind the states.
  [[nodiscard]] auto answer(const Partial& all, bool has_state, auto lowered) const {
    constexpr bool stands_in = provides::empty_result<Aggregator>;
    using result = std::conditional_t<stands_in && !Gated, decltype(lowered()), maybe_t<decltype(lowered())>>;
    if constexpr (Gated) {
      if (all.count < fewest_) return missing<result>();
    }
    if (has_state) return result(lowered());
    if constexpr (stands_in) {
      return result(this->inner.empty_result());
    } else {
      return missing<result>();
    }
  }

  std::size_t fewest_;
};

/// The aggregator that made such states.
template <class Partial, class Given>
auto maker_of(const Given& given) {
  static_assert(is_partial_state<Partial>, "oriel: rollup takes the results of partial as its values");
  using value = typename Partial::value_type;
  using time = typename Partial::time_type;
  require_merging<Given, value, time>();
  static_assert(
      std::same_as<Partial, partial_state<bound_t<Given, value, time>, value, time>>,
      "oriel: these states were made by another aggregator; give rollup the one that partial was given");
  return oriel::bound_to<value, time>(given);
}

template <class Given, bool Gated>
struct rollup_of {
  Given given;
  std::size_t fewest;

  template <class Partial, class Time>
  [[nodiscard]] constexpr auto bind_to() const {
    auto maker = detail::maker_of<Partial>(given);
    return rollup_aggregator<decltype(maker), Partial, Time, Gated>(std::move(maker), fewest);
  }
};

template <class T>
inline constexpr bool is_rollup = false;
template <class Given, bool Gated>
inline constexpr bool is_rollup<rollup_of<Given, Gated>> = true;

/// `partial` has already applied each `on`, and has made a tuple of the states for a `derived`.
template <bool Gated, class Given>
constexpr auto roll_up(const Given& given, std::size_t fewest) {
  if constexpr (is_projected<Given>) {
    return detail::roll_up<Gated>(given.inner, fewest);
  } else if constexpr (is_named<Given>) {
    return oriel::named(given.name, detail::roll_up<Gated>(given.inner, fewest));
  } else if constexpr (is_gated<Given>) {
    return detail::roll_up<true>(given.inner, larger(fewest, given.fewest));
  } else if constexpr (is_derived<Given>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return oriel::derived(given.function,
                            oriel::on(field<I>, detail::roll_up<Gated>(std::get<I>(given.parts), fewest))...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(given.parts)>>{});
  } else if constexpr (is_rollup<Given>) {
    return given;
  } else {
    return rollup_of<Given, Gated>{given, fewest};
  }
}

}  // namespace detail

/// Merges the states that `partial(aggregator)` gave, and gives what `aggregator` gives over the rows behind
/// them.
///
///     aggregate(series{minutes.starts, minutes.values}, tumbling(1h), rollup(stddev()))
template <class Aggregator>
[[nodiscard]] constexpr auto rollup(const Aggregator& aggregator) {
  return detail::roll_up<false>(aggregator, 0);
}

}  // namespace oriel
