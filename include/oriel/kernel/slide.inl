// Percentiles of any overlapping frames. A block of rows is ranked once; a frame is then a set of
// ranks, one bit each, and a percentile is the k-th bit that is set.

/// Finds set bits by their number, near the last one found. A second level of counts lets it cross a
/// long gap in few steps.
template <bool Tallied>
class rank_set {
 public:
  template <class Value>
  rank_set(std::size_t rows, order_scratch<Value>& memory)
      : words_(memory.bits.get(rows / word_bits + 1)), tallies_(memory.tallies.get(rows / group_bits + 1)) {
    std::fill_n(words_, rows / word_bits + 1, 0);
    std::fill_n(tallies_, rows / group_bits + 1, 0);
  }

  ORIEL_DETAIL_INLINE void insert(std::size_t rank) {
    words_[rank / word_bits] |= std::uint64_t{1} << (rank % word_bits);
    below_ += rank / word_bits < word_ ? 1 : 0;
    if constexpr (Tallied) ++tallies_[rank / group_bits];
  }

  ORIEL_DETAIL_INLINE void erase(std::size_t rank) {
    words_[rank / word_bits] ^= std::uint64_t{1} << (rank % word_bits);
    below_ -= rank / word_bits < word_ ? 1 : 0;
    if constexpr (Tallied) --tallies_[rank / group_bits];
  }

  ORIEL_DETAIL_INLINE std::size_t find(std::size_t number) {
    if (number - below_ >= count_bits(words_[word_])) [[unlikely]]
      move_to(number);
    return word_ * word_bits + nth_bit(words_[word_], number - below_, deposits_);
  }

  /// The set bit after `rank`, which is the one numbered `number`.
  ORIEL_DETAIL_INLINE std::size_t after(std::size_t rank, std::size_t number) const {
    const std::uint64_t later = words_[word_] >> (rank % word_bits) >> 1U;
    if (later != 0) [[likely]]
      return rank + 1 + static_cast<std::size_t>(std::countr_zero(later));
    return find_in(*this, number + 1);
  }

  static constexpr std::size_t word_bits = 64;
  static constexpr std::size_t group_words = 64;
  static constexpr std::size_t group_bits = group_words * word_bits;

 private:
  ORIEL_DETAIL_INLINE static std::size_t count_bits(std::uint64_t word) {
    return static_cast<std::size_t>(__builtin_popcountll(word));
  }

  ORIEL_DETAIL_NOINLINE static std::size_t find_in(rank_set copy, std::size_t number) {
    return copy.find(number);
  }

  ORIEL_DETAIL_INLINE void move_to(std::size_t number) {
    while (number < below_) {
      if (Tallied && word_ % group_words == 0 && number < below_ - tallies_[word_ / group_words - 1]) {
        word_ -= group_words;
        below_ -= tallies_[word_ / group_words];
      } else {
        below_ -= count_bits(words_[--word_]);
      }
    }
    while (number - below_ >= count_bits(words_[word_])) {
      if (Tallied && word_ % group_words == 0 && number - below_ >= tallies_[word_ / group_words]) {
        below_ += tallies_[word_ / group_words];
        word_ += group_words;
      } else {
        below_ += count_bits(words_[word_++]);
      }
    }
  }

  std::uint64_t* words_;
  std::uint32_t* tallies_;
  std::size_t word_ = 0;
  std::size_t below_ = 0;  // the bits set in the words before `word_`
  bool deposits_ = deposits_quickly();
};

template <bool Tallied, class Value>
ORIEL_DETAIL_INLINE void answer_from(rank_set<Tallied>& held, const Value* sorted, rank_position position,
                                     const percentile_request<Value>& request, std::size_t number) {
  const std::size_t rank = held.find(position.rank);
  request.answer(number, sorted[rank], sorted[position.share == 0 ? rank : held.after(rank, position.rank)],
                 position.share);
}

/// Frames of one width with no missing value: one row in, one row out, and always the same position.
template <bool Interpolates, bool Tallied, class Value>
ORIEL_DETAIL_NOINLINE void slide_evenly(rank_set<Tallied>& set, const std::uint32_t* leaving,
                                        std::size_t width, const Value* sorted,
                                        const percentile_request<Value> request, std::size_t from,
                                        std::size_t to) {
  rank_set<Tallied> held = set;
  const rank_position position = request.rule.among(width);
  for (std::size_t number = from; number < to; ++number, ++leaving) {
    held.erase(*leaving);
    held.insert(leaving[width]);
    answer_from(held, sorted, {position.rank, Interpolates ? position.share : 0}, request, number);
  }
  set = held;
}

/// Answers the frames numbered `[from, to)`, which all lie in the block.
template <bool Tallied, class Frames, class Value>
void slide(const ranked_block<Value> block, const Frames frames, std::size_t from, std::size_t to,
           const percentile_request<Value> request, order_scratch<Value>& memory) {
  rank_set<Tallied> held(block.rows, memory);
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t count = 0;
  std::size_t placed_among = 1;
  rank_position position;
  for (std::size_t number = from; number < to; ++number) {
    const frame window = frames[number];
    for (; last < window.last - block.base; ++last) {
      held.insert(block.ranks[last]);
      count += block.ranks[last] < block.present ? 1 : 0;
    }
    for (; first < window.first - block.base; ++first) {
      held.erase(block.ranks[first]);
      count -= block.ranks[first] < block.present ? 1 : 0;
    }
    if (count < request.fewest) [[unlikely]] {
      request.leave_missing(number);
      continue;
    }
    if (count != placed_among) position = request.rule.among(placed_among = count);
    answer_from(held, block.sorted, position, request, number);

    if constexpr (std::same_as<Frames, row_frames>) {
      if (count == frames.reach.width() && block.present == block.rows) {
        const std::size_t end = lesser(to, frames.last_uncut());
        rank_set<Tallied> moved = held;
        const auto run =
            position.share == 0 ? slide_evenly<false, Tallied, Value> : slide_evenly<true, Tallied, Value>;
        run(moved, block.ranks + first, count, block.sorted, request, number + 1, end);
        held = moved;
        first += end - 1 - number;
        last += end - 1 - number;
        number = end - 1;
      }
    }
  }
}

/// `cells` start at the first frame's first row, and no frame has more than `widest` rows.
template <class Cell, class Frames>
void select_ranked(kernels /*set*/, const Cell* cells, const Frames& frames, std::size_t widest,
                   std::span<const percentile_request<value_t<Cell>>> requests,
                   order_scratch<value_t<Cell>>& memory) {
  for (std::size_t from = 0; from < frames.size();) {
    const std::size_t base = frames[from].first;
    std::size_t to = from + 1;
    for (std::size_t stride = std::bit_floor(frames.size()); stride > 0; stride /= 2) {
      if (to + stride <= frames.size() && frames[to + stride - 1].last - base <= block_rows(widest))
        to += stride;
    }
    const auto block = rank_rows(cells + (base - frames[0].first), base, frames[to - 1].last - base, memory);
    for (const auto& request : requests) {
      if (block.rows > 4 * rank_set<true>::group_bits) {
        slide<true>(block, frames, from, to, request, memory);
      } else {
        slide<false>(block, frames, from, to, request, memory);
      }
    }
    from = to;
  }
}
