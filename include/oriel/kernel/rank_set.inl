// A set of ranks, one bit each, in which the k-th is found quickly if it is near the last one found.

/// Each of `Cursors` searches keeps its own place. A second level of counts lets one cross a long gap in
/// few steps.
template <bool Tallied, std::size_t Cursors>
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
#pragma GCC unroll 4
    for (cursor& at : cursors_) at.below += rank / word_bits < at.word ? 1 : 0;
    if constexpr (Tallied) ++tallies_[rank / group_bits];
  }

  ORIEL_DETAIL_INLINE void erase(std::size_t rank) {
    words_[rank / word_bits] ^= std::uint64_t{1} << (rank % word_bits);
#pragma GCC unroll 4
    for (cursor& at : cursors_) at.below -= rank / word_bits < at.word ? 1 : 0;
    if constexpr (Tallied) --tallies_[rank / group_bits];
  }

  /// The rank that has `number` others of the set below it.
  ORIEL_DETAIL_INLINE std::size_t find(std::size_t search, std::size_t number) {
    return find_from(cursors_[search], number);
  }

  /// The rank after `rank`, which this search has just found for `number`.
  ORIEL_DETAIL_INLINE std::size_t after(std::size_t search, std::size_t rank, std::size_t number) const {
    const std::uint64_t later = words_[cursors_[search].word] >> (rank % word_bits) >> 1U;
    if (later != 0) [[likely]]
      return rank + 1 + static_cast<std::size_t>(std::countr_zero(later));
    std::size_t word = cursors_[search].word + 1;
    if (words_[word] == 0) word = moved(words_, tallies_, cursors_[search], number + 1).word;
    return word * word_bits + static_cast<std::size_t>(std::countr_zero(words_[word]));
  }

  static constexpr std::size_t word_bits = 64;
  static constexpr std::size_t group_words = 64;
  static constexpr std::size_t group_bits = group_words * word_bits;

 private:
  struct cursor {
    std::size_t word = 0;
    std::size_t below = 0;  // the bits set in the words before
  };

  ORIEL_DETAIL_INLINE static std::size_t count_bits(std::uint64_t word) {
    return static_cast<std::size_t>(__builtin_popcountll(word));
  }

  ORIEL_DETAIL_INLINE std::size_t find_from(cursor& at, std::size_t number) const {
    if (number - at.below >= count_bits(words_[at.word])) [[unlikely]]
      at = moved(words_, tallies_, at, number);
    return at.word * word_bits + nth_bit(words_[at.word], number - at.below, deposits_);
  }

  ORIEL_DETAIL_INLINE static cursor moved(const std::uint64_t* words, const std::uint32_t* tallies, cursor at,
                                          std::size_t number) {
    while (number < at.below) {
      if (Tallied && at.word % group_words == 0 && number < at.below - tallies[at.word / group_words - 1]) {
        at.word -= group_words;
        at.below -= tallies[at.word / group_words];
      } else {
        at.below -= count_bits(words[--at.word]);
      }
    }
    while (number - at.below >= count_bits(words[at.word])) {
      if (Tallied && at.word % group_words == 0 && number - at.below >= tallies[at.word / group_words]) {
        at.below += tallies[at.word / group_words];
        at.word += group_words;
      } else {
        at.below += count_bits(words[at.word++]);
      }
    }
    return at;
  }

  std::uint64_t* words_;
  std::uint32_t* tallies_;
  std::array<cursor, Cursors> cursors_{};
  bool deposits_ = deposits_quickly();
};
