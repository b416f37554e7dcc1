#pragma once

#include <cstddef>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/key_turns.hpp>
#include <oriel/live/order/in_order.hpp>
#include <utility>

namespace oriel::detail {

/// What every stream runs on. It takes rows and watermarks, and `give` computes the results that they make
/// final.
///
///     row -> key_table -> Order (in_order or reordering) -> Windower -> scheduler -> give
///
/// This class is the way in: it finds a row's key, has `key_stages` work on the key's state, and tells the
/// scheduler if that calls for a turn. `key_turns` is the way out.
template <class Key, class Order, class Windower>
class live_operator : public key_turns<Key, Order, Windower> {
  using base = key_turns<Key, Order, Windower>;
  using stages = key_stages<Order, Windower>;
  using cells = typename Windower::definition_type::cells;
  using base::earliest_frame, base::fresh_, base::turns_;

 public:
  using base::base;
  using base::close_silent_keys, base::give, base::has_work, base::number_of, base::watch;
  using base::fleet, base::gaps, base::keys, base::order, base::windower;
  using base::has_fleet, base::has_gaps, base::keyed, base::revises;
  using typename base::definition_type, typename base::key_state;
  using row_type = typename definition_type::row_type;

  /// Takes one row of one key.
  ORIEL_DETAIL_INLINE arrival add(key_view_t<Key> key, ticks time, const row_type& value) {
    if constexpr (Order::reorders) {
      return add_out_of_order(key, time, value);
    } else {
      return add_in_order(key, time, value, [&](key_number number, cells row) ORIEL_DETAIL_INLINE_LAMBDA {
        add_to_windower(number, time, std::move(row));
      });
    }
  }

  /// The same, but not inlined, for paths that are seldom taken.
  ORIEL_DETAIL_NOINLINE arrival add_apart(key_view_t<Key> key, ticks time, const row_type& value) {
    return add(key, time, value);
  }

  /// `add` and then `give`. A row whose result is the only work to do needs no turn.
  template <class Take>
  ORIEL_DETAIL_INLINE arrival push(key_view_t<Key> key, ticks time, const row_type& value, Take take) {
    bool is_answered = false;
    arrival outcome = arrival::accepted;
    if constexpr (!Order::reorders && answers_rows<Windower>) {
      outcome = add_in_order(key, time, value, [&](key_number number, cells row) ORIEL_DETAIL_INLINE_LAMBDA {
        is_answered = windower.answers_at_once() && !has_work() && gaps.empty();
        is_answered ? answer(number, time, std::move(row), take)
                    : add_to_windower(number, time, std::move(row));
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
    for (; taken < end && !is_late(); ++taken) add_apart({}, rows.tick(taken), rows.value(taken));
    windower.precompute(key.windows, order.progress_of(key.order), taken - row);
    return taken;
  }

  /// No row before `time` will come.
  void advance_to(ticks time) {
    order.advance_to(time);
    if constexpr (revises) windower.note_advance();
    turns_.advance_to(order.shared.advanced);
    if constexpr (has_fleet) {
      fleet.stop_sparing(turns_);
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

  [[nodiscard]] const Order& ordering() const { return order; }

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

 private:
  static constexpr bool naps = keyed && !Order::reorders && tells_due<Windower> && definition_type::per_row;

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

  ORIEL_DETAIL_INLINE void add_to_windower(key_number number, ticks time, cells row) {
    note_sample(number, time, row);
    key_state& key = keys[number];
    const bool has_changed = windower.add(key.windows, time, std::move(row));
    if constexpr (keyed && tells_due<Windower>) {
      const ticks due = detail::on_failure(
          [&]()
              ORIEL_DETAIL_INLINE_LAMBDA { return windower.due(key.windows, order.progress_of(key.order)); },
          [&] { turns_.wake(number); });
      if (naps && due == time && earliest_frame(key) == time) return turns_.nap(number, time);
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
    order.require_fit(time);
    auto row = windower.definition().project(value);
    const key_number number = number_of(key);
    key_state& held = keys[number];
    if constexpr (has_fleet) {
      if (order.has_rounds()) order.raise_shared_clock(fleet.count(number, time, turns_));
    }
    arrival outcome = order.judge(held.order, time);
    if (outcome == arrival::accepted || outcome == arrival::adjusted) [[likely]] {
      if (outcome == arrival::adjusted) time = order.progress_of(held.order).watermark;
      order.see(held.order, time);
      note_sample(number, time, row);
      watch(number);
      const auto kept = detail::on_failure(
          [&]() ORIEL_DETAIL_INLINE_LAMBDA { return stages::keep(held, time, std::move(row), outcome); },
          [&] { turns_.wake(number); });
      if (kept.needs_turn) {
        turns_.wake(number);
      } else if (kept.turn_after != last_tick) {
        turns_.file_sooner(number, kept.turn_after);
      }
      outcome = kept.outcome;
    } else {
      turns_.wake(number);
      if constexpr (revises) {
        // An exception may have left the key queued under a later end than its revision has.
        if constexpr (keyed) keys.entry_of(number).is_queued = false;
        if (outcome == arrival::revised) outcome = stages::revise(held, time, std::move(row));
      }
      if (outcome == arrival::revised || outcome == arrival::duplicate) watch(number);
      order.count(outcome);
    }
    if constexpr (has_fleet) close_silent_keys();
    return outcome;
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
};

}  // namespace oriel::detail
