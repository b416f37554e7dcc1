#pragma once

#include <array>
#include <cstddef>
#include <oriel/core/time.hpp>

namespace oriel::detail {

/// Rows that a stream has accepted and has yet to merge into its newest pane. Merging many in one
/// loop keeps the running state in registers, where row by row each push would wait for the last one's store.
template <class Time, class Row, std::size_t Capacity>
class backlog {
 public:
  static constexpr bool keeps_rows = true;

  [[nodiscard]] bool has_room() const { return size_ != Capacity; }

  ORIEL_DETAIL_INLINE void add(Time time, const Row& row) {
    const std::size_t at = size_;
    times_[at] = time;
    rows_[at] = row;
    size_ = at + 1;
  }
  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Time time(std::size_t row) const { return times_[row]; }
  [[nodiscard]] const Row& cell(std::size_t row) const { return rows_[row]; }
  static void prefetch_ahead(std::size_t /*row*/) {}

 private:
  std::size_t size_ = 0;
  std::array<Time, Capacity> times_{};
  std::array<Row, Capacity> rows_{};
};

}  // namespace oriel::detail
