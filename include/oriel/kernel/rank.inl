// Ranks a block of rows, of any arithmetic type, with one sort of plain doubles.
//
// A row's key is its distance from a typical value, with the row's number in place of the lowest bits.
// Keys are in the order of the values, except among the few that differ only in the bits given up;
// those are put right afterwards. Keys stay normal and finite, so no floating-point mode changes them.

inline constexpr std::int64_t least_key = 0x0010'0000'0000'0000;
inline constexpr std::int64_t greatest_key = 0x7fc0'0000'0000'0000;
inline constexpr std::int64_t missing_key = 0x7fd0'0000'0000'0000;

/// The median of three of the values, so that neither an offset nor a spike uses up the keys' digits.
template <class Cell>
value_t<Cell> typical_value(const Cell* cells, std::size_t count) {
  std::array<value_t<Cell>, 3> found{};
  for (std::size_t third = 0; third < found.size(); ++third) {
    for (std::size_t row = count * third / 3; row < count * (third + 1) / 3; ++row) {
      if (is_missing(cells[row]) || !is_finite(static_cast<double>(value_of(cells[row])))) continue;
      found[third] = value_of(cells[row]);
      break;
    }
  }
  return larger(lesser(found[0], found[1]), lesser(larger(found[0], found[1]), found[2]));
}

/// Makes `length` keys, the last ones padding, and gives the number of values that are not missing.
template <class Cell>
std::size_t make_keys(const Cell* cells, std::size_t count, double* keys, std::size_t length) {
  using bits = bits_vec<key_vector>;
  const value_t<Cell> typical = typical_value(cells, count);
  const auto absent = missing<double>();
  const std::size_t in_vectors = binary_float<Cell> ? count - count % key_lanes : 0;
  for (std::size_t row = in_vectors; row < count; ++row) {
    keys[row] = is_missing(cells[row]) ? absent : difference(value_of(cells[row]), typical);
  }
  std::fill(keys + count, keys + length, absent);

  bits rows{};
  bits missing_count{};
  for (std::size_t lane = 0; lane < key_lanes; ++lane) rows[lane] = static_cast<std::int64_t>(lane);
  const auto low_end = __builtin_bit_cast(key_vector, splat<bits>(least_key));
  const auto high_end = __builtin_bit_cast(key_vector, splat<bits>(greatest_key));
  for (std::size_t row = 0; row < length; row += key_lanes, rows += std::int64_t{key_lanes}) {
    key_vector distance;
    if constexpr (binary_float<Cell>) {
      distance =
          row < in_vectors ? load<key_vector>(cells + row) - double{typical} : load<key_vector>(keys + row);
    } else {
      distance = load<key_vector>(keys + row);
    }
    const auto is_absent = missing_lanes(distance);
    const key_vector size =
        least(greatest(__builtin_bit_cast(key_vector, magnitudes(distance)), low_end), high_end);
    const bits key =
        is_absent ? splat<bits>(missing_key) : bits_of(size) | (bits_of(distance) & lowest<std::int64_t>);
    store(keys + row, __builtin_bit_cast(key_vector, (key & -static_cast<std::int64_t>(length)) | rows));
    missing_count -= is_absent;
  }
  std::size_t present = length;
  for (std::size_t lane = 0; lane < key_lanes; ++lane)
    present -= static_cast<std::size_t>(missing_count[lane]);
  return present;
}

template <class Cell>
ranked_block<value_t<Cell>> rank_rows(kernels /*set*/, const Cell* cells, std::size_t base, std::size_t count,
                                      order_scratch<value_t<Cell>>& memory) {
  using value = value_t<Cell>;
  const std::size_t length = std::bit_ceil(larger(count, shortest_sort));
  double* const keys = memory.keys.get(length);
  const ranked_block<value> block{base, count, make_keys(cells, count, keys, length),
                                  memory.values.get(length), memory.ranks.get(length)};
  sort_keys(keys, length);

  memory.descents.clear();
  value* const sorted = block.sorted;
  std::uint32_t* const ranks = block.ranks;
  auto previous = lowest<value>;
  for (std::size_t lane = 0, rank = 0; rank < block.present; ++lane) {
    const double* key = keys + lane;
    for (const std::size_t end = lesser(rank + length / key_lanes, block.present); rank < end;
         ++rank, key += key_lanes) {
      const auto row = static_cast<std::size_t>(float_bits<double>::of(*key) & (length - 1));
      const value current = value_of(cells[row]);
      if (current < previous) [[unlikely]]
        memory.descents.push_back(std::size_t{rank});
      sorted[rank] = previous = current;
      ranks[row] = static_cast<std::uint32_t>(rank);
    }
  }
  const sorted_keys by_rank{keys, length, key_lanes};
  for (std::size_t rank = block.present; rank < count; ++rank) {
    ranks[by_rank[rank] & (length - 1)] = static_cast<std::uint32_t>(rank);
  }
  if (!memory.descents.empty()) settle_near_ties(cells, by_rank, memory.descents, block);
  return block;
}
