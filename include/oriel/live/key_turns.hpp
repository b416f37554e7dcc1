#pragma once

#include <concepts>
#include <oriel/live/gaps.hpp>
#include <oriel/live/key_stages.hpp>
#include <oriel/live/key_table.hpp>
#include <oriel/live/order/fleet.hpp>
#include <oriel/live/progress.hpp>
#include <oriel/live/scheduler.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// An operator's keys, from when each first comes until it is freed. In its turn a key gives its results, and
/// then tells the scheduler what it waits for.
template <class Key, class Order, class Windower>
class key_turns : public key_stages<Order, Windower> {
  using stages = key_stages<Order, Windower>;

 public:
  using stages::order;
  using stages::revises;
  using stages::windower;
  using typename stages::definition_type;
  using typename stages::key_state;
  static constexpr bool keyed = !std::same_as<Key, no_key>;
  static constexpr bool has_fleet = keyed && Order::reorders;
  static constexpr bool has_gaps = tells_origin<Windower>;

  key_table<Key, key_state> keys;
  [[no_unique_address]] std::conditional_t<has_fleet, key_fleet, nothing<0>> fleet;
  [[no_unique_address]] std::conditional_t<has_gaps, gap_table, nothing<2>> gaps;
  [[no_unique_address]] std::conditional_t<keyed, heap_array<ticks>, nothing<3>> owed_until;  // see `close`

  constexpr key_turns(Order given_order, Windower given_windower)
      : stages(std::move(given_order), std::move(given_windower)),
        keys(first_keys()),
        fresh_(first_state()) {}

  /// Finds a key, or adds it.
  ORIEL_DETAIL_INLINE key_number number_of(key_view_t<Key> key) {
    const key_number number = keys.find(key);
    if constexpr (keyed) {
      if (number == no_number) [[unlikely]]
        return insert(key);
    }
    return number;
  }

  /// Starts or renews the clock of `expire_after`. A key whose rows were all dropped goes with its round
  /// instead.
  ORIEL_DETAIL_INLINE void watch([[maybe_unused]] key_number number) {
    if constexpr (has_fleet) {
      if (order.allowed().expire_after && keys[number].order.is_known)
        fleet.watch(number, stages::expiry_of(keys[number]).closing);
    }
  }

  /// No more rows of this key will come. If one does, it starts a new key. It owes empty windows as far as
  /// the stream has been advanced by now, or up to `until`.
  void close(key_number number, ticks until = last_tick) {
    turns_.wake(number);
    owed_until.grow_to_at_least(std::size_t{number} + 1);
    owed_until[number] = lesser(order.shared.advanced, until);
    keys.close(number);
    if constexpr (has_fleet) {
      fleet.forget(number);
      owed_until[number] = larger(owed_until[number], keys[number].order.advanced);
    }
  }

  /// Closes the keys that have expired. The owner of a join does so itself, since it knows the other feed.
  ORIEL_DETAIL_INLINE void close_silent_keys() {
    if constexpr (!joins_feeds<Windower>)
      close_silent_keys(last_tick, [](const auto&... /*key*/) { return false; });
  }

  /// The other feed has come as far as `until`. A key counts as heard if `is_held_back(key, clock)` there.
  ORIEL_DETAIL_INLINE void close_silent_keys(ticks until, auto is_held_back) {
    if (!order.allowed().expire_after) return;
    const ticks clock = lesser(order.expiry_clock(), until);
    for (key_number number = 0; (number = fleet.take_silent(clock)) != no_number;) {
      // A row does not move its key's timer, so one that fires may only need setting again.
      const expiry due = stages::expiry_of(keys[number]);
      if (due.closing < clock && !is_held_back(keys.key_of(number), clock)) {
        close(number, due.time);
      } else {
        if (due.closing < clock) keys[number].order.heard = clock;
        watch(number);
      }
    }
  }

  /// For a key whose windower has learnt of something by another way than `add`.
  ORIEL_DETAIL_INLINE void wake(key_number number) { turns_.wake(number); }

  [[nodiscard]] ORIEL_DETAIL_INLINE bool has_work() const { return turns_.has_work(order.shared.watermark); }

  /// After an exception: wakes the keys that a restore would, so that the same ones are freed first.
  void wake_due() { turns_.wake_due(order.shared.watermark); }

  /// Calls `take(key, start, end, results)` for every result that is final. If that throws, the result stays.
  template <class Take>
  ORIEL_DETAIL_NOINLINE void give(Take take) {
    do {
      const next_turn turn = turns_.next(order.shared.watermark);
      if (turn.key == no_number) return;
      auto& entry = keys.entry_of(turn.key);
      if constexpr (keyed) {
        if (turn.was_queued) entry.is_queued = false;
        if (entry.is_vacant || entry.is_queued) continue;
      }
      take_turn(turn.key, entry, turn.ends, take);
    } while (turns_.done(order.shared.watermark));
  }

 protected:
  /// The scheduler is told when a key's results can begin only where that is cheap: for frames.
  ORIEL_DETAIL_INLINE ticks earliest_frame(const key_state& key) const {
    return keyed && definition_type::per_row ? windower.earliest_result(key.windows) : first_tick;
  }

  std::conditional_t<keyed, scheduler, lone_scheduler> turns_;
  [[no_unique_address]] std::conditional_t<keyed, key_state, nothing<1>> fresh_;  // what a new key is given

 private:
  constexpr auto first_keys() const {
    if constexpr (keyed) {
      return key_table<Key, key_state>();
    } else {
      return key_table<Key, key_state>({{}, windower.start()});
    }
  }

  constexpr auto first_state() const {
    if constexpr (keyed) {
      return key_state{{}, windower.start()};
    } else {
      return nothing<1>{};
    }
  }

  ORIEL_DETAIL_NOINLINE key_number insert(key_view_t<Key> key) {
    const key_number number = keys.insert(key, fresh_);
    // A key that only another feed has sends no row to a round, so such a windower's owner does the counting.
    if constexpr (has_fleet && !joins_feeds<Windower>) fleet.round.count_keys(keys.size());
    turns_.wake(number);
    return number;
  }

  ORIEL_DETAIL_INLINE void take_turn(key_number number, auto& entry, tick_range ends, auto& take) {
    key_state& key = *entry.state;
    progress now = order.progress_of(key.order);
    if constexpr (keyed) {
      if (entry.is_closing) [[unlikely]]
        now = {now.watermark, true, owed_until[number]};
    }
    if constexpr (has_fleet && revises) {  // only such a key is held past its expiry
      if (order.allowed().expire_after)
        now.advanced = lesser(now.advanced, larger(stages::expiry_of(key).time, key.order.advanced));
    }
    auto take_result = [&](ticks start, ticks end, auto& results) ORIEL_DETAIL_INLINE_LAMBDA {
      if constexpr (has_gaps) {
        if (!gaps.empty()) [[unlikely]]
          hide_incomplete(number, start, end, results);
      }
      take(keys.key_of(number), start, end, results);
    };
    bool is_known = true;  // else every row of it has been dropped
    if constexpr (has_fleet) is_known = key.order.is_known;
    const key_status status = is_known ? stages::advance(key, now, ends, take_result)
                                       : key_status{key_status::kind::idle, first_tick};
    if constexpr (requires { windower.after_turn(number, key.windows); })
      windower.after_turn(number, key.windows);
    file(number, entry, status, now.finished);
  }

  ORIEL_DETAIL_COLD void hide_incomplete(key_number number, ticks start, ticks end, auto& results) {
    gaps.apply(number, windower.origin(keys[number].windows), start, end, order.shared.watermark,
               order.allowed().revise_for.value_or(0),
               [&](const gap& open) { detail::hide_result(windower.definition(), open, results); });
  }

  /// Tells the scheduler what a key waits for, or frees the key.
  ORIEL_DETAIL_INLINE void file(key_number number, auto& entry, const key_status& status,
                                [[maybe_unused]] bool finished) {
    if constexpr (keyed) {
      if (status.is == key_status::kind::ready) {
        turns_.queue(number, entry.appearance, status.time);
        entry.is_queued = true;
        return;
      }
      const bool is_idle = status.is == key_status::kind::idle;
      if (finished || (is_idle && (status.time == first_tick || status.time < order.shared.watermark)))
        return free(number, finished);
    }
    turns_.file(number, status, earliest_frame(*entry.state));
  }

  ORIEL_DETAIL_NOINLINE void free(key_number number, [[maybe_unused]] bool finished) {
    turns_.forget(number);
    if constexpr (has_fleet) {
      if (!finished && fleet.spares(number)) return;
      fleet.forget(number);
    }
    if constexpr (has_gaps) {
      if (!gaps.empty()) gaps.set(number, {});
    }
    keys.erase(number);
  }
};

}  // namespace oriel::detail
