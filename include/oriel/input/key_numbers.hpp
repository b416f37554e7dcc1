#pragma once

#include <cstddef>
#include <oriel/container/key_lookup.hpp>
#include <oriel/core/key.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel::detail {

/// The key table of partitions and keyed streams. It owns the keys, and numbers them from 0 as they come.
/// The number of an erased key goes to the next new one. Beside the key itself, each takes 8 to 22 bytes.
template <class Key>
class key_numbers {
 public:
  static constexpr std::size_t most_keys = std::size_t{1} << 30U;

  [[nodiscard]] std::size_t size() const { return keys_.size() - vacant_.size(); }
  /// Every number in use is below this.
  [[nodiscard]] key_number end() const { return static_cast<key_number>(keys_.size()); }

  /// The reference lasts until the next `insert` or `reserve`.
  ORIEL_DETAIL_INLINE decltype(auto) operator[](key_number number) const { return keys_[number]; }

  /// Gives `no_number` for a key that it lacks.
  [[nodiscard]] ORIEL_DETAIL_INLINE key_number find(key_view_t<Key> key) const {
    return lookup_.find(key, keys_);
  }

  /// Prefetches the cell of a key that will soon be looked for.
  ORIEL_DETAIL_INLINE void prefetch(key_view_t<Key> key) const { lookup_.prefetch(key); }

  /// Takes a key that it lacks, and refuses NaN.
  ORIEL_DETAIL_NOINLINE key_number insert(key_view_t<Key> key) {
    detail::require_comparable(key);
    require_room(size() + 1);
    lookup_.reserve(size() + 1, keys_);
    const key_number number = vacant_.empty() ? end() : vacant_.back();
    if (vacant_.empty()) {
      keys_.emplace_back(key);
    } else if constexpr (std::is_move_assignable_v<Key>) {
      keys_[number] = Key(key);
      vacant_.pop_back();
    }
    lookup_.insert(key, number);
    return number;
  }

  /// The key keeps its number, but is no longer found, and so may be inserted again under another.
  void hide(key_number number) { lookup_.erase(number, keys_); }

  /// Frees a number that is in use.
  void erase(key_number number, bool is_hidden = false)
    requires std::is_move_assignable_v<Key>
  {
    vacant_.push_back(number);
    if (!is_hidden) hide(number);
    [[maybe_unused]] const Key freed = std::move(keys_[number]);  // takes a long text's memory with it
  }

  void reserve(std::size_t count) {
    require_room(count);
    lookup_.reserve(count, keys_);
    keys_.reserve(count);
  }

  /// Writes the number of each row's key, and inserts the keys that are new.
  template <class Column>
  void number_all(const Column& column, std::size_t rows, key_number* numbers) {
    constexpr std::size_t cached_keys = 4096;
    constexpr std::size_t rows_ahead = 16;
    // A table that is nearly empty has few collisions, each of which is a mispredicted branch.
    lookup_.reserve(lesser(rows / 8, 2 * cached_keys), keys_);
    for (std::size_t row = 0; row < rows; ++row) {
      if (row % 8 == 0) detail::prefetch_ahead(column, row);
      if (keys_.size() > cached_keys) prefetch(viewed(column[lesser(row + rows_ahead, rows - 1)]));
      const auto& cell = column[row];
      const auto& key = viewed(cell);
      numbers[row] = find(key);
      if (numbers[row] == no_number) [[unlikely]]
        numbers[row] = insert(key);
    }
  }

  /// Gives the keys by number, if none was erased.
  [[nodiscard]] std::vector<Key> take_keys() && { return std::move(keys_); }

  [[nodiscard]] std::size_t probes() const { return lookup_.probes(keys_); }

 private:
  /// A key that has text or references among its parts is compared as a copy.
  template <class Given>
  ORIEL_DETAIL_INLINE static decltype(auto) viewed(const Given& given) {
    if constexpr (text_key<Given> || std::same_as<Given, Key>) {
      return given;
    } else {
      return detail::owned_key(given);
    }
  }

  static void require_room(std::size_t count) {
    require(count <= most_keys, "there can be at most ", most_keys, " keys");
  }

  std::conditional_t<hashable<Key>, hash_lookup<Key>, tree_lookup<Key>> lookup_;
  std::vector<Key> keys_;
  std::vector<key_number> vacant_;
};

}  // namespace oriel::detail
