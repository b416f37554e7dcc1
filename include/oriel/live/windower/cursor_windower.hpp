#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/progress.hpp>
#include <oriel/live/windower/cursor_state.hpp>
#include <oriel/live/windower/precomputed.hpp>
#include <oriel/live/windower/timeline.hpp>
#include <span>
#include <utility>

namespace oriel::detail {

/// Fills `out` with a cursor's next windows, and counts them.
std::size_t list_next_windows(auto cursor, const timeline auto& rows, std::span<frame> out) {
  std::size_t count = 0;
  while (count + 1 < out.size()) {
    count += cursor.list_windows(rows, out.subspan(count, lesser<std::size_t>(512, out.size() - count - 1)));
    const std::optional<frame> next = cursor.next(rows);
    if (!next) break;
    out[count++] = *next;
  }
  return count;
}

/// The windower of any policy. Each key has a cursor, which is shown the key's rows and asked for windows.
template <class Definition>
class cursor_windower {
  using cells = typename Definition::cells;
  using store_type = typename cursor_state<Definition>::store_type;
  static constexpr bool paned = cursor_state<Definition>::paned;

 public:
  using definition_type = Definition;
  using results = typename Definition::results;

  struct state : cursor_state<Definition> {
    /// What the cursor said when it last had no window: rows before this time join the newest pane.
    ticks merges_before = first_tick;
    bool waits_for_pane = false;  // its one pane is all that it waits for, as a session does
    bool is_caught_up = false;    // no row has come since then
  };

  explicit cursor_windower(Definition given) : definition_(std::move(given)) {}

  [[nodiscard]] const Definition& definition() const { return definition_; }
  [[nodiscard]] cursor_windower blank() const { return cursor_windower(definition_); }
  std::uint64_t skipped_windows = 0;

  [[nodiscard]] state start() const { return {cursor_state<Definition>(definition_)}; }

  ORIEL_DETAIL_INLINE bool add(state& key, ticks time, cells row) {
    if constexpr (paned) {
      if (time >= key.merges_before && !key.is_caught_up) [[unlikely]]
        catch_up(key, time);
      key.is_caught_up = false;
      // A row that was overtaken by an absorbed one is covered by the promise that let that one in.
      if (time < key.merges_before || time < key.store.latest()) [[likely]] {
        key.store.add(definition_.leaves(), time, std::move(row));
        key.store.newest().last = larger(key.store.newest().last, time);
        return !key.found.empty();
      }
      key.store.append(definition_.leaves(), time, std::move(row));
      key.merges_before = first_tick;
    } else {
      key.store.append(time, std::move(row));
    }
    return true;
  }

  /// A row that is sure to join the newest pane need not wait. The cursor is asked now, so that the answer
  /// does not depend on when the key last had a turn.
  [[nodiscard]] ORIEL_DETAIL_INLINE bool absorbs(state& key, ticks time)
    requires(paned && Definition::cursor_type::merges_by_time && Definition::layout::commutes)
  {
    if (time >= key.merges_before && !key.is_caught_up) [[unlikely]]
      catch_up(key, first_tick);
    return time < key.merges_before;
  }

  /// A session waits for its newest row's timeout, and a frame for whatever its cursor asks about.
  ORIEL_DETAIL_INLINE ticks due(state& key, const progress& now)
    requires(!counts_rows<typename Definition::policy_type>)
  {
    if (!key.found.empty()) return first_tick;
    key_status status{key_status::kind::idle};
    const auto rows = timeline_of(key, now, status, skipped_windows);
    if constexpr (paned) {
      if (!key.waits_for_pane || key.merges_before == first_tick) return first_tick;
      const ticks last = key.cursor.merges_through(rows);
      key.merges_before = larger(key.merges_before, saturating_add(last, 1));
      return last;
    } else {
      const bool waits = !ask(key, rows) && status.is == key_status::kind::waiting;
      // A cursor may pass over windows, and a key that has no result may never have a turn.
      if constexpr (!Definition::per_row) key.drop_passed(definition_);
      return waits && status.advance == last_tick ? status.time : first_tick;
    }
  }

  [[nodiscard]] bool answers_at_once() const
    requires counts_rows<typename Definition::policy_type>
  {
    return definition_.reach().high <= 0;
  }

  ORIEL_DETAIL_INLINE results answer(state& key, ticks time, cells row, auto take) {
    key.store.append(time, std::move(row));
    const frame window = detail::frame_of_last(key.cursor, key.store, ++key.answered, time);
    results found = ahead_.evaluate(definition_, key.store, window);
    detail::on_failure([&]() ORIEL_DETAIL_INLINE_LAMBDA { take(found); },
                       [&] {
                         --key.answered;
                         key.found.push(window);
                       });
    key.drop_passed(definition_);
    return found;
  }

  /// Takes the sorted rows from `row` up to `end`, and moves `row` on as it does.
  template <class Chunk>
  void add_run(state& key, const Chunk& rows, std::size_t& row, std::size_t end) {
    if constexpr (paned) {
      while (row < end) {
        add(key, rows.tick(row), definition_.project(rows.value(row)));
        catch_up(key, rows.tick(row++));
        constexpr std::size_t short_run = 8;  // is quicker row by row
        if (end - row < short_run || rows.tick(row + short_run - 1) >= key.merges_before) continue;
        const std::size_t last = rows.first_after(row, end, key.merges_before - 1);
        key.store.add_run(
            definition_, std::nullopt,
            pane_parts<typename Definition::layout>::of_run(definition_.leaves(), rows, row, last), rows, row,
            last);
        key.store.newest().last = larger(key.store.newest().last, rows.tick(last - 1));
        key.is_caught_up = false;
        row = last;
      }
    } else {
      key.store.append_run(definition_, rows, row, end);
      row = end;
    }
  }

  /// How many rows may be added before `advance`.
  [[nodiscard]] std::size_t run_length(const state& key, bool /*reorders*/) const {
    return ahead_.run_length(key.store.size() - key.store.oldest());
  }

  /// Readies the results that the last `rows` rows have made final.
  void precompute(state& key, const progress& now, std::size_t rows) {
    if constexpr (decltype(ahead_)::works_ahead) {
      ahead_.forget();
      if (!ahead_.repays(rows, key.store.rows().held()) || key.store.only_grows) return;
      if (key.store.rows().oldest() > key.store.oldest()) return;
      const auto list = [&](std::span<frame> out) {
        std::size_t count = 0;
        for (; count < key.found.size() && count < out.size(); ++count) out[count] = key.found[count];
        key_status awaited;
        std::uint64_t skipped = 0;
        return count + detail::list_next_windows(key.cursor, timeline_of(key, now, awaited, skipped),
                                                 out.subspan(count));
      };
      const std::size_t most = (Definition::per_row ? 1 : 2) * rows + 64;
      if constexpr (!paned) key.store.prepare(definition_.leaves(), most, list);
      if constexpr (decltype(ahead_)::is_used)
        ahead_.compute(definition_, key.store.rows(), most, list, key.answered);
    }
  }

  template <class Take>
  ORIEL_DETAIL_INLINE key_status advance(state& key, const progress& now, tick_range ends, Take& take) {
    key.waits_for_pane = false;
    key_status status{key_status::kind::idle};
    const auto rows = timeline_of(key, now, status, skipped_windows);
    while (!key.found.empty() || ask(key, rows)) {
      status = {key_status::kind::idle};
      const frame& window = key.found.front();
      const auto& place =
          or_lose(key, [&]() ORIEL_DETAIL_INLINE_LAMBDA -> decltype(auto) { return locate(key, window); });
      const auto has_samples = [&]() ORIEL_DETAIL_INLINE_LAMBDA {
        return key.store.has_samples(definition_.leaves(), place, rows);
      };
      if (Definition::reads_signal && !or_lose(key, has_samples)) break;
      const ticks time = Definition::per_row ? key.store.time_of(key.answered) : window.end;
      if (!ends.holds(time)) return {key_status::kind::ready, time};
      results found = or_lose(
          key, [&]() ORIEL_DETAIL_INLINE_LAMBDA { return ahead_.evaluate(definition_, key.store, place); });
      take(window.start, time, found);
      pass(key);
      // Each window of a long gap would otherwise search all its panes for the sample before.
      if constexpr (paned && Definition::reads_signal) key.drop_passed(definition_);
    }
    key.drop_passed(definition_);
    if (status.is == key_status::kind::idle) {
      key_status rested = rest(key);
      rested.wants_waiting = status.wants_waiting;
      return rested;
    }
    // Rows that would only join the newest pane can wait until the key is due.
    if constexpr (paned) {
      status.wants_rows = !key.found.empty() || key.merges_before <= status.time;
      key.waits_for_pane =
          !status.wants_rows && key.merges_before - 1 == status.time && key.store.held() == 1;
    }
    return status;
  }

  [[nodiscard]] ticks earliest_result(const state& key) const {
    if (Definition::per_row)
      return key.answered < key.store.size() ? key.store.time_of(key.answered) : last_tick;
    if (!key.found.empty()) return key.found.front().end;
    if (!key.store.empty()) return key.store.time_of(key.store.oldest());
    // A cursor that is kept may give empty windows once another row comes.
    return key.store.size() > 0 && key.cursor.keeps_key() ? key.store.latest() : last_tick;
  }

  [[nodiscard]] static window_origin origin(const state& key) {
    const frame& window = key.found.front();
    if (!Definition::per_row) return {is_held(key, window) ? key.store.time_of(window.first) : window.start};
    return {key.store.time_of(key.answered), window.first, key.answered};
  }

  void reserve(state& key, std::size_t rows) const { key.reserve(rows); }
  void transfer(state& key, auto& archive) const { key.transfer(definition_, archive); }

 private:
  ORIEL_DETAIL_INLINE static live_timeline<store_type> timeline_of(const state& key, const progress& now,
                                                                   key_status& status,
                                                                   std::uint64_t& skipped) {
    return {{{}, now, &status}, &key.store, key.store.size(), &skipped};
  }

  ORIEL_DETAIL_INLINE static decltype(auto) locate(const state& key, const frame& window) {
    constexpr tick_range times = range_of<typename Definition::time_type>;
    if (!Definition::per_row && !(times.holds(window.start) && times.holds(window.end)))
      fail_bound_overflow();
    return key.store.locate(window);
  }

  static bool is_held(const state& key, const frame& window) {
    return key.store.oldest() <= window.first && window.first < window.last;
  }

  ORIEL_DETAIL_INLINE static void pass(state& key) {
    key.found.pop();
    ++key.answered;
  }

  /// If `work` throws, the window is lost, or the key would throw on it for ever.
  ORIEL_DETAIL_INLINE static decltype(auto) or_lose(state& key, auto work) {
    return detail::on_failure(work, [&] { pass(key); });
  }

  /// Gives whether the cursor had another window. If not, it is asked which rows may merge.
  ORIEL_DETAIL_INLINE bool ask(state& key, const live_timeline<store_type>& rows) const {
    std::optional<frame> window = key.cursor.next(rows);
    if (window) key.found.push({window->first, window->last, window->start, window->end});
    if constexpr (paned) {
      key.merges_before = first_tick;
      key.is_caught_up = !window;
      if (window || key.store.empty() || key.cursor.first_unreported() >= rows.size())
        return window.has_value();
      if (key.cursor.first_unreported() + 1 < rows.size() && key.cursor.merges_newest(rows))
        key.store.join_newest_row(definition_.leaves());
      const ticks last = key.cursor.merges_through(rows);
      if (last != first_tick) key.merges_before = saturating_add(last, 1);
    }
    return window.has_value();
  }

  /// Shows the cursor every row before one at `time` is added, so that the panes depend on the rows alone. It
  /// stops if the windows found would take more memory than the panes.
  ORIEL_DETAIL_NOINLINE void catch_up(state& key, ticks time) {
    key_status awaited;
    const auto rows = timeline_of(key, {time}, awaited, skipped_windows);
    while (key.found.size() < 2 * key.store.held() + 2 && ask(key, rows)) {
    }
  }

  /// For a key whose cursor waits for no time.
  ORIEL_DETAIL_INLINE key_status rest(const state& key) const {
    if (!key.store.empty() || key.cursor.keeps_key() || key.cursor.only_grows() ||
        key.cursor.skips_past(key.store.size()))
      return {};
    const ticks time = detail::samples_matter_until(definition_.leaves(), key.store);
    if (time == first_tick) return {key_status::kind::idle, time};
    const ticks reach = key.cursor.reach_back();
    return {key_status::kind::idle, reach == last_tick ? last_tick : saturating_add(time, reach)};
  }

  Definition definition_;
  precomputed<Definition, paned> ahead_;
};

}  // namespace oriel::detail
