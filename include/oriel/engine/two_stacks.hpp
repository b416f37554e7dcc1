#pragma once

#include <cstddef>
#include <oriel/core/window_policy.hpp>
#include <oriel/engine/partial.hpp>
#include <utility>
#include <vector>

namespace oriel::detail {

/// Slides a window over anything that merges, in amortised O(1) a row, with no inverse.
///
/// The window is split at `middle_`. For each row before the split, `suffixes_` has the merge from
/// that row to the split; `back_` has the merge from the split on. When the window's start passes the
/// split, the split moves to the window's end and the suffixes are made anew.
template <class Plan>
class two_stacks {
 public:
  using partial_type = partial<Plan>;

  template <class Source>
  ORIEL_DETAIL_INLINE partial_type slide(const Plan& plan, const Source& source, std::size_t first,
                                         std::size_t last) {
    if (first > middle_) [[unlikely]]
      split(plan, source, first);
    partial_type back = std::move(back_);
    // Frames that only grow stay in row order, since a thread may take up their rows in runs of any length.
    if (first > 0 && last - last_ >= long_run) {
      back = with_run(std::move(back), plan, source, last_, last);
    } else {
      for (std::size_t row = last_; row < last; ++row) detail::append_row(back, plan, source, row);
    }
    back_ = back;
    last_ = last;
    return first == middle_ ? back : partial_type::merge(plan, suffixes_[middle_ - 1 - first], back);
  }

  void restart() {
    back_ = {};
    middle_ = last_ = 0;
  }
  void reserve(std::size_t rows) { suffixes_.resize(larger(rows, suffixes_.size())); }

 private:
  static constexpr std::size_t long_run = 8;

  template <class Source>
  ORIEL_DETAIL_NOINLINE static partial_type with_run(partial_type total, const Plan& plan,
                                                     const Source& source, std::size_t first,
                                                     std::size_t last) {
    partial_type held = std::move(total);
    const Source nearby = source;  // a local can live in registers
    detail::append_rows(held, plan, nearby, first, last);
    return held;
  }

  template <class Source>
  void split(const Plan& plan, const Source& source, std::size_t first) {
    middle_ = last_ = larger(last_, first);
    back_ = {};
    if (first == last_) return;
    reserve(last_ - first);
    partial_type suffix;
    partial_type* next = suffixes_.data();
    for (std::size_t row = last_; row-- > first;) {
      suffix = partial_type::merge(plan, detail::partial_at(plan, source, row), suffix);
      *next++ = suffix;
    }
  }

  std::vector<partial_type> suffixes_;
  partial_type back_;
  std::size_t middle_ = 0;
  std::size_t last_ = 0;
};

/// The engine of mergeable aggregators.
template <class Plan>
class merging_engine {
  using aggregator_type = typename Plan::aggregator_type;
  using state_type = typename partial<Plan>::state_type;

 public:
  using result_type =
      typename Plan::template result_for<decltype(std::declval<const aggregator_type&>().lower(
          std::declval<state_type>()))>;

  template <class Source>
  ORIEL_DETAIL_INLINE result_type evaluate(const Plan& plan, const Source& source, const frame& window) {
    partial<Plan> total = stacks_.slide(plan, source, window.first, window.last);
    if (!plan.answers(total.count)) [[unlikely]]
      return plan.template unanswered<result_type>();
    return plan.aggregator->lower(std::move(*total.state));
  }

  void restart(const Plan& /*plan*/) { stacks_.restart(); }
  void reserve(std::size_t rows) { stacks_.reserve(rows); }

 private:
  two_stacks<Plan> stacks_;
};

}  // namespace oriel::detail
