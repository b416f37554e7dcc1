#pragma once

#include <cstddef>
#include <oriel/core/error.hpp>
#include <oriel/live/saved/panes.hpp>
#include <oriel/live/store/held_panes.hpp>

namespace oriel::detail {

/// What a cursor can still read of a pane.
template <class Layout>
struct pane_times {
  ticks first = first_tick;
  ticks last = first_tick;
  [[no_unique_address]] typename Layout::read_type read{};  // of its first row
};

/// Panes as a cursor sees them: as rows, of which all but a pane's first have the time of its last.
template <class Layout>
class cursor_panes : public held_panes<Layout, pane_times<Layout>, pane_use::overlapping> {
  using plans = typename Layout::plans;

 public:
  bool only_grows = false;          // every window starts at row 0, so no pane is dropped
  ticks last_dropped = first_tick;  // the time of the last row that has gone

  /// The time of the last row, even if it has been dropped.
  [[nodiscard]] ticks latest() const { return this->empty() ? last_dropped : this->newest().last; }

  [[nodiscard]] ORIEL_DETAIL_INLINE ticks time_of(std::size_t row) const {
    if (row + 1 == this->size()) [[likely]]
      return latest();
    return time_of_earlier(row);
  }

  [[nodiscard]] const auto& value_read(std::size_t row) const {
    const std::size_t place = place_around(row);
    require(place != this->last_place() && row == this->begin_of(place),
            "a window policy read the value of row ", row, ", which is not held");
    return (*this)[place].read;
  }

  /// A pane counts as being at the time of its first row.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t first_after(std::size_t row, ticks time,
                                                            std::size_t /*count*/) const {
    return larger(
        row, this->begin_of(this->partition_point([&](const auto& pane) { return pane.first <= time; })));
  }

  void append(const plans& all, ticks time, typename Layout::cells row) {
    pane_times<Layout> label{time, time, detail::get<1>(row)};
    this->open(all, std::move(label), time, std::move(row));
  }

  /// Merges the newest pane into the one before, if it is a single row.
  void join_newest_row(const plans& all) {
    if (this->held() < 2 || this->begin_of(this->newest_place()) + 1 != this->size()) return;
    const ticks last = this->newest().last;
    this->join_newest(all);
    this->newest().last = last;
  }

  [[nodiscard]] paned_window locate(const frame& window) const {
    return {window, place_of(window.first), place_of(window.last)};
  }

  ORIEL_DETAIL_INLINE void drop_before(const plans& all, std::size_t row) {
    if (row <= this->oldest() || only_grows) return;
    const std::size_t place = place_around(row);
    if (place != this->first_place()) last_dropped = (*this)[place - 1].last;
    this->drop_places_before(all, place);
  }

  template <class Archive>
  void transfer(const plans& all, Archive& archive) {
    archive.time(last_dropped);
    ticks previous = last_dropped;
    detail::transfer_panes(*this, all, archive, [&](pane_times<Layout>& pane) {
      archive.time(pane.first);
      archive.time(pane.last);
      archive(pane.read);
      archive.expect(previous <= pane.first && pane.first <= pane.last &&
                     detail::is_row_time<typename Layout::time_type>(pane.first) &&
                     detail::is_row_time<typename Layout::time_type>(pane.last));
      previous = pane.first;
    });
    archive.expect(is_sound());
  }

  [[nodiscard]] bool is_sound() const { return !only_grows || this->oldest() == 0; }

 private:
  /// Of the pane that holds `row`, or past the last. A row that has been dropped counts as in the oldest.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t place_around(std::size_t row) const {
    return this->partition_point([&](const auto& pane) { return pane.end <= row; });
  }

  /// For a row at which a window starts or ends.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t place_of(std::size_t row) const {
    const std::size_t place = place_around(row);
    require(row == this->begin_of(place), "a window starts or ends at row ", row,
            ", which its policy had said could be merged with the one before");
    return place;
  }

  [[nodiscard]] ORIEL_DETAIL_NOINLINE ticks time_of_earlier(std::size_t row) const {
    if (row < this->oldest() || row >= this->size()) return row < this->oldest() ? last_dropped : latest();
    const std::size_t place = place_around(row);
    return row == this->begin_of(place) ? (*this)[place].first : (*this)[place].last;
  }
};

}  // namespace oriel::detail
