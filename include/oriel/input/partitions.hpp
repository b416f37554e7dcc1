#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <oriel/core/key.hpp>
#include <oriel/core/time.hpp>
#include <oriel/input/check.hpp>
#include <oriel/input/column.hpp>
#include <ranges>
#include <utility>
#include <vector>

namespace oriel {
namespace detail {

struct no_key {};

/// Rows grouped by key, and in time order within each key.
template <class Key, class Time, class Cell>
struct grouped_rows {
  std::vector<Key> keys;             // in order of first appearance
  std::vector<std::size_t> offsets;  // key k has rows [offsets[k], offsets[k + 1])
  std::vector<std::size_t> origins;  // where each row stood in the input
  std::vector<Time> times;
  std::vector<Cell> values;
};

template <class Key, class Time, class Cell>
class partitions {
 public:
  /// Each step frees its scratch before the next allocates, which keeps the peak at 24 bytes a row
  /// for 8-byte times and values.
  template <class Keys, class Times, class Values>
  partitions(const Keys& keys, const Times& times, const Values& values, std::size_t size) {
    require_time<Time>();
    if constexpr (std::same_as<Key, no_key>) {
      contents_.keys.resize(1);
      contents_.offsets = {0, size};
      contents_.origins.resize(size);
      std::iota(contents_.origins.begin(), contents_.origins.end(), std::size_t{0});
    } else {
      group(keys, size);
    }
    gather(times, contents_.times);
    if (!in_order()) {
      contents_.times = std::vector<Time>();
      sort_origins(times);
      gather(times, contents_.times);
    }
    gather(values, contents_.values);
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

  /// A counting sort of the row numbers by key.
  template <class Keys>
  void group(const Keys& keys, std::size_t size) {
    key_map<Key, std::size_t> numbers;
    std::vector<std::size_t> number_of_row;
    number_of_row.reserve(size);
    std::vector<std::size_t>& offsets = contents_.offsets;
    for (std::size_t row = 0; row < size; ++row) {
      const auto& cell = keys[row];
      const key_view_t<Key> key = cell;
      detail::require_comparable(key);
      auto found = numbers.find(key);
      if (found == numbers.end()) {
        found = numbers.emplace(key, offsets.size()).first;
        contents_.keys.emplace_back(key);
        offsets.push_back(0);
      }
      number_of_row.push_back(found->second);
      ++offsets[found->second];
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    contents_.origins.resize(size);
    for (std::size_t row = size; row-- > 0;) contents_.origins[--offsets[number_of_row[row]]] = row;
    offsets.push_back(size);
  }

  template <class Column, class T>
  void gather(const Column& column, std::vector<T>& into) const {
    into.reserve(size());
    for (const std::size_t row : contents_.origins) into.push_back(column[row]);
  }

  [[nodiscard]] bool in_order() const {
    const Time* times = contents_.times.data();
    for (std::size_t key = 0; key < contents_.keys.size(); ++key) {
      if (!std::is_sorted(times + contents_.offsets[key], times + contents_.offsets[key + 1])) return false;
    }
    return true;
  }

  template <class Times>
  void sort_origins(const Times& times) {
    std::vector<std::pair<ticks, std::size_t>> order;  // the row number breaks ties, so the sort is stable
    for (std::size_t key = 0; key < contents_.keys.size(); ++key) {
      std::size_t* origins = contents_.origins.data() + contents_.offsets[key];
      const std::size_t count = contents_.offsets[key + 1] - contents_.offsets[key];
      if (count > order.capacity()) order = decltype(order)();
      order.resize(count);
      for (std::size_t row = 0; row < count; ++row)
        order[row] = {to_ticks<Time>(times[origins[row]]), origins[row]};
      std::sort(order.begin(), order.end());
      for (std::size_t row = 0; row < count; ++row) origins[row] = order[row].second;
    }
  }

  grouped_rows<Key, Time, Cell> contents_;
};

template <class Keys, class Times, class Values>
partitions(Keys, Times, Values, std::size_t)
    -> partitions<owned_key_t<cell_t<Keys>>, cell_t<Times>, cell_t<Values>>;

}  // namespace detail

/// Groups rows that come in any order by key, and sorts each key's rows by time, stably. The result
/// owns a copy of the rows.
///
///     rolling(partition_by(sites, times, values), rows::centered(11), median())
template <detail::column_range Keys, detail::column_range Times, detail::column_range Values>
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
  return detail::partitions(detail::column_of(rows, key_of), detail::column_of(rows, time_of),
                            detail::column_of(rows, value_of), detail::size_of(rows));
}

/// One series whose rows come in any order: a partition with no key.
template <detail::column_range Times, detail::column_range Values>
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
