// Moves one key of a stream on: puts its rows in order, asks its cursor for windows, and gives one result at
// a time. A window stays `found` until the sink has taken it, so a refused result needs no state of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/core.hpp>
#include <oriel/live/gate.hpp>
#include <oriel/live/sink.hpp>
#include <utility>

namespace oriel::detail {

/// With `Restarts`, a cursor that comes to rest is replaced by a new one, so that the key is `replayable`
/// again.
template <class Core, bool Restarts = false>
class progress {
  using state = typename Core::state;
  using cells = typename Core::cells;
  using timeline_type = live_timeline<typename Core::store_type>;

 public:
  progress(const Core& core, state& key) : core_(&core), key_(&key) {}

  /// For a row before `hints.absorbs_before`, which is in order unless the aggregators commute.
  ORIEL_DETAIL_INLINE void absorb(ticks time, cells row) const {
    if constexpr (Core::paned) {
      key_->store.newest().add(core_->leaves(), time, row);
    } else {
      key_->store.append(core_->leaves(), time, std::move(row));
    }
  }

  /// Takes any row that the gate has kept. `hints.wakes_at` then says whether to `advance`.
  ORIEL_DETAIL_INLINE void accept(ticks time, cells row, ticks watermark) const {
    key_hints& hints = key_->hints;
    if (Core::commutes && time < hints.absorbs_before) return absorb(time, std::move(row));
    if (time <= watermark && key_->waiting.empty()) {
      if (time < hints.absorbs_before) return absorb(time, std::move(row));
      if (!Restarts || key_->store.empty()) {
        hints.absorbs_before = hints.wakes_at = first_tick;
        take_in(time, std::move(row));
        return;
      }
    }
    key_->waiting.push({time, {std::move(row)}});
    if (time >= hints.absorbs_before) {
      // If the cursor waits for `advance_to`, the empty windows before this row are now owed.
      hints.stale = hints.stale || hints.waits.any_advance;
      hints.wakes_at = hints.waits.any_advance ? first_tick : lesser(hints.wakes_at, time);
    }
    absorb_waiting(watermark);
  }

  /// Absorbs the waiting rows that are before `hints.absorbs_before`, and need wait no longer.
  ORIEL_DETAIL_INLINE void absorb_waiting(ticks watermark) const {
    const ticks before = key_->hints.absorbs_before;
    absorb_before(Core::commutes ? before : lesser(before, saturating_add(watermark, 1)));
  }

  /// Works until a result is ready, and gives false if there is none.
  bool advance(const outlook& ahead, std::uint64_t& skipped) const {
    state& key = *key_;
    key_hints& hints = key.hints;
    if (hints.ready) return true;
    absorb_waiting(ahead.finished ? last_tick : ahead.watermark);
    hints.absorbs_before = hints.wakes_at = first_tick;
    if (hints.waits.advance < ahead.advanced) hints.stale = true;
    for (;;) {
      awaited sample;
      timeline_type rows = timeline_of(ahead, sample, skipped);
      do {
        if (!key.found.empty() && has_samples(rows)) return hints.ready = true;
      } while (should_ask(rows) && ask(rows));
      core_->drop_passed(key);
      if (key.waiting.empty() || key.waiting.front().time > rows.frontier) {
        note_waits(rows, key.found.empty() ? hints.waits.settling : sample.settling);
        return false;
      }
      if (Restarts && !key.replayable && is_at_rest()) core_->restart(key, key.store.latest());
      auto next = key.waiting.take();
      const ticks merges_through = take_in(next.time, std::move(*next.row));
      if (merges_through != first_tick)
        absorb_before(
            saturating_add(lesser(merges_through, ahead.finished ? last_tick : ahead.watermark), 1));
    }
  }

  /// Of the result that is ready: its window's end, or its row's or grid point's time.
  [[nodiscard]] ticks result_time() const {
    return Core::per_row ? key_->store.time_of(key_->answered) : key_->found.front().end;
  }

  /// Calls `take(start, end, results)` with the result that is ready. If an aggregator throws, the window is
  /// lost; if `take` does, the result stays ready.
  void emit(auto take) const {
    frame window = key_->found.front();
    auto results = detail::mending(
        [&] {
          detail::require_reportable<Core>(window);
          return core_->evaluate(*key_, window);
        },
        [&] { pass(); });
    take(window.start, result_time(), results);
    pass();
  }

  /// After `advance` gave false: whether a new cursor would do as well, with no rows in the store.
  [[nodiscard]] bool is_at_rest() const {
    const key_hints& hints = key_->hints;
    return key_->store.empty() && key_->found.empty() && !hints.waits.any_settling &&
           !hints.waits.any_advance && !key_->cursor.keeps_key(key_->store.size());
  }

  /// The rows in the store. Those that still wait are in order after them, and so bound what can come.
  ORIEL_DETAIL_INLINE timeline_type timeline_of(const outlook& ahead, awaited& waits,
                                                std::uint64_t& skipped) const {
    const bool has_row = !key_->waiting.empty();
    const ticks next_row = has_row ? key_->waiting.front().time : last_tick;
    return {&key_->store,
            key_->store.size(),
            ahead.finished ? next_row : lesser(next_row, ahead.watermark),
            ahead.finished && !has_row,
            ahead.advanced,
            key_->latest(),
            &waits,
            &skipped};
  }

 private:
  ORIEL_DETAIL_INLINE void absorb_before(ticks time) const {
    if (!key_->waiting.empty() && key_->waiting.front().time < time) absorb_some(time);
  }

  ORIEL_DETAIL_NOINLINE void absorb_some(ticks before) const {
    do {
      auto next = key_->waiting.take();
      absorb(next.time, std::move(*next.row));
    } while (!key_->waiting.empty() && key_->waiting.front().time < before);
  }

  void pass() const {
    key_->found.drop_before(key_->found.first() + 1);
    ++key_->answered;
    key_->hints.ready = key_->replayable = false;
  }

  [[nodiscard]] bool has_samples([[maybe_unused]] const timeline_type& rows) const {
    if constexpr (Core::reads_signal) {
      return core_->has_samples(*key_, key_->found.front(), rows);
    } else {
      return true;
    }
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE bool should_ask(const timeline_type& rows) const {
    const key_hints& hints = key_->hints;
    if (key_->found.empty()) return hints.stale || rows.complete || hints.waits.settling < rows.frontier;
    // While a window waits for a sample, the cursor goes ahead only so that later rows can merge, and only
    // so far that the windows found take no more memory than the panes.
    if constexpr (Core::paned && Core::reads_signal) {
      return hints.unseen && key_->found.size() < 2 * key_->store.held() + 2 &&
             missing_through(rows) == first_tick;
    } else {
      return false;
    }
  }

  /// Gives whether the cursor had another window.
  ORIEL_DETAIL_INLINE bool ask(timeline_type& rows) const {
    state& key = *key_;
    key.hints.waits = {};
    key.hints.stale = true;
    awaited* const of_samples = std::exchange(rows.waits, &key.hints.waits);  // a copy of `rows` would stall
    const std::uint64_t skipped = *rows.skipped;
    key.found.reserve(key.found.size() + 1);  // first, so that no window is lost for want of memory
    std::optional<frame> window = key.cursor.next(rows);
    if (*rows.skipped != skipped) key.replayable = false;
    if (window) {
      key.found.push({window->first, window->last, window->start, window->end});
    } else {
      key.hints.stale = key.hints.unseen = false;
      if constexpr (Core::paned) {
        if (key.store.held() > 1 && key.cursor.first_unreported() + 1 < rows.size() &&
            key.cursor.merges_newest(rows))
          key.store.join_newest(core_->leaves());
      }
    }
    rows.waits = of_samples;
    return window.has_value();
  }

  /// Whether there is a newest row, and no window has it yet.
  [[nodiscard]] bool newest_is_open() const {
    return !key_->store.empty() && key_->cursor.first_unreported() < key_->store.size();
  }

  /// While a window waits for a sample: how far rows with no value may join the newest pane.
  [[nodiscard]] ticks missing_through(const timeline_type& rows) const {
    const bool may_join = !key_->found.empty() && newest_is_open() && key_->store.newest().is_blank();
    return may_join ? key_->cursor.merges_missing_through(rows) : first_tick;
  }

  /// Gives the time through which later rows may be absorbed as this one was, or the first tick.
  ORIEL_DETAIL_INLINE ticks take_in(ticks time, cells row) const {
    key_hints& hints = key_->hints;
    awaited unused;
    std::uint64_t none = 0;
    [[maybe_unused]] const timeline_type rows = timeline_of({time}, unused, none);
    ticks through = first_tick;
    if (Core::cursor_type::merges_by_time && !hints.stale && newest_is_open())
      through = key_->cursor.merges_through(rows);
    bool merges = time != first_tick && time <= through;
    if constexpr (Core::commutes) {
      // It may have been overtaken by a row that joined the newest pane ahead of the watermark.
      merges = merges || (time < key_->store.latest() && newest_is_open());
      if (!merges) time = larger(time, key_->store.latest());
    }
    if (!merges) {
      through = first_tick;
      hints.stale = hints.unseen = true;
      if constexpr (Core::paned && Core::reads_signal) {
        merges = time != first_tick && time <= missing_through(rows) &&
                 Core::layout::is_blank(core_->leaves(), row);
      }
    }
    merges ? absorb(time, std::move(row)) : key_->store.append(core_->leaves(), time, std::move(row));
    return key_->found.empty() ? lesser(through, hints.waits.settling) : first_tick;
  }

  ORIEL_DETAIL_INLINE void note_waits(const timeline_type& rows, ticks settling) const {
    key_hints& hints = key_->hints;
    if (Core::cursor_type::merges_by_time && key_->found.empty() && newest_is_open() && !rows.complete &&
        !hints.waits.any_advance) {
      const ticks through = lesser(key_->cursor.merges_through(rows), settling);
      if (through != first_tick && through >= key_->store.latest())
        hints.absorbs_before = saturating_add(lesser(through, key_->cursor.reportable().through), 1);
    }
    if constexpr (Core::commutes) absorb_before(hints.absorbs_before);
    hints.wakes_at = saturating_add(settling, 1);
    if (!key_->waiting.empty() && key_->waiting.back().time >= hints.absorbs_before)
      hints.wakes_at = lesser(hints.wakes_at, larger(key_->waiting.front().time, hints.absorbs_before));
  }

  const Core* core_;
  state* key_;
};

}  // namespace oriel::detail
