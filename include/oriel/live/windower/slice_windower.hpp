#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/definition.hpp>
#include <oriel/live/progress.hpp>
#include <oriel/live/store/held_panes.hpp>
#include <oriel/live/windower/precomputed.hpp>
#include <oriel/live/windower/slices.hpp>
#include <oriel/live/windower/timeline.hpp>
#include <span>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// The windower of a schedule. The bounds of its windows cut time into slices, and a key holds one pane for
/// each slice in which it has rows. Beside those it needs only the number of its next window.
///
/// `Prompt` promises that `advance` takes all results before the next `add`.
template <class Definition, bool Prompt = false>
class slice_windower {
  using layout = typename Definition::layout;
  using cells = typename Definition::cells;
  using windows_type = decltype(std::declval<typename Definition::cursor_type>().schedule().windows);
  static constexpr bool reads_signal = Definition::reads_signal;
  static constexpr pane_use use = windows_type::overlaps                        ? pane_use::overlapping
                                  : Prompt && !reads_signal && layout::all_fold ? pane_use::one_at_a_time
                                                                                : pane_use::apart;

 public:
  using definition_type = Definition;
  using results = typename Definition::results;
  static constexpr std::uint64_t unstarted = highest<std::uint64_t>;

  struct label {
    ticks last = first_tick;  // of its slice
  };

  struct state {
    held_panes<layout, label, use> panes;
    std::uint64_t next = unstarted;
    /// For a signal, the time of the last row that was in a window. Its slice may have no pane.
    [[no_unique_address]] std::conditional_t<reads_signal, ticks, nothing<1>> latest = no_row();
  };

  constexpr explicit slice_windower(Definition given)
      : definition_(std::move(given)), slices_(definition_.fresh_cursor().schedule()) {}

  [[nodiscard]] const Definition& definition() const { return definition_; }
  [[nodiscard]] const slices<windows_type>& schedule() const { return slices_; }
  [[nodiscard]] slice_windower blank() const { return slice_windower(definition_); }
  const slice& slice_around(ticks time) { return slices_.around(time); }
  std::uint64_t skipped_windows = 0;

  [[nodiscard]] constexpr state start() const {
    return {{}, slices_.options().fixed ? slices_.options().first : unstarted};
  }

  ORIEL_DETAIL_INLINE bool add(state& key, ticks time, cells row) {
    if (time > key.panes.newest().last || key.panes.empty())
      return add_to_new_slice(key, time, std::move(row));
    key.panes.add(definition_.leaves(), time, std::move(row));
    return note_row(key, time);
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE static bool absorbs(const state& key, ticks time)
    requires layout::commutes
  {
    return time <= key.panes.newest().last && !key.panes.empty();
  }

  /// Takes the sorted rows from `row` up to `end`, and moves `row` on as it does.
  template <class Chunk>
  void add_run(state& key, const Chunk& rows, std::size_t& row, std::size_t end) {
    while (row < end) {
      const slice place = slices_.around(rows.tick(row));
      const std::size_t last = rows.first_after(row, end, place.times.through);
      auto parts = pane_parts<layout>::of_run(definition_.leaves(), rows, row, last);
      if (!key.panes.empty() && key.panes.newest().last == place.times.through) {
        key.panes.add_run(definition_, std::nullopt, std::move(parts), rows, row, last);
      } else if (note_slice(key, place, parts.is_blank())) {
        key.panes.add_run(definition_, label{place.times.through}, std::move(parts), rows, row, last);
      }
      note_row(key, rows.tick(last - 1));
      row = last;
    }
  }

  /// Takes a whole slice that comes after all that the key holds.
  void add_pane(state& key, ticks time, std::size_t rows, pane_parts<layout> parts) {
    const slice place = slices_.around(time);
    if (!key.panes.empty() && key.panes.newest().last == place.times.through) {
      key.panes.newest().parts.add(definition_.leaves(), parts);
      key.panes.newest().end += rows;
    } else if (note_slice(key, place, false)) {
      key.panes.open({place.times.through}, rows, std::move(parts));
    }
    if constexpr (decltype(key.panes)::holds_rows) key.panes.rows().start_at(key.panes.size(), first_tick);
    note_row(key, time);
  }

  /// Has a key go on from window `number` at the earliest, and gives none of those before.
  void pass_over(state& key, std::uint64_t number) const {
    if (key.next != unstarted) key.next = larger(key.next, lesser(number, slices_.options().last));
    const bool has_next = key.next < slices_.options().last;
    key.panes.drop_places_before(
        definition_.leaves(),
        has_next ? first_place_from(key, slices_[key.next].held.from) : key.panes.last_place());
    if (key.panes.empty() && !slices_.reports_empty()) key.next = unstarted;
  }

  /// How many rows may be added before `advance`. A run of fixed windows with no row ends at the watermark.
  [[nodiscard]] std::size_t run_length(const state& key, bool reorders) const {
    if (use == pane_use::one_at_a_time || (reorders && slices_.options().fixed)) return 1;
    return ahead_.run_length(key.panes.size() - key.panes.oldest());
  }

  /// Readies the results that the last `rows` rows have made final.
  void precompute(const state& key, const progress& now, std::size_t rows) {
    if constexpr (decltype(ahead_)::is_used) {
      ahead_.forget();
      if (!ahead_.repays(rows, key.panes.rows().held()) || !key.panes.has_all_rows()) return;
      ahead_.compute(definition_, key.panes.rows(), rows, [&](std::span<frame> out) {
        std::size_t count = 0;
        for (std::uint64_t number = key.next; count < out.size() && number < slices_.options().last;
             ++number) {
          const paned_window window = locate(key, slices_[number]);
          if (!now.settles(slices_[number].held.through) || window.first == key.panes.size()) break;
          if (window.first != window.last) {
            out[count++] = {window.first, window.last, window.start, window.end};
          } else {
            number = larger(number + 1, slices_.first_holding(key.panes[window.first_place].last)) - 1;
          }
        }
        return count;
      });
    }
  }

  template <class Take>
  ORIEL_DETAIL_INLINE key_status advance(state& key, const progress& now, tick_range ends, Take& take) {
    while (key.next < slices_.options().last) {
      const placement place = slices_[key.next];
      key.panes.drop_places_before(definition_.leaves(), first_place_from(key, place.held.from));
      const bool has_rows = !key.panes.empty() && oldest_pane(key).last <= place.held.through;
      if (!has_rows && !slices_.reports_empty()) {
        key.next = key.panes.empty() ? unstarted : first_window_from(key, oldest_pane(key).last);
        continue;
      }
      const bool is_settled = now.settles(place.held.through);
      const key_status unsettled{.time = place.held.through, .wants_rows = false};
      // Rows that wait will mostly show the window to be owed, so that is asked only once it has settled.
      if (!is_settled && now.has_waiting()) return unsettled;
      if (is_owed(key, place, has_rows, now)) {
        if (!is_settled) return unsettled;
        if (!has_rows && key.next >= key.panes.empty_run_end() && skips_empty_run(key, now)) continue;
      } else if (!now.has_waiting() ||
                 !(calls_for(key, now.waiting.from) || calls_for(key, now.waiting.through))) {
        return {.advance = place.held.through, .wants_waiting = true};
      }

      const std::size_t last =
          key.panes.partition_point([&](const label& pane) { return pane.last <= place.held.through; });
      const paned_window window = key.panes.window_of(slices_.are_points() ? last : key.panes.first_place(),
                                                      last, place.start, place.end);
      if (window.last - window.first < slices_.options().fewest_rows) [[unlikely]] {
        key.next =
            first_window_from(key, last < key.panes.last_place() ? key.panes[last].last : horizon(now));
        continue;
      }
      if constexpr (reads_signal) {
        key_status awaited;
        const auto has_samples = [&]() ORIEL_DETAIL_INLINE_LAMBDA {
          return key.panes.has_samples(definition_.leaves(), window, open_timeline{{}, now, &awaited});
        };
        if (!detail::on_failure(has_samples, [&] { ++key.next; })) return awaited;
      }
      if (!ends.holds(place.end)) return {key_status::kind::ready, place.end};
      results found = detail::on_failure(
          [&]() ORIEL_DETAIL_INLINE_LAMBDA { return ahead_.evaluate(definition_, key.panes, window); },
          [&] { ++key.next; });
      take(place.start, place.end, found);
      ++key.next;
    }
    return rest(key);
  }

  [[nodiscard]] ticks earliest_result(const state& key) const {
    return key.next < slices_.options().last ? slices_[key.next].end : last_tick;
  }

  [[nodiscard]] window_origin origin(const state& key) const
    requires(use != pane_use::one_at_a_time)
  {
    return {slices_[key.next].held.from};
  }

  void reserve(state& key, std::size_t rows) const { key.panes.reserve(rows); }

 private:
  static constexpr auto no_row() {
    if constexpr (reads_signal) {
      return first_tick;
    } else {
      return nothing<1>{};
    }
  }

  static ticks horizon(const progress& now) { return now.finished ? last_tick : now.watermark; }
  static const label& oldest_pane(const state& key) { return key.panes[key.panes.first_place()]; }

  static std::size_t first_place_from(const state& key, ticks time) {
    return key.panes.partition_point([&](const label& pane) { return pane.last < time; });
  }

  static paned_window locate(const state& key, const placement& place) {
    const std::size_t first = first_place_from(key, place.held.from);
    const std::size_t last =
        key.panes.partition_point([&](const label& pane) { return pane.last <= place.held.through; });
    return key.panes.window_of(first, larger(first, last), place.start, place.end);
  }

  /// The first window after the next one that does not end before `time`.
  [[nodiscard]] std::uint64_t first_window_from(const state& key, ticks time) const {
    return larger(key.next + 1, slices_.first_holding(time));
  }

  /// Gives whether a result may have been waiting for the row: as a sample, or to show that a point is owed.
  ORIEL_DETAIL_INLINE bool note_row([[maybe_unused]] state& key, [[maybe_unused]] ticks time) {
    if constexpr (reads_signal) {
      if (slices_.are_points() || slices_.around(time).is_in_window) key.latest = time;
      if (!layout::waits(definition_.leaves())) return false;
      if (key.panes.held() > 1 || key.next >= slices_.options().last) return true;
      const ticks last = slices_[key.next].held.through;
      return slices_.are_points() ? last <= time : last < time;
    } else {
      return false;
    }
  }

  ORIEL_DETAIL_INLINE_FOR_SPEED bool add_to_new_slice(state& key, ticks time, cells row) {
    const slice& place = slices_.around(time);
    if (note_slice(key, place, reads_signal && layout::is_blank(definition_.leaves(), row)))
      key.panes.open(definition_.leaves(), {place.times.through}, time, std::move(row));
    if constexpr (reads_signal) key.latest = place.is_in_window ? time : key.latest;
    return true;
  }

  /// Notes that the key has a row in a new slice, and gives whether that needs a pane.
  ORIEL_DETAIL_INLINE bool note_slice(state& key, const slice& place, [[maybe_unused]] bool is_blank) const {
    if (key.next == unstarted && place.is_in_window) {
      key.next = place.first_window;
      return true;
    }
    if constexpr (reads_signal) {
      // A result may wait for a sample through any number of rows with no value, so those are not held. But
      // panes are what ends a run of empty windows, so they must be no further apart than the rows are.
      if (!layout::all_fold || !slices_.reports_empty()) return true;
      if (is_blank && !place.is_in_window) return false;
      if (!is_blank && key.latest <= key.panes.newest().last) return true;
      if (key.latest > key.panes.newest().last && is_far(key, place))
        key.panes.open({slices_.last_of_slice(key.latest)}, 1, {});
      return !is_blank || is_far(key, place);
    } else {
      return place.is_in_window;
    }
  }

  /// Whether the windows between the newest pane and this slice would be skipped.
  [[nodiscard]] bool is_far(const state& key, const slice& place) const {
    return place.first_window - lesser(slices_.first_holding(key.panes.newest().last), place.first_window) >
           slices_.limit();
  }

  /// The first window from the next one on that holds a row of the key; `unstarted` if none does yet.
  [[nodiscard]] ORIEL_DETAIL_NOINLINE std::uint64_t first_with_row(const state& key) const {
    for (std::size_t place = key.panes.first_place(); place < key.panes.last_place(); ++place) {
      const ticks time = key.panes[place].last;
      const std::uint64_t number = larger(key.next, slices_.first_holding(time));
      if (slices_.are_points() || (number < slices_.options().last && slices_[number].held.from <= time))
        return number;
    }
    if constexpr (reads_signal) {
      if (key.latest >= slices_[key.next].held.from)
        return larger(key.next, slices_.first_holding(key.latest));
    }
    return unstarted;
  }

  /// A point, or a window with no row, is reported only if a later row or `advance_to` calls for it.
  ORIEL_DETAIL_INLINE bool is_owed(const state& key, const placement& place, bool has_rows,
                                   const progress& now) const {
    if (has_rows && !slices_.are_points()) return true;
    if constexpr (reads_signal) {
      if (key.latest >= place.held.from) return true;
    }
    return slices_.options().fixed || place.held.through < now.advanced ||
           (!reads_signal && first_with_row(key) != unstarted);
  }

  /// Whether a row that still waits shows the next window to be owed. It cannot show that a run is to be
  /// skipped, since other rows may yet come before it.
  [[nodiscard]] ORIEL_DETAIL_INLINE bool calls_for(const state& key, ticks time) const {
    const bool is_near = larger(slices_.first_holding(time), key.next) - key.next <= slices_.limit();
    return is_near && (slices_.are_points() || slices_.is_in_window(time));
  }

  /// Decides, once for a whole run of empty windows, whether it is reported or skipped.
  ORIEL_DETAIL_NOINLINE bool skips_empty_run(state& key, progress now) {
    std::uint64_t end = first_with_row(key);
    if (end == unstarted) end = slices_.first_holding(slices_.options().fixed ? horizon(now) : now.advanced);
    if (now.finished && slices_.options().fixed && key.panes.empty()) end = slices_.options().last;
    if (end - key.next <= slices_.limit()) {
      key.panes.set_empty_run_end(end);
      return false;
    }
    skipped_windows = saturating_add(skipped_windows, end - key.next);
    key.next = end;
    return true;
  }

  /// For a key with no next window: it has no row in one yet, or has given the last.
  ORIEL_DETAIL_INLINE_FOR_SPEED key_status rest(state& key) const {
    key.panes.drop_places_before(definition_.leaves(), key.panes.last_place());
    // With a window at every tick the last number is `unstarted` too, but fixed windows never start late.
    if (slices_.options().fixed || (slices_.reports_empty() && key.next != unstarted)) return {};
    const bool has_sample = detail::samples_matter_until(definition_.leaves(), key.panes) != first_tick;
    return {key_status::kind::idle, has_sample ? last_tick : first_tick};
  }

  Definition definition_;
  slices<windows_type> slices_;
  precomputed<Definition, true> ahead_;
};

}  // namespace oriel::detail
