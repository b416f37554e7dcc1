// Picks the engine from what an aggregator can do. Batch and live share these engines.
//
// Each has `evaluate(plan, source, frame)`, for frames that only move forward over a source of rows
// with `size()`, `time(row)` and `cell(row)`; and `reserve`. Those that a batch call runs also have
// `restart`, after which frames may start anywhere.
#pragma once

#include <concepts>
#include <oriel/engine/gathering.hpp>
#include <oriel/engine/incremental.hpp>
#include <oriel/engine/merging.hpp>
#include <oriel/engine/own_engine.hpp>
#include <oriel/engine/plan.hpp>
#include <oriel/engine/rank_tree.hpp>
#include <oriel/engine/signal.hpp>
#include <oriel/engine/sketching.hpp>
#include <oriel/engine/two_heaps.hpp>
#include <oriel/protocol/aggregator.hpp>
#include <type_traits>

namespace oriel::detail {

template <class Plan, bool Live>
auto select_engine() {
  if constexpr (Plan::form == aggregator_form::composite) {
    return std::type_identity<own_engine<Plan>>{};
  } else if constexpr (Plan::form == aggregator_form::interval) {
    return std::type_identity<area_engine<Plan>>{};
  } else if constexpr (Plan::form == aggregator_form::point) {
    return std::type_identity<point_engine<Plan>>{};
  } else if constexpr (Live && sketch_plan<Plan>) {
    return std::type_identity<sketching_engine<Plan>>{};
  } else if constexpr (Plan::form == aggregator_form::mergeable) {
    return std::type_identity<merging_engine<Plan>>{};
  } else if constexpr (Plan::form == aggregator_form::incremental) {
    return std::type_identity<incremental_engine<Plan>>{};
  } else if constexpr (Plan::form == aggregator_form::whole_window) {
    return std::type_identity<gathering_engine<Plan>>{};
  } else if constexpr (provides::fraction<typename Plan::aggregator_type>) {
    return std::type_identity<two_heaps<Plan>>{};
  } else {
    return std::type_identity<rank_tree<Plan>>{};
  }
}

template <class Plan, bool Live = false>
using engine_t = typename decltype(detail::select_engine<Plan, Live>())::type;

template <class Plan>
using result_t = typename engine_t<Plan>::result_type;

template <class... Plans>
inline constexpr bool any_reads_signal = (Plans::reads_signal || ...);  // NOLINT(misc-redundant-expression)

}  // namespace oriel::detail
