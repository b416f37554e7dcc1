#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <oriel/container/heap_array.hpp>
#include <oriel/container/key_lookup.hpp>
#include <oriel/core/time.hpp>

namespace oriel::detail {

/// At most one time for each key, and the keys in order of those times. It is a hierarchical timing wheel.
///
/// Times are read as numbers in base 32. A timer lies in the bucket of the highest digit in which it differs
/// from `base_`, so near times have narrow buckets and far ones wide. A bucket is sorted only when it is due,
/// by moving `base_` into it and placing its timers again. No timer is placed more than thirteen times.
class timers {
 public:
  /// No timer is earlier. After `any_before` has given true, one is at this very time.
  [[nodiscard]] ticks first() const { return first_; }

  /// The last tick cancels the key's timer. A time before one that has been due counts as that one.
  ORIEL_DETAIL_INLINE void set(key_number key, ticks time) {
    if (time == last_tick) return cancel(key);
    if (time < time_of(key)) return move(buckets + key, time);
    nodes_[buckets + key].time = time;  // it is moved when its old bucket is due
  }

  ORIEL_DETAIL_INLINE void cancel(key_number key) {
    if (time_of(key) != last_tick) unlink(buckets + key);
  }

  /// Sets the timer only if that makes it earlier.
  ORIEL_DETAIL_INLINE void lower(key_number key, ticks time) {
    if (time < time_of(key)) move(buckets + key, time);
  }

  ORIEL_DETAIL_INLINE bool any_before(ticks limit) {
    return first_ < limit && (is_sorted() || sort_up_to(limit));
  }

  /// After `any_before` has given true: removes the earliest timer, and gives its key.
  ORIEL_DETAIL_INLINE key_number take() {
    const key_number node = nodes_[lowest_].after;
    unlink(node);
    if (nodes_[lowest_].after == lowest_) close_lowest();
    return node - buckets;
  }

  void reserve(std::size_t keys) { grow_to(buckets + keys); }

 private:
  static constexpr unsigned digit_bits = 5;
  static constexpr key_number digits = 1U << digit_bits;
  static constexpr key_number levels = 64 / digit_bits + 1;
  static constexpr key_number buckets = levels * digits;

  /// The first nodes are the buckets, and the rest the keys. A bucket's node joins the two ends of its list,
  /// and none of its timers is before that node's time.
  struct node_type {
    ticks time = last_tick;
    key_number before = 0;
    key_number after = 0;
  };

  [[nodiscard]] ORIEL_DETAIL_INLINE ticks time_of(key_number key) const {
    return buckets + key < nodes_.size() ? nodes_[buckets + key].time : last_tick;
  }

  /// Whether the lowest bucket starts with its earliest timer.
  [[nodiscard]] ORIEL_DETAIL_INLINE bool is_sorted() const {
    const key_number node = nodes_[lowest_].after;
    return nodes_[node].time == first_ && node != lowest_;
  }

  ORIEL_DETAIL_NOINLINE void grow_to(std::size_t size) {
    const bool is_new = nodes_.empty();
    nodes_.grow_to(size);
    for (key_number bucket = 0; is_new && bucket < buckets; ++bucket)
      nodes_[bucket] = {last_tick, bucket, bucket};
  }

  ORIEL_DETAIL_NOINLINE void move(key_number node, ticks time) {
    if (node >= nodes_.size()) [[unlikely]]
      grow_to(std::size_t{node} + node / 8);
    if (nodes_[node].time != last_tick) unlink(node);
    link(node, larger(time, base_));
  }

  ORIEL_DETAIL_INLINE void link(key_number node, ticks time) {
    const std::uint64_t number = distance(first_tick, time);
    const auto level =
        static_cast<key_number>(63 - std::countl_zero(static_cast<std::uint64_t>(time ^ base_) | 1U)) /
        digit_bits;
    const auto digit = static_cast<key_number>(number >> (level * digit_bits)) % digits;
    const key_number bucket = level * digits + digit;
    node_type* const nodes = nodes_.data();
    const key_number last = nodes[bucket].before;
    nodes[node] = {time, last, bucket};
    nodes[last].after = nodes[bucket].before = node;
    nodes[bucket].time = lesser(nodes[bucket].time, time);
    used_digits_[level] |= 1U << digit;
    used_levels_ |= 1U << level;
    lowest_ = lesser(lowest_, bucket);
    first_ = lesser(first_, time);
  }

  ORIEL_DETAIL_INLINE void unlink(key_number node) {
    node_type* const nodes = nodes_.data();
    const node_type old = nodes[node];
    nodes[node].time = last_tick;
    nodes[old.before].after = old.after;
    nodes[old.after].before = old.before;
  }

  /// Empties the lowest bucket, moves `base_` into it, and goes on to the next.
  ORIEL_DETAIL_INLINE void close_lowest() {
    base_ = first_;
    nodes_[lowest_] = {last_tick, lowest_, lowest_};
    unsigned& used = used_digits_[lowest_ / digits];
    used &= used - 1;
    if (used == 0) used_levels_ &= used_levels_ - 1;
    if (used_levels_ == 0) {
      lowest_ = buckets;
      first_ = last_tick;
    } else {
      const auto level = static_cast<key_number>(std::countr_zero(used_levels_));
      lowest_ = level * digits + static_cast<key_number>(std::countr_zero(used_digits_[level]));
      first_ = nodes_[lowest_].time;
    }
  }

  ORIEL_DETAIL_NOINLINE bool sort_up_to(ticks limit) {
    do {
      const key_number bucket = lowest_;
      key_number node = nodes_[bucket].after;
      close_lowest();
      while (node != bucket) {
        const node_type moved = nodes_[node];
        link(node, moved.time);
        node = moved.after;
      }
    } while (first_ < limit && !is_sorted());
    return first_ < limit;
  }

  ticks first_ = last_tick;  // the time of the lowest bucket
  ticks base_ = first_tick;
  key_number lowest_ = buckets;  // of those that are used
  unsigned used_levels_ = 0;
  heap_array<node_type> nodes_;
  std::array<unsigned, levels> used_digits_{};  // a bucket counts as used until it is closed
};

}  // namespace oriel::detail
