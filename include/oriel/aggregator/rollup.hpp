#pragma once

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

/// Whether `inner`, in the ticks of `Inner`, has `bound`, in those of `Outer`, strictly inside it.
template <class Inner, class Outer>
bool is_cut_by([[maybe_unused]] std::pair<ticks, ticks> inner, [[maybe_unused]] ticks bound) {
  if constexpr (std::same_as<Inner, Outer>) {
    return inner.first < bound && bound < inner.second;
  } else if constexpr (chrono_pair<Inner, Outer>) {
    using ratio = std::ratio_divide<typename Inner::period, typename Outer::period>;
    const auto start = checked_multiply(inner.first ^ zero_tick<Inner>, ratio::num);
    const auto end = checked_multiply(inner.second ^ zero_tick<Inner>, ratio::num);
    const auto cut = checked_multiply(bound ^ zero_tick<Outer>, ratio::den);
    return start && end && cut && *start < *cut && *cut < *end;
  } else {
    return false;
  }
}

/// Refuses a state that lies partly in another window, since its rows cannot be told apart.
template <class Rollup, class Partial, class Time>
struct checking_windows final : Rollup {
  [[nodiscard]] auto lower(Partial all, const frame& window) const {
    if (all.windows) {
      require_whole(all.windows->first, window);
      require_whole(all.windows->last, window);
    }
    return detail::lower(static_cast<const Rollup&>(*this), std::move(all), window);
  }

 private:
  static void require_whole(std::pair<ticks, ticks> inner, const frame& window) {
    using inner_time = typename Partial::time_type;
    require(
        !is_cut_by<inner_time, Time>(inner, window.start) && !is_cut_by<inner_time, Time>(inner, window.end),
        "the state of the window from ", inner.first ^ zero_tick<inner_time>, " to ",
        inner.second ^ zero_tick<inner_time>, " crosses a bound of the one that rolls it up, from ",
        window.start ^ zero_tick<Time>, " to ", window.end ^ zero_tick<Time>,
        "; give partial shorter windows, or the same offset or zone");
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
