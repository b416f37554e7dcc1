#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <oriel/tuned/kernel/bits.hpp>
#include <oriel/tuned/scratch.hpp>

namespace oriel::detail::tuned {

/// A set of ranks, one bit each, in which the k-th is found quickly if it is near the last one found.
///
/// In a large set, a tally of each group of words lets a search cross a long gap in few steps.
class rank_set {
  static constexpr std::size_t word_bits = 64;

 public:
  /// Where a search last ended. Its owner keeps `below` right as ranks enter and leave.
  struct place {
    std::size_t word = 0;
    std::size_t below = 0;  // the bits set in the words before

    [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t has_passed(std::size_t rank) const {
      return std::size_t{rank / word_bits < word};
    }
  };

  rank_set(std::size_t rows, scratch& memory) {
    const std::size_t words = rows / word_bits + 1;
    const std::size_t groups = rows > 4 * group_bits ? rows / group_bits + 1 : 0;
    words_ = memory.get<std::uint64_t>(words + groups);
    std::memset(words_, 0, (words + groups) * sizeof(std::uint64_t));
    if (groups > 0) tallies_ = words_ + words;
  }

  /// `change` is 1 to insert, -1 to erase, or 0 to do neither without taking a branch.
  ORIEL_DETAIL_INLINE void add(std::size_t rank, std::size_t change) {
    words_[rank / word_bits] ^= std::uint64_t{change % 2} << (rank % word_bits);
    if (tallies_ != nullptr) [[unlikely]]
      tallies_[rank / group_bits] += change;
  }

  /// The rank that has `number` others of the set below it.
  ORIEL_DETAIL_INLINE std::size_t find(place& at, std::size_t number) const {
    if (number - at.below >= bits_.count(words_[at.word])) [[unlikely]] {
      // Most moves are to the next word on one side.
      at = number < at.below ? place{at.word - 1, at.below - bits_.count(words_[at.word - 1])}
                             : place{at.word + 1, at.below + bits_.count(words_[at.word])};
      if (number - at.below >= bits_.count(words_[at.word])) at = moved(words_, tallies_, bits_, at, number);
    }
    return at.word * word_bits + bits_.nth(words_[at.word], number - at.below);
  }

  /// The rank after `rank`, which `find` has just given for `number`.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t after(place at, std::size_t rank, std::size_t number) const {
    const std::uint64_t later = words_[at.word] >> (rank % word_bits) >> 1U;
    if (later != 0) [[likely]]
      return rank + 1 + static_cast<unsigned>(__builtin_ctzll(later));
    std::size_t word = at.word + 1;
    if (words_[word] == 0) word = moved(words_, tallies_, bits_, at, number + 1).word;
    return word * word_bits + static_cast<unsigned>(__builtin_ctzll(words_[word]));
  }

 private:
  static constexpr std::size_t group_words = 64;
  static constexpr std::size_t group_bits = group_words * word_bits;

  ORIEL_DETAIL_NOINLINE static place moved(const std::uint64_t* words, const std::uint64_t* tallies,
                                           bit_finder bits, place at, std::size_t number) {
    const auto tally = [&](std::size_t word) {
      return static_cast<std::size_t>(tallies[word / group_words]);
    };
    const auto at_group = [&] { return tallies != nullptr && at.word % group_words == 0; };
    while (number < at.below) {
      const bool leaps = at_group() && number < at.below - tally(at.word - 1);
      at.word -= leaps ? group_words : 1;
      at.below -= leaps ? tally(at.word) : bits.count(words[at.word]);
    }
    while (number - at.below >= bits.count(words[at.word])) {
      const bool leaps = at_group() && number - at.below >= tally(at.word);
      at.below += leaps ? tally(at.word) : bits.count(words[at.word]);
      at.word += leaps ? group_words : 1;
    }
    return at;
  }

  std::uint64_t* words_ = nullptr;
  std::uint64_t* tallies_ = nullptr;
  bit_finder bits_;
};

}  // namespace oriel::detail::tuned
