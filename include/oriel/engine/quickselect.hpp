// Selection by rank, for frames that share few rows and so are each worked on afresh.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <oriel/core/compiler.hpp>
#include <oriel/core/integer.hpp>
#include <utility>

namespace oriel::detail {

/// Moves to the front the values for which `goes_first` holds, and counts them. It takes no branch on a
/// value.
template <class Value>
ORIEL_DETAIL_INLINE std::size_t partition_evenly(Value* values, std::size_t count, auto goes_first) {
  std::size_t front = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const Value value = values[at];
    values[at] = values[front];
    values[front] = value;
    front += goes_first(value) ? 1U : 0U;
  }
  return front;
}

/// The value of `rank` and, if `wants_next`, the one after it. Reorders the values, in expected linear time.
template <class Value>
std::pair<Value, Value> quickselect(Value* values, std::size_t count, std::size_t rank, bool wants_next) {
  Value ceiling = values[0];  // once any values are set aside above, the least of them
  for (auto rounds = 3 * std::bit_width(count); count > 2 && rounds > 0; --rounds) {
    const Value a = values[count / 4];
    const Value b = values[count / 2];
    const Value c = values[count - 1 - count / 4];
    const Value pivot = larger(lesser(a, b), lesser(larger(a, b), c));
    std::size_t below = detail::partition_evenly(values, count, [&](Value value) { return value < pivot; });
    if (rank < below) {
      count = below;
      ceiling = pivot;
      continue;
    }
    if (below == 0) {
      below = detail::partition_evenly(values, count, [&](Value value) { return !(pivot < value); });
      if (rank + (wants_next ? 1 : 0) < below) return {pivot, pivot};
      if (rank < below)
        return {pivot, below == count ? ceiling : *std::min_element(values + below, values + count)};
    }
    values += below;
    count -= below;
    rank -= below;
  }
  if (count == 1) return {values[0], ceiling};
  if (count == 2) {
    const Value high = larger(values[0], values[1]);
    return rank == 0 ? std::pair{lesser(values[0], values[1]), high} : std::pair{high, ceiling};
  }
  // The pivots were unlucky. Unlike std::nth_element, a heap has a bound under every standard library.
  const std::size_t sorted = lesser(rank + 2, count);
  std::partial_sort(values, values + sorted, values + count);
  return {values[rank], rank + 1 == count ? ceiling : values[rank + 1]};
}

}  // namespace oriel::detail
