#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <oriel/container/box.hpp>
#include <oriel/container/indexed_heap.hpp>
#include <oriel/container/ring.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Gives its items back by `<`, then by arrival. One that comes nearly in order costs O(1); only the
/// others go through a heap.
template <class T>
class sorted_queue {
 public:
  [[nodiscard]] bool empty() const { return items_.empty(); }
  /// Whether the next `append` would have to sort, or to make room.
  [[nodiscard]] ORIEL_DETAIL_INLINE bool is_filling() const {
    return unsorted_ == longest_shift ||
           items_.size() + (strays_ ? strays_->heap.size() : 0) >= items_.capacity();
  }

  /// For a queue that is sorted, and stays so.
  ORIEL_DETAIL_INLINE void push(T item) {
    if (empty() || !(item < items_.back())) return items_.push(std::move(item));
    append(std::move(item));
    sort_apart();
  }

  /// Like `push`, but it reads no other item, so a queue that has left the cache costs no wait. `sort` must
  /// come before `front` and `take`.
  ORIEL_DETAIL_INLINE void append(T item) {
    if (unsorted_ == longest_shift) [[unlikely]]
      sort_apart();
    items_.push(std::move(item));
    ++unsorted_;
  }

  ORIEL_DETAIL_INLINE void sort() {
    std::size_t end = items_.last() - unsorted_;
    for (; unsorted_ > 0; --unsorted_)
      end += place(std::move(items_[items_.last() - unsorted_]), end) ? 1 : 0;
    if (end != items_.last()) [[unlikely]] {
      items_.drop_from(end);
      admit_stray();
    }
  }

  /// Replaces an item that ties with this one, and gives whether there was one. A queue that is filled in
  /// this way has no heap, so that it can be searched.
  bool push_or_replace(T item) {
    sort();
    const bool is_last = empty() || items_.back() < item;
    const std::size_t number =
        is_last ? items_.last() : items_.partition_point([&](const T& held) { return held < item; });
    const bool replaces = !is_last && !(item < items_[number]);
    replaces ? void(items_[number] = std::move(item)) : items_.insert(number, std::move(item));
    return replaces;
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE const T& front() const { return items_.front(); }

  ORIEL_DETAIL_INLINE T take() {
    T first = items_.take();
    if (strays_ && !strays_->heap.empty()) [[unlikely]]
      admit_stray();
    return first;
  }

  /// For one that is empty: frees its memory if it has once been long.
  ORIEL_DETAIL_INLINE void shrink() {
    if (items_.capacity() > 2 * longest_shift) [[unlikely]]
      free();
  }

  void reserve(std::size_t count) {
    items_.reserve(count);
    if (count > longest_shift) strays().heap.reserve(count);
  }

 private:
  static constexpr std::size_t longest_shift = 32;

  struct stray {
    T item;
    std::uint64_t arrival = 0;
  };
  struct earlier {
    bool operator()(const stray& a, const stray& b) const {
      return a.item < b.item || (!(b.item < a.item) && a.arrival < b.arrival);
    }
  };
  struct stray_heap {
    indexed_heap<stray, earlier> heap;
    std::uint64_t arrivals = 0;
  };

  stray_heap& strays() { return strays_ ? *strays_ : strays_.emplace(); }
  ORIEL_DETAIL_NOINLINE void sort_apart() { sort(); }
  ORIEL_DETAIL_COLD void free() { *this = {}; }

  /// Puts an item among the sorted ones before `end`. Gives false if it has gone to the heap instead.
  ORIEL_DETAIL_INLINE bool place(T item, std::size_t end) {
    if constexpr (std::is_trivially_copyable_v<T> && std::default_initializable<T>) {
      // Whether it goes before the last is as good as random, so that takes no branch.
      const std::size_t sorted = end - items_.first();
      if ((std::size_t{item < items_[end - 2]} & std::size_t{sorted > 1}) == 0) [[likely]] {
        items_[end] = items_[end - 1];
        items_[end - (std::size_t{item < items_[end]} & std::size_t{sorted > 0})] = item;
        return true;
      }
    }
    return search_back(T(std::move(item)), end);  // a second object, so that the first may stay in registers
  }

  ORIEL_DETAIL_NOINLINE bool search_back(T&& item, std::size_t end) {
    if (end - items_.first() > longest_shift && item < items_[end - 1 - longest_shift]) {
      stray_heap& others = strays();
      others.heap.push({std::move(item), others.arrivals++}, unwatched{});
      return false;
    }
    for (; end != items_.first() && item < items_[end - 1]; --end) items_[end] = std::move(items_[end - 1]);
    items_[end] = std::move(item);
    return true;
  }

  /// On a tie the ring's item arrived first.
  ORIEL_DETAIL_NOINLINE void admit_stray() {
    if (!(strays_->heap.top().item < front())) return;
    items_.push_front(strays_->heap.top().item);
    strays_->heap.erase(0, unwatched{});
  }

  ring<T> items_;             // once sorted, the first item is always among these
  std::size_t unsorted_ = 0;  // how many at its end are as they came
  box<stray_heap> strays_;
};

}  // namespace oriel::detail
