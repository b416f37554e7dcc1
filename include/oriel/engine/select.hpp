// Picks the engine from what an aggregator can do. Batch and live share these engines.
//
// Each has `evaluate(plan, source, frame)`, for frames that only move forward over a source of rows
// with `size()`, `time(row)` and `cell(row)`; `restart`, after which frames may start anywhere; and
// `reserve`.
#pragma once

#include <concepts>
#include <oriel/core/aggregator.hpp>
#include <oriel/engine/gathering.hpp>
#include <oriel/engine/incremental.hpp>
#include <oriel/engine/plan.hpp>
#include <oriel/engine/rank_tree.hpp>
#include <oriel/engine/signal.hpp>
#include <oriel/engine/two_heaps.hpp>
#include <oriel/engine/two_stacks.hpp>
#include <type_traits>

namespace oriel::detail {

template <class Plan>
auto select_engine() {
  using aggregator = typename Plan::aggregator_type;
  using value = typename Plan::value_type;
  using time = typename Plan::time_type;
  if constexpr (reads_area<aggregator>) {
    return std::type_identity<area_engine<Plan>>{};
  } else if constexpr (reads_point<aggregator>) {
    return std::type_identity<point_engine<Plan>>{};
  } else if constexpr (reads_percentile<aggregator>) {
    return std::type_identity<two_heaps<Plan>>{};
  } else if constexpr (reads_ranks<aggregator>) {
    return std::type_identity<rank_tree<Plan>>{};
  } else if constexpr (mergeable_aggregator<aggregator, value, time>) {
    static_assert(lifts_value<aggregator, value> || !std::same_as<time, no_time>,
                  "oriel: this aggregator needs times; pass series{times, values}");
    return std::type_identity<merging_engine<Plan>>{};
  } else if constexpr (incremental_aggregator<aggregator, value>) {
    return std::type_identity<incremental_engine<Plan>>{};
  } else {
    static_assert(
        whole_window_aggregator<aggregator, value> || reads_start<aggregator>,
        "oriel: this is no aggregator of these values; give it lift, combine and lower, or insert, erase "
        "and result, or wrap a function in whole_window");
    return std::type_identity<gathering_engine<Plan>>{};
  }
}

template <class Plan>
using engine_t = typename decltype(detail::select_engine<Plan>())::type;

template <class Plan>
using result_t = typename engine_t<Plan>::result_type;

template <class... Plans>
inline constexpr bool any_reads_signal = (reads_signal<typename Plans::aggregator_type> || ...);

}  // namespace oriel::detail
