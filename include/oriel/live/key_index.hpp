// Finds the entry that has a key. Each entry holds its own `key`, and stays at one address.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <oriel/core/integer.hpp>
#include <oriel/core/key.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel::detail {

/// Linear probing in a table that is at most half full. The nodes of a `std::unordered_map` would lie
/// scattered among the entries, and cost each push two more cache misses.
template <class Key, class Entry>
class hashed_index {
 public:
  [[nodiscard]] std::size_t size() const { return cells_.empty() ? 0 : size_; }

  [[nodiscard]] ORIEL_DETAIL_INLINE Entry* find(key_view_t<Key> key) const {
    if (cells_.empty()) return nullptr;
    const std::uint64_t hash = hash_of(key);
    std::size_t at = home(hash);
    while (cells_[at].entry != nullptr && !(cells_[at].hash == hash && cells_[at].entry->key == key))
      at = next(at);
    return cells_[at].entry;
  }

  void insert(Entry& entry) {
    size_ = size();  // a table that was moved from is empty
    if (2 * (size_ + 1) > cells_.size()) {
      const std::vector<cell> old = std::exchange(cells_, std::vector<cell>(larger(2 * cells_.size(), 16)));
      shift_ = std::countl_zero(std::uint64_t{cells_.size() - 1});
      for (const cell& each : old) {
        if (each.entry != nullptr) place(each);
      }
    }
    place({hash_of(entry.key), &entry});
    ++size_;
  }

  /// Moves back the cells that had stepped over this one.
  void erase(const Entry& entry) {
    std::size_t gap = home(hash_of(entry.key));
    while (cells_[gap].entry != &entry) gap = next(gap);
    const std::size_t mask = cells_.size() - 1;
    for (std::size_t at = next(gap); cells_[at].entry != nullptr; at = next(at)) {
      if (((at - home(cells_[at].hash)) & mask) >= ((at - gap) & mask))
        cells_[std::exchange(gap, at)] = cells_[at];
    }
    cells_[gap] = {};
    --size_;
  }

 private:
  struct cell {
    std::uint64_t hash = 0;
    Entry* entry = nullptr;
  };

  /// `std::hash` of an integer is often the integer, so it is spread over the top bits.
  static std::uint64_t hash_of(key_view_t<Key> key) {
    return std::uint64_t{std::hash<std::remove_cvref_t<key_view_t<Key>>>{}(key)} * 0x9e37'79b9'7f4a'7c15ULL;
  }
  [[nodiscard]] std::size_t home(std::uint64_t hash) const {
    return static_cast<std::size_t>(hash >> shift_);
  }
  [[nodiscard]] std::size_t next(std::size_t at) const { return (at + 1) & (cells_.size() - 1); }

  void place(cell added) {
    std::size_t at = home(added.hash);
    while (cells_[at].entry != nullptr) at = next(at);
    cells_[at] = added;
  }

  std::vector<cell> cells_;
  std::size_t size_ = 0;
  int shift_ = 0;
};

template <class Key, class Entry>
class ordered_index {
 public:
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] Entry* find(const Key& key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : found->second;
  }
  void insert(Entry& entry) { entries_.emplace(entry.key, &entry); }
  void erase(const Entry& entry) { entries_.erase(entry.key); }

 private:
  std::map<Key, Entry*> entries_;
};

template <class Key, class Entry>
using key_index = std::conditional_t<hashable<Key>, hashed_index<Key, Entry>, ordered_index<Key, Entry>>;

}  // namespace oriel::detail
