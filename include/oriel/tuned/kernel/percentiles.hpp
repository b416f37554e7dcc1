// Computes the percentiles of a run of frames by the method that suits them.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <oriel/engine/quickselect.hpp>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/kernel/dispatch.hpp>
#include <oriel/tuned/kernel/slide.hpp>
#include <oriel/tuned/kernel/stretches.hpp>

namespace oriel::detail::tuned {

/// Ranking a row costs about as much as selecting from this many frames that hold it.
inline constexpr std::size_t overlap_for_ranking = 3;

/// The length to pad `count` values to, if sorting them in vectors is quicker than selecting; else 0.
constexpr std::size_t length_to_sort(std::size_t count, std::size_t lanes) {
  const std::size_t length = std::bit_ceil(larger(count, 8 * lanes));
  return lanes >= 4 && length <= 32 * lanes && 4 * count > length ? length : 0;
}

template <class Real, class Frames>
ORIEL_DETAIL_NOINLINE void select_afresh(const percentile_work<Real> work, const Frames frames,
                                         std::size_t from, std::size_t to, scratch& memory) {
  constexpr std::size_t rows_ahead = 256;
  const vector_steps<Real>& steps = active_steps<Real>();
  const std::size_t lanes = steps.lanes * sizeof(Real) / sizeof(double);
  const double infinity = float_bits<double>::opaque(float_bits<double>::infinity);
  for (std::size_t number = from; number < to; ++number) {
    const frame window = frames[number];
    const std::size_t length = length_to_sort(window.last - window.first, lanes);
    auto* const values = memory.get<double>(larger(window.last - window.first, length));
    std::size_t count = 0;
    for (std::size_t row = window.first - work.base; row < window.last - work.base; ++row) {
      prefetch(work.values + row, rows_ahead);
      if (!is_missing(work.values[row])) [[likely]]
        values[count++] = work.values[row];
    }
    for (std::size_t at = count; at < length; ++at) values[at] = infinity;
    if (length > 0) steps.sort_keys(values, length);
    const sorted_keys sorted{values, length, lanes, length >> std::countr_zero(lanes)};
    for (std::size_t search = 0; search < work.request_count; ++search) {
      const percentile_request<Real>& request = work.requests[search];
      if (count < request.fewest) {
        request.results[number] = missing<Real>();
        continue;
      }
      const auto [rank, share] = request.rule.among(count);
      const selected<double> found =
          length > 0 ? selected<double>{sorted.key(rank), sorted.key(lesser(rank + 1, count - 1))}
                     : detail::quickselect(values, count, rank, share != 0);
      request.answer(number, static_cast<Real>(found.at_rank), static_cast<Real>(found.next), share);
    }
  }
}

/// Ranks the rows a block at a time, and calls `visit(block, from, to)` for the frames that lie in each.
template <class Real, class Frames>
void for_each_block(const percentile_work<Real>& work, const Frames& frames, std::size_t from,
                    std::size_t end, std::size_t widest, percentile_memory& memory, auto visit) {
  const std::size_t most_rows = block_rows(widest);
  for (std::size_t to = 0; from < end; from = to) {
    const std::size_t base = frames[from].first;
    to = detail::first_failing(from + 1, end,
                               [&](std::size_t later) { return frames[later].last - base <= most_rows; });
    visit(tuned::rank_rows(active_steps<Real>(), work.values + (base - work.base), base,
                           frames[to - 1].last - base, memory),
          from, to);
  }
}

/// Answers the frames numbered `[from, to)`, each of whose rows about `overlap` of them hold.
template <std::size_t Together, class Real, class Frames>
ORIEL_DETAIL_NOINLINE method select_any(const percentile_work<Real>& work, const Frames& frames,
                                        std::size_t from, std::size_t to, std::size_t widest,
                                        std::size_t overlap, percentile_memory& memory) {
  if (overlap <= overlap_for_ranking || std::cmp_greater(widest, widest_ranked_frame)) {
    tuned::select_afresh(work, frames, from, to, memory.values);
    return method::afresh;
  }
  tuned::for_each_block(
      work, frames, from, to, widest, memory, [&](const ranked_block<Real> block, auto first, auto last) {
        std::size_t number = 0;
        if constexpr (std::same_as<Frames, row_frames>) {
          for (; number + Together <= work.request_count; number += Together)
            tuned::slide_rows<Together>(block, frames, first, last, work.requests + number, memory.cells);
          for (; number < work.request_count; ++number)
            tuned::slide_rows<1>(block, frames, first, last, work.requests + number, memory.cells);
        } else {
          for (; number < work.request_count; ++number)
            tuned::slide_ranks(block, frames, first, last, work.requests[number], memory.cells);
        }
      });
  return method::ranks;
}

template <std::size_t Together, class Real, class Frames>
method find_percentiles(const percentile_work<Real>& work, const Frames& frames, percentile_memory& memory) {
  if constexpr (std::same_as<Frames, row_frames>) {
    const std::size_t widest = lesser(frames.reach.width(), frames.rows);
    const auto select = [&](std::size_t from, std::size_t to) {
      return tuned::select_any<Together>(work, frames, from, to, widest, lesser(widest, to - from), memory);
    };
    if (!stretches<Real>::answer(active_steps<Real>(), work, frames, memory)) return select(0, frames.size());
    select(0, frames.first_uncut());
    select(frames.last_uncut(), frames.size());
    return method::networks;
  } else {
    std::size_t widest = 0;
    std::size_t visits = 0;
    std::size_t covered = 0;
    for (std::size_t reached = 0; const frame& window : frames) {
      widest = larger(widest, window.last - window.first);
      visits += window.last - window.first;
      covered += window.last - larger(window.first, reached);
      reached = window.last;
    }
    const std::size_t overlap = covered == 0 ? 0 : (visits - 1) / covered + 1;
    return tuned::select_any<Together>(work, frames, 0, frames.size(), widest, overlap, memory);
  }
}

}  // namespace oriel::detail::tuned
