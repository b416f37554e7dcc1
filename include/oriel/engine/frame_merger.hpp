#pragma once

#include <cstddef>
#include <oriel/container/heap_array.hpp>
#include <oriel/container/heap_stack.hpp>
#include <oriel/engine/merged.hpp>
#include <oriel/protocol/frames.hpp>
#include <utility>

namespace oriel::detail {

/// Merges the rows of each of a run of frames, in O(1) a row and a frame, with no inverse.
///
/// A block is the frames that start before its first one ends, at the split. Each is the merge from its start
/// to the split, joined to that from the split to its end. The rows between two bounds are merged in one go.
template <class Plan>
class frame_merger {
  using merged_type = merged<Plan>;

 public:
  /// Calls `take(number, total)` for each frame, in order.
  ORIEL_DETAIL_INLINE void slide(const Plan& plan, const auto& source, const auto& frames, auto take) {
    for (std::size_t number = 0, end = 0; number < frames.size(); number = end) {
      const frame lead = frames[number];
      end = detail::first_failing(number + 1, frames.size(),
                                  [&](std::size_t later) { return frames[later].first < lead.last; });
      if (end == number + 1) {
        take(number, run_of(plan, source, lead.first, lead.last));
        continue;
      }
      // How many rows lie between two close starts cannot be predicted, so each row gets a suffix then.
      const bool by_row = lead.last - lead.first < long_run * (end - number);
      const std::size_t count = by_row ? lead.last - lead.first : end - number;
      suffixes_.grow_to_at_least(count);
      merged_type total;
      for (std::size_t at = count; by_row && at-- > 0;)
        suffixes_[at] = total =
            merged_type::merge(plan, detail::merged_at(plan, source, lead.first + at), total);
      for (std::size_t at = count, to = lead.last; !by_row && at-- > 0; to = frames[number + at].first)
        suffixes_[at] = total =
            merged_type::merge(plan, known_run(plan, source, frames[number + at].first, to), total);

      merged_type prefix;
      entered_.clear();
      for (std::size_t at = number, row = lead.last; at < end; ++at) {
        const frame window = frames[at];
        if (window.last - row >= long_run) {
          entered_.push({row, window.last, run_of(plan, source, row, window.last)});
          prefix.append(plan, entered_.back().total);
          row = window.last;
        }
        for (; row < window.last; ++row) detail::append_row(prefix, plan, source, row);
        take(at,
             merged_type::merge(plan, suffixes_[by_row ? window.first - lead.first : at - number], prefix));
      }
    }
  }

  /// The same for frames that only grow, from one call to the next. They stay in row order, since a thread
  /// may take up their rows in runs of any length.
  ORIEL_DETAIL_INLINE void grow(const Plan& plan, const auto& source, const auto& frames, auto take) {
    merged_type total = std::move(grown_);  // locals can live in registers
    std::size_t row = taken_;
    for (std::size_t number = 0; number < frames.size(); ++number) {
      for (; row < frames[number].last; ++row) detail::append_row(total, plan, source, row);
      take(number, total);
    }
    grown_ = std::move(total);
    taken_ = row;
  }

  /// The next frames are over other rows.
  void forget() {
    entered_.clear();
    grown_ = {};
    taken_ = 0;
  }

 private:
  static constexpr std::size_t long_run = 8;

  struct run {
    std::size_t first = 0;
    std::size_t last = 0;
    merged_type total;
  };

  /// Where windows are whole hops, rows leave in the very runs in which they entered.
  merged_type known_run(const Plan& plan, const auto& source, std::size_t first, std::size_t last) {
    while (!entered_.empty() && entered_.back().first > first) entered_.pop();
    const bool is_known = !entered_.empty() && entered_.back().first == first && entered_.back().last == last;
    return is_known ? entered_.pop().total : run_of(plan, source, first, last);
  }

  ORIEL_DETAIL_NOINLINE static merged_type run_of(const Plan& plan, const auto& source, std::size_t first,
                                                  std::size_t last) {
    merged_type total;
    const auto nearby = source;  // a local can live in registers
    detail::append_rows(total, plan, nearby, first, last);
    return total;
  }

  heap_array<merged_type> suffixes_;
  heap_stack<run> entered_;  // in the last block
  merged_type grown_;
  std::size_t taken_ = 0;
};

}  // namespace oriel::detail
