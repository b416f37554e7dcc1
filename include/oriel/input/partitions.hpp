#pragma once

#include <algorithm>
#include <cstddef>
#include <oriel/container/unfilled_vector.hpp>
#include <oriel/core/invoke.hpp>
#include <oriel/core/key.hpp>
#include <oriel/core/time.hpp>
#include <oriel/input/check.hpp>
#include <oriel/input/column.hpp>
#include <oriel/input/key_numbers.hpp>
#include <oriel/input/time_sorter.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel {
namespace detail {

/// Rows grouped by key, and in time order within each key.
template <class Key, class Time, class Cell>
struct grouped_rows {
  std::vector<Key> keys;                 // in order of first appearance
  std::vector<std::size_t> offsets;      // key k has rows [offsets[k], offsets[k + 1])
  unfilled_vector<std::size_t> origins;  // where each row stood in the input
  unfilled_vector<Time> times;
  unfilled_vector<Cell> values;
};

template <class Key, class Time, class Cell>
class partitions {
 public:
  /// At its peak it holds 28 bytes a row, for 8-byte times and values.
  template <class Keys, class Times, class Values>
  partitions(const Keys& keys, const Times& times, const Values& values, std::size_t size) {
    require_time<Time>();
    bool came_in_order = false;
    if constexpr (std::same_as<Key, no_key>) {
      contents_.keys.resize(1);
      contents_.offsets = {0, size};
      contents_.origins.resize(size);
      for (std::size_t row = 0; row < size; ++row) contents_.origins[row] = row;
      gather(times, contents_.times);
    } else {
      came_in_order = group(keys, times, values, size);
    }
    if (!came_in_order) sort_keys(values);
    if (contents_.values.empty()) gather(values, contents_.values);
  }

  /// The number of rows.
  [[nodiscard]] std::size_t size() const { return contents_.origins.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// In order of first appearance.
  [[nodiscard]] const std::vector<Key>& keys() const
    requires(!std::same_as<Key, no_key>)
  {
    return contents_.keys;
  }

 private:
  friend input_access;

  /// A counting sort by key. Gives whether the input was in time order.
  template <class Keys, class Times, class Values>
  bool group(const Keys& keys, const Times& times, const Values& values, std::size_t size) {
    unfilled_vector<key_number> numbers(size);
    key_numbers<Key> known;
    known.number_all(keys, size, numbers.data());
    contents_.keys = std::move(known).take_keys();
    // Key k's next place is kept in offsets[k + 1], which so ends as the next key's start.
    contents_.offsets.resize(contents_.keys.size() + 1);
    std::size_t* const next = contents_.offsets.data() + 1;
    for (std::size_t row = 0; row < size; ++row) ++next[numbers[row]];
    for (std::size_t key = 0, start = 0; key < contents_.keys.size(); ++key)
      start += std::exchange(next[key], start);

    contents_.origins.resize(size);
    contents_.times.resize(size);
    if constexpr (plain_data<Cell>) contents_.values.resize(size);
    const auto put = [](auto* column, std::size_t place, const auto& cell) {
      constexpr std::size_t places_ahead = 16;
      detail::prefetch(column, place + places_ahead);
      column[place] = cell;
    };
    ticks latest = first_tick;
    bool goes_back = false;
    for (std::size_t row = 0; row < size; ++row) {
      const Time time = times[row];
      goes_back |= detail::to_ticks(time) < std::exchange(latest, detail::to_ticks(time));
      const std::size_t place = next[numbers[row]]++;
      put(contents_.origins.data(), place, row);
      put(contents_.times.data(), place, time);
      if constexpr (plain_data<Cell>) put(contents_.values.data(), place, values[row]);
    }
    return !goes_back;
  }

  /// Calls `take(place, cell)` for the places `[first, last)`, with each one's cell of the input.
  template <class Column>
  void for_each_cell(const Column& column, std::size_t first, std::size_t last, auto take) const {
    constexpr std::size_t rows_ahead = 16;
    const std::size_t* const origins = contents_.origins.data();
    for (std::size_t place = first; place < last; ++place) {
      if constexpr (std::is_pointer_v<Column>)
        detail::prefetch(column, origins[lesser(place + rows_ahead, last - 1)]);
      take(place, column[origins[place]]);
    }
  }

  template <class Column, class T>
  void gather(const Column& column, unfilled_vector<T>& into) const {
    into.reserve(size());
    for_each_cell(column, 0, size(), [&](std::size_t /*place*/, const auto& cell) { into.push_back(cell); });
  }

  /// Sorts the keys that need it. A large one's values make way for the room that sorting takes.
  template <class Values>
  void sort_keys([[maybe_unused]] const Values& values) {
    time_sorter<Time> sorter;
    Time* const times = contents_.times.data();
    for (std::size_t key = 0; key < contents_.keys.size(); ++key) {
      const std::size_t first = contents_.offsets[key];
      const std::size_t last = contents_.offsets[key + 1];
      if (std::is_sorted(times + first, times + last)) continue;
      if (last - first > size() / 2) contents_.values = unfilled_vector<Cell>();
      sorter.sort(times + first, contents_.origins.data() + first, last - first);
      if constexpr (plain_data<Cell>) {
        if (contents_.values.empty()) continue;
        for_each_cell(values, first, last,
                      [&](std::size_t place, const auto& cell) { contents_.values[place] = cell; });
      }
    }
  }

  grouped_rows<Key, Time, Cell> contents_;
};

template <class Keys, class Times, class Values>
partitions(Keys, Times, Values, std::size_t)
    -> partitions<owned_key_t<cell_t<Keys>>, cell_t<Times>, cell_t<Values>>;

/// A key may refer into its row, so it is copied at once if the row is made on demand.
template <class Rows, class KeyOf>
auto key_column_of(const Rows& rows, KeyOf key_of) {
  if constexpr (std::is_lvalue_reference_v<std::ranges::range_reference_t<const Rows>>) {
    return detail::column_of(rows, key_of);
  } else {
    return detail::column_of(
        rows, [key_of](const auto& row) { return detail::owned_key(detail::invoke(key_of, row)); });
  }
}

}  // namespace detail

/// Groups rows that come in any order by key, and sorts each key's rows by time, stably. The result
/// owns a copy of the rows.
///
///     rolling(partition_by(sites, times, values), rows::centered(11), median())
template <detail::given_column Keys, detail::given_column Times, detail::given_column Values>
[[nodiscard]] auto partition_by(const Keys& keys, const Times& times, const Values& values) {
  const std::size_t size = detail::size_of(values);
  detail::report_any(detail::check_lengths(detail::size_of(keys), "keys", size));
  detail::report_any(detail::check_lengths(detail::size_of(times), "times", size));
  return detail::partitions(detail::column_of(keys), detail::column_of(times), detail::column_of(values),
                            size);
}

template <class Rows, detail::field_of<Rows> KeyOf, detail::field_of<Rows> TimeOf,
          detail::field_of<Rows> ValueOf = std::identity>
[[nodiscard]] auto partition_by(const Rows& rows, KeyOf key_of, TimeOf time_of, ValueOf value_of = {}) {
  return detail::partitions(detail::key_column_of(rows, key_of), detail::column_of(rows, time_of),
                            detail::column_of(rows, value_of), detail::size_of(rows));
}

/// One series whose rows come in any order: a partition with no key.
template <detail::given_column Times, detail::given_column Values>
[[nodiscard]] auto sort_by_time(const Times& times, const Values& values) {
  const std::size_t size = detail::size_of(values);
  detail::report_any(detail::check_lengths(detail::size_of(times), "times", size));
  return detail::partitions(static_cast<const detail::no_key*>(nullptr), detail::column_of(times),
                            detail::column_of(values), size);
}

template <class Rows, detail::field_of<Rows> TimeOf, detail::field_of<Rows> ValueOf = std::identity>
[[nodiscard]] auto sort_by_time(const Rows& rows, TimeOf time_of, ValueOf value_of = {}) {
  return detail::partitions(static_cast<const detail::no_key*>(nullptr), detail::column_of(rows, time_of),
                            detail::column_of(rows, value_of), detail::size_of(rows));
}

}  // namespace oriel
