// Works on one key of a keyed stream at a time. Where keys share their windows, it opens as few as it can.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/live/key_store.hpp>
#include <oriel/live/progress.hpp>
#include <oriel/live/shared_window.hpp>
#include <oriel/live/sink.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Where a key stands once it has been worked on.
struct key_status {
  enum { waits, has_result, is_spent } state = waits;
  ticks time = last_tick;  // of the watermark that it waits for, or of its result
};

template <class Key, class Core>
class key_driver : public key_store<Key, Core> {
  using store = key_store<Key, Core>;
  using state = typename Core::state;
  using cells = typename Core::cells;
  using worker = progress<Core, packed_key<Core>::holds_panes>;
  static constexpr bool shares_panes = shares_windows<Core> && packed_key<Core>::holds_panes;
  /// A window's rows then wait only until the watermark enters it.
  static constexpr bool merges_unsorted = shares_panes && Core::commutes;

 public:
  using store::core;
  using store::door;
  using store::keys;
  using store::store;
  using typename store::entry;

  /// Takes a row that the gate has kept. `mark` is its key's watermark. Gives a watermark at which the key
  /// may now have work, or the last tick.
  ORIEL_DETAIL_INLINE ticks accept(key_number number, ticks time, cells row, ticks mark) {
    if constexpr (packed_key<Core>::holds_panes) {
      packed_key<Core>& packed = keys[number].packed;
      if (time < packed.absorbs_before && (Core::commutes || (time <= mark && !keys.has_unseen(number)))) {
        packed.newest.add(core.leaves(), time, row);
        return last_tick;
      }
    }
    if (keys.has_unseen(number) && time >= keys.inbox_of(number).from)
      return put_off(number, time, std::move(row));
    return accept_otherwise(number, time, std::move(row), mark);
  }

  /// For a key that has just been restored. It derives the key's hints, and changes none of its state.
  ticks resume([[maybe_unused]] key_number number) {
    if constexpr (packed_key<Core>::holds_panes) {
      entry& known = keys[number];
      if (known.form != key_form::one_pane || door.flushed || known.closing) return first_tick;
      if constexpr (shares_panes) {
        const placement* const window = shared_.around(core.fresh_cursor(), known.packed.newest.first);
        if (window != nullptr) return known.packed.absorbs_before = saturating_add(window->held.through, 1);
      }
      state& spare = this->spare();
      packed_key<Core>(known.packed).unpack(known.form, core, spare);
      std::uint64_t skipped = 0;
      if (!progress(core, spare).advance(this->outlook_of(number), skipped) &&
          packed_key<Core>::form_for(core, spare) == key_form::one_pane) {
        known.packed.absorbs_before = spare.hints.absorbs_before;
        return spare.hints.wakes_at;
      }
    }
    return first_tick;
  }

  /// Does all that can be done short of giving a result. With `alone`, that result is likely to be wanted at
  /// once.
  ORIEL_DETAIL_INLINE key_status work_on(key_number number, bool alone) {
    entry& known = keys[number];
    if (known.form == key_form::idle && !keys.has_unseen(number)) return at_rest(number);
    const outlook ahead = this->outlook_of(number);
    if (known.form == key_form::exhausted) return {ahead.finished ? key_status::is_spent : key_status::waits};
    if constexpr (merges_unsorted) {
      if (known.form == key_form::idle && start_pane_from_inbox(number, ahead)) {
        const ticks due = known.packed.absorbs_before;
        return {key_status::waits, keys.has_unseen(number) ? expect_rows(number, due) : due};
      }
    }
    if (const placement* const ended = ended_window(number, ahead)) {
      known.packed.absorbs_before = first_tick;
      return {key_status::has_result, ended->end};
    }
    return work_on_open(number, alone);
  }

  /// As `progress::emit`, for the result at `time`. If an aggregator threw, that one is gone.
  ORIEL_DETAIL_INLINE void emit(key_number number, ticks time, auto take) {
    outlook ahead = this->outlook_of(number);
    if constexpr (shares_panes) {
      const placement* const ended =
          keys[number].form == key_form::one_pane ? ended_window(number, ahead) : nullptr;
      if (ended != nullptr && !(keys.has_unseen(number) && keys.inbox_of(number).from <= ended->held.through))
        return emit_pane(keys[number], *ended, take);
    }
    const worker work(core, open_with_inbox(number, ahead));
    if (work.advance(ahead, door.counters.skipped_windows) && work.result_time() == time) work.emit(take);
  }

 private:
  static constexpr std::size_t few_rows = 64;  // that can be searched for each window

  ORIEL_DETAIL_NOINLINE key_status work_on_open(key_number number, bool alone) {
    entry& known = keys[number];
    outlook ahead = this->outlook_of(number);
    state& key = open_with_inbox(number, ahead);
    const worker work(core, key);
    if (work.advance(ahead, door.counters.skipped_windows)) {
      const key_status status{key_status::has_result, work.result_time()};
      if (!alone) this->shrink(known);
      return status;
    }
    if (ahead.finished) {
      this->recycle(known);
      return {key_status::is_spent};
    }
    take_back_waiting(number, key);
    // One that was advanced alone can be freed once all have been.
    ticks due = key.waiting.empty() && work.is_at_rest() && key.advanced > door.advanced ? key.advanced
                                                                                         : key.hints.wakes_at;
    this->shrink(known);
    if (keys.has_unseen(number)) return {key_status::waits, expect_rows(number, due)};
    if (known.form == key_form::idle) return at_rest(number);
    return {key_status::waits, known.form == key_form::exhausted ? last_tick : due};
  }

  ORIEL_DETAIL_INLINE ticks put_off(key_number number, ticks time, cells row) {
    auto& unseen = keys.inbox_of(number);
    unseen.add(time, std::move(row));
    return Core::paned && unseen.rows.size() >= unseen.full_at ? first_tick : unseen.wakes_at;
  }

  ORIEL_DETAIL_NOINLINE ticks accept_otherwise(key_number number, ticks time, cells row, ticks mark) {
    entry& known = keys[number];
    if (known.form == key_form::exhausted) {
      known.packed.newest.last = larger(known.packed.newest.last, time);
      return last_tick;
    }
    if constexpr (shares_windows<Core>) {
      const placement* const window = known.whole ? nullptr : shared_.around(core.fresh_cursor(), time);
      if constexpr (shares_panes) {
        if (window != nullptr && known.form == key_form::idle && !keys.has_unseen(number) &&
            (Core::commutes ? window->held.from : time) <= mark) {
          pane<typename Core::layout> fresh{mark, time, 0, {}, {}};
          fresh.add(core.leaves(), time, row);
          known.packed.start_pane(std::move(fresh), *window);
          known.form = key_form::one_pane;
          return known.packed.absorbs_before;
        }
      }
      if (window != nullptr && door.allowed.lateness > 0) {
        keys.make_inbox(number).add(time, std::move(row));
        keys.inbox_of(number).from = window->held.from;
        return expect_rows(number,
                           known.form == key_form::one_pane ? known.packed.absorbs_before : last_tick);
      }
    }
    state& key = this->open(known);
    if (keys.has_unseen(number)) bring(number, last_tick);
    worker(core, key).accept(time, std::move(row), mark);
    return key.hints.wakes_at;
  }

  /// For an idle key: merges the rows of the window that holds the watermark, if they are its first. It
  /// declines where many rows would stay, or an aggregator throws.
  bool start_pane_from_inbox(key_number number, const outlook& ahead) {
    auto& unseen = keys.inbox_of(number);
    const placement window = *shared_.around(core.fresh_cursor(), unseen.from);
    if (ahead.finished || !window.held.holds(ahead.watermark)) return false;
    pane<typename Core::layout> fresh{window.held.from, window.held.from, 0, {}, {}};
    ticks next = last_tick;
    const auto merge = [&] {
      for (std::size_t row = 0; row < unseen.rows.size(); ++row) {
        const auto& [time, cell] = unseen.rows[row];
        time <= window.held.through ? fresh.add(core.leaves(), time, *cell) : void(next = lesser(next, time));
      }
    };
    if (!detail::succeeds(merge) || stays_long(unseen.rows.size() - fresh.end, fresh.end)) return false;
    if (fresh.end == unseen.rows.size()) {
      unseen.clear();
    } else if (const placement* const later = shared_.around(core.fresh_cursor(), next)) {
      unseen.remove(window.held.through, [](const auto& /*merged*/) {});
      unseen.from = later->held.from;
    } else {
      return false;
    }
    keys[number].packed.start_pane(std::move(fresh), window);
    keys[number].form = key_form::one_pane;
    return true;
  }

  /// Where rows wait for many windows, a sorted queue is quicker than searching them for each.
  static bool stays_long(std::size_t staying, std::size_t taken) { return staying > 4 * taken + few_rows; }

  /// Sets when a key with an inbox is next worked on, and gives that watermark.
  ticks expect_rows(key_number number, ticks due) {
    constexpr std::size_t batch = 32;
    auto& unseen = keys.inbox_of(number);
    unseen.full_at = 2 * unseen.rows.size() + batch;
    if constexpr (shares_windows<Core>)
      due = lesser(due, saturating_add(shared_.around(core.fresh_cursor(), unseen.from)->held.through, 1));
    if (merges_unsorted && unseen.from > this->watermark_of(number)) due = lesser(due, unseen.from);
    return unseen.wakes_at = due;
  }

  /// Of a key that is not open: the shared window of its first rows, if that has ended.
  ORIEL_DETAIL_INLINE const placement* ended_window([[maybe_unused]] key_number number,
                                                    [[maybe_unused]] const outlook& ahead) {
    if constexpr (shares_windows<Core>) {
      const entry& known = keys[number];
      if constexpr (shares_panes) {
        if (known.form == key_form::one_pane)
          return shared_.ended_around(core.fresh_cursor(), known.packed.newest.first, ahead);
      }
      if (known.form == key_form::idle)
        return shared_.ended_around(core.fresh_cursor(), keys.inbox_of(number).from, ahead);
    }
    return nullptr;
  }

  void emit_pane(entry& known, const placement& ended, auto take) {
    const frame window{0, known.packed.newest.end, ended.start, ended.end};
    const auto pass = [&] {
      auto& parts = known.packed.newest.parts;
      if constexpr (!std::is_trivially_destructible_v<std::remove_reference_t<decltype(parts)>>) parts = {};
      known.form = key_form::idle;
    };
    auto results = detail::mending(
        [&] {
          detail::require_reportable<Core>(window);
          return core.evaluate(known.packed.newest, window);
        },
        pass);
    take(window.start, window.end, results);
    pass();
  }

  /// Opens a key with the rows of its inbox that it can use now. Those that stay hold back its outlook.
  state& open_with_inbox(key_number number, [[maybe_unused]] outlook& ahead) {
    state& key = this->open(keys[number]);
    if constexpr (shares_windows<Core>) {
      if (!keys.has_unseen(number)) return key;
      const std::size_t before = keys.inbox_of(number).rows.size();
      const placement* const ended =
          shared_.ended_around(core.fresh_cursor(), keys.inbox_of(number).from, ahead);
      const ticks through = ended != nullptr ? ended->held.through
                            : Core::paned    ? ahead.watermark
                                             : first_tick;
      const ticks earliest = bring(number, ahead.finished ? last_tick : through);
      auto& unseen = keys.inbox_of(number);
      const placement* const next =
          unseen.rows.empty() ? nullptr : shared_.around(core.fresh_cursor(), earliest);
      if (next == nullptr ||
          (ended != nullptr && stays_long(unseen.rows.size(), before - unseen.rows.size()))) {
        bring(number, last_tick);
      } else {
        unseen.from = next->held.from;
        ahead.watermark = lesser(ahead.watermark, earliest);
      }
    }
    return key;
  }

  ticks bring(key_number number, ticks through) {
    state& key = *keys[number].whole;
    key.hints.wakes_at = first_tick;
    if constexpr (Core::commutes) {
      return keys.inbox_of(number).move_to(key.waiting, through);  // few of its rows come this way
    } else {
      return keys.inbox_of(number).deal_to(key.waiting, through);
    }
  }

  /// Moves a few waiting rows to the inbox, where they are all that keeps the key open.
  void take_back_waiting([[maybe_unused]] key_number number, [[maybe_unused]] state& key) {
    if constexpr (shares_windows<Core>) {
      if (key.waiting.empty() || key.waiting.size() > few_rows || keys.has_unseen(number) ||
          key.store.held() > (shares_panes && key.replayable ? 1U : 0U))
        return;
      const placement* const window = shared_.around(core.fresh_cursor(), key.waiting.front().time);
      if (window == nullptr) return;
      auto& unseen = keys.make_inbox(number);
      unseen.rows.reserve(key.waiting.size());
      unseen.from = window->held.from;
      unseen.latest = key.latest();
      while (!key.waiting.empty()) unseen.rows.push(key.waiting.take());
    }
  }

  /// A key's own watermark still turns rows away until the shared one passes it.
  [[nodiscard]] key_status at_rest(key_number number) const {
    const entry& known = keys[number];
    const ticks due = larger(core.forgets_at(known.packed.dropped),
                             door.allowed.per_key ? this->own_watermark(number) : first_tick);
    const bool is_spent = door.flushed || known.closing || (due != last_tick && due <= door.shared.time);
    return {is_spent ? key_status::is_spent : key_status::waits, due};
  }

  shared_window shared_;
};

}  // namespace oriel::detail
