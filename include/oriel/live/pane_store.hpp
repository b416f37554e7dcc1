#pragma once

#include <cstddef>
#include <oriel/container/ring.hpp>
#include <oriel/core/error.hpp>
#include <oriel/live/pane.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// The panes that one key's open windows still need. A cursor sees rows; an engine sees places, one a pane.
template <class Layout>
class pane_store {
  using plans = typename Layout::plans;

 public:
  using item = pane<Layout>;

  /// The panes as the engine of the aggregator at `Place` reads them.
  template <std::size_t Place>
  struct source {
    static constexpr bool keeps_rows = false;
    const pane_store* store;
    bool only_grows;

    [[nodiscard]] std::size_t size() const { return store->panes_.last(); }
    [[nodiscard]] std::size_t oldest() const { return store->panes_.first(); }
    /// Of its first row.
    [[nodiscard]] auto time(std::size_t place) const {
      return time_at<typename Layout::time_type>(store->panes_[place].first);
    }
    [[nodiscard]] const auto& pane(std::size_t place) const {
      return detail::get<Place>(store->panes_[place].parts).all;
    }
    [[nodiscard]] std::size_t values_in(std::size_t place) const {
      return detail::get<Place>(store->panes_[place].parts).values;
    }
    [[nodiscard]] const auto& dropped_sample() const { return detail::get<Place>(store->dropped); }
  };

  [[no_unique_address]] typename Layout::dropped_samples dropped{};

  [[nodiscard]] std::size_t size() const { return empty() ? oldest_ : panes_.back().end; }
  [[nodiscard]] std::size_t oldest() const { return oldest_; }
  [[nodiscard]] bool empty() const { return panes_.empty(); }
  [[nodiscard]] std::size_t held() const { return panes_.size(); }
  [[nodiscard]] std::size_t capacity() const { return panes_.capacity(); }
  /// The time of the last row, even if it has been dropped.
  [[nodiscard]] ticks latest() const { return empty() ? last_dropped_ : panes_.back().last; }
  [[nodiscard]] bool newest_is_one_row() const { return begin_of(panes_.last() - 1) + 1 == size(); }
  item& newest() { return panes_[panes_.last() - 1]; }

  /// Every row of a pane but its first has the time of its last.
  [[nodiscard]] ORIEL_DETAIL_NOINLINE ticks time_of(std::size_t row) const {
    const auto [place, begin] = locate(row);
    if (row < oldest_ || place == panes_.last()) [[unlikely]]
      return row < oldest_ ? last_dropped_ : latest();
    return row == begin ? panes_[place].first : panes_[place].last;
  }

  [[nodiscard]] const auto& value_read(std::size_t row) const {
    const auto [place, begin] = locate(row);
    require(place != panes_.last() && row == begin, "a window policy read the value of row ", row,
            ", which is not held");
    return panes_[place].read;
  }

  /// A pane counts as being at the time of its first row.
  [[nodiscard]] ORIEL_DETAIL_NOINLINE std::size_t first_after(std::size_t row, ticks time,
                                                              std::size_t /*count*/) const {
    for (std::size_t place = place_around(row); place != panes_.last() && panes_[place].first <= time;
         ++place)
      row = panes_[place].end;
    return larger(row, oldest_);
  }

  /// Of the pane that holds `row`, or past the last.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t place_around(std::size_t row) const {
    return locate(row).place;
  }

  /// For a row at which a window starts or ends.
  [[nodiscard]] ORIEL_DETAIL_NOINLINE std::size_t place_of(std::size_t row) const {
    const auto [place, begin] = locate(row);
    require(row == begin, "a window starts or ends at row ", row,
            ", which its policy had said could be merged with the one before");
    return place;
  }

  void append(const plans& all, ticks time, typename Layout::cells row) {
    // It is built where it stays, since a copy would wait for each field to be written.
    panes_.reserve(held() + 1);
    item& fresh = panes_[panes_.last()];
    fresh.first = fresh.last = time;
    fresh.end = size();
    fresh.parts = {};
    fresh.add(all, time, row);
    fresh.read = std::move(detail::get<1>(row));
    panes_.extend_to(panes_.last() + 1);
  }

  void append(item whole) { panes_.push(std::move(whole)); }

  /// Merges the newest pane into the one before, if it is a single row.
  void join_newest(const plans& all) {
    const std::size_t place = panes_.last() - 1;
    if (!newest_is_one_row()) return;
    panes_[place - 1].add(all, panes_[place]);
    panes_.drop_from(place);
  }

  void drop_before(std::size_t place) {
    if (place == panes_.first()) return;
    oldest_ = panes_[place - 1].end;
    last_dropped_ = panes_[place - 1].last;
    if constexpr (!std::is_trivially_destructible_v<item>) {
      for (std::size_t old = panes_.first(); old < place; ++old) panes_[old] = {};  // frees what it holds
    }
    panes_.drop_before(place);
  }

  void reserve(std::size_t rows) { panes_.reserve(rows); }

  /// Forgets all rows. The next has the number `first`.
  void restart(ticks latest, std::size_t first = 0) {
    panes_.clear();
    oldest_ = first;
    last_dropped_ = latest;
  }

  void transfer(const plans& all, auto& archive) {
    archive(last_dropped_, oldest_);
    archive.expect(oldest_ < highest<std::size_t> / 8);
    const std::size_t count = archive.length(held());
    for (std::size_t place = panes_.first(); place < panes_.first() + count; ++place) {
      const ticks floor = place == panes_.first() ? last_dropped_ : panes_[place - 1].last;
      if (place == panes_.last()) panes_.push({});
      panes_[place].transfer(all, archive, begin_of(place), floor);
    }
  }

 private:
  struct located {
    std::size_t place;
    std::size_t begin;  // the number of its first row
  };

  /// Windows start near the oldest pane and end near the newest, so few rows need a search. A row that has
  /// been dropped counts as in the oldest.
  [[nodiscard]] ORIEL_DETAIL_INLINE located locate(std::size_t row) const {
    if (empty() || row < panes_.front().end) return {panes_.first(), oldest_};
    if (row >= panes_.back().end) return {panes_.last(), panes_.back().end};
    const std::size_t newest = panes_.last() - 1;
    if (row >= panes_[newest - 1].end) return {newest, panes_[newest - 1].end};
    return search(row);
  }

  /// For a row between the oldest pane and the newest. It first tries the few beside each, since a hop may
  /// cross two: one where a window starts, and one where another ends.
  [[nodiscard]] ORIEL_DETAIL_NOINLINE located search(std::size_t row) const {
    constexpr std::size_t few = 2;
    std::size_t place = panes_.first() + 1;
    std::size_t count = held() - 2;
    if (count > few && row < panes_[place + few - 1].end) {
      count = few;
    } else if (count > few && row >= panes_[place + count - few - 1].end) {
      place += count - few;
      count = few;
    }
    for (; count > 1; count -= count / 2) place += panes_[place + count / 2 - 1].end <= row ? count / 2 : 0;
    return {place, panes_[place - 1].end};
  }

  [[nodiscard]] std::size_t begin_of(std::size_t place) const {
    return place == panes_.first() ? oldest_ : panes_[place - 1].end;
  }

  ring<item> panes_;
  std::size_t oldest_ = 0;  // the number of the first row held
  ticks last_dropped_ = first_tick;
};

}  // namespace oriel::detail
