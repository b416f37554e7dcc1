#pragma once

#include <cstddef>
#include <oriel/container/sorted_queue.hpp>
#include <oriel/live/progress.hpp>
#include <oriel/live/store/timed_row.hpp>
#include <utility>

namespace oriel::detail {

/// One key's rows that wait for the watermark. Among many keys they have left the cache by the time that the
/// next comes, so the times that each push asks about are kept apart.
template <class Cells>
class waiting_rows {
 public:
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  /// Of the first row and the last.
  [[nodiscard]] tick_range times() const { return times_; }

  ORIEL_DETAIL_INLINE void add(ticks time, Cells row) {
    rows_.push({time, {std::move(row)}});
    note(time);
  }

  /// Gives whether it has replaced a row of the same time.
  bool add_or_replace(ticks time, Cells row) {
    const bool replaces = rows_.push_or_replace({time, {std::move(row)}});
    note(time);
    return replaces;
  }

  /// Passes `take` the first row, and then each next one for as long as `goes_on` gives true for its time.
  ORIEL_DETAIL_INLINE void take_while(auto goes_on, auto take) {
    do {
      timed_row<Cells> row = rows_.take();
      empty() ? void(times_ = no_times) : void(times_.from = rows_.front().time);
      take(row.time, std::move(*row.cells));
    } while (!empty() && goes_on(times_.from));
  }

  ORIEL_DETAIL_INLINE void shrink() { rows_.shrink(); }
  void reserve(std::size_t count) { rows_.reserve(count); }

  template <class Layout, class Archive>
  void transfer(const typename Layout::plans& all, Archive& archive) {
    ring<timed_row<Cells>> rows;
    sorted_queue<timed_row<Cells>> copy = rows_;
    while (!copy.empty()) rows.push(copy.take());
    detail::transfer_rows<Layout>(all, rows, archive);
    while (Archive::loading && !rows.empty()) {
      timed_row<Cells> row = rows.take();
      add(row.time, std::move(*row.cells));
    }
  }

 private:
  ORIEL_DETAIL_INLINE void note(ticks time) {
    times_ = {lesser(times_.from, time), larger(times_.through, time)};
  }

  tick_range times_ = no_times;
  sorted_queue<timed_row<Cells>> rows_;
};

}  // namespace oriel::detail
