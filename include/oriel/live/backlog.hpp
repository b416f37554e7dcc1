#pragma once

#include <array>
#include <cstddef>
#include <oriel/core/time.hpp>

namespace oriel::detail {

/// Rows that a stream has accepted and has yet to merge into its newest pane. Merging many in one
/// loop keeps the running state in registers, where row by row each push would wait for the last one's store.
template <class Time, class Row, std::size_t Capacity, bool KeepsTimes>
class backlog {
 public:
  static constexpr bool keeps_rows = true;

  ORIEL_DETAIL_INLINE void put(std::size_t at, Time time, const Row& row) {
    if constexpr (KeepsTimes) times_[at] = time;
    rows_[at] = row;
  }
  void resize(std::size_t size) { size_ = size; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Time time(std::size_t row) const { return KeepsTimes ? times_[row] : Time{}; }
  [[nodiscard]] const Row& cell(std::size_t row) const { return rows_[row]; }
  static void prefetch_ahead(std::size_t /*row*/) {}

 private:
  std::size_t size_ = 0;
  std::array<Time, KeepsTimes ? Capacity : 0> times_{};
  std::array<Row, Capacity> rows_{};
};

}  // namespace oriel::detail
