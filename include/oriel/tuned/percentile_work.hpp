// What the percentile kernels are asked, and the functions that ask them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <oriel/container/indexed_heap.hpp>
#include <oriel/math/percentile.hpp>
#include <oriel/tuned/method.hpp>
#include <oriel/tuned/scratch.hpp>

namespace oriel::detail::tuned {

/// About how many row frames are computed at a time.
inline constexpr std::size_t piece_rows = 2048;

/// Wider frames' networks outgrow the nearer caches.
inline constexpr std::size_t widest_network = 2047;

/// The rows that are ranked at once: a power of two, which holds the frame at least twice more so that most
/// of it gives results. Beyond any cache it is memory that counts, and a third more will do.
constexpr std::size_t block_rows(std::size_t width) {
  constexpr std::size_t beyond_caches = std::size_t{1} << 22U;
  const std::size_t wanted = width > beyond_caches ? width + width / 3 : 3 * width;
  std::size_t rows = 128;
  while (rows < wanted) rows *= 2;
  return rows;
}

/// The frames that a percentile kernel takes at once: a tile in each of 16 lanes, or those of a block.
constexpr std::size_t frames_at_once(std::size_t width) {
  return width <= widest_network ? 16 * std::bit_floor(width) : block_rows(width) - width + 1;
}

/// A rank has 32 bits.
inline constexpr std::uint64_t widest_ranked_frame = std::uint64_t{3} << 30U;

/// One percentile to compute for each frame of a run.
template <class Real>
struct percentile_request {
  percentile_rule rule;
  std::size_t fewest = 1;
  Real* results = nullptr;

  /// `high` is read only if `share` is not 0.
  ORIEL_DETAIL_INLINE void answer(std::size_t number, Real low, Real high, double share) const {
    results[number] = share == 0 ? low : static_cast<Real>(detail::blend(low, high, share));
  }

  /// The same with no branch on the share, unless a value is huge or 0, whose sign must be kept.
  ORIEL_DETAIL_INLINE void answer_evenly(std::size_t number, Real low, Real high, double share) const {
    double step = (double{high} - double{low}) * share;
    keep_unfused(step);
    if (is_finite(step) && low != 0) [[likely]] {
      results[number] = static_cast<Real>(low + step);
    } else {
      answer(number, low, high, share);
    }
  }
};

template <class Real>
struct percentile_work {
  const Real* values = nullptr;  // from row `base` on
  std::size_t base = 0;
  const percentile_request<Real>* requests = nullptr;
  std::size_t request_count = 0;
};

struct percentile_memory {
  scratch keys;
  scratch values;
  scratch ranks;
  scratch cells;
};

/// The values so far of a frame that only grows: those up to the wanted rank, and the others negated.
template <class Real>
struct growing_heaps {
  indexed_heap<Real, std::ranges::greater> low;
  indexed_heap<Real, std::ranges::greater> high;
};

/// The values start with the first frame. `Together` requests at a time may share a pass over the ranks.
template <std::size_t Together, class Real, class Frames>
method find_percentiles(const percentile_work<Real>& work, const Frames& frames, percentile_memory& memory);

/// There is one request, whose rule is not read, and no frame is wider than `widest_ranked_frame`.
template <class Real, class Frames>
void find_last_ranks(const percentile_work<Real>& work, const Frames& frames, percentile_memory& memory);

/// There are heaps for each request, which hold the rows before `base`.
template <class Real, class Frames>
void grow_percentiles(const percentile_work<Real>& work, const Frames& frames, growing_heaps<Real>* heaps);

}  // namespace oriel::detail::tuned
