// What a key keeps so that a late row can revise its windows: its rows, or only a pane for each slice where
// the order of rows cannot matter. Either can be replayed into a slice windower.
#pragma once

#include <cstddef>
#include <oriel/container/gap_ring.hpp>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/store/pane.hpp>
#include <oriel/live/store/timed_row.hpp>
#include <utility>

namespace oriel::detail {

template <class Item>
struct history_of {
  gap_ring<Item> items;  // in time order; the rows of a backlog are inserted side by side

  /// The number of the first item that is not before `time`.
  [[nodiscard]] std::size_t first_from(ticks time) const {
    return detail::partition_point_of(items, [&](const Item& held) { return held.time < time; });
  }
};

template <class Layout>
struct row_history : history_of<timed_row<typename Layout::cells>> {
  using cells = typename Layout::cells;
  using history_of<timed_row<cells>>::items;

  /// Whether `add` would have to make room.
  [[nodiscard]] bool is_full(ticks /*time*/) const { return items.is_full(); }

  ORIEL_DETAIL_INLINE void add(auto& /*windower*/, ticks time, cells row) {
    items.push({time, {std::move(row)}});
  }

  /// Puts a late row after the others of its time, or in place of one. Gives whether it has replaced one.
  bool insert(auto& windower, ticks time, cells row, bool unique) {
    // An aggregator that refuses the row must do so now, before it has replaced a good one.
    pane_parts<Layout>().add(windower.definition().leaves(), time, row);
    const std::size_t number =
        detail::partition_point_of(items, [&](const auto& held) { return held.time <= time; });
    const bool replaces = unique && number != items.first() && items[number - 1].time == time;
    replaces ? void(*items[number - 1].cells = std::move(row))
             : items.insert(number, {time, {std::move(row)}});
    return replaces;
  }

  /// Whether every aggregator of the signal takes this row as a sample.
  [[nodiscard]] bool is_sample(const auto& windower, std::size_t number) const {
    return Layout::is_sample(windower.definition().leaves(), *items[number].cells);
  }

  /// The number of the row after the last sample before this one, or else of the first row.
  [[nodiscard]] std::size_t after_sample_before(const auto& windower, std::size_t number) const {
    while (number != items.first() && !is_sample(windower, number - 1)) --number;
    return number;
  }

  /// A row on which an aggregator throws is dropped, as it would have been on time. Else no replay would end.
  void replay(auto& windower, auto& state, std::size_t number) {
    detail::on_failure([&] { windower.add(state, items[number].time, *items[number].cells); },
                       [&] { items.erase(number); });
  }
};

template <class Layout>
struct past_pane {
  ticks time = 0;  // the last of its slice
  std::size_t rows = 0;
  pane_parts<Layout> parts;
};

template <class Layout>
struct pane_history : history_of<past_pane<Layout>> {
  using cells = typename Layout::cells;
  using item = past_pane<Layout>;
  using history_of<item>::items;

  [[nodiscard]] bool is_full(ticks time) const {
    return items.is_full() && (items.empty() || items.back().time < time);
  }

  ORIEL_DETAIL_INLINE void add(auto& windower, ticks time, const cells& row) {
    if (items.empty() || items.back().time < time) [[unlikely]]
      return void(insert(windower, time, row, false));
    merge(windower, items[items.last() - 1], time, row);
  }

  bool insert(auto& windower, ticks time, const cells& row, bool /*unique*/) {
    const ticks last = windower.slice_around(time).times.through;
    const bool is_last = items.empty() || items.back().time < last;
    const std::size_t number = is_last ? items.last() : this->first_from(last);
    if (!is_last && items[number].time == last) {
      merge(windower, items[number], time, row);
    } else {
      item fresh{last, 0, {}};
      merge(windower, fresh, time, row);
      items.insert(number, std::move(fresh));
    }
    return false;
  }

  void replay(auto& windower, auto& state, std::size_t number) const {
    windower.add_pane(state, items[number].time, items[number].rows, items[number].parts);
  }

 private:
  ORIEL_DETAIL_INLINE static void merge(const auto& windower, item& pane, ticks time, const cells& row) {
    pane.parts.add(windower.definition().leaves(), time, row);
    ++pane.rows;
  }
};

}  // namespace oriel::detail
