// Puts right the ranks of values that their keys could not tell apart. This uses no vectors, so it is
// compiled once for all instruction sets.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <oriel/kernel/work.hpp>
#include <span>
#include <utility>
#include <vector>

namespace oriel::detail {

/// Sorted keys, read by rank. They ascend through the first lane of every vector, then through the next.
struct sorted_keys {
  const double* keys;
  std::size_t length;
  std::size_t lanes;

  std::uint64_t operator[](std::size_t rank) const {
    const std::size_t per_lane = length >> std::countr_zero(lanes);
    return float_bits<double>::of(
        keys[(rank & (per_lane - 1)) * lanes + (rank >> std::countr_zero(per_lane))]);
  }
};

/// Sorts by value each run of keys that differ only in their rows and hold a descent.
template <class Cell>
ORIEL_DETAIL_NOINLINE void settle_near_ties(const Cell* cells, sorted_keys keys,
                                            std::span<const std::size_t> descents,
                                            const ranked_block<value_t<Cell>>& block) {
  std::vector<std::pair<value_t<Cell>, std::size_t>> run;
  std::size_t end = 0;
  for (std::size_t first : descents) {
    if (first < end) continue;
    const std::uint64_t key = keys[first];
    while (first > 0 && (keys[first - 1] ^ key) < keys.length) --first;
    run.clear();
    for (end = first; end < block.present && (keys[end] ^ key) < keys.length; ++end) {
      const auto row = static_cast<std::size_t>(keys[end] & (keys.length - 1));
      run.emplace_back(detail::value_of(cells[row]), row);
    }
    std::sort(run.begin(), run.end());
    for (const auto& [value, row] : run) {
      block.sorted[first] = value;
      block.ranks[row] = static_cast<std::uint32_t>(first++);
    }
  }
}

}  // namespace oriel::detail
