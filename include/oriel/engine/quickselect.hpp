// Selection by rank, for frames that share few rows and so are each worked on afresh.
#pragma once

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

namespace no_adl {
/// Of two that tie, each keeps its place.
template <class Value>
ORIEL_DETAIL_INLINE void put_in_order(Value& low, Value& high) {
  const Value a = low;
  const Value b = high;
  low = lesser(a, b);
  high = larger(b, a);
}
}  // namespace no_adl

/// For the rare input that defeats a quicker way. The standard's sorts take several times as long to compile.
template <class Value>
ORIEL_DETAIL_NOINLINE void heap_sort(Value* values, std::size_t count) {
  const auto sink = [&](std::size_t at, const Value value) {
    for (std::size_t child = 0; (child = 2 * at + 1) < count; at = child) {
      child += std::size_t{child + 1 < count && values[child] < values[child + 1]};
      if (!(value < values[child])) break;
      values[at] = values[child];
    }
    values[at] = value;
  };
  for (std::size_t at = count / 2; at-- > 0;) sink(at, values[at]);
  while (count-- > 1) sink(0, std::exchange(values[count], values[0]));
}

template <class Value>
struct selected {
  Value at_rank;
  Value next;
};

/// The value of `rank` and, if `wants_next`, the one after it. Reorders the values, in expected linear time.
template <class Value>
selected<Value> quickselect(Value* values, std::size_t count, std::size_t rank, bool wants_next) {
  Value ceiling = values[0];  // once any values are set aside above, the least of them
  for (auto rounds = 3 * std::bit_width(count); count > 3 && rounds > 0; --rounds) {
    const Value pivot = middle_of(values[count / 4], values[count / 2], values[count - 1 - count / 4]);
    std::size_t below = detail::partition_evenly(values, count, [&](Value value) { return value < pivot; });
    if (rank < below) {
      count = below;
      ceiling = pivot;
      continue;
    }
    if (below == 0) {
      below = detail::partition_evenly(values, count, [&](Value value) { return !(pivot < value); });
      if (rank + (wants_next ? 1 : 0) < below) return {pivot, pivot};
      if (rank < below) {
        if (below < count) ceiling = values[below];
        for (; below < count; ++below) ceiling = lesser(ceiling, values[below]);
        return {pivot, ceiling};
      }
    }
    values += below;
    count -= below;
    rank -= below;
  }
  if (count > 3) {
    detail::heap_sort(values, count);  // the pivots were unlucky
  } else {
    detail::put_in_order(values[0], values[count / 2]);
    detail::put_in_order(values[count / 2], values[count - 1]);
    detail::put_in_order(values[0], values[count / 2]);
  }
  return {values[rank], rank + 1 == count ? ceiling : values[rank + 1]};
}

}  // namespace oriel::detail
