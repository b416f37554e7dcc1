// Where an operator keeps each key's state.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <oriel/container/heap_stack.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/core/exceptions.hpp>
#include <oriel/input/key_numbers.hpp>
#include <oriel/live/sink.hpp>
#include <utility>
#include <vector>

namespace oriel::detail {

/// A `State` for each key, under the key's number. They lie in pages, so none moves as keys are added.
template <class Key, class State>
class key_table {
 public:
  struct entry {
    std::uint64_t appearance : 61 = 0;  // in the order in which keys came
    bool is_vacant : 1 = true;
    bool is_closing : 1 = false;  // it has been erased, and only has results left to give
    bool is_queued : 1 = false;   // the scheduler has it among those with a result
    holder<State> state;
  };

  /// The keys that can be found.
  [[nodiscard]] std::size_t size() const { return numbers_.size() - closing_; }
  /// Every number in use is below this.
  [[nodiscard]] key_number end() const { return numbers_.end(); }

  [[nodiscard]] ORIEL_DETAIL_INLINE key_number find(key_view_t<Key> key) const {
    if constexpr (!hashable<Key>) detail::require_comparable(key);
    return numbers_.find(key);
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE decltype(auto) key_of(key_number number) const {
    return numbers_[number];
  }

  ORIEL_DETAIL_INLINE entry& entry_of(key_number number) {
    return pages_[number / page_size][number % page_size];
  }
  [[nodiscard]] const entry& entry_of(key_number number) const {
    return pages_[number / page_size][number % page_size];
  }
  ORIEL_DETAIL_INLINE State& operator[](key_number number) { return *entry_of(number).state; }
  const State& operator[](key_number number) const { return *entry_of(number).state; }

  /// Takes a key that it lacks. Copying a state runs the code of a user's cursor or aggregator, which may
  /// throw.
  ORIEL_DETAIL_INLINE key_number insert(key_view_t<Key> key, const State& state) {
    if (end() / page_size == pages_.size() && numbers_.size() == end()) [[unlikely]]
      pages_.push(heap_array<entry>(page_size));
    const key_number number = numbers_.insert(key);
    entry& added = entry_of(number);
    detail::on_failure([&] { added.state.held = state; }, [&] { numbers_.erase(number); });
    added.appearance = ++appearances_ & (highest<std::uint64_t> >> 3U);
    added.is_vacant = false;
    return number;
  }

  /// The entry stays until it is erased, but its key counts as new if it comes again.
  void close(key_number number) {
    numbers_.hide(number);
    entry_of(number).is_closing = true;
    ++closing_;
  }

  void erase(key_number number) {
    entry& old = entry_of(number);
    numbers_.erase(number, old.is_closing);
    closing_ -= old.is_closing ? 1 : 0;
    [[maybe_unused]] const holder<State> freed = std::move(old.state);  // takes the state's memory with it
    old.is_vacant = true;
    old.is_closing = false;
  }

  void reserve(std::size_t keys) {
    numbers_.reserve(keys);
    pages_.reserve(keys / page_size + 1);
  }

  /// The numbers in use, in order of appearance.
  [[nodiscard]] std::vector<key_number> in_order() const {
    std::vector<key_number> numbers;
    for (key_number number = 0; number < end(); ++number) {
      if (!entry_of(number).is_vacant) numbers.push_back(number);
    }
    // Only a number that was reused can be out of order.
    if (appearances_ != end()) {
      std::sort(numbers.begin(), numbers.end(),
                [&](key_number a, key_number b) { return entry_of(a).appearance < entry_of(b).appearance; });
    }
    return numbers;
  }

 private:
  static constexpr key_number page_size = 64;

  key_numbers<Key> numbers_;
  heap_stack<heap_array<entry>> pages_;
  std::uint64_t appearances_ = 0;
  std::size_t closing_ = 0;
};

/// The table of a stream without keys: its one key has the number 0, and is always there.
template <class State>
class key_table<no_key, State> {
 public:
  struct entry {
    holder<State> state;
  };

  constexpr explicit key_table(State state) : entry_{{std::move(state)}} {}

  static constexpr key_number end() { return 1; }
  static constexpr key_number find(no_key /*key*/) { return 0; }
  static no_key key_of(key_number /*number*/) { return {}; }
  entry& entry_of(key_number /*number*/) { return entry_; }
  State& operator[](key_number /*number*/) { return *entry_.state; }
  const State& operator[](key_number /*number*/) const { return *entry_.state; }

 private:
  entry entry_;
};

}  // namespace oriel::detail
