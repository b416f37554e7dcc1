// What a checkpoint holds of a key whose windows follow a schedule.
#pragma once

#include <cstdint>
#include <oriel/live/saved/panes.hpp>
#include <oriel/live/windower/slice_windower.hpp>
#include <utility>

namespace oriel::detail {

/// A window is stored by its last time, since its number depends on the range of the time type. With it goes
/// how many windows before it have the same.
template <class Windows, class Archive>
void transfer_number(const slices<Windows>& windows, std::uint64_t& number, Archive& archive) {
  constexpr std::uint64_t none = highest<std::uint64_t>;
  const std::uint64_t last = windows.options().last;
  std::uint8_t kind = number == none ? 0 : number >= last ? 1 : 2;
  archive(kind);
  archive.expect(kind <= 2);
  ticks time = Archive::loading || kind < 2 ? first_tick : windows[number].held.through;
  std::uint64_t ties = Archive::loading || kind < 2 ? 0 : number - windows.first_holding(time);
  if (kind == 2) {
    archive.time(time);
    archive(ties);
  }
  if constexpr (Archive::loading) {
    number = kind == 0 ? none : kind == 1 ? last : windows.first_holding(time);
    archive.expect(kind < 2 || ties < last - number);
    number += ties;
  }
}

template <class Definition, bool Prompt, class Archive>
void transfer_slices(slice_windower<Definition, Prompt>& windower, auto& key, Archive& archive) {
  ticks previous = first_tick;
  detail::transfer_panes(key.panes, windower.definition().leaves(), archive, [&](auto& pane) {
    archive.time(pane.last);
    if constexpr (Archive::loading) pane.last = windower.slice_around(pane.last).times.through;
    archive.expect(std::exchange(previous, pane.last) <= pane.last);
  });
  detail::transfer_number(windower.schedule(), key.next, archive);
  std::uint64_t cleared = larger(key.panes.empty_run_end(), key.next) - key.next;
  ticks latest = first_tick;
  ticks last_slice = key.panes.newest().last;
  if constexpr (Definition::reads_signal) latest = key.latest;
  archive(cleared);
  archive.time(latest);
  archive.time(last_slice);
  archive.expect(cleared <= windower.schedule().limit() && cleared <= windower.unstarted - key.next);
  if constexpr (Archive::loading) {
    if (cleared > 0) key.panes.set_empty_run_end(key.next + cleared);
    if (key.panes.empty()) key.panes.newest().last = last_slice;
    if constexpr (Definition::reads_signal) key.latest = latest;
  }
}

/// The part that follows its windows is for the history of `revise_for`.
template <class Definition, bool Prompt, class Archive>
void transfer_windows(slice_windower<Definition, Prompt>& windower, auto& key, Archive& archive) {
  detail::transfer_slices(windower, key, archive);
  archive.part([&] {
    if constexpr (Archive::loading) {
      bool owes_revisions = false;
      if (archive.left() > 0) archive(owes_revisions);
      require(!owes_revisions,
              "this checkpoint has revisions still to give, and this stream has no revise_for; "
              "call advance_to before you save it");
      archive.skip_rest();
    }
  });
}

/// Any other windower has a member for it.
template <class Windower, class Archive>
void transfer_windows(Windower& windower, auto& key, Archive& archive) {
  windower.transfer(key, archive);
}

}  // namespace oriel::detail
