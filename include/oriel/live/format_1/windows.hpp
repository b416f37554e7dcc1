// Makes a windower's state of what format 1 stored of a key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/live/format_1/records.hpp>
#include <oriel/live/windower/cursor_windower.hpp>
#include <oriel/live/windower/revising_windower.hpp>
#include <oriel/live/windower/slice_windower.hpp>
#include <oriel/live/windower/trailing_windower.hpp>
#include <utility>

namespace oriel::detail::format_1 {

inline void expect(bool holds) { reader<true>::expect(holds); }

template <class Definition>
void load_samples(const key_record<Definition>& saved, auto& engines) {
  Definition::layout::each([&]([[maybe_unused]] auto leaf) {
    if constexpr (requires { detail::get<leaf>(engines).dropped; }) {
      detail::get<leaf>(engines).dropped = detail::get<leaf>(saved.samples);
    } else if constexpr (std::tuple_element_t<leaf, typename Definition::layout::plans>::form ==
                         aggregator_form::composite) {
      detail::get<leaf>(engines) = detail::get<leaf>(saved.samples);
    }
  });
}

template <class Definition>
void load(const Definition& definition, key_record<Definition>& saved, cursor_state<Definition>& key) {
  if constexpr (cursor_state<Definition>::paned) {
    key.store.start_at(saved.first_row);
    key.store.last_dropped = saved.rows.empty() ? saved.latest : saved.rows.front().time;
    if constexpr (decltype(key.store)::holds_rows) key.store.rows().start_at(saved.first_row, saved.latest);
    while (!saved.panes.empty()) {
      auto pane = saved.panes.take();
      key.store.open(std::move(pane.times), pane.rows, std::move(pane.parts));
    }
  } else {
    key.store.start_at(saved.first_row, saved.latest);
    if constexpr (key_record<Definition>::has_totals) key.store.engines = std::move(saved.totals);
  }
  while (!saved.rows.empty()) {
    auto row = saved.rows.take();
    if constexpr (cursor_state<Definition>::paned) {
      key.store.append(definition.leaves(), row.time, std::move(*row.cells));
    } else {
      key.store.append(row.time, std::move(*row.cells));
    }
  }
  format_1::load_samples(saved, key.store.engines);
  key.answered = saved.answered;
  if constexpr (counts_rows<typename Definition::policy_type>) {
    expect(saved.answered <= key.store.size());
    key.cursor = decltype(key.cursor)(row_cursor(definition.reach(), saved.answered + saved.found.size()));
  } else if (saved.cursor) {
    key.cursor = *saved.cursor;
  }
  expect(key.resumes() && key.store.is_sound());
  while (!saved.found.empty()) key.find_again(saved.found.take());
}

template <class Definition>
void load(cursor_windower<Definition>& windower, key_record<Definition>& saved,
          cursor_state<Definition>& key) {
  format_1::load(windower.definition(), saved, key);
}

template <class Definition>
void load(trailing_windower<Definition>& windower, key_record<Definition>& saved,
          typename trailing_windower<Definition>::state& key) {
  auto whole = windower.unpacked(key);
  format_1::load(windower.definition(), saved, whole);
  windower.pack(std::move(whole), key);
}

/// The number of the first window that had not been given. The cursor had gone past those that were found.
template <class Windows>
std::uint64_t first_not_given(const slices<Windows>& windows, std::uint64_t number,
                              const ring<frame>& found) {
  if (found.empty()) return number;
  const auto is_before = [&](std::uint64_t other) { return windows[other].end < found.front().end; };
  expect(found.size() <= number);
  const std::uint64_t most = number - found.size();
  if (windows[most].end == found.front().end) return most;
  // Some between were skipped, or had too few rows.
  std::uint64_t first = lesser(windows.first_holding(saturating_add(found.front().end, -1)), most);
  while (first < most && is_before(first)) ++first;
  return first;
}

template <class Definition, bool Prompt>
void load(slice_windower<Definition, Prompt>& windower, key_record<Definition>& saved,
          typename slice_windower<Definition, Prompt>::state& key) {
  const auto& windows = windower.schedule();
  const schedule_position position = saved.cursor.value_or(schedule_position{});
  const std::uint64_t number =
      saved.is_exhausted ? windows.options().last : lesser(position.number, windows.options().last);
  const std::uint64_t next = format_1::first_not_given(windows, number, saved.found);
  const bool is_started = position.started || saved.is_exhausted || !saved.found.empty();
  if (is_started) key.next = larger(next, windows.options().first);
  if constexpr (Definition::reads_signal) {
    if (saved.latest != first_tick && is_started && windows.is_in_window(saved.latest) && saved.rows.empty())
      key.latest = saved.latest;
  }
  format_1::load_samples(saved, key.panes.engines);

  expect(!decltype(key.panes)::is_bounded || saved.panes.size() <= 2);
  while (!saved.panes.empty()) {
    auto pane = saved.panes.take();
    windower.add_pane(key, pane.times.last, pane.rows, std::move(pane.parts));
  }
  while (!saved.rows.empty()) {
    auto row = saved.rows.take();
    windower.add(key, row.time, std::move(*row.cells));
  }
  if (key.next != windower.unstarted) key.next = larger(key.next, next);
  const std::uint64_t owed = saturating_add(number, position.empty_owed) - next;
  if (is_started && windows.reports_empty() && owed > 0)
    key.panes.set_empty_run_end(saturating_add(next, lesser(owed, windows.limit())));
}

template <class Definition, bool Unique>
void load(revising_windower<Definition, Unique>& windower, key_record<Definition>& saved,
          typename revising_windower<Definition, Unique>::state& key) {
  format_1::load(windower.inner(), saved, key.live);
}

}  // namespace oriel::detail::format_1
