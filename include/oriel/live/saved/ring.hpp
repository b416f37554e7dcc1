// A ring of last rows is stored as the state that its frame would have had with a cursor.
#pragma once

#include <cstddef>
#include <oriel/live/store/last_rows.hpp>
#include <oriel/live/windower/cursor_state.hpp>

namespace oriel::detail {

/// Rows whose times the ring has not kept are given `time`.
template <class Definition, std::size_t Width>
cursor_state<Definition> unpack_ring(const last_rows<Definition, Width>& ring, const Definition& definition,
                                     ticks time, bool is_answered = true) {
  const frame held = ring.last_frame();
  cursor_state<Definition> key(definition);
  key.store.start_at(held.first, time);
  for (std::size_t row = held.first; row < held.last; ++row) {
    const auto& slot = ring.slots()[row % ring.width()];
    key.store.append(slot.time_or(time), detail::repacked<typename Definition::cells>(*slot.cells));
  }
  key.answered = held.last - (is_answered ? 0 : 1);
  key.cursor = decltype(key.cursor)(row_cursor(definition.reach(), held.last));
  if (!is_answered) key.found.push(held);
  ring.each_incremental(ring, [&](auto leaf, const auto& engine) {
    if (!ring.is_stale()) engine.save_to(detail::get<leaf>(key.store.engines), held.first, held.last);
  });
  return key;
}

/// For a ring that is new: takes the rows of the last frame that the cursor has found.
template <class Definition, std::size_t Width>
void pack_ring(last_rows<Definition, Width>& ring, const cursor_state<Definition>& key) {
  const std::size_t end = key.answered + (key.found.empty() ? 0 : 1);
  const std::size_t start = larger<std::size_t>(end, ring.width()) - ring.width();
  const std::size_t first = larger(key.store.oldest(), start);
  require(first == 0 || end - first + (key.found.empty() ? 1 : 0) >= ring.width(),
          "this checkpoint is damaged: a frame lacks some of its rows");
  if (first == end) return ring.start_at(end);
  ring.refill(first, end, [&](std::size_t number) {
    return row_slot<typename Definition::layout>::of(key.store.time_of(first + number),
                                                     key.store.cells_of(first + number));
  });
  // A row on which an aggregator throws must not stop a restart, so the engines wait for the next push. One
  // that was saved shows that there is no such row.
  bool has_saved = false;
  ring.each_incremental(ring, [&](auto leaf, const auto& /*engine*/) {
    has_saved = has_saved || detail::get<leaf>(key.store.engines).holding(start, end) != nullptr;
  });
  if (!throws_exceptions || has_saved) ring.replay();
  ring.each_incremental(ring, [&](auto leaf, auto& engine) {
    engine.load_from(detail::get<leaf>(key.store.engines), start, end);
  });
}

}  // namespace oriel::detail
