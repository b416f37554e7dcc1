#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/container/ring.hpp>
#include <oriel/container/wide_heap.hpp>
#include <oriel/core/time.hpp>

namespace oriel::detail {

/// The number of a key's entry in its table.
using key_number = std::uint32_t;

/// Keys by the time at which they are due. Keys that share their windows come in long stretches with one
/// time, which cost four bytes a key; only those that come out of order go through a heap.
class agenda {
 public:
  struct item {
    ticks time;
    key_number key;

    /// Reversed, since a heap puts the greatest first.
    bool operator<(const item& other) const { return other.time < time; }
  };

  [[nodiscard]] std::size_t size() const { return keys_.size() + strays_.size(); }

  /// `last_tick` if it is empty.
  [[nodiscard]] ticks first_time() const {
    return lesser(stretches_.empty() ? last_tick : stretches_.front().time,
                  strays_.empty() ? last_tick : strays_[0].time);
  }

  [[nodiscard]] bool has_due(ticks time) const { return size() > 0 && first_time() <= time; }

  /// About the key that comes after so many others, if there are more.
  [[nodiscard]] const key_number* upcoming(std::size_t others) const {
    return others < keys_.size() ? &keys_[keys_.first() + others] : nullptr;
  }

  ORIEL_DETAIL_NOINLINE void add(ticks time, key_number key) {
    if (!stretches_.empty() && time < stretches_.back().time) return add_to_heap(strays_, {time, key});
    keys_.reserve(keys_.size() + 1);
    if (stretches_.empty() || stretches_.back().time < time) stretches_.push({time, 0});
    keys_.push(key);
    stretches_[stretches_.last() - 1].end = keys_.last();
  }

  void reserve(std::size_t count) { keys_.reserve(count); }

  item take() {
    if (!strays_.empty() && (stretches_.empty() || strays_[0].time < stretches_.front().time))
      return take_top(strays_);
    const item first{stretches_.front().time, keys_.front()};
    keys_.drop_before(keys_.first() + 1);
    if (keys_.first() == stretches_.front().end) stretches_.drop_before(stretches_.first() + 1);
    return first;
  }

 private:
  struct stretch {
    ticks time = 0;
    std::size_t end = 0;  // in `keys_`
  };

  ring<key_number> keys_;
  ring<stretch> stretches_;
  heap_stack<item> strays_;
};

}  // namespace oriel::detail
