// What a cursor or an engine is shown of a key whose rows are still coming.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/live/progress.hpp>
#include <oriel/protocol/window.hpp>

namespace oriel::detail {

/// Answers for the rows to come, and notes in `status` each question that it cannot yet answer with yes.
struct open_timeline : any_timeline {
  progress now;
  key_status* status;

  [[nodiscard]] ORIEL_DETAIL_INLINE bool settled(ticks time) const {
    if (now.settles(time)) return true;
    status->is = key_status::kind::waiting;
    status->time = lesser(status->time, time);
    return false;
  }
  [[nodiscard]] bool finished() const { return now.finished; }
  [[nodiscard]] ticks horizon() const { return now.finished ? last_tick : now.watermark; }
  [[nodiscard]] ticks advanced() const { return now.advanced; }
  void await_advance(ticks time) const {
    status->is = key_status::kind::waiting;
    status->advance = lesser(status->advance, time);
  }
};

/// Adds the first `count` rows of a store.
template <class Store>
struct live_timeline : open_timeline {
  const Store* store;
  std::size_t count;
  std::uint64_t* skipped;

  [[nodiscard]] std::size_t size() const { return count; }
  ORIEL_DETAIL_INLINE ticks operator[](std::size_t row) const { return store->time_of(row); }
  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t first_after(std::size_t row, ticks time) const {
    return store->first_after(row, time, count);
  }
  [[nodiscard]] const auto& value(std::size_t row) const { return store->value_read(row); }
  [[nodiscard]] ticks latest() const {
    status->wants_waiting = true;
    return larger(store->latest(), now.waiting.through);
  }
  void count_skipped(std::uint64_t windows) const { *skipped = saturating_add(*skipped, windows); }
};

/// The frame of row `count - 1`, as if no more were to come. The cursor is checked to give one for each row.
template <class Store>
ORIEL_DETAIL_INLINE frame frame_of_last(auto& cursor, const Store& rows, std::size_t count, ticks time) {
  key_status awaited;
  std::uint64_t skipped = 0;
  return *cursor.next(live_timeline<Store>{{{}, {time, true}, &awaited}, &rows, count, &skipped});
}

}  // namespace oriel::detail
