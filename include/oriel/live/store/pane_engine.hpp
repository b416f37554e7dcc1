// The engines of aggregators over panes. They have the members of those over rows, but read merged states.
#pragma once

#include <cstddef>
#include <oriel/container/box.hpp>
#include <oriel/engine/merging.hpp>
#include <oriel/engine/neighbors.hpp>
#include <oriel/engine/select.hpp>
#include <oriel/live/cells.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Merges a window's panes. Most windows that do not overlap are one pane, so the stacks are made on demand.
template <class Plan, bool Overlaps>
class pane_merger {
 public:
  ORIEL_DETAIL_INLINE merged<Plan> total(const Plan& plan, const auto& panes, const frame& window) {
    if (window.last - window.first > 1) return stacks().slide(plan, panes, window.first, window.last);
    return window.first == window.last ? merged<Plan>{} : panes.pane(window.first);
  }

  void reserve(std::size_t panes) { stacks().reserve(panes); }

  template <class Archive>
  void transfer(const Plan& plan, const auto& panes, Archive& archive) {
    paced_stacks<Plan> fresh;
    (stacks_ ? *stacks_ : fresh).transfer(plan, panes, archive);
    if (Archive::loading && fresh.taken() > panes.oldest()) stacks() = std::move(fresh);
  }

 private:
  paced_stacks<Plan>& stacks() { return stacks_ ? *stacks_ : stacks_.emplace(); }

  box<paced_stacks<Plan>> stacks_;
};

template <class Plan>
class pane_merger<Plan, false> {
 public:
  ORIEL_DETAIL_INLINE static merged<Plan> total(const Plan& plan, const auto& panes, const frame& window) {
    merged<Plan> all;
    for (std::size_t place = window.first; place < window.last; ++place) all.append(plan, panes.pane(place));
    return all;
  }
  static void reserve(std::size_t /*panes*/) {}
  static void transfer(const auto&... /*work*/) {}
};

template <class Plan, bool Overlaps>
class merging_pane_engine : public pane_merger<Plan, Overlaps> {
  using state_type = typename merged<Plan>::state_type;

 public:
  ORIEL_DETAIL_INLINE result_t<Plan> evaluate(const Plan& plan, const auto& panes, const frame& window) {
    // A state on the heap may be large, so that of a window which is one pane is not copied.
    if constexpr (!std::is_trivially_destructible_v<state_type> &&
                  lowers_state<typename Plan::aggregator_type, const state_type&>) {
      if (window.last - window.first == 1) {
        const merged<Plan>& pane = panes.pane(window.first);
        if (plan.answers(pane.count) && !pane.is_lost()) return plan.aggregator->lower(*pane.state);
      }
    }
    return merging_engine<Plan>::finish(plan, this->total(plan, panes, window), window);
  }
};

/// For interval and point aggregators, which also read the nearest sample on each side.
template <class Plan, bool Overlaps>
class signal_pane_engine {
  using aggregator_type = typename Plan::aggregator_type;
  using sample_type = signal_sample<typename Plan::value_type>;
  static constexpr bool is_point = Plan::form == aggregator_form::point;

 public:
  dropped_sample<Plan> dropped;

  ORIEL_DETAIL_INLINE result_t<Plan> evaluate(const Plan& plan, const auto& panes, const frame& window) {
    if constexpr (Plan::gated) {
      std::size_t values = 0;
      for (std::size_t place = window.first; place < window.last && values < plan.fewest; ++place)
        values += panes.values_in(place);
      if (values < plan.fewest) return missing<result_t<Plan>>();
    }
    if constexpr (is_point) {
      const auto [before, after] = around_bound(plan, panes, window);
      return plan.aggregator->value(before, after, bound_of(window));
    } else {
      const merged<Plan> held = merger_.total(plan, panes, window);
      return plan.aggregator->lower(last_before(panes, window.first),
                                    held.count == 0 ? nullptr : &*held.state, first_from(panes, window.last),
                                    window);
    }
  }

  /// Whether no row still to come can change the window's result.
  ORIEL_DETAIL_INLINE bool ready(const Plan& plan, const auto& panes, const frame& window,
                                 const timeline auto& to_come) {
    if constexpr (is_point) {
      if (!to_come.settled(bound_of(window))) return false;
      if (panes.size() > panes.oldest()) {
        const merged<Plan>& newest = panes.pane(panes.size() - 1);
        if (newest.count > 0 && (*newest.state).last.time > bound_of(window)) return true;
      }
      const auto [before, after] = around_bound(plan, panes, window);
      return after != nullptr || to_come.settled(plan.aggregator->waits_until(before, bound_of(window)));
    } else {
      return first_from(panes, window.last) != nullptr ||
             to_come.settled(plan.aggregator->waits_until(last_before(panes, window.last), window));
    }
  }

  ORIEL_DETAIL_INLINE void release(const Plan& plan, const auto& panes, std::size_t end) {
    dropped.release(plan, panes, end);
  }
  [[nodiscard]] ticks matters_until(const Plan& plan) const { return dropped.matters_until(plan); }
  void reserve(std::size_t panes) { merger_.reserve(panes); }

  void transfer(const Plan& plan, const auto& panes, auto& archive) {
    dropped.transfer(plan, archive);
    merger_.transfer(plan, panes, archive);
  }

 private:
  static ticks bound_of(const frame& window) { return aggregator_type::at_end ? window.end : window.start; }

  ORIEL_DETAIL_INLINE const sample_type* last_before(const auto& panes, std::size_t place) const {
    while (place > panes.oldest()) {
      if (const merged<Plan>& pane = panes.pane(--place); pane.count > 0) return &(*pane.state).last;
    }
    return dropped.get();
  }

  /// The first place from `place` on whose pane has a sample. Places that are asked about only move forward,
  /// so a run of panes with none is crossed once. The newest may still gain one, or join the one before.
  ORIEL_DETAIL_INLINE std::size_t first_sampled(const auto& panes, std::size_t place) {
    std::size_t found = larger(place, blank_before_);
    while (found < panes.size() && panes.pane(found).count == 0) ++found;
    blank_before_ = lesser(found, larger(panes.size(), 2) - 2);
    return found;
  }

  ORIEL_DETAIL_INLINE const sample_type* first_from(const auto& panes, std::size_t place) {
    place = first_sampled(panes, place);
    return place < panes.size() ? &(*panes.pane(place).state).first : nullptr;
  }

  /// A bound is never inside a pane, but later panes may start on it.
  ORIEL_DETAIL_INLINE std::pair<const sample_type*, const sample_type*> around_bound(const Plan& plan,
                                                                                     const auto& panes,
                                                                                     const frame& window) {
    const ticks bound = bound_of(window);
    std::size_t place = aggregator_type::at_end ? window.last : window.first;
    const sample_type* before = last_before(panes, place);
    for (place = first_sampled(panes, place); place < panes.size(); ++place) {
      if (panes.pane(place).count == 0) continue;
      const auto& ends = *panes.pane(place).state;
      if (!detail::precedes_bound(plan, ends.first.time, bound)) return {before, &ends.first};
      if (ends.last.time > bound) return {&ends.tied, &ends.last};
      before = &ends.last;
    }
    return {before, nullptr};
  }

  [[no_unique_address]] pane_merger<Plan, Overlaps && !is_point> merger_;
  std::size_t blank_before_ = 0;
};

template <class Plan, bool Overlaps>
using pane_engine_t = std::conditional_t<
    has_own_panes<Plan>, own_engine<Plan>,
    std::conditional_t<!folds_into_panes<Plan>, no_engine,
                       std::conditional_t<Plan::reads_signal, signal_pane_engine<Plan, Overlaps>,
                                          merging_pane_engine<Plan, Overlaps>>>>;

}  // namespace oriel::detail
