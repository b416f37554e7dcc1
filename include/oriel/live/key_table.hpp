#pragma once

#include <cstddef>
#include <memory>
#include <oriel/live/key_index.hpp>
#include <utility>
#include <vector>

namespace oriel::detail {

/// Owns a `State` for each key, under a slot number that is reused once it is freed. A state that is
/// `unlisted` stays in its slot, while its key counts as new.
template <class Key, class State>
class key_table {
 public:
  struct entry {
    Key key;
    State state;
    std::size_t slot;
    bool listed = true;
  };

  key_table() = default;
  key_table(const key_table& other) : slots_(other.slots_.size()), vacant_(other.vacant_) {
    for (const auto& original : other.slots_) {
      if (!original) continue;
      const auto& copy = slots_[original->slot] = std::make_unique<entry>(*original);
      if (copy->listed) by_key_.insert(*copy);
    }
  }
  key_table(key_table&&) noexcept = default;
  key_table& operator=(const key_table& other) {
    if (this != &other) *this = key_table(other);
    return *this;
  }
  key_table& operator=(key_table&&) noexcept = default;
  ~key_table() = default;

  [[nodiscard]] std::size_t key_count() const { return by_key_.size(); }
  entry& operator[](std::size_t slot) { return *slots_[slot]; }

  ORIEL_DETAIL_INLINE entry* find(key_view_t<Key> key) { return by_key_.find(key); }

  /// The state is made in place, since it is large.
  entry& add(key_view_t<Key> key, auto make_state) {
    if (vacant_.empty()) {
      slots_.emplace_back();
      vacant_.push_back(slots_.size() - 1);
    }
    std::unique_ptr<entry> made(new entry{Key(key), make_state(), vacant_.back()});
    by_key_.insert(*made);
    vacant_.pop_back();
    return *(slots_[made->slot] = std::move(made));
  }

  void unlist(entry& known) {
    if (std::exchange(known.listed, false)) by_key_.erase(known);
  }

  void free(entry& known) {
    vacant_.push_back(known.slot);
    unlist(known);
    slots_[known.slot].reset();
  }

  void for_each(auto visit) {
    for (const auto& each : slots_) {
      if (each) visit(*each);
    }
  }

 private:
  key_index<Key, entry> by_key_;
  std::vector<std::unique_ptr<entry>> slots_;
  std::vector<std::size_t> vacant_;
};

}  // namespace oriel::detail
