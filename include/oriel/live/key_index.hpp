// Finds the number of the entry that has a key. `key_of(number)` gives an entry's key.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <oriel/container/heap_array.hpp>
#include <oriel/core/integer.hpp>
#include <oriel/core/key.hpp>
#include <oriel/live/agenda.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

inline constexpr key_number no_entry = highest<key_number>;

/// Linear probing, with a number and a one-byte mark in each cell. The marks lie apart, so that they stay in
/// cache, and they alone tell that a key is new.
template <class Key>
class hashed_index {
 public:
  [[nodiscard]] std::size_t size() const { return marks_.empty() ? 0 : size_; }

  [[nodiscard]] ORIEL_DETAIL_INLINE key_number find(key_view_t<Key> key, auto key_of) const {
    if (marks_.empty()) [[unlikely]]
      return no_entry;
    const std::uint32_t hash = hash_of(key);
    detail::prefetch(numbers_.data(), home(hash));  // a new key will be written there
    mark wanted = mark_of(hash, 0);
    for (std::size_t at = home(hash);; at = next(at), wanted = mark_of(wanted, wanted & distant)) {
      if (marks_[at] != wanted) [[unlikely]] {
        if (marks_[at] == vacant) return no_entry;
        continue;
      }
      if (detail::same_key<Key>(key_of(numbers_[at]), key)) [[likely]]
        return numbers_[at];
    }
  }

  /// For a key that will soon be looked for.
  ORIEL_DETAIL_INLINE void expect(key_view_t<Key> key) const {
    const std::size_t at = home(hash_of(key));
    detail::prefetch(marks_.data(), at);
    detail::prefetch(numbers_.data(), at);
  }

  void insert(key_number number, auto key_of) {
    reserve(size_ + 1, key_of);
    ++size_;
    place(hash_of(key_of(number)), number);
    if (is_clustered()) rebuild(marks_.size(), true, key_of);
  }

  /// Moves back the cells that had stepped over this one.
  void erase(key_number number, auto key_of) {
    std::size_t gap = home(hash_of(key_of(number)));
    while (numbers_[gap] != number) gap = next(gap);
    for (std::size_t at = next(gap), back = 1; marks_[at] != vacant; at = next(at), ++back) {
      const std::size_t steps = steps_to(at, key_of);
      if (steps < back) continue;
      marks_[gap] = mark_of(marks_[at], steps - back);
      numbers_[gap] = numbers_[at];
      gap = at;
      back = 0;
    }
    marks_[gap] = vacant;
    --size_;
  }

  ORIEL_DETAIL_INLINE void reserve(std::size_t keys, auto key_of) {
    if (keys <= marks_.size() / 8 * eighths_full) [[likely]]
      return;
    const std::size_t count = std::bit_ceil(larger<std::size_t>((keys / eighths_full + 1) * 8, 16));
    if (!rebuild(count, !std::integral<Key>, key_of)) rebuild(count, true, key_of);
  }

  /// The cells that are tried in finding every key once.
  [[nodiscard]] std::size_t probes(auto key_of) const {
    std::size_t total = 0;
    for (std::size_t at = 0; at < marks_.size(); ++at) {
      if (marks_[at] != vacant) total += 1 + steps_to(at, key_of);
    }
    return total;
  }

 private:
  static constexpr std::size_t fair_steps = 3;
  static constexpr std::size_t most_excess = 64;
  /// Each step of a probe is a branch that cannot be foreseen. Integers collide less, and their entries are
  /// small.
  static constexpr std::size_t eighths_full = std::integral<Key> ? 4 : 3;

  /// Three bits count the steps from the key's home, from 1, as far as they can. The others are its hash's.
  enum mark : std::uint8_t { vacant = 0, distant = 7 };

  ORIEL_DETAIL_INLINE static mark mark_of(std::uint32_t hash, std::size_t steps) {
    return static_cast<mark>((hash & 0xf8U) | lesser<std::size_t>(steps + 1, distant));
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t steps_to(std::size_t at, auto key_of) const {
    if ((marks_[at] & distant) != distant) [[likely]]
      return (marks_[at] & distant) - 1U;
    return (at - home(hash_of(key_of(numbers_[at])))) & (marks_.size() - 1);
  }

  /// One multiplication spreads neighbouring integers with no collision at all, but some strides cluster.
  /// Long probes therefore switch to a hash that has no such pattern, until the table next grows.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::uint32_t hash_of(key_view_t<Key> key) const {
    if constexpr (std::integral<Key>) {
      if (!scrambles_) [[likely]]
        return static_cast<std::uint32_t>(static_cast<std::uint64_t>(key) * 0x9e37'79b9'7f4a'7c15U >> 32U);
    }
    return static_cast<std::uint32_t>(detail::hash_of<Key>(key));
  }

  [[nodiscard]] std::size_t home(std::uint32_t hash) const { return hash >> shift_; }
  [[nodiscard]] std::size_t next(std::size_t at) const { return (at + 1) & (marks_.size() - 1); }

  [[nodiscard]] bool is_clustered() const { return excess_ > most_excess && !scrambles_; }

  /// Gives up if the keys cluster.
  ORIEL_DETAIL_NOINLINE bool rebuild(std::size_t count, bool scrambles, auto key_of) {
    hashed_index built;
    built.marks_ = heap_array<mark>(count);
    built.numbers_ = heap_array<key_number>(count);
    built.size_ = size_;
    built.shift_ = std::countl_zero(static_cast<std::uint32_t>(count - 1));
    built.scrambles_ = scrambles;
    for (std::size_t at = 0; at < marks_.size(); ++at) {
      if (marks_[at] == vacant) continue;
      built.place(built.hash_of(key_of(numbers_[at])), numbers_[at]);
      if (built.is_clustered()) return false;
    }
    *this = std::move(built);
    return true;
  }

  ORIEL_DETAIL_INLINE void place(std::uint32_t hash, key_number number) {
    std::size_t at = home(hash);
    std::size_t steps = 0;
    for (; marks_[at] != vacant; at = next(at)) ++steps;
    marks_[at] = mark_of(hash, steps);
    numbers_[at] = number;
    excess_ += steps;
    excess_ -= lesser(excess_, fair_steps);
  }

  heap_array<mark> marks_;
  heap_array<key_number> numbers_;
  std::size_t size_ = 0;
  std::size_t excess_ = 0;  // of the recent insertions' steps, over what is fair
  int shift_ = 0;
  bool scrambles_ = !std::integral<Key>;
};

template <class Key>
class ordered_index {
 public:
  [[nodiscard]] std::size_t size() const { return numbers_.size(); }
  [[nodiscard]] key_number find(const Key& key, auto /*key_of*/) const {
    const auto found = numbers_.find(key);
    return found == numbers_.end() ? no_entry : found->second;
  }
  static void expect(const Key& /*key*/) {}
  void insert(key_number number, auto key_of) { numbers_.emplace(key_of(number), number); }
  void erase(key_number number, auto key_of) { numbers_.erase(key_of(number)); }
  static void reserve(std::size_t /*keys*/, auto /*key_of*/) {}

 private:
  std::map<Key, key_number> numbers_;
};

template <class Key>
using key_index = std::conditional_t<hashable<Key>, hashed_index<Key>, ordered_index<Key>>;

}  // namespace oriel::detail
