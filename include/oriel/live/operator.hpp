#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/gaps.hpp>
#include <oriel/live/key_stages.hpp>
#include <oriel/live/key_table.hpp>
#include <oriel/live/order/fleet.hpp>
#include <oriel/live/order/in_order.hpp>
#include <oriel/live/progress.hpp>
#include <oriel/live/scheduler.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// What every stream runs on. It takes rows and watermarks, and keeps the results until `give` is called.
///
///     row -> key_table -> Order (in_order or reordering) -> Windower -> scheduler -> give
///
/// The table finds the key's state, and `key_stages` work on it. The scheduler says which keys have results,
/// and in what order.
template <class Key, class Order, class Windower>
class live_operator : public key_stages<Order, Windower> {
  using stages = key_stages<Order, Windower>;
  using cells = typename Windower::definition_type::cells;

 public:
  using stages::order;
  using stages::revises;
  using stages::windower;
  using typename stages::definition_type;
  using typename stages::key_state;
  using row_type = typename definition_type::row_type;
  static constexpr bool keyed = !std::same_as<Key, no_key>;
  static constexpr bool has_fleet = keyed && Order::reorders;
  static constexpr bool naps = keyed && !Order::reorders && tells_due<Windower> && definition_type::per_row;
  static constexpr bool has_gaps = tells_origin<Windower>;

  key_table<Key, key_state> keys;
  [[no_unique_address]] std::conditional_t<has_fleet, fleet, nothing<0>> crowd;
  [[no_unique_address]] std::conditional_t<has_gaps, gap_table, nothing<2>> gaps;

  constexpr live_operator(Order given_order, Windower given_windower)
      : stages(std::move(given_order), std::move(given_windower)),
        keys(first_keys()),
        fresh_(first_state()) {}

  /// Takes one row of one key.
  ORIEL_DETAIL_INLINE arrival add(key_view_t<Key> key, ticks time, const row_type& value) {
    if constexpr (Order::reorders) {
      return add_out_of_order(key, time, value);
    } else {
      return add_in_order(key, time, value, [&](key_number number, cells row) ORIEL_DETAIL_INLINE_LAMBDA {
        pass_on(number, time, std::move(row));
      });
    }
  }

  /// `add` and then `give`. A row whose result is the only work to do needs no turn.
  template <class Take>
  ORIEL_DETAIL_INLINE arrival push(key_view_t<Key> key, ticks time, const row_type& value, Take take) {
    bool is_answered = false;
    arrival outcome = arrival::accepted;
    if constexpr (!Order::reorders && answers_rows<Windower>) {
      outcome = add_in_order(key, time, value, [&](key_number number, cells row) ORIEL_DETAIL_INLINE_LAMBDA {
        is_answered = windower.answers_at_once() && !has_work() && gaps.empty();
        is_answered ? answer(number, time, std::move(row), take) : pass_on(number, time, std::move(row));
      });
    } else {
      outcome = add(key, time, value);
    }
    if (!is_answered && has_work()) give(take);
    return outcome;
  }

  /// Takes some rows of a chunk from `row` on, as if one by one, and gives the end of those.
  template <class Chunk>
    requires(!keyed)
  std::size_t add_run(const Chunk& rows, std::size_t row) {
    key_state& key = keys[0];
    std::size_t end = row + lesser(windower.run_length(key.windows, Order::reorders), rows.size - row);
    std::size_t taken = row;
    turns_.wake(0);
    if (!awaits_samples()) stages::add_sorted(key, rows, taken, end);
    if (!Order::reorders) end = larger(taken, row + 1);  // the results so far come before any error
    // A late row revises only the windows that were given before it, so it starts a run of its own.
    const auto is_late = [&] {
      return revises && taken > row && rows.tick(taken) < order.progress_of(key.order).watermark;
    };
    for (; taken < end && !is_late(); ++taken) add({}, rows.tick(taken), rows.value(taken));
    windower.precompute(key.windows, order.progress_of(key.order), taken - row);
    return taken;
  }

  /// No row before `time` will come.
  void advance_to(ticks time) {
    order.advance_to(time);
    if constexpr (revises) windower.note_advance();
    turns_.advance_to(order.shared.advanced);
    if constexpr (has_fleet) {
      crowd.stop_sparing(turns_);
      close_silent_keys();
    }
  }

  /// The same for one key.
  void advance_to(key_view_t<Key> key, ticks time)
    requires has_fleet
  {
    if (order.shared.finished || (time <= order.shared.advanced && keys.find(key) == no_number)) return;
    const key_number number = number_of(key);
    if constexpr (revises) windower.note_advance(keys[number].windows);
    order.advance_key(keys[number].order, time);
    watch(number);
    turns_.wake(number);
  }

  /// No row will come at all.
  void finish() {
    order.shared.finished = true;
    for (key_number number = 0; number < keys.end(); ++number) turns_.wake(number);
  }

  /// The same for one key, which counts as new if it comes again.
  void close(key_number number) {
    turns_.wake(number);
    keys.close(number);
    if constexpr (has_fleet) crowd.forget(number);
  }

  /// For a key whose windower has learnt of something by another way than `add`.
  ORIEL_DETAIL_INLINE void wake(key_number number) { turns_.wake(number); }

  [[nodiscard]] ORIEL_DETAIL_INLINE bool has_work() const { return turns_.has_work(order.shared.watermark); }

  /// Calls `take(key, start, end, results)` for every result that is final. If that throws, the result stays.
  template <class Take>
  ORIEL_DETAIL_NOINLINE void give(Take take) {
    do {
      const next_turn turn = turns_.next(order.shared.watermark);
      bool is_closing = false;
      if constexpr (keyed) {
        if (turn.key == no_number) return;
        auto& entry = keys.entry_of(turn.key);
        if (turn.was_queued) entry.is_queued = false;
        if (entry.is_vacant || entry.is_queued) continue;
        is_closing = entry.is_closing;
      }
      take_turn(turn.key, is_closing, turn.last_end, take);
    } while (turns_.done(order.shared.watermark));
  }

  /// An operator that holds only a copy of one key.
  [[nodiscard]] live_operator only(key_number number) const {
    live_operator alone(order, windower);
    const key_number own = alone.number_of(keys.key_of(number));
    alone.keys[own] = keys[number];
    if constexpr (has_gaps) {
      alone.gaps.shared = gaps.shared;
      alone.gaps.set(own, gaps.of(number));
    }
    return alone;
  }

  /// No result that is still to be given ends before this time. It looks at every key.
  [[nodiscard]] ticks output_watermark() const {
    ticks time = order.shared.watermark;
    if constexpr (revises) time = saturating_add(time, -order.allowed().revise_for.value_or(0));
    // Where windows are fixed, a key that is yet to come has them all.
    if constexpr (keyed) time = lesser(time, windower.earliest_result(fresh_.windows));
    if (order.shared.finished) time = last_tick;
    for (key_number number = 0; number < keys.end(); ++number) {
      if constexpr (keyed) {
        if (keys.entry_of(number).is_vacant) continue;
      }
      time = lesser(time, stages::earliest_result(keys[number]));
    }
    return time;
  }

  [[nodiscard]] stream_counters counters() const {
    stream_counters all = order.counters;
    all.skipped_windows = windower.skipped_windows;
    return all;
  }

  /// For keys, or for the rows of the one key.
  void reserve(std::size_t count) {
    if constexpr (keyed) {
      keys.reserve(count);
      turns_.reserve(count);
    } else {
      const std::size_t rows =
          lesser(count, highest<std::size_t> / 4) + 2;  // one arrives, and pushes one out
      windower.reserve(keys[0].windows, rows);
      if constexpr (Order::reorders) keys[0].order.waiting.reserve(rows);
    }
  }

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
      if (order.allowed().expire_after && keys[number].order.is_known) crowd.watch(number, expiry_of(number));
    }
  }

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
    if constexpr (has_fleet && !requires { requires Windower::joins; }) crowd.round.count_keys(keys.size());
    turns_.wake(number);
    return number;
  }

  ORIEL_DETAIL_INLINE arrival add_in_order(key_view_t<Key> key, ticks time, const row_type& value,
                                           auto then) {
    if (!order.admits(time)) [[unlikely]]
      return order.refuse(time);
    cells row = windower.definition().project(value);
    const key_number number = number_of(key);
    order.accept(time);
    if constexpr (naps) turns_.end_nap(time);
    then(number, std::move(row));
    return arrival::accepted;
  }

  ORIEL_DETAIL_INLINE void pass_on(key_number number, ticks time, cells row) {
    note_sample(number, time, row);
    key_state& key = keys[number];
    const bool has_changed = windower.add(key.windows, time, std::move(row));
    if constexpr (keyed && tells_due<Windower>) {
      const ticks due = detail::on_failure(
          [&]()
              ORIEL_DETAIL_INLINE_LAMBDA { return windower.due(key.windows, order.progress_of(key.order)); },
          [&] { turns_.wake(number); });
      if (naps && due == time) return turns_.nap(number, time);
      if (due != first_tick) return turns_.file(number, {.time = due}, earliest_frame(key));
    }
    if (has_changed) turns_.wake(number);
  }

  ORIEL_DETAIL_INLINE void answer(key_number number, ticks time, cells row, auto& take) {
    const auto take_result = [&](auto& results) ORIEL_DETAIL_INLINE_LAMBDA {
      take(keys.key_of(number), time, time, results);
    };
    detail::on_failure(
        [&]() ORIEL_DETAIL_INLINE_LAMBDA {
          windower.answer(keys[number].windows, time, std::move(row), take_result);
        },
        [&] { turns_.wake(number); });
  }

  ORIEL_DETAIL_INLINE arrival add_out_of_order(key_view_t<Key> key, ticks time, const row_type& value) {
    order.require_open();
    auto row = windower.definition().project(value);
    const key_number number = number_of(key);
    key_state& held = keys[number];
    if constexpr (has_fleet) {
      if (order.has_rounds()) order.raise_shared_clock(crowd.count(number, time, turns_));
    }
    arrival outcome = order.judge(held.order, time);
    if (outcome == arrival::accepted || outcome == arrival::adjusted) [[likely]] {
      order.see(held.order, time);
      note_sample(number, time, row);
      watch(number);
      const auto kept = detail::on_failure(
          [&]() ORIEL_DETAIL_INLINE_LAMBDA { return stages::keep(held, time, std::move(row)); },
          [&] { turns_.wake(number); });
      if (kept.needs_turn) {
        turns_.wake(number);
      } else if (held.order.wants_rows && !held.order.waiting.empty()) {
        turns_.file_sooner(number, order.release_time(held.order), earliest_frame(held));
      }
      outcome = order.count(kept.replaces ? arrival::duplicate : outcome);
    } else {
      turns_.wake(number);
      if constexpr (revises) {
        if (outcome == arrival::revised) outcome = stages::revise(held, time, std::move(row));
      }
      if (outcome == arrival::revised || outcome == arrival::duplicate) watch(number);
      order.count(outcome);
    }
    if constexpr (has_fleet) close_silent_keys();
    return outcome;
  }

  /// The scheduler is told when a key's results can begin only where that is cheap: for frames.
  ORIEL_DETAIL_INLINE ticks earliest_frame(const key_state& key) const {
    return keyed && definition_type::per_row ? stages::earliest_result(key) : first_tick;
  }

  ORIEL_DETAIL_INLINE void take_turn(key_number number, bool is_closing, ticks through, auto& take) {
    key_state& key = keys[number];
    progress now = order.progress_of(key.order);
    now.finished = now.finished || is_closing;
    auto take_result = [&](ticks start, ticks end, auto& results) ORIEL_DETAIL_INLINE_LAMBDA {
      if constexpr (has_gaps) {
        if (!gaps.empty()) [[unlikely]]
          hide_incomplete(number, start, end, results);
      }
      take(keys.key_of(number), start, end, results);
    };
    bool is_known = true;  // else every row of it has been dropped
    if constexpr (has_fleet) is_known = key.order.is_known;
    const key_status status = is_known ? stages::advance(key, now, through, take_result)
                                       : key_status{key_status::kind::idle, first_tick};
    if constexpr (requires { windower.after_turn(number, key.windows); })
      windower.after_turn(number, key.windows);
    file(number, key, status, now.finished);
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE bool awaits_samples() const {
    if constexpr (has_gaps && definition_type::reads_signal) return !gaps.empty();
    return false;
  }

  ORIEL_DETAIL_INLINE void note_sample([[maybe_unused]] key_number number, [[maybe_unused]] ticks time,
                                       [[maybe_unused]] const auto& row) {
    if constexpr (has_gaps && definition_type::reads_signal) {
      if (awaits_samples()) [[unlikely]]
        gaps.note_row(number, time, windower.definition(), row);
    }
  }

  ORIEL_DETAIL_COLD void hide_incomplete(key_number number, ticks start, ticks end, auto& results) {
    gaps.apply(number, windower.origin(keys[number].windows), start, end, order.shared.watermark,
               order.allowed().revise_for.value_or(0),
               [&](const gap& open) { detail::hide_result(windower.definition(), open, results); });
  }

  /// Tells the scheduler what a key waits for, or frees the key.
  ORIEL_DETAIL_INLINE void file(key_number number, const key_state& key, const key_status& status,
                                [[maybe_unused]] bool finished) {
    if constexpr (keyed) {
      if (status.is == key_status::kind::ready) {
        turns_.queue(number, keys.entry_of(number).appearance, status.time);
        keys.entry_of(number).is_queued = true;
        return;
      }
      const bool is_idle = status.is == key_status::kind::idle;
      if (finished || (is_idle && (status.time == first_tick || status.time < order.shared.watermark)))
        return free(number, finished);
    }
    turns_.file(number, status, earliest_frame(key));
  }

  ORIEL_DETAIL_NOINLINE void free(key_number number, [[maybe_unused]] bool finished) {
    turns_.forget(number);
    if constexpr (has_fleet) {
      if (!finished && crowd.spares(number)) return;
      crowd.forget(number);
    }
    if constexpr (has_gaps) {
      if (!gaps.empty()) gaps.set(number, {});
    }
    keys.erase(number);
  }

  [[nodiscard]] ticks expiry_of(key_number number) const {
    const auto& key = keys[number].order;
    const ticks time = saturating_add(key.heard, *order.allowed().expire_after);
    if constexpr (revises) {
      const ticks watermark = windower.revisable_until(larger(key.heard, key.clock.time));
      return larger(time, saturating_add(watermark, order.allowed().lateness.value_or(0)));
    }
    return time;
  }

  /// A row does not move its key's timer, so one that fires may only need setting again.
  ORIEL_DETAIL_INLINE void close_silent_keys() {
    if (!order.allowed().expire_after) return;
    for (key_number number = 0; (number = crowd.take_silent(order.shared_clock())) != no_number;)
      expiry_of(number) < order.shared_clock() ? close(number) : watch(number);
  }

  std::conditional_t<keyed, scheduler, lone_scheduler> turns_;
  [[no_unique_address]] std::conditional_t<keyed, key_state, nothing<1>> fresh_;  // what a new key is given
};

}  // namespace oriel::detail
