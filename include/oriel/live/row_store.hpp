#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/container/ring.hpp>
#include <oriel/live/cells.hpp>
#include <oriel/window/search.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// The rows that one key's open windows still need, in time order. Each has a place, which is its number.
template <class Layout>
class row_store {
  using cells = typename Layout::cells;
  static constexpr bool timed = !std::same_as<typename Layout::time_type, no_time>;

 public:
  struct item {
    [[no_unique_address]] std::conditional_t<timed, ticks, nothing<highest<std::size_t>>> time{};
    holder<cells> row;
  };

  /// The rows as the engine of the aggregator at `Place` reads them.
  template <std::size_t Place>
  struct source {
    static constexpr bool keeps_rows = false;
    const row_store* store;
    bool only_grows;

    [[nodiscard]] std::size_t size() const { return store->size(); }
    [[nodiscard]] std::size_t oldest() const { return store->oldest(); }
    [[nodiscard]] auto time(std::size_t row) const {
      return time_at<typename Layout::time_type>(store->time_of(row));
    }
    [[nodiscard]] const auto& cell(std::size_t row) const {
      return Layout::template cell<Place>(store->cells_of(row));
    }
    [[nodiscard]] const auto& dropped_sample() const { return detail::get<Place>(store->dropped); }
  };

  [[no_unique_address]] typename Layout::dropped_samples dropped{};

  [[nodiscard]] std::size_t size() const { return items_.last(); }
  [[nodiscard]] std::size_t oldest() const { return items_.first(); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::size_t held() const { return items_.size(); }
  [[nodiscard]] std::size_t capacity() const { return items_.capacity(); }
  /// The time of the last row, even if it has been dropped.
  [[nodiscard]] ticks latest() const { return latest_; }

  [[nodiscard]] ORIEL_DETAIL_INLINE ticks time_of([[maybe_unused]] std::size_t row) const {
    if constexpr (timed) {
      return items_[row].time;
    } else {
      return 0;
    }
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE const cells& cells_of(std::size_t row) const { return *items_[row].row; }
  [[nodiscard]] const auto& value_read(std::size_t row) const { return detail::get<1>(cells_of(row)); }

  /// Among the first `count` rows.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t first_after(std::size_t row, ticks time,
                                                            std::size_t count) const {
    return detail::search_after(times{this, count}, lesser(larger(row, oldest()), count), time);
  }

  [[nodiscard]] static std::size_t place_of(std::size_t row) { return row; }
  [[nodiscard]] static std::size_t place_around(std::size_t row) { return row; }

  ORIEL_DETAIL_INLINE void append(const typename Layout::plans& /*plans*/, ticks time, cells row) {
    items_.push(item_of(time, std::move(row)));
    latest_ = time;
  }

  /// Rows `[first, last)` of a chunk, in one tight loop. If a projection throws, none is added.
  void append_all(const auto& core, const auto chunk, std::size_t first, std::size_t last) {
    items_.push_each(last - first, [&](std::size_t number) ORIEL_DETAIL_INLINE_LAMBDA {
      return item_of(chunk.tick(first + number), core.project(chunk.value(first + number)));
    });
    latest_ = chunk.tick(last - 1);
  }

  void drop_before(std::size_t place) { items_.drop_before(place); }
  void reserve(std::size_t rows) { items_.reserve(rows); }

  /// Forgets the rows from `row` on.
  void take_back(std::size_t row, ticks latest) {
    items_.drop_from(row);
    latest_ = latest;
  }

  /// Forgets all rows. The next has the number `first`.
  void restart(ticks latest, std::size_t first = 0) {
    items_.clear();
    items_.drop_before(first);
    latest_ = latest;
  }

  void transfer(const typename Layout::plans& /*plans*/, auto& archive) {
    std::size_t first = oldest();
    archive(latest_, first);
    const std::size_t count = archive.length(held());
    if constexpr (std::remove_cvref_t<decltype(archive)>::loading) {
      archive.expect(first < highest<std::size_t> / 8);
      if (first > 0) items_.reserve(1);  // any row number may then be read safely
      items_.drop_before(first);
    }
    for (std::size_t row = first; row < first + count; ++row) {
      if (row == size()) items_.push({});
      archive.element(items_[row].time, items_[row].row);
      archive.expect(time_of(row) <= latest_ && (row == first || time_of(row - 1) <= time_of(row)));
    }
  }

 private:
  ORIEL_DETAIL_INLINE static item item_of([[maybe_unused]] ticks time, cells row) {
    if constexpr (timed) {
      return {time, {std::move(row)}};
    } else {
      return {{}, {std::move(row)}};
    }
  }

  struct times {
    const row_store* store;
    std::size_t count;

    [[nodiscard]] std::size_t size() const { return count; }
    ticks operator[](std::size_t row) const { return store->time_of(row); }
    static void prefetch_ahead(std::size_t /*row*/) {}
  };

  ring<item> items_;
  ticks latest_ = first_tick;
};

}  // namespace oriel::detail
