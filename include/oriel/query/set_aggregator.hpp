#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <oriel/query/set_engine.hpp>
#include <oriel/query/subtotals.hpp>
#include <oriel/query/values.hpp>
#include <span>
#include <string>

namespace oriel::detail {

/// All the statistics of a query, over all its columns, as one aggregator of a stream.
struct set_aggregator {
  using pane = subtotals;

  const statistic_slots* slots;

  [[nodiscard]] set_engine make_engine() const { return set_engine(*slots); }

  [[nodiscard]] ORIEL_DETAIL_INLINE bool ignores(const query_values& row) const {
    for (std::size_t column = 0; column < slots->width; ++column) {
      if (!is_missing(row[column])) return false;
    }
    return !slots->set->keeps_missing;
  }

  [[nodiscard]] bool waits() const { return slots->set->reads_signal; }
  [[nodiscard]] bool is_sample(const query_values& row, std::size_t slot) const {
    if (slots->set->keeps_missing || !waits()) return true;
    if (slot < slots->all.size()) return !is_missing(row[slots->all[slot].column]);
    std::size_t column = 0;
    while (column < slots->width && !is_missing(row[column])) ++column;
    return column == slots->width;
  }

  template <class Rows>
  ORIEL_DETAIL_INLINE void add(subtotals& all, const Rows& rows, std::size_t first, std::size_t last) const {
    if (last - first > 1) return add_run(all, rows, first, last);
    const ticks time = to_ticks(rows.time(first));
    const query_values& row = rows.cell(first);
    all.change_each(*slots, [&](const auto& slot, void* total) ORIEL_DETAIL_INLINE_LAMBDA {
      slot.of->append(total, time, row[slot.column]);
    });
  }

  void merge(subtotals& all, const subtotals& later) const {
    std::size_t number = 0;
    all.change_each(*slots,
                    [&](const auto& slot, void* total) { slot.of->merge(total, later.find(number++)); });
  }

  void serialize(subtotals& all, auto& archive) const {
    std::size_t number = 0;
    all.change_each(*slots, [&](const auto& slot, void* total) {
      archive.part_of(number++, [&] { slot.of->transfer(total, archive); });
    });
    archive.end_parts();
  }

  static void describe(description& words) { words("query"); }

  /// Each slot is a part.
  void describe_parts(auto add) const {
    for (const statistic_slots::slot& each : slots->all) {
      description words;
      words(*each.of);
      const bool keeps_values = slots->use == engine_use::panes && !each.of->merges;
      add(words.text(), (keeps_values ? "values of column " : "column ") + std::to_string(each.column + 1),
          each.of->reads_signal, keeps_values);
    }
  }

  void hide(std::span<double> results, std::size_t slot) const {
    const statistic_set& set = *slots->set;
    if (slot >= slots->all.size()) return;
    set.each_reader(slot % set.all.size(), [&](std::size_t place) {
      results[slots->all[slot].column * set.names.size() + place] = missing<double>();
    });
  }

 private:
  /// Each statistic takes a copy of a few rows at a time, in a loop of its own.
  template <class Rows>
  void add_run(subtotals& all, const Rows& rows, std::size_t first, std::size_t last) const {
    constexpr std::size_t longest = 256;
    union uncleared {
      uncleared() {}  // NOLINT(*-member-init, *-equals-default)
      query_time times[longest];
    } room;
    std::array<double, longest> values;  // NOLINT(*-member-init): each is written before it is read
    for (; first < last; first += longest) {
      const query_rows run{room.times, values.data(), lesser(last - first, longest)};
      for (std::size_t row = 0; row < run.size; ++row)
        ::new (&room.times[row]) query_time(rows.time(first + row));
      std::size_t copied = highest<std::size_t>;
      all.change_each(*slots, [&](const auto& slot, void* total) {
        if (std::exchange(copied, slot.column) != slot.column) {
          for (std::size_t row = 0; row < run.size; ++row) values[row] = rows.cell(first + row)[slot.column];
        }
        slot.of->append(total, run);
      });
    }
  }
};

}  // namespace oriel::detail
