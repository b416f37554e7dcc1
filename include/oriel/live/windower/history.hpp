// What a key keeps so that a late row can revise its windows: its rows, or only a pane for each slice where
// the order of rows cannot matter. Either can be replayed into a slice windower.
#pragma once

#include <cstddef>
#include <oriel/container/ring.hpp>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/store/pane.hpp>
#include <oriel/live/store/timed_row.hpp>
#include <utility>

namespace oriel::detail {

template <class Layout>
struct row_history {
  using cells = typename Layout::cells;

  ring<timed_row<cells>> items;

  /// Whether `add` would have to make room.
  [[nodiscard]] bool is_full(ticks /*time*/) const { return items.size() == items.capacity(); }

  ORIEL_DETAIL_INLINE void add(auto& /*windower*/, ticks time, cells row) {
    items.push({time, {std::move(row)}});
    items.prefetch(items.last() + 3);
  }

  /// Puts a late row after the others of its time, or in place of one. Gives whether it has replaced one.
  bool insert(auto& windower, ticks time, cells row, bool unique) {
    // An aggregator that refuses the row must do so now, before it has replaced a good one.
    pane_parts<Layout>().add(windower.definition().leaves(), time, row);
    const std::size_t number = items.partition_point([&](const auto& held) { return held.time <= time; });
    const bool replaces = unique && number != items.first() && items[number - 1].time == time;
    replaces ? void(*items[number - 1].cells = std::move(row))
             : items.insert(number, {time, {std::move(row)}});
    return replaces;
  }

  /// A row on which an aggregator throws is dropped, as it would have been on time. Else no replay would end.
  void replay(auto& windower, auto& state, std::size_t number) {
    detail::on_failure([&] { windower.add(state, items[number].time, *items[number].cells); },
                       [&] { items.erase(number); });
  }
};

template <class Layout>
struct pane_history {
  using cells = typename Layout::cells;

  struct item {
    ticks time = 0;  // the last of its slice
    std::size_t rows = 0;
    pane_parts<Layout> parts;
  };

  ring<item> items;

  [[nodiscard]] bool is_full(ticks time) const {
    return items.size() == items.capacity() && (items.empty() || items.back().time < time);
  }

  ORIEL_DETAIL_INLINE void add(auto& windower, ticks time, const cells& row) {
    if (items.empty() || items.back().time < time) [[unlikely]]
      return void(insert(windower, time, row, false));
    merge(windower, items[items.last() - 1], time, row);
  }

  bool insert(auto& windower, ticks time, const cells& row, bool /*unique*/) {
    const ticks last = windower.slice_around(time).times.through;
    const bool is_last = items.empty() || items.back().time < last;
    const std::size_t number =
        is_last ? items.last() : items.partition_point([&](const item& held) { return held.time < last; });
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
