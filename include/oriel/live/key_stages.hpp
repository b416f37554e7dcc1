#pragma once

#include <cstddef>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/arrival.hpp>
#include <oriel/live/progress.hpp>
#include <utility>

namespace oriel::detail {

template <class Windower>
concept revises_windows = requires(Windower windower) { windower.note_advance(); };

template <class Windower>
concept absorbs_early_rows =
    requires(Windower windower, typename Windower::state key) { windower.absorbs(key, ticks{}); };

template <class Windower>
concept puts_off_expiry = requires(const Windower& windower, const typename Windower::state& key) {
  windower.expiry_of(key, silence{});
};

template <class Windower>
concept joins_feeds = Windower::joins;

template <class Windower>
concept answers_rows = requires(const Windower& windower) { windower.answers_at_once(); };

template <class Windower>
concept tells_due =
    requires(Windower windower, typename Windower::state key) { windower.due(key, progress{}); };

/// The two stages that one key's rows go through. The ordering judges a row, and passes it on once it is in
/// time order. The windower makes results of it. Neither knows of other keys.
template <class Order, class Windower>
struct key_stages {
  using definition_type = typename Windower::definition_type;
  static constexpr bool revises = revises_windows<Windower>;

  struct key_state {
    [[no_unique_address]] typename Order::state order;
    typename Windower::state windows;
  };

  Order order;
  Windower windower;

 protected:
  constexpr key_stages(Order given_order, Windower given_windower)
      : order(std::move(given_order)), windower(std::move(given_windower)) {}

  struct kept_row {
    bool needs_turn = false;
    arrival outcome = arrival::accepted;
    ticks turn_after = last_tick;  // else it needs one once the watermark passes this time
  };

  /// For a row that is not behind its watermark. The windower gets the rows that need wait no longer, and
  /// then this one, unless it must wait. It is counted even if the windower throws.
  ORIEL_DETAIL_INLINE kept_row keep(key_state& key, ticks time, auto row, arrival outcome) {
    const progress now = order.progress_of(key.order);
    kept_row kept{key.order.turn_after < now.watermark, outcome};
    const auto hold = [&]() ORIEL_DETAIL_INLINE_LAMBDA {
      kept.outcome = order.count(order.hold(key.order, time, std::move(row)) ? arrival::duplicate : outcome);
    };
    // An earlier row on which the windower throws must not take this one with it.
    kept.needs_turn |=
        detail::on_failure([&]() ORIEL_DETAIL_INLINE_LAMBDA { return release(key, now); }, hold);
    if (absorbs(key, time) || (time <= now.watermark && !order.is_unique())) {
      order.count(outcome);
      kept.needs_turn |= windower.add(key.windows, time, std::move(row));
    } else {
      hold();
      if (key.order.wants_rows) kept.turn_after = order.release_time(key.order);
      kept.needs_turn |= key.order.wants_waiting;
    }
    return kept;
  }

  /// For one that is behind it. The rows that came before it must be in the windower first.
  ORIEL_DETAIL_NOINLINE arrival revise(key_state& key, ticks time, auto row) {
    const progress now = order.progress_of(key.order);
    release(key, now);
    order.note_heard(key.order);
    return windower.revise(key.windows, now.watermark, time, std::move(row));
  }

  /// Takes the rows from `row` on that are sorted and need not wait, and moves `row` on as it does.
  template <class Chunk>
  void add_sorted(key_state& key, const Chunk& rows, std::size_t& row, std::size_t end) {
    const std::size_t first = row;
    end = rows.end_of_run(row, end, order.run_times(key.order));
    if constexpr (Order::reorders) {
      // Every row of a sorted run but its last is believed.
      if (end - row > 2) end = rows.first_after(row, end - 1, order.behind(rows.tick(end - 2)));
    }
    if (end - row <= 2) return;
    const auto commit = [&] {
      if (row > first) order.accept_run(key.order, rows.tick(row - 1), row - first);
    };
    if constexpr (Order::reorders) {
      order.accept_run(key.order, rows.tick(row), 0);
      release(key, order.progress_of(key.order));
    }
    const auto add_singly = [&] {
      while (row < end) {
        auto cells = windower.definition().project(rows.value(row));
        windower.add(key.windows, rows.tick(row++), std::move(cells));
      }
    };
    const auto add_all = [&] {
      if constexpr (requires { windower.add_run(key.windows, rows, row, end); }) {
        // A run fails as a whole, so its rows are then taken up to the one on which a push would throw.
        detail::on_failure([&] { windower.add_run(key.windows, rows, row, end); }, add_singly);
      } else {
        add_singly();
      }
    };
    detail::on_failure(add_all, commit);
    commit();
  }

  /// Calls `take` with the key's final results whose ends are in `ends`, and gives what it then waits for.
  ORIEL_DETAIL_INLINE key_status advance(key_state& key, progress now, tick_range ends, auto& take) {
    if constexpr (Order::reorders) {
      release(key, now);
      now.waiting = key.order.waiting.times();
      return order.amend(key.order, windower.advance(key.windows, now, ends, take));
    } else {
      return windower.advance(key.windows, now, ends, take);
    }
  }

  /// No result from the rows that the key holds will end before this time.
  [[nodiscard]] ORIEL_DETAIL_INLINE ticks earliest_result(const key_state& key) const {
    return lesser(windower.earliest_result(key.windows), order.earliest_result(key.order));
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE expiry expiry_of(const key_state& key) const {
    const silence quiet = order.silence_of(key.order);
    if constexpr (puts_off_expiry<Windower>) {
      return windower.expiry_of(key.windows, quiet);
    } else {
      return {quiet.end(), quiet.end()};
    }
  }

 private:
  ORIEL_DETAIL_INLINE bool release(key_state& key, const progress& now) {
    bool has_changed = false;
    order.release(
        key.order, now, [&](ticks time) ORIEL_DETAIL_INLINE_LAMBDA { return absorbs(key, time); },
        [&](ticks time, auto row)
            ORIEL_DETAIL_INLINE_LAMBDA { has_changed |= windower.add(key.windows, time, std::move(row)); });
    return has_changed;
  }

  ORIEL_DETAIL_INLINE bool absorbs([[maybe_unused]] key_state& key, [[maybe_unused]] ticks time) {
    if constexpr (absorbs_early_rows<Windower>)
      return !order.is_unique() && windower.absorbs(key.windows, time);
    return false;
  }
};

}  // namespace oriel::detail
