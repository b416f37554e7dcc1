// Decides which key an operator works on next. Working on a key that has nothing to do is harmless.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/container/ring.hpp>
#include <oriel/container/sorted_queue.hpp>
#include <oriel/live/progress.hpp>
#include <oriel/live/timers.hpp>
#include <utility>

namespace oriel::detail {

/// Whose turn it is; `no_number` once all work is done.
struct next_turn {
  key_number key = no_number;
  tick_range ends = no_times;  // it may give the results that end at these times
  bool was_queued = false;
};

/// A key has a turn when it is woken, or when a time that it waits for has passed. Results must come in order
/// of their end, and then of their key's first appearance. So a key gives only those that no other key's
/// could precede. If it has more, it is queued by the next one's end, and has another turn.
///
/// Say A has results that end at 10 and 30, and B one at 20. A gives 10, since B is due at 20, and is queued
/// under 30. B gives 20, and then A has its second turn.
///
/// A turn is not over until `done`, so after an exception the same key has the next.
class scheduler {
 public:
  ORIEL_DETAIL_INLINE void wake(key_number key) {
    if (current_ != no_number && current_ != key) [[unlikely]]
      return wake_later(key);
    current_ = key;
  }

  /// For a key that waits only for the watermark to move. One at a time does so without a timer.
  ORIEL_DETAIL_INLINE void nap(key_number key, ticks watermark) {
    if (napping_at_ == watermark && napping_ != key) by_watermark_.lower(napping_, watermark);
    napping_ = key;
    napping_at_ = watermark;
  }

  /// Wakes that key, if the watermark has moved.
  ORIEL_DETAIL_INLINE void end_nap(ticks watermark) {
    if (napping_at_ >= watermark) return;
    napping_at_ = last_tick;
    wake(napping_);
  }

  /// Wakes the keys that wait for `advance_to` to come this far. The first tick stands for any such call.
  void advance_to(ticks time) {
    end_nap(time);
    while (by_advance_.any_before(larger(time, first_tick + 1))) wake(by_advance_.take());
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE bool has_work(ticks watermark) const {
    return current_ != no_number || by_watermark_.first() < watermark;
  }

  ORIEL_DETAIL_COLD void wake_due(ticks watermark) {
    while (by_watermark_.any_before(watermark)) wake(by_watermark_.take());
  }

  ORIEL_DETAIL_INLINE next_turn next(ticks watermark) {
    next_turn turn = current_ == no_number ? choose(watermark) : next_turn{current_};
    current_ = turn.key;
    const bool is_another_due = by_watermark_.any_before(watermark);
    if (!is_another_due && in_line_ == 0) {
      turn.ends = {};
    } else if (woken_.empty() && (timers_bound_results_ || !is_another_due)) {
      const ticks next_end = lesser(is_another_due ? by_watermark_.first() : last_tick, first_queued());
      if (next_end != first_tick) turn.ends = {.through = larger(turn.ends.through, next_end - 1)};
    }
    return turn;
  }

  /// Gives whether there may be another turn.
  ORIEL_DETAIL_INLINE bool done(ticks watermark) {
    current_ = no_number;
    return in_line_ > 0 || has_work(watermark);
  }

  /// For a key that has a result.
  ORIEL_DETAIL_INLINE void queue(key_number key, std::uint64_t appearance, ticks end) {
    queued_.push({end, appearance, key});
    ++in_line_;
  }

  /// For a key that has none yet. None of its results will end before `earliest`.
  ORIEL_DETAIL_INLINE void file(key_number key, const key_status& status, ticks earliest) {
    if (earliest < status.time) timers_bound_results_ = false;
    by_watermark_.set(key, status.time);
    if (status.advance != last_tick) by_advance_.lower(key, status.advance);
  }

  /// For a key whose row at about this time may bring one.
  ORIEL_DETAIL_INLINE void file_sooner(key_number key, ticks time) { by_watermark_.lower(key, time); }

  ORIEL_DETAIL_INLINE void forget(key_number key) {
    by_watermark_.cancel(key);
    by_advance_.cancel(key);
  }

  void reserve(std::size_t keys) { by_watermark_.reserve(keys); }

 private:
  struct queued_key {
    ticks end = 0;
    std::uint64_t appearance = 0;
    key_number key = 0;

    bool operator<(const queued_key& other) const {
      return end != other.end ? end < other.end : appearance < other.appearance;
    }
  };

  ORIEL_DETAIL_NOINLINE void wake_later(key_number key) {
    woken_.push(key);
    ++in_line_;
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE ticks first_queued() const {
    return queued_.empty() ? last_tick : queued_.front().end;
  }

  /// The keys that are due or woken come first, to find out what they have. Then the queue is in its order.
  ORIEL_DETAIL_INLINE next_turn choose(ticks watermark) {
    if (by_watermark_.any_before(watermark) &&
        (!timers_bound_results_ || by_watermark_.first() <= first_queued()))
      return {by_watermark_.take()};
    if (in_line_ == 0) return {};
    --in_line_;
    if (!woken_.empty()) return {woken_.take()};
    const queued_key first = queued_.take();
    return {first.key, {.through = first.end}, true};
  }

  key_number current_ = no_number;  // between calls, it is none only if no key is in line
  key_number napping_ = 0;
  ticks napping_at_ = last_tick;
  std::size_t in_line_ = 0;           // how many keys are woken or queued
  bool timers_bound_results_ = true;  // no key's result ends before its time in `by_watermark_`
  timers by_watermark_;
  timers by_advance_;
  ring<key_number> woken_;
  sorted_queue<queued_key> queued_;
};

/// The same for a stream without keys, which needs no memory of its own.
class lone_scheduler {
 public:
  void wake(key_number /*key*/) { is_woken_ = true; }
  void advance_to(ticks /*time*/) { is_woken_ = true; }
  static void wake_due(ticks /*watermark*/) {}
  [[nodiscard]] bool has_work(ticks watermark) const { return is_woken_ || due_ < watermark; }

  next_turn next(ticks /*watermark*/) {
    is_woken_ = true;
    return {0, {}};
  }
  bool done(ticks /*watermark*/) { return is_woken_ = false; }

  void file(key_number /*key*/, const key_status& status, ticks /*earliest*/) {
    due_ = status.is == key_status::kind::idle ? last_tick : status.time;
  }
  void file_sooner(key_number /*key*/, ticks time) { due_ = lesser(due_, time); }

 private:
  ticks due_ = last_tick;
  bool is_woken_ = true;
};

}  // namespace oriel::detail
