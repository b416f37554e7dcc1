// Two ways to find a key's number. Neither stores the keys for its owner: `keys[number]` gives one.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <oriel/core/integer.hpp>
#include <oriel/core/key.hpp>
#include <utility>
#include <vector>

namespace oriel::detail {

using key_number = std::uint32_t;
inline constexpr key_number no_number = highest<key_number>;

/// Linear probing in cells of four bytes. A cell's low bits hold a number plus one, or zero if it is vacant.
/// Its other bits come from the key's hash, so a probe seldom reads a key that is not the wanted one.
template <class Key>
class hash_lookup {
 public:
  [[nodiscard]] ORIEL_DETAIL_INLINE key_number find(key_view_t<Key> key, const auto& keys) const {
    if (cells_.empty()) [[unlikely]]
      return no_number;
    const std::uint64_t hash = hash_of(key);
    for (std::size_t at = home(hash);; at = next(at)) {
      const key_number number = (cells_[at] ^ tag(hash)) - 1;
      if (number < mask_ && detail::same_key<Key>(keys[number], key)) [[likely]]
        return number;
      if (cells_[at] == 0) return no_number;
    }
  }

  ORIEL_DETAIL_INLINE void prefetch(key_view_t<Key> key) const {
    detail::prefetch(cells_.data(), home(hash_of(key)));
  }

  /// Makes room for this many keys in all.
  ORIEL_DETAIL_INLINE void reserve(std::size_t count, const auto& keys) {
    if (count > cells_.size() / 8 * eighths_full) [[unlikely]] {
      const std::uint64_t cells = std::bit_ceil((std::uint64_t{count} + eighths_full - 1) / eighths_full * 8);
      if (!rebuild(saturate_to<std::size_t>(cells), !std::integral<Key>, keys))
        rebuild(saturate_to<std::size_t>(cells), true, keys);
    } else if (is_clustered()) [[unlikely]] {
      rebuild(cells_.size(), true, keys);
    }
  }

  /// Takes a key that it lacks and has room for.
  ORIEL_DETAIL_INLINE void insert(key_view_t<Key> key, key_number number) {
    const std::uint64_t hash = hash_of(key);
    std::size_t at = home(hash);
    for (; cells_[at] != 0; at = next(at)) ++excess_;
    cells_[at] = tag(hash) | (number + 1);
    excess_ -= lesser(excess_, fair_steps);
  }

  /// Moves back the cells that had stepped over the erased one.
  void erase(key_number number, const auto& keys) {
    std::size_t gap = home(hash_of(keys[number]));
    while (number_at(gap) != number) gap = next(gap);
    for (std::size_t at = next(gap); cells_[at] != 0; at = next(at)) {
      if (steps_to(at, keys) >= ((at - gap) & mask_)) cells_[std::exchange(gap, at)] = cells_[at];
    }
    cells_[gap] = 0;
  }

  /// Counts the cells that are tried in finding every key once.
  [[nodiscard]] std::size_t probes(const auto& keys) const {
    std::size_t total = 0;
    for (std::size_t at = 0; at < cells_.size(); ++at) total += cells_[at] == 0 ? 0 : 1 + steps_to(at, keys);
    return total;
  }

 private:
  static constexpr std::size_t fair_steps = 3;
  static constexpr std::size_t most_excess = 64;
  /// Each step of a probe is a branch that cannot be predicted.
  static constexpr std::size_t eighths_full = 3;

  /// One multiplication spreads neighbouring integers with no collision at all, but some strides cluster.
  /// Long probes therefore switch to a hash that has no such pattern, until the table next grows.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::uint64_t hash_of(key_view_t<Key> key) const {
    if constexpr (std::integral<Key>) {
      if (!scrambles_) [[likely]]
        return static_cast<std::uint64_t>(key) * spreading_step;
    }
    return detail::hash_of<Key>(key);
  }

  [[nodiscard]] std::size_t home(std::uint64_t hash) const { return static_cast<key_number>(hash >> shift_); }
  [[nodiscard]] key_number tag(std::uint64_t hash) const { return static_cast<key_number>(hash) & ~mask_; }
  [[nodiscard]] std::size_t next(std::size_t at) const { return (at + 1) & mask_; }
  [[nodiscard]] key_number number_at(std::size_t at) const { return (cells_[at] & mask_) - 1; }
  [[nodiscard]] bool is_clustered() const { return excess_ > most_excess && !scrambles_; }

  [[nodiscard]] std::size_t steps_to(std::size_t at, const auto& keys) const {
    return (at - home(hash_of(keys[number_at(at)]))) & mask_;
  }

  /// Gives up if the keys cluster.
  ORIEL_DETAIL_NOINLINE bool rebuild(std::size_t cells, bool scrambles, const auto& keys) {
    hash_lookup built;
    built.cells_ = std::vector<key_number>(cells);
    built.mask_ = static_cast<key_number>(cells - 1);
    built.shift_ = std::countl_zero(std::uint64_t{built.mask_});
    built.scrambles_ = scrambles;
    for (std::size_t at = 0; at < cells_.size(); ++at) {
      if (cells_[at] != 0) built.insert(keys[number_at(at)], number_at(at));
      if (built.is_clustered()) return false;
    }
    *this = std::move(built);
    return true;
  }

  std::vector<key_number> cells_;
  std::size_t excess_ = 0;  // the steps of recent insertions, less what is fair
  key_number mask_ = 0;
  int shift_ = 63;
  bool scrambles_ = !std::integral<Key>;
};

/// Most structs have an order but no hash.
template <class Key>
class tree_lookup {
 public:
  [[nodiscard]] key_number find(const Key& key, const auto& /*keys*/) const {
    const auto found = numbers_.find(key);
    return found == numbers_.end() ? no_number : found->second;
  }
  static void prefetch(const Key& /*key*/) {}
  static void reserve(std::size_t /*count*/, const auto& /*keys*/) {}
  void insert(const Key& key, key_number number) { numbers_.emplace(key, number); }
  void erase(key_number number, const auto& keys) { numbers_.erase(keys[number]); }

 private:
  std::map<Key, key_number> numbers_;
};

}  // namespace oriel::detail
