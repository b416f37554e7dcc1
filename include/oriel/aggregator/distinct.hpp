// Aggregators that count how often each value comes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/container/indexed_heap.hpp>
#include <oriel/core/key.hpp>
#include <oriel/input/key_numbers.hpp>
#include <oriel/math/number.hpp>
#include <oriel/protocol/aggregator.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel {
namespace detail {

/// Numbers the values that are present, and counts each.
template <class Key>
class value_counts {
 public:
  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] key_number end() const { return keys_.end(); }
  [[nodiscard]] Key value(key_number number) const { return keys_[number]; }
  [[nodiscard]] std::uint64_t count(key_number number) const { return counts_[number]; }

  key_number add(key_view_t<Key> value, std::uint64_t count = 1) {
    key_number number = keys_.find(value);
    if (number == no_number) {
      counts_.resize(std::size_t{keys_.end()} + 1);
      number = keys_.insert(value);
    }
    counts_[number] += count;
    return number;
  }

  key_number remove(key_view_t<Key> value) {
    const key_number number = keys_.find(value);
    require(number != no_number, "a value left a window that it never entered; its == must hold for a copy");
    if (--counts_[number] == 0) keys_.erase(number);
    return number;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    std::vector<std::pair<Key, std::uint64_t>> present;
    for (key_number number = 0; number < end(); ++number) {
      if (counts_[number] > 0) present.emplace_back(keys_[number], counts_[number]);
    }
    archive(present);
    if constexpr (Archive::loading) {
      *this = {};
      for (const auto& [each, times] : present) {
        archive.expect(times > 0 && keys_.find(each) == no_number);
        add(each, times);
      }
    }
  }

 private:
  key_numbers<Key> keys_;
  std::vector<std::uint64_t> counts_;  // by number
};

/// The same results from sorted values, which need no heap. O(w) a window.
template <bool Mode>
struct runs_of_sorted {
  template <class Sorted, class Value = std::remove_cvref_t<decltype(std::declval<const Sorted&>()[0])>>
  static auto select(const Sorted& sorted) {
    std::size_t runs = 0;
    std::size_t longest = 0;
    std::size_t longest_start = 0;
    for (std::size_t start = 0, end = 0; start < sorted.size(); start = end, ++runs) {
      for (++end; end < sorted.size() && !(sorted[start] < sorted[end]);) ++end;
      if (end - start > longest) longest_start = start;
      longest = larger(longest, end - start);
    }
    if constexpr (Mode) {
      return Value(sorted[longest_start]);
    } else {
      return runs;
    }
  }

  static std::size_t empty_result()
    requires(!Mode)
  {
    return 0;
  }
};

template <class Value>
using counted_t = std::conditional_t<text_key<Value>, std::string, Value>;

template <class Value>
concept ordered_in_place = !text_key<Value> && requires(const Value& value) { value < value; };

template <class Key>
class distinct_counter final {
 public:
  void insert(key_view_t<Key> value) { counts_.add(value); }
  void erase(key_view_t<Key> value) { counts_.remove(value); }
  [[nodiscard]] std::size_t result() const { return counts_.size(); }
  static std::size_t empty_result() { return 0; }

  template <ordered_in_place Value, std::size_t Width>
  static constexpr runs_of_sorted<false> bind_to_width() {
    return {};
  }

  void serialize(auto& archive) { archive(counts_); }
  static void describe(auto& words) { words("count_distinct"); }

 private:
  value_counts<Key> counts_;
};

template <class Key>
class mode_finder final {
 public:
  void insert(key_view_t<Key> value) {
    const key_number number = counts_.add(value);
    counts_.count(number) == 1 ? enter(number) : move(number);
  }

  void erase(key_view_t<Key> value) {
    const key_number number = counts_.remove(value);
    counts_.count(number) == 0 ? heap_.erase(places_[number], noting_places()) : move(number);
  }

  [[nodiscard]] Key result() const {
    require(!heap_.empty(), "this checkpoint is damaged: its mode has no values");
    return heap_.top().value;
  }

  template <ordered_in_place Value, std::size_t Width>
  static constexpr runs_of_sorted<true> bind_to_width() {
    return {};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(counts_);
    if constexpr (Archive::loading) {
      heap_.clear();
      for (key_number number = 0; number < counts_.end(); ++number) enter(number);
    }
  }
  static void describe(auto& words) { words("mode"); }

 private:
  struct entry {
    std::uint64_t count;
    Key value;
    key_number number;
  };
  struct commonest_first {
    bool operator()(const entry& a, const entry& b) const {
      return a.count != b.count ? a.count > b.count : a.value < b.value;
    }
  };

  auto noting_places() {
    return [this](const entry& moved, std::size_t place) { places_[moved.number] = place; };
  }
  [[nodiscard]] entry entry_of(key_number number) const {
    return {counts_.count(number), counts_.value(number), number};
  }

  void enter(key_number number) {
    places_.resize(counts_.end());
    heap_.push(entry_of(number), noting_places());
  }
  void move(key_number number) { heap_.replace(places_[number], entry_of(number), noting_places()); }

  value_counts<Key> counts_;
  indexed_heap<entry, commonest_first> heap_;
  std::vector<std::size_t> places_;  // in the heap, by number
};

struct count_distinct_of {
  template <class Value, class Time>
  static constexpr distinct_counter<counted_t<Value>> bind_to() {
    return {};
  }
};

struct mode_of {
  template <class Value, class Time>
  static constexpr mode_finder<counted_t<Value>> bind_to() {
    require_order<Value>();
    return {};
  }
};

}  // namespace detail

/// The number of different values, of any type that can be a key. O(1) a row if it has a hash.
[[nodiscard]] constexpr detail::count_distinct_of count_distinct() { return {}; }

/// The most frequent value, and the least of them on a tie. O(log w) a row.
[[nodiscard]] constexpr detail::mode_of mode() { return {}; }

}  // namespace oriel
