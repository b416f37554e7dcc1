#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/container/sorted_queue.hpp>
#include <oriel/live/agenda.hpp>
#include <oriel/live/gate.hpp>

namespace oriel::detail {

/// A key under a time. Keys that share a time go in order of appearance.
struct filed_key {
  ticks time = 0;
  std::uint64_t appearance = 0;
  key_number key = 0;

  bool operator<(const filed_key& other) const {
    return time != other.time ? time < other.time : appearance < other.appearance;
  }
};

/// The clocks of `expire_after`. A row does not wind its key's clock; one that runs out is set afresh.
class expiry {
 public:
  [[nodiscard]] std::size_t size() const { return clocks_.size(); }
  /// Of the furthest watermark; the last tick if there is no clock.
  [[nodiscard]] ticks first_time() const { return clocks_.empty() ? last_tick : clocks_.front().time; }

  void watch(const gate& door, const auto& keys, key_number number, ticks heard) {
    if (door.allowed.expire_after)
      start({saturating_add(heard, *door.allowed.expire_after), keys[number].appearance, number});
  }

  [[nodiscard]] bool has_due(const gate& door) const {
    return !clocks_.empty() && clocks_.front().time <= door.furthest().time;
  }

  /// After `has_due`: the key of the first clock, if it really has been silent.
  std::optional<key_number> take(const gate& door, const auto& keys) {
    const filed_key due = clocks_.take();
    const auto& known = keys[due.key];
    if (known.appearance != due.appearance || known.closing) return std::nullopt;
    if (saturating_add(keys.last_heard(due.key), *door.allowed.expire_after) < door.furthest().time)
      return due.key;
    watch(door, keys, due.key, keys.last_heard(due.key));
    return std::nullopt;
  }

 private:
  ORIEL_DETAIL_NOINLINE void start(filed_key last) {
    if (last.time != last_tick) clocks_.push({last.time + 1, last.appearance, last.key});
  }

  sorted_queue<filed_key> clocks_;
};

}  // namespace oriel::detail
