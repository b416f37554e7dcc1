// A ring's engines change course every few rows, and among many keys the processor cannot predict when. So a
// short frame is quicker to merge whole, for each row.
#pragma once

#include <cstddef>
#include <oriel/engine/merging.hpp>
#include <oriel/engine/select.hpp>
#include <oriel/live/store/slots.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

inline constexpr std::size_t widest_merged = 32;

template <class Plan, class Source>
concept merges_plain_runs =
    lifts_runs<Plan, Source> && std::is_trivially_copyable_v<typename merged<Plan>::state_type>;

/// Whether every aggregator can merge a run of rows quickly, in any order.
template <class Layout, class Plans = typename Layout::plans>
inline constexpr bool merges_any_slots = false;
template <class Layout, class... Plans>
inline constexpr bool merges_any_slots<Layout, pack<Plans...>> =
    Layout::commutes && []<std::size_t... I>(std::index_sequence<I...>) {
      return (merges_plain_runs<Plans, slot_column<Layout, I>> && ...);
    }(std::index_sequence_for<Plans...>{});

template <class Plan>
ORIEL_DETAIL_NOINLINE result_t<Plan> merge_around_holes(const Plan& plan, const auto rows, frame window) {
  merged<Plan> all;
  detail::append_around_holes(all, plan, rows, 0, window.last - window.first);
  return merging_engine<Plan>::finish(plan, std::move(all), window);
}

/// The results of a frame whose rows fill the first slots.
template <class Definition, class Layout>
ORIEL_DETAIL_INLINE typename Definition::results merge_slots(const Definition& definition,
                                                             const row_slot<Layout>* slots, frame window) {
  return definition.results_of([&](auto leaf) ORIEL_DETAIL_INLINE_LAMBDA {
    const auto& plan = detail::get<leaf>(definition.leaves());
    using result = result_t<std::remove_cvref_t<decltype(plan)>>;
    const slot_column<Layout, leaf> rows{slots};
    const std::size_t count = window.last - window.first;
    if (auto all = plan.aggregator->lift_run(rows, 0, count); all && plan.answers(count)) [[likely]]
      return result(detail::lower(*plan.aggregator, std::move(*all), window));
    return detail::merge_around_holes(plan, rows, window);
  });
}

}  // namespace oriel::detail
