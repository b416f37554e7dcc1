#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/container/ring.hpp>
#include <oriel/container/wide_heap.hpp>
#include <utility>

namespace oriel::detail {

/// Gives its items back by `<`, then by arrival. One that comes nearly in order costs O(1); only the
/// others go through a heap.
template <class T>
class sorted_queue {
 public:
  /// Each stray is less than some item of the ring, so the ring empties last.
  [[nodiscard]] bool empty() const { return in_order_.empty(); }
  [[nodiscard]] std::size_t size() const { return in_order_.size() + strays_.size(); }
  [[nodiscard]] std::size_t capacity() const { return in_order_.capacity(); }
  [[nodiscard]] const T& back() const { return in_order_.back(); }
  [[nodiscard]] const T& front() const { return stray_is_first() ? strays_[0].item : in_order_.front(); }

  /// About the item that comes after so many others, if there are more.
  [[nodiscard]] const T* upcoming(std::size_t others) const {
    return others < in_order_.size() ? &in_order_[in_order_.first() + others] : nullptr;
  }

  ORIEL_DETAIL_INLINE void push(T item) {
    if (empty() || !(item < back())) return in_order_.push(std::move(item));
    insert(T(std::move(item)));  // a second object, so that the first may stay in registers
  }

  ORIEL_DETAIL_INLINE T take() {
    if (stray_is_first()) return take_stray();
    T first = std::move(in_order_[in_order_.first()]);
    in_order_.drop_before(in_order_.first() + 1);
    return first;
  }

  void reserve(std::size_t count) {
    in_order_.reserve(count);
    strays_.reserve(in_order_.capacity());
  }

 private:
  static constexpr std::size_t longest_shift = 32;

  struct stray {
    T item{};
    std::uint64_t arrival = 0;

    /// Reversed, since a heap puts the greatest first.
    bool operator<(const stray& other) const {
      return other.item < item || (!(item < other.item) && other.arrival < arrival);
    }
  };

  /// On a tie the ring's item arrived first.
  [[nodiscard]] bool stray_is_first() const {
    return !strays_.empty() && strays_[0].item < in_order_.front();
  }

  ORIEL_DETAIL_NOINLINE void insert(T&& item) {
    std::size_t place = in_order_.last() - 1;
    if (in_order_.size() > longest_shift && item < in_order_[place - longest_shift])
      return detail::add_to_heap(strays_, {std::move(item), arrivals_++});
    in_order_.push(std::move(in_order_[place]));
    for (; place != in_order_.first() && item < in_order_[place - 1]; --place)
      in_order_[place] = std::move(in_order_[place - 1]);
    in_order_[place] = std::move(item);
  }

  ORIEL_DETAIL_NOINLINE T take_stray() { return detail::take_top(strays_).item; }

  ring<T> in_order_;
  heap_stack<stray> strays_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace oriel::detail
