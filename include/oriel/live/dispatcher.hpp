// Decides which keys of a keyed stream to work on. Each is filed under the time that it waits for, so a call
// visits only those that it gives work. A visit with no work is harmless, so no item is ever withdrawn.
#pragma once

#include <cstddef>
#include <optional>
#include <oriel/container/sorted_queue.hpp>
#include <oriel/live/agenda.hpp>
#include <oriel/live/expiry.hpp>
#include <oriel/live/key_driver.hpp>
#include <oriel/live/sink.hpp>
#include <utility>

namespace oriel::detail {

template <class Key, class Core>
class dispatcher : public key_driver<Key, Core> {
  using driver = key_driver<Key, Core>;

 public:
  using driver::door;
  using driver::driver;
  using driver::keys;
  using typename driver::entry;

  /// `drain` has nothing to do while the furthest watermark is before this time, unless a key is woken.
  [[nodiscard]] ticks calm_before() const { return calm_before_; }
  [[nodiscard]] bool is_calm() const { return door.shared.time < calm_before_ && !expiring_.has_due(door); }

  /// Takes a row that the gate has kept. `mark` is its key's watermark.
  ORIEL_DETAIL_INLINE void take(key_number number, ticks time, typename Core::cells row, ticks mark) {
    const ticks due = this->accept(number, time, std::move(row), mark);
    mark >= due ? wake(number) : file(number, due);
  }

  void finish() {
    door.flushed = true;
    swept_ = false;
  }

  void reserve(std::size_t count) {
    keys.reserve(count);
    by_watermark_.reserve(count);
  }

  /// For a key that has just been restored.
  void adopt(key_number number) {
    if (door.allowed.expire_after) watch(number, keys.last_heard(number));
    file(number, this->resume(number));
  }

  /// Starts the clock of `expire_after`.
  void watch(key_number number, ticks heard) {
    expiring_.watch(door, keys, number, heard);
    if (!door.allowed.per_key) calm_before_ = lesser(calm_before_, expiring_.first_time());
  }

  /// The next `drain` will work on this key.
  ORIEL_DETAIL_INLINE void wake(key_number number) {
    if (woken_ != no_entry && woken_ != number) file(woken_, first_tick);
    woken_ = number;
    calm_before_ = first_tick;
  }

  /// Gives the sink every result that is final, in order of its time and then of its key's appearance.
  template <class Sink>
  ORIEL_DETAIL_NOINLINE void drain(Sink& sink) {
    calm_before_ = first_tick;
    visit_those_due();
    while (!results_.empty()) {
      if (const filed_key* const later = results_.upcoming(2 * keys_ahead)) {
        keys.expect(later->key);
        keys.expect_end(results_.upcoming(keys_ahead)->key);
      }
      filed_key next = results_.front();
      this->emit(next.key, next.time, detail::delivery_to<Core>(sink, *keys[next.key].key));
      results_.take();
      keys[next.key].has_result = false;
      serve(next.key);
    }
    if (by_watermark_.size() + by_advance_.size() + expiring_.size() > 4 * std::size_t{keys.end()} + 64)
      file_afresh();
    calm_before_ = by_watermark_.first_time();
    if (!door.allowed.per_key) calm_before_ = lesser(calm_before_, expiring_.first_time());
  }

 private:
  static constexpr std::size_t keys_ahead = 8;

  /// It will be worked on once the shared watermark reaches `time`.
  ORIEL_DETAIL_INLINE void file(key_number number, ticks time) {
    if (time < keys[number].due) [[unlikely]]
      add_to_agenda(number, time);
  }

  ORIEL_DETAIL_NOINLINE void add_to_agenda(key_number number, ticks time) {
    by_watermark_.add(time, number);
    keys[number].due = time;
    calm_before_ = lesser(calm_before_, time);
  }

  void visit(key_number number) {
    if (keys[number].appearance != 0 && !keys[number].has_result) return serve(number);
    if (woken_ == number) woken_ = no_entry;
  }

  /// Does a key's work, and files it under what it waits for next, or frees it.
  ORIEL_DETAIL_NOINLINE void serve(key_number number) {
    wake(number);  // so that, if anything throws, the next call comes back to it
    entry& known = keys[number];
    key_status status = this->work_on(number, results_.empty());
    if (status.state == key_status::is_spent) {
      keys.free(number);
    } else if (status.state == key_status::has_result) {
      results_.push({status.time, known.appearance, number});
      known.has_result = true;
    } else {
      if (status.time > door.shared.time) file(number, status.time);
      if (known.whole) await_advance(number, known.whole->hints);
    }
    woken_ = no_entry;
  }

  void visit_those_due() {
    while (expiring_.has_due(door)) {
      if (const std::optional<key_number> silent = expiring_.take(door, keys)) {
        keys.close(*silent);
        file(*silent, first_tick);
      }
    }
    if (woken_ != no_entry) visit(woken_);
    const ticks reached = door.flushed ? last_tick : door.shared.time;
    while (by_watermark_.has_due(reached)) {
      if (const key_number* const later = by_watermark_.upcoming(2 * keys_ahead)) keys.expect(*later);
      agenda::item next = by_watermark_.take();
      if (keys[next.key].due != next.time) continue;
      keys[next.key].due = last_tick;
      visit(next.key);
    }
    // Nothing is filed under the last tick. The agenda went first, since its keys are nearly in order.
    if (!swept_ && reached == last_tick) {
      for (key_number number = 0; number < keys.end(); ++number) visit(number);
      swept_ = true;
    }
    while (door.advanced != first_tick && by_advance_.has_due(door.advanced - 1)) {
      agenda::item next = by_advance_.take();
      entry& known = keys[next.key];
      if (!known.whole || known.whole->hints.filed_advance != next.time) continue;
      known.whole->hints.filed_advance = last_tick;
      visit(next.key);
    }
  }

  void await_advance(key_number number, key_hints& hints) {
    if (hints.waits.advance >= hints.filed_advance || hints.waits.advance < door.advanced) return;
    by_advance_.add(hints.waits.advance, number);
    hints.filed_advance = hints.waits.advance;
  }

  /// Items that no longer count would otherwise pile up, where keys come and go while time stands still.
  ORIEL_DETAIL_COLD void file_afresh() {
    agenda by_watermark;
    agenda by_advance;
    expiry expiring;
    for (key_number number = 0; number < keys.end(); ++number) {
      const entry& known = keys[number];
      if (known.due != last_tick) by_watermark.add(known.due, number);
      if (known.whole && known.whole->hints.filed_advance != last_tick)
        by_advance.add(known.whole->hints.filed_advance, number);
      if (known.appearance != 0) expiring.watch(door, keys, number, keys.last_heard(number));
    }
    by_watermark_ = std::move(by_watermark);
    by_advance_ = std::move(by_advance);
    expiring_ = std::move(expiring);
  }

  ticks calm_before_ = last_tick;
  key_number woken_ = no_entry;
  bool swept_ = false;
  agenda by_watermark_;
  agenda by_advance_;
  expiry expiring_;
  sorted_queue<filed_key> results_;
};

}  // namespace oriel::detail
