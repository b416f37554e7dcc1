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
  /// The first item and the last are always in the ring.
  [[nodiscard]] bool empty() const { return in_order_.empty(); }
  [[nodiscard]] ORIEL_DETAIL_INLINE const T& front() const { return in_order_.front(); }

  ORIEL_DETAIL_INLINE void push(T item) {
    if (empty()) return in_order_.push(std::move(item));
    if constexpr (std::is_trivially_copyable_v<T> && std::default_initializable<T>) {
      // Whether it goes before the last is as good as random, so that takes no branch.
      const std::size_t last = in_order_.last();
      const bool is_far_back = item < in_order_[last - 2];
      const bool has_two = in_order_.size() > 1;
      if (!(is_far_back & has_two)) [[likely]] {
        const bool goes_before = item < back();
        in_order_.push(back());
        in_order_[last - (goes_before ? 1 : 0)] = item;
        return;
      }
    } else if (!(item < back())) {
      return in_order_.push(std::move(item));
    }
    insert(T(std::move(item)));  // a second object, so that the first may stay in registers
  }

  /// Replaces an item that ties with this one, and gives whether there was one. A queue that is filled in
  /// this way has no heap, so that it can be searched.
  bool push_or_replace(T item) {
    const bool is_last = empty() || back() < item;
    const std::size_t number =
        is_last ? in_order_.last() : in_order_.partition_point([&](const T& held) { return held < item; });
    const bool replaces = !is_last && !(item < in_order_[number]);
    replaces ? void(in_order_[number] = std::move(item)) : in_order_.insert(number, std::move(item));
    return replaces;
  }

  ORIEL_DETAIL_INLINE T take() {
    T first = in_order_.take();
    if (strays_ && !strays_->heap.empty()) [[unlikely]]
      admit_stray();
    return first;
  }

  /// Frees its memory if it is empty and has once been long.
  ORIEL_DETAIL_INLINE void shrink() {
    if (in_order_.capacity() > 2 * longest_shift && empty()) [[unlikely]]
      free();
  }

  void reserve(std::size_t count) {
    in_order_.reserve(count);
    if (count > longest_shift) (strays_ ? *strays_ : strays_.emplace()).heap.reserve(count);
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

  ORIEL_DETAIL_NOINLINE void insert(T&& item) {
    std::size_t number = in_order_.last() - 1;
    if (in_order_.size() > longest_shift && item < in_order_[number - longest_shift]) {
      if (item < front()) return in_order_.push_front(std::move(item));
      stray_heap& strays = strays_ ? *strays_ : strays_.emplace();
      return strays.heap.push({std::move(item), strays.arrivals++}, unwatched{});
    }
    in_order_.reserve(in_order_.size() + 1);
    in_order_.push(std::move(in_order_[number]));
    for (; number != in_order_.first() && item < in_order_[number - 1]; --number)
      in_order_[number] = std::move(in_order_[number - 1]);
    in_order_[number] = std::move(item);
  }

  [[nodiscard]] const T& back() const { return in_order_.back(); }
  ORIEL_DETAIL_COLD void free() { *this = {}; }

  /// On a tie the ring's item arrived first.
  ORIEL_DETAIL_NOINLINE void admit_stray() {
    if (!(strays_->heap.top().item < front())) return;
    in_order_.push_front(strays_->heap.top().item);
    strays_->heap.erase(0, unwatched{});
  }

  ring<T> in_order_;
  box<stray_heap> strays_;
};

}  // namespace oriel::detail
