// Percentiles of any overlapping frames. A block of rows is ranked once; a frame is then a set of
// ranks, and a percentile is the k-th of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/kernel/rank_set.hpp>
#include <oriel/tuned/kernel/ranking.hpp>

namespace oriel::detail::tuned {

/// Answers the frames numbered `[from, to)`, which all lie in the block. How many rows leave is as good as
/// random, and so is whether a percentile lies between two values, so those take no branch.
template <class Real>
ORIEL_DETAIL_NOINLINE void slide_ranks(const ranked_block<Real> block, const listed_frames frames,
                                       std::size_t from, std::size_t to,
                                       const percentile_request<Real> request, scratch& memory) {
  rank_set held(block.rows, memory);
  rank_set::place at;
  for (std::size_t number = from, first = 0, last = 0, count = 0; number < to; ++number) {
    const frame window = frames[number];
    for (; last < window.last - block.base; ++last) {
      held.add(block.ranks[last], 1);
      at.below += at.has_passed(block.ranks[last]);
      count += block.ranks[last] < block.present ? 1U : 0U;
    }
    const auto leave = [&](std::size_t times) ORIEL_DETAIL_INLINE_LAMBDA {
      const std::size_t rank = block.ranks[first];
      held.add(rank, 0 - times);
      at.below -= times & at.has_passed(rank);
      count -= times & std::size_t{rank < block.present};
      first += times;
    };
    leave(first < window.first - block.base ? 1 : 0);
    leave(first < window.first - block.base ? 1 : 0);
    while (first < window.first - block.base) leave(1);

    if (count < request.fewest) [[unlikely]] {
      request.results[number] = missing<Real>();
      continue;
    }
    const auto [below, share] = request.rule.among(count);
    const std::size_t rank = held.find(at, below);
    const std::size_t next = below + 1 == count ? rank : held.after(at, rank, below);
    request.answer_evenly(number, block.sorted[rank], block.sorted[next], share);
  }
}

/// Answers row frames, which one row enters and one leaves. The `Together` requests share the set.
template <std::size_t Together, class Real>
ORIEL_DETAIL_NOINLINE void slide_rows(const ranked_block<Real> block, const row_frames& frames,
                                      std::size_t from, std::size_t to,
                                      const percentile_request<Real>* requests, scratch& memory) {
  rank_set held(block.rows, memory);
  rank_set::place places[Together];
  rank_position positions[Together];
  std::size_t count = 0;
  // A row before the series wraps around, so one test passes over those beyond either end.
  const auto toggle = [&](std::size_t row, std::size_t change) ORIEL_DETAIL_INLINE_LAMBDA {
    if (row >= block.rows) [[unlikely]]
      return;
    const std::size_t rank = block.ranks[row];
    held.add(rank, change);
    count += change * std::size_t{rank < block.present};
    ORIEL_DETAIL_UNROLL
    for (rank_set::place& at : places) at.below += change * at.has_passed(rank);
  };
  const std::size_t reach = frames.reach.width() - 1;
  std::size_t first = static_cast<std::size_t>(frames.origin()) + from - block.base;
  for (std::size_t row = 0; row < reach; ++row) toggle(first + row, 1);
  for (std::size_t placed_among = 0; from < to; ++from) {
    toggle(first + reach, 1);
    if (count != placed_among && count > 0) [[unlikely]] {
      placed_among = count;
      for (std::size_t each = 0; each < Together; ++each) positions[each] = requests[each].rule.among(count);
    }
    ORIEL_DETAIL_UNROLL
    for (std::size_t each = 0; each < Together; ++each) {
      if (count < requests[each].fewest) [[unlikely]] {
        requests[each].results[from] = missing<Real>();
        continue;
      }
      const auto [below, share] = positions[each];
      const std::size_t rank = held.find(places[each], below);
      const std::size_t next = share == 0 ? rank : held.after(places[each], rank, below);
      requests[each].answer(from, block.sorted[rank], block.sorted[next], share);
    }
    toggle(first++, highest<std::size_t>);
  }
}

}  // namespace oriel::detail::tuned
