// Computes a run of frames at a time. Each aggregator takes a tuned path where one applies, and else
// the engine that it also has live.
#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/container/pack.hpp>
#include <oriel/container/sorted_vector.hpp>
#include <oriel/container/unfilled_vector.hpp>
#include <oriel/engine/frame_merger.hpp>
#include <oriel/engine/select.hpp>
#include <oriel/engine/source.hpp>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/tuned.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// A plan's general engine, taken over a run of frames.
template <class Plan, class Engine = engine_t<Plan>>
class engine_runner {
 public:
  void forget(const Plan& plan) {
    if constexpr (Plan::reads_signal) {
      engine_ = {};
    } else {
      engine_.restart(plan);
    }
  }

  template <class Rows, class Frames, class Result>
  ORIEL_DETAIL_NOINLINE void fill(const Plan& plan, const Rows& rows, const Frames frames, bool only_grows,
                                  Result* results) {
    const batch_source<Rows, Plan> source{rows, &plan};
    if constexpr (Plan::form == aggregator_form::composite) {
      engine_.evaluate_all(plan, source, frames, only_grows, results);
    } else {
      if (!only_grows) engine_.restart(plan);
      for (std::size_t number = 0; number < frames.size(); ++number) {
        detail::prefetch(results + number, frames.size());  // where the column grows next
        results[number] = engine_.evaluate(plan, source, frames[number]);
      }
    }
  }

 private:
  Engine engine_;
};

/// All the frames are known, so they need no stacks.
template <class Plan>
class merging_runner {
 public:
  void forget(const Plan& /*plan*/) {
    merger_.forget();
    if constexpr (Plan::reads_signal) engine_ = {};
  }

  template <class Rows, class Frames, class Result>
  ORIEL_DETAIL_NOINLINE void fill(const Plan& plan, const Rows& rows, const Frames frames, bool only_grows,
                                  Result* results) {
    const batch_source<Rows, Plan> source{rows, &plan};
    const auto take = [&](std::size_t number, merged<Plan> total) ORIEL_DETAIL_INLINE_LAMBDA {
      if constexpr (Plan::reads_signal) {
        results[number] = engine_.finish(plan, source, total, frames[number]);
      } else {
        results[number] = merging_engine<Plan>::finish(plan, std::move(total), frames[number]);
      }
    };
    only_grows ? merger_.grow(plan, source, frames, take) : merger_.slide(plan, source, frames, take);
  }

 private:
  frame_merger<Plan> merger_;
  [[no_unique_address]] std::conditional_t<Plan::reads_signal, engine_t<Plan>, std::tuple<>> engine_;
};

/// Stands for the engine of a plan whose tuned paths never decline.
struct no_runner {
  static void forget(const auto& /*plan*/) {}
  static void fill(const auto&... /*work*/) {}
};

template <class Plan>
using runner_t =
    std::conditional_t<Plan::form == aggregator_form::mergeable || Plan::form == aggregator_form::interval,
                       merging_runner<Plan>, engine_runner<Plan>>;

/// It reads ranks of its own choosing, among values that are cheap to move.
template <class Plan>
concept reads_plain_ranks =
    (merges_or_ranks<Plan> || std::same_as<engine_t<Plan>, rank_tree<Plan>>) &&
    amount<typename Plan::value_type> && !std::same_as<typename Plan::value_type, bool>;

namespace no_adl {
/// Whether an array of each frame's values is quicker than a tree or a sketch.
template <class Frames>
bool are_narrow(const Frames& frames) {
  constexpr std::size_t widest = 2048;
  for (std::size_t number = 0; number < frames.size(); ++number) {
    if (frames[number].last - frames[number].first > widest) return false;
  }
  return true;
}

template <class Frames>
bool any_overlap(const Frames& frames) {
  for (std::size_t number = 1; number < frames.size(); ++number) {
    if (frames[number].first < frames[number - 1].last) return true;
  }
  return false;
}
}  // namespace no_adl

template <class Frames, class... Plans>
class bulk_engines {
  using tuned_paths = tuned::paths<Frames, Plans...>;

 public:
  explicit bulk_engines(pack<Plans...> plans) : plans_(std::move(plans)) {}

  /// The next frames are over other rows.
  template <std::size_t I = 0>
  void forget() {
    tuned_.template forget<I>();
    detail::get<I>(general_).forget(detail::get<I>(plans_));
    if constexpr (I + 1 < sizeof...(Plans)) forget<I + 1>();
  }

  /// Runs come in order, but need not be adjacent. Frames that only grow continue from the last run;
  /// others start afresh, so that a run's bits do not depend on which thread had the one before.
  template <std::size_t I = 0, class Rows, class Results>
  void fill(const Rows& rows, const Frames& frames, bool only_grows, const Results& results) {
    if (frames.size() == 0) return;
    if (tuned_.template fill<I>(plans_, rows, frames, only_grows, results) == tuned::method::declined &&
        (only_grows || !fill_by_rank(detail::get<I>(plans_), rows, frames, std::get<I>(results))))
      detail::get<I>(general_).fill(detail::get<I>(plans_), rows, frames, only_grows, std::get<I>(results));
    if constexpr (I + 1 < sizeof...(Plans)) fill<I + 1>(rows, frames, only_grows, results);
  }

 private:
  template <class Plan, class Rows, class Result>
  static bool fill_by_rank([[maybe_unused]] const Plan& plan, [[maybe_unused]] const Rows& rows,
                           [[maybe_unused]] const Frames& frames, [[maybe_unused]] Result* results) {
    if (merges_or_ranks<Plan> && !detail::any_overlap(frames)) return false;
    if constexpr (reads_plain_ranks<Plan>) {
      if (detail::are_narrow(frames)) {
        using engine = rank_tree<Plan, sorted_vector<typename Plan::value_type>>;
        engine_runner<Plan, engine>().fill(plan, rows, frames, false, results);
        return true;
      }
    }
    if constexpr (merges_or_ranks<Plan>)
      engine_runner<Plan, rank_tree<Plan>>().fill(plan, rows, frames, false, results);
    return merges_or_ranks<Plan>;
  }

  /// A sketch repays its pages only over many rows that no other frame holds.
  template <sketch_plan Plan, class Rows, class Result>
  static bool fill_by_rank(const Plan& plan, const Rows& rows, const Frames& frames, Result* results) {
    if (!detail::any_overlap(frames) && !detail::are_narrow(frames)) return false;
    using exact = exact_plans<Plan>;
    const exact parts(plan);
    const std::size_t count = frames.size();
    unfilled_vector<maybe_t<typename Plan::value_type>> found(3 * count);
    bulk_engines<Frames, typename exact::percentile_plan, typename exact::least_plan,
                 typename exact::greatest_plan>({parts.percentile, parts.least, parts.greatest})
        .fill(rows, frames, false, std::tuple{found.data(), &found[count], &found[2 * count]});
    for (std::size_t at = 0; at < count; ++at)
      results[at] =
          exact::template result<result_t<Plan>>(plan, found[at], found[count + at], found[2 * count + at]);
    return true;
  }

  pack<Plans...> plans_;
  tuned_paths tuned_;
  pack<std::conditional_t<tuned_paths::template never_declines<Plans>(), no_runner, runner_t<Plans>>...>
      general_;
};

}  // namespace oriel::detail
