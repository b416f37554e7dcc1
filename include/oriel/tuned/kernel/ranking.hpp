// Ranks a block of rows with one sort of plain doubles, the keys of keys.inl.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <oriel/engine/quickselect.hpp>
#include <oriel/tuned/kernel/vector_steps.hpp>

namespace oriel::detail::tuned {

/// The rows of one block, sorted once for all the frames that lie in it.
template <class Real>
struct ranked_block {
  std::size_t base = 0;  // the first row
  std::size_t rows = 0;
  std::size_t present = 0;  // missing values take the ranks from here on
  Real* sorted = nullptr;
  std::uint32_t* ranks = nullptr;  // by row, from `base`; one past the last may be read
};

/// Sorted keys, read by rank. They ascend through the first lane of every vector, then through the next.
struct sorted_keys {
  const double* keys;
  std::size_t length;
  std::size_t lanes;
  std::size_t per_lane;

  [[nodiscard]] double key(std::size_t rank) const {
    return keys[(rank & (per_lane - 1)) * lanes + (rank >> std::countr_zero(per_lane))];
  }
  std::uint64_t operator[](std::size_t rank) const { return float_bits<double>::of(key(rank)); }
  [[nodiscard]] std::size_t row(std::size_t rank) const {
    return static_cast<std::size_t>((*this)[rank] & (length - 1));
  }
};

/// The median of three of the values, so that neither an offset nor a spike uses up the keys' digits.
template <class Real>
Real typical_value(const Real* values, std::size_t count) {
  Real found[3] = {};
  for (std::size_t third = 0, row = 0; third < 3; ++third) {
    row = larger(row, count / 3 * third);
    while (row < count && !is_finite(values[row])) ++row;
    if (row < count) found[third] = values[row];
  }
  return middle_of(found[0], found[1], found[2]);
}

/// Sorts by value each run of keys that differ only in their rows and hold a descent.
template <class Real>
ORIEL_DETAIL_NOINLINE void settle_near_ties(const sorted_keys keys, const ranked_block<Real> block,
                                            std::size_t first_descent, scratch& memory) {
  struct entry {
    Real value;
    std::size_t row;
    bool operator<(const entry& other) const { return value < other.value; }
  };
  for (std::size_t end = first_descent; end < block.present;) {
    if (!(block.sorted[end] < block.sorted[end - 1])) {
      ++end;
      continue;
    }
    const std::uint64_t key = keys[end];
    std::size_t first = end;
    while (first > 0 && (keys[first - 1] ^ key) < keys.length) --first;
    while (end < block.present && (keys[end] ^ key) < keys.length) ++end;
    auto* const run = memory.get<entry>(end - first);
    for (std::size_t rank = first; rank < end; ++rank)
      run[rank - first] = {block.sorted[rank], keys.row(rank)};
    detail::heap_sort(run, end - first);
    for (std::size_t rank = first; rank < end; ++rank) {
      block.sorted[rank] = run[rank - first].value;
      block.ranks[run[rank - first].row] = static_cast<std::uint32_t>(rank);
    }
  }
}

template <class Real>
ORIEL_DETAIL_NOINLINE ranked_block<Real> rank_rows(const vector_steps<Real>& steps, const Real* values,
                                                   std::size_t base, std::size_t count,
                                                   percentile_memory& memory) {
  const std::size_t length = std::bit_ceil(larger(count, 8 * most_key_lanes));
  const std::size_t lanes = steps.lanes * sizeof(Real) / sizeof(double);
  auto* const keys = memory.keys.get<double>(length);
  const double typical = tuned::typical_value(values, count);
  const auto absent = missing<double>();
  const std::size_t in_vectors = count - count % most_key_lanes;
  for (std::size_t row = in_vectors; row < length; ++row)
    keys[row] = row < count ? values[row] - typical : absent;
  const ranked_block<Real> block{base, count, steps.make_keys(values, in_vectors, typical, keys, length),
                                 memory.values.get<Real>(length),
                                 memory.ranks.get<std::uint32_t>(length + 1)};
  block.ranks[count] = 0;
  steps.sort_keys(keys, length);

  const sorted_keys by_rank{keys, length, lanes, length / lanes};
  constexpr std::size_t ranks_ahead = 24;
  const bool is_large = length > 32'768;  // for the nearer caches
  std::size_t first_descent = block.present;
  auto previous = lowest<Real>;
  for (std::size_t lane = 0, rank = 0; rank < block.present; ++lane) {
    const double* key = keys + lane;
    for (const std::size_t end = lesser(rank + by_rank.per_lane, block.present); rank < end;
         ++rank, key += lanes) {
      const auto row = static_cast<std::size_t>(float_bits<double>::of(*key) & (length - 1));
      if (is_large && rank + ranks_ahead < end) [[unlikely]] {
        const auto later =
            static_cast<std::size_t>(float_bits<double>::of(key[ranks_ahead * lanes]) & (length - 1));
        prefetch(values, later);
        prefetch(block.ranks, later);
      }
      const Real current = values[row];
      if (current < previous) [[unlikely]]
        first_descent = lesser(first_descent, larger(rank, 1));
      block.sorted[rank] = previous = current;
      block.ranks[row] = static_cast<std::uint32_t>(rank);
    }
  }
  for (std::size_t rank = block.present; rank < count; ++rank)
    block.ranks[by_rank.row(rank)] = static_cast<std::uint32_t>(rank);
  tuned::settle_near_ties(by_rank, block, first_descent, memory.cells);
  return block;
}

}  // namespace oriel::detail::tuned
