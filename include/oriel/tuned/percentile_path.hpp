#pragma once

#include <cstddef>
#include <oriel/engine/source.hpp>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/door.hpp>
#include <oriel/tuned/percentile_work.hpp>
#include <utility>

namespace oriel::detail::tuned {

template <class Plan>
concept percentile_plan = standard_plan<Plan> && provides::fraction<typename Plan::aggregator_type> &&
                          plain_number<typename Plan::value_type>;

template <class Plan>
concept last_rank_plan = standard_plan<Plan> && plain_number<typename Plan::value_type> &&
                         Plan::aggregator_type::computes == standard_statistic::rank_of_last;

/// Computes up to `Most` percentiles of one column, which share the sorting, or the rank of its last value.
template <class Value, std::size_t Most>
class percentile_path {
  using real = kernel_real_t<Value>;

 public:
  /// Adds a percentile to those of the next `fill`.
  template <class Plan, class Result>
  void request(const Plan& plan, Result* results, std::size_t count) {
    requests_[requested_] = {
        {}, larger(plan.fewest, 1), tuned::place_for<real>(results, count, staged_[requested_])};
    if constexpr (percentile_plan<Plan>) requests_[requested_].rule = percentile_rule::of(*plan.aggregator);
    ++requested_;
  }

  template <class Rows, class Plan, class Frames>
  method fill(const batch_source<Rows, Plan>& source, const Frames& frames, bool only_grows) {
    const std::size_t first = only_grows ? grown_ : frames[0].first;
    const std::size_t last = frames[frames.size() - 1].last;
    const percentile_work<real> work{tuned::numbers_of<real>(source, first, last, copied_), first, requests_,
                                     std::exchange(requested_, 0)};
    if (work.values == nullptr && !side_by_side<batch_source<Rows, Plan>, real>) return method::declined;
    if constexpr (last_rank_plan<Plan>) {
      tuned::find_last_ranks(work, frames, memory_);
      return method::ranks;
    } else {
      constexpr std::size_t together = Most >= 3 && std::same_as<Frames, row_frames> ? 3 : 1;
      if (!only_grows) return tuned::find_percentiles<together>(work, frames, memory_);
      tuned::grow_percentiles(work, frames, heaps_);
      grown_ = last;
      return method::growing_heaps;
    }
  }

  /// All three steps, for `rank_of_last`.
  template <class Source, class Frames, class Result>
  method fill(const Source& source, const Frames& frames, bool only_grows, Result* results) {
    const std::size_t rows = frames[frames.size() - 1].last - frames[0].first;
    if (only_grows || std::cmp_greater(rows, widest_ranked_frame)) return method::declined;
    request(*source.plan, results, frames.size());
    const method used = fill(source, frames, false);
    if (used != method::declined) collect(0, results, frames.size());
    return used;
  }

  /// After a `fill`, completes the column of the request with this number.
  template <class Result>
  void collect(std::size_t number, Result* results, std::size_t count) const {
    tuned::deliver(requests_[number].results, count, results);
  }

  void forget() { grown_ = 0; }

 private:
  percentile_request<real> requests_[Most];
  scratch staged_[Most];
  std::size_t requested_ = 0;
  scratch copied_;
  percentile_memory memory_;
  growing_heaps<real> heaps_[Most];
  std::size_t grown_ = 0;  // the rows in the heaps
};

}  // namespace oriel::detail::tuned
