// Percentiles of frames that only grow. No value leaves, so two plain heaps will do.
#pragma once

#include <cstddef>
#include <oriel/container/indexed_heap.hpp>
#include <oriel/tuned/percentile_work.hpp>
#include <utility>

namespace oriel::detail::tuned {

/// Adds a value to `taker`, or if it belongs in `other` adds that one's top instead.
template <class Heap, class Real>
ORIEL_DETAIL_INLINE void enlarge(Heap& taker, Heap& other, Real value) {
  if (!other.empty() && -value < other.top())
    other.replace(0, -std::exchange(value, -other.top()), unwatched{});
  taker.push(value, unwatched{});
}

template <class Real, class Frames>
void grow_percentiles(const percentile_work<Real>& work, const Frames& frames, growing_heaps<Real>* heaps) {
  for (std::size_t search = 0; search < work.request_count; ++search) {
    const percentile_request<Real> request = work.requests[search];
    auto& [low, high] = heaps[search];
    if (work.base == 0) {
      low.clear();
      high.clear();
    }
    for (std::size_t number = 0, row = work.base; number < frames.size(); ++number) {
      for (const std::size_t last = frames[number].last; row < last; ++row) {
        const Real value = work.values[row - work.base];
        if (is_missing(value)) continue;
        // The wanted rank rises by at most one with each value.
        const bool rises = request.rule.among(low.size() + high.size() + 1).rank >= low.size();
        tuned::enlarge(rises ? low : high, rises ? high : low, rises ? value : -value);
      }
      if (low.size() + high.size() < request.fewest) {
        request.results[number] = missing<Real>();
      } else {
        request.answer(number, low.top(), high.empty() ? low.top() : -high.top(),
                       request.rule.among(low.size() + high.size()).share);
      }
    }
  }
}

}  // namespace oriel::detail::tuned
