#pragma once

#include <cstddef>
#include <oriel/engine/merged.hpp>
#include <oriel/engine/select.hpp>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/method.hpp>
#include <utility>

namespace oriel::detail::tuned {

/// Row frames that only grow, as one running merge. Rows join it in groups, so that it waits for one
/// `combine` in each. The groups count from row 0, so its bits are the same however the rows are shared among
/// threads.
template <class Plan>
class growing_path {
  using state = typename merged<Plan>::state_type;
  /// A group nearly doubles the `combine`s, which repays only those that are little work.
  static constexpr std::size_t group =
      lifts_value<typename Plan::aggregator_type, typename Plan::value_type> && sizeof(state) <= 24 ? 4 : 1;

 public:
  template <class Source, class Result>
  ORIEL_DETAIL_NOINLINE method fill(const Source source, const row_frames frames, bool only_grows,
                                    Result* results) {
    if (!only_grows) return method::declined;
    const Plan& plan = *source.plan;
    for (std::size_t number = 0; number < frames.size(); ++number) {
      while (row_ + group <= frames[number].last) take_group(source);
      if (row_ == frames[number].last && plan.answers(total_.count))
        number = run(source, frames, number, results);
      const frame window = frames[number];
      merged<Plan> total = total_;
      for (std::size_t row = row_; row < window.last; ++row)
        total.append(plan, source.time(row), source.cell(row));
      results[number] = plan.answers(total.count) ? lower(plan, *total.state, window)
                                                  : plan.template unanswered<result_t<Plan>>();
    }
    return method::growing_state;
  }

  void forget() { *this = {}; }

 private:
  /// Answers frames that each add a row, a group at a time, and gives the first that it left.
  template <class Source, class Result>
  ORIEL_DETAIL_INLINE std::size_t run(const Source& source, const row_frames& frames, std::size_t number,
                                      Result* results) {
    const Plan& plan = *source.plan;
    state total = *total_.state;  // locals can live in registers
    std::size_t row = row_;
    const std::size_t end = row + lesser(frames.size() - 1 - number, frames.rows - row);
    for (; row + group <= end && all_present(source, row); row += group, number += group) {
      source.prefetch_ahead(row);
      detail::prefetch(results + number, frames.size());  // where the column grows next
      state so_far = total;
      ORIEL_DETAIL_UNROLL
      for (std::size_t at = 0; at < group; ++at) {
        results[number + at] = lower(plan, so_far, frames[number + at]);
        if (at + 1 < group) so_far = plan.aggregator->combine(so_far, lift(plan, source, row + at));
      }
      total = with_group(plan, total, source, row);
    }
    *total_.state = total;
    total_.count += row - std::exchange(row_, row);
    return number;
  }

  void take_group(const auto& source) {
    const std::size_t end = row_ + group;
    if (total_.count > 0 && all_present(source, row_)) {
      *total_.state = with_group(*source.plan, *total_.state, source, std::exchange(row_, end));
      total_.count += group;
    }
    for (; row_ < end; ++row_) total_.append(*source.plan, source.time(row_), source.cell(row_));
  }

  ORIEL_DETAIL_INLINE static bool all_present(const auto& source, std::size_t row) {
    return group == 1 ? !detail::is_missing(source.cell(row)) : detail::four_present(source, row);
  }

  ORIEL_DETAIL_INLINE static state with_group(const Plan& plan, const state& total, const auto& source,
                                              std::size_t row) {
    const auto& own = *plan.aggregator;
    if constexpr (group == 1) return own.combine(total, lift(plan, source, row));
    return own.combine(total, detail::lift_four(plan, source, row));
  }

  ORIEL_DETAIL_INLINE static state lift(const Plan& plan, const auto& source, std::size_t row) {
    return detail::lift(plan, source.time(row), source.cell(row));
  }

  ORIEL_DETAIL_INLINE static result_t<Plan> lower(const Plan& plan, const state& all, const frame& window) {
    return result_t<Plan>(detail::lower(*plan.aggregator, all, window));
  }

  merged<Plan> total_;
  std::size_t row_ = 0;  // a multiple of `group`
};

}  // namespace oriel::detail::tuned
