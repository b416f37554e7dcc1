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

/// Linear probing in a table of eight bytes a cell.
template <class Key>
class hashed_index {
 public:
  [[nodiscard]] std::size_t size() const { return cells_.empty() ? 0 : size_; }

  [[nodiscard]] ORIEL_DETAIL_INLINE key_number find(key_view_t<Key> key, auto key_of) const {
    if (cells_.empty()) [[unlikely]]
      return no_entry;
    const std::uint32_t hash = hash_of(key);
    for (std::size_t at = home(hash);; at = next(at)) {
      const cell& here = cells_[at];
      if (here.number == no_entry) [[unlikely]]
        return no_entry;
      if (here.hash != hash) [[unlikely]]
        continue;
      if (detail::same_key<Key>(key_of(here.number), key)) [[likely]]
        return here.number;
    }
  }

  /// For a key that will soon be looked for.
  ORIEL_DETAIL_INLINE void expect(key_view_t<Key> key) const {
    detail::prefetch(cells_.data(), home(hash_of(key)));
  }

  void insert(key_number number, auto key_of) {
    reserve(size_ + 1, key_of);
    ++size_;
    place({hash_of(key_of(number)), number});
    if (is_clustered()) rebuild(cells_.size(), true, key_of);
  }

  /// Moves back the cells that had stepped over this one.
  void erase(key_number number, auto key_of) {
    std::size_t gap = home(hash_of(key_of(number)));
    while (cells_[gap].number != number) gap = next(gap);
    const std::size_t mask = cells_.size() - 1;
    for (std::size_t at = next(gap); cells_[at].number != no_entry; at = next(at)) {
      if (((at - home(cells_[at].hash)) & mask) >= ((at - gap) & mask))
        cells_[std::exchange(gap, at)] = cells_[at];
    }
    cells_[gap] = {};
    --size_;
  }

  void reserve(std::size_t keys, auto key_of) {
    if (keys <= cells_.size() / 8 * eighths_full) return;
    const std::size_t count = std::bit_ceil(larger<std::size_t>((keys / eighths_full + 1) * 8, 16));
    if (!rebuild(count, !std::integral<Key>, key_of)) rebuild(count, true, key_of);
  }

  /// The cells that are tried in finding every key once.
  [[nodiscard]] std::size_t probes() const {
    std::size_t total = 0;
    for (std::size_t at = 0; at < cells_.size(); ++at) {
      if (cells_[at].number != no_entry) total += 1 + ((at - home(cells_[at].hash)) & (cells_.size() - 1));
    }
    return total;
  }

 private:
  static constexpr std::size_t fair_steps = 3;
  static constexpr std::size_t most_excess = 64;
  /// Each step of a probe is a branch that cannot be foreseen. Integers collide less, and their entries are
  /// small.
  static constexpr std::size_t eighths_full = std::integral<Key> ? 6 : 3;

  struct cell {
    std::uint32_t hash = 0;
    key_number number = no_entry;
  };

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
  [[nodiscard]] std::size_t next(std::size_t at) const { return (at + 1) & (cells_.size() - 1); }

  [[nodiscard]] bool is_clustered() const { return excess_ > most_excess && !scrambles_; }

  /// Gives up if the keys cluster.
  bool rebuild(std::size_t count, bool scrambles, auto key_of) {
    hashed_index built;
    built.cells_ = heap_array<cell>(count);
    built.size_ = size_;
    built.shift_ = std::countl_zero(static_cast<std::uint32_t>(count - 1));
    built.scrambles_ = scrambles;
    for (std::size_t at = 0; at < cells_.size(); ++at) {
      const cell each = cells_[at];
      if (each.number == no_entry) continue;
      const std::uint32_t hash = scrambles == scrambles_ ? each.hash : built.hash_of(key_of(each.number));
      built.place({hash, each.number});
      if (built.is_clustered()) return false;
    }
    *this = std::move(built);
    return true;
  }

  void place(cell added) {
    std::size_t at = home(added.hash);
    for (; cells_[at].number != no_entry; at = next(at)) ++excess_;
    cells_[at] = added;
    excess_ -= lesser(excess_, fair_steps);
  }

  heap_array<cell> cells_;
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
