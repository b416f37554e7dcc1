#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/live/arrival.hpp>
#include <oriel/live/windower/changed_windows.hpp>
#include <oriel/live/windower/history.hpp>
#include <oriel/live/windower/slice_windower.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// The windower of `revise_for`. It runs a slice windower, and keeps a history of what that was given.
///
/// A late row goes into the history, and marks the windows that it changes. Some time later the key is
/// rewound to the first of those, and its history is replayed. Of the windows that then come again, only the
/// marked ones are passed on.
template <class Definition, bool Unique>
class revising_windower {
  using layout = typename Definition::layout;
  using cells = typename Definition::cells;
  using inner_type = slice_windower<Definition>;
  static constexpr std::uint64_t none = inner_type::unstarted;

  struct given_window {
    std::uint64_t window = 0;  // its number
    std::uint32_t revision = 0;
    bool is_changed = false;
  };

 public:
  using definition_type = Definition;
  static constexpr bool keeps_rows = Unique || !layout::commutes;

  struct state {
    typename inner_type::state live;
    std::conditional_t<keeps_rows, row_history<layout>, pane_history<layout>> history{};
    ticks latest = first_tick;
    /// It is given what leaves the history, and holds of that what later windows need.
    typename inner_type::state before = live;
    ring<given_window> given{};
    ticks complete_from = first_tick;  // the history lacks earlier rows

    std::uint64_t first_changed = none;  // the window to rewind to
    ticks last_late = last_tick;         // the time of the last row that has changed it or a later one
    ticks rewind_after = last_tick;      // it is rewound once the watermark passes this time,
    std::uint64_t due_advances = 0;      // or once there have been this many calls of `advance_to`
  };

  revising_windower(Definition given, ticks age, bool unique)
      : inner_(std::move(given)), age_(age), unique_(unique) {}

  [[nodiscard]] const Definition& definition() const { return inner_.definition(); }
  [[nodiscard]] revising_windower blank() const { return {definition(), age_, unique_}; }
  [[nodiscard]] inner_type& inner() { return inner_; }
  std::uint64_t skipped_windows = 0;
  ticks complete_from = first_tick;  // keys with earlier rows may have been freed before a `migrate`

  [[nodiscard]] state start() const { return {inner_.start()}; }

  ORIEL_DETAIL_INLINE bool add(state& key, ticks time, cells row) {
    if (key.history.is_full(time)) [[unlikely]]
      forget_before(key, saturating_add(time, -age_));
    const bool has_changed = inner_.add(key.live, time, row);
    key.history.add(inner_, time, std::move(row));
    key.latest = larger(key.latest, time);
    return has_changed;
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE static bool absorbs(const state& key, ticks time)
    requires(!keeps_rows)
  {
    return inner_type::absorbs(key.live, time) && !key.history.items.empty() &&
           key.history.items.back().time == key.live.panes.newest().last;
  }

  /// Takes a row that is behind the watermark.
  arrival revise(state& key, ticks watermark, ticks time, cells row) {
    const ticks earliest = larger(key.complete_from, complete_from);
    if (time < earliest) return arrival::late;
    if (key.history.items.is_full()) forget_before(key, saturating_add(watermark, -age_));
    const bool replaces = key.history.insert(inner_, time, std::move(row), unique_);
    key.latest = larger(key.latest, time);
    if (!replaces && follows_last_late(key, time)) return arrival::revised;
    const auto [first, last] = detail::changed_windows(
        inner_, key, time, windows().first_ending_from(larger(saturating_add(watermark, -age_), earliest)));
    if (first == none)
      replay(key, key.history.items.first(), 0);  // it has no window yet, but needs the sample
    for (std::size_t at = find_given(key, first); at != key.given.last() && key.given[at].window < last; ++at)
      key.given[at].is_changed = true;
    if (key.first_changed == none) {
      const std::uint64_t open = windows().first_holding(watermark);
      key.rewind_after = open < windows().options().last ? windows()[open].held.through : watermark;
      await_advance(key);
    }
    key.first_changed = lesser(key.first_changed, first);
    key.last_late = time;
    return replaces ? arrival::duplicate : arrival::revised;
  }

  /// Revisions are due at the next `advance_to`, whether or not that moves the watermark.
  void note_advance() { ++advances_; }
  static void note_advance(state& key) { key.due_advances = 0; }
  void await_advance(state& key) const { key.due_advances = advances_ + 1; }
  [[nodiscard]] bool has_advanced(const state& key) const { return advances_ >= key.due_advances; }

  [[nodiscard]] std::size_t run_length(const state& key, bool reorders) const {
    return inner_.run_length(key.live, reorders);
  }
  static void precompute(const state& /*key*/, const progress& /*now*/, std::size_t /*rows*/) {}

  template <class Take>
  key_status advance(state& key, const progress& now, tick_range ends, Take& take) {
    auto give = [&](ticks start, ticks end, auto& results) {
      give_if_changed(key, now, start, end, results, take);
    };
    for (;;) {
      if (key.first_changed != none && (now.settles(key.rewind_after) || has_advanced(key))) rewind(key);
      const bool is_again = is_replaying(key);
      key_status status = inner_.advance(key.live, now, key.first_changed == none ? ends : no_times, give);
      skipped_windows += is_again ? 0 : inner_.skipped_windows;
      inner_.skipped_windows = 0;
      if (key.first_changed == none) return status.is == key_status::kind::idle ? idle(key, status) : status;
      if (status.is != key_status::kind::ready) {
        const ticks time = status.is == key_status::kind::idle ? last_tick : status.time;
        return {key_status::kind::waiting, lesser(time, key.rewind_after), first_tick, status.wants_rows,
                status.wants_waiting};
      }
      key.due_advances = 0;  // a result is ready, and must not lack the late rows
    }
  }

  [[nodiscard]] ticks earliest_result(const state& key) const {
    const bool is_changed = key.first_changed < windows().options().last;
    return lesser(inner_.earliest_result(key.live),
                  is_changed ? windows()[key.first_changed].end : last_tick);
  }

  /// A key does not expire while its rows' windows can be revised. It gives empty windows up to then, and is
  /// held for as long as a late row could revise those.
  [[nodiscard]] expiry expiry_of(const state& /*key*/, const silence& quiet) const {
    const ticks time = larger(quiet.end(), saturating_add(revisable_until(quiet.latest), quiet.lateness));
    if (!windows().reports_empty()) return {time, time};
    return {time, saturating_add(saturating_add(time, age_), quiet.lateness)};
  }

  [[nodiscard]] window_origin origin(const state& key) const { return inner_.origin(key.live); }

  void reserve(state& key, std::size_t rows) const {
    inner_.reserve(key.live, rows);
    inner_.reserve(key.before, rows);
    key.history.items.reserve(rows);
    key.given.reserve(rows);
  }

  /// Makes the key's windows again, from `target` on, of its history from item `number` on.
  void replay(state& key, std::size_t number, std::uint64_t target) {
    const auto& items = key.history.items;
    typename inner_type::state live = number == items.first() ? key.before : inner_.start();
    if (number != items.first() && windows().reports_empty()) live.next = target;
    for (; number != items.last(); ++number) key.history.replay(inner_, live, number);
    inner_.pass_over(live, target);
    key.live = std::move(live);
  }

  static bool is_replaying(const state& key) {
    return !key.given.empty() && key.live.next <= key.given.back().window;
  }

 private:
  [[nodiscard]] const auto& windows() const { return inner_.schedule(); }

  /// Until the watermark passes this, a late row could join a window that has a row of this time. The key
  /// must be held that long, or the window would come again without its first rows.
  [[nodiscard]] ticks revisable_until(ticks time) const {
    const std::uint64_t after = windows().first_after(time);
    const ticks last = after > windows().options().first ? windows()[after - 1].end : time;
    return saturating_add(larger(last, time), age_);
  }

  static std::size_t find_given(const state& key, std::uint64_t number) {
    return key.given.partition_point([&](const given_window& each) { return each.window < number; });
  }

  /// A signal's row that comes straight after the last late one reaches no window that is not marked yet.
  /// Else each row of a backlog with no values would replay all those before it.
  bool follows_last_late(state& key, ticks time) const {
    if (!Definition::layout::waits(definition().leaves()) ||
        key.first_changed > windows().first_holding(time))
      return false;
    const auto& items = key.history.items;
    const std::size_t own = key.history.first_from(time);
    const bool follows = own != items.first() && items[own - 1].time == key.last_late &&
                         (own + 1 == items.last() || items[own + 1].time > time);
    if (follows) key.last_late = time;
    return follows;
  }

  ORIEL_DETAIL_NOINLINE void rewind(state& key) {
    const std::uint64_t target = lesser(key.first_changed, key.live.next);
    const auto& items = key.history.items;
    std::size_t number = items.first();
    if (target < windows().options().last) {
      number = key.history.first_from(windows()[target].held.from);
      // A signal starts from the last sample before the window, and a grid's first point is after that.
      if constexpr (Definition::reads_signal) number = key.history.after_sample_before(inner_, number);
      if (number != items.first()) --number;
    }
    replay(key, number, target);
    key.first_changed = none;
    key.rewind_after = last_tick;
  }

  /// Gives a window unless it has been given, and has not changed since.
  void give_if_changed(state& key, const progress& now, ticks start, ticks end, auto& results, auto& take) {
    const std::uint64_t number = key.live.next;
    if (key.given.size() == key.given.capacity()) {
      forget_before(key, saturating_add(now.watermark, -age_));
      key.given.reserve(key.given.size() + 1);
    }
    const bool is_last = key.given.empty() || key.given.back().window < number;
    const std::size_t at = is_last ? key.given.last() : find_given(key, number);
    const bool is_again = !is_last && key.given[at].window == number;
    if (is_again && !key.given[at].is_changed) return;
    const std::uint32_t revision = is_again ? key.given[at].revision + 1 : 0;
    auto numbered = std::apply([&](auto&... each) { return std::tie(each..., revision); }, results);
    take(start, end, numbered);
    is_again ? void(key.given[at] = {number, revision}) : key.given.insert(at, {number, revision});
  }

  /// No late row will be before `time`.
  ORIEL_DETAIL_NOINLINE void forget_before(state& key, ticks time) {
    if (time == first_tick) return;
    const std::uint64_t first =
        lesser(lesser(windows().first_ending_from(time), key.live.next), key.first_changed);
    auto& items = key.history.items;
    if (!Definition::reads_signal && !windows().reports_empty() && first < windows().options().last)
      items.drop_before(key.history.first_from(lesser(windows()[first].held.from, time)));
    for (; !items.empty() && items.front().time < time; items.drop_before(items.first() + 1)) {
      key.history.replay(inner_, key.before, items.first());
      inner_.pass_over(key.before, first);
    }
    inner_.pass_over(key.before, first);
    key.given.drop_before(find_given(key, first));
    key.complete_from = larger(key.complete_from, time);
  }

  [[nodiscard]] key_status idle(const state& key, key_status status) const {
    status.time = larger(status.time, revisable_until(key.latest));
    return status;
  }

  inner_type inner_;
  ticks age_;
  bool unique_;
  std::uint64_t advances_ = 0;
};

}  // namespace oriel::detail
