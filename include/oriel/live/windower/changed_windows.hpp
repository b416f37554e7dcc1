// Which windows a late row changes. `key` is the state of a `revising_windower`, whose history has the row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/live/windower/slice_windower.hpp>

namespace oriel::detail {

/// The windows from `first` up to `last`.
struct window_numbers {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

/// The first window that the key still has, or that has one of its rows.
template <class Definition>
std::uint64_t first_reported(const slice_windower<Definition>& windower, const auto& key) {
  const auto& windows = windower.schedule();
  const auto& items = key.history.items;
  if (key.before.next != windower.unstarted) return key.before.next;
  for (std::size_t number = items.first(); number != items.last(); ++number) {
    if (windows.is_in_window(items[number].time)) return windows.first_holding(items[number].time);
  }
  return windower.unstarted;
}

/// The first window that would still have been waiting for a sample at `time`. The rows since the sample
/// before are replayed to find it.
template <class Definition>
std::uint64_t first_waiting(slice_windower<Definition>& windower, auto& key, ticks time,
                            std::uint64_t revisable) {
  const auto& windows = windower.schedule();
  const auto& rows = key.history.items;
  const std::size_t own = key.history.first_from(time);
  std::size_t next = key.history.after_sample_before(windower, own);
  if (next != rows.first() && windows.options().fewest_rows > 0) {
    // That sample's window would be passed over without its other rows.
    const std::uint64_t number = windows.first_holding(rows[next - 1].time);
    const ticks from = number < windows.options().last ? windows[number].held.from : rows[next - 1].time;
    next = lesser(next, key.history.first_from(from));
  }
  auto earlier = next == rows.first() ? key.before : windower.start();
  if (next != rows.first())
    earlier.next = larger(windows.first_holding(rows[--next].time), detail::first_reported(windower, key));
  for (; next < own; ++next) key.history.replay(windower, earlier, next);
  windower.pass_over(earlier, revisable);  // so it cannot matter how much of the history is left
  const auto ignore = [](const auto&... /*result*/) {};
  windower.advance(earlier, {.watermark = time, .advanced = time}, {}, ignore);
  windower.skipped_windows = 0;
  return lesser(earlier.next, windows.first_ending_from(time));
}

/// The first window that the next sample cuts off from one at `time`.
template <class Definition>
std::uint64_t first_cut_off(const slice_windower<Definition>& windower, const auto& history, ticks time) {
  const auto& rows = history.items;
  std::size_t next = history.first_from(time);
  while (next != rows.last() && (rows[next].time == time || !history.is_sample(windower, next))) ++next;
  if (next == rows.last()) return windower.unstarted;
  // A window that starts with that sample may read the step up to it, but a point there does not.
  return windower.schedule().first_after(rows[next].time - (windower.schedule().are_points() ? 1 : 0));
}

/// Those that a row at this time is in, or reaches through a signal, from window `revisable` on.
template <class Definition>
window_numbers changed_windows(slice_windower<Definition>& windower, auto& key, ticks time,
                               std::uint64_t revisable) {
  const auto& windows = windower.schedule();
  window_numbers changed{windows.first_holding(time), windows.first_after(time)};
  if constexpr (Definition::reads_signal) {
    if (Definition::layout::waits(windower.definition().leaves())) {
      changed.last = detail::first_cut_off(windower, key.history, time);
      changed.first = detail::first_waiting(windower, key, time, revisable);
    }
  }
  if (windows.reports_empty()) revisable = larger(revisable, detail::first_reported(windower, key));
  return {larger(changed.first, revisable), changed.last};
}

}  // namespace oriel::detail
