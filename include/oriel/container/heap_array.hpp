// Each type that a std::vector holds costs about eighty functions to compile, and a keyed stream has a dozen
// such types.
#pragma once

#include <cstddef>
#include <oriel/core/compiler.hpp>
#include <utility>

namespace oriel::detail {

/// Owns as many items as were asked for, each of which starts as `T{}`. A copy has its own.
template <class T>
class heap_array {
 public:
  heap_array() = default;
  explicit heap_array(std::size_t count) : items_(count == 0 ? nullptr : new T[count]()), size_(count) {}
  heap_array(const heap_array& other) : heap_array(other.size_) {
    for (std::size_t at = 0; at < size_; ++at) items_[at] = T(other.items_[at]);
  }
  heap_array(heap_array&& other) noexcept { swap(other); }
  heap_array& operator=(const heap_array& other) {
    if (this != &other) heap_array(other).swap(*this);
    return *this;
  }
  heap_array& operator=(heap_array&& other) noexcept {
    heap_array(std::move(other)).swap(*this);
    return *this;
  }
  ~heap_array() { delete[] items_; }

  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t size() const { return size_; }
  [[nodiscard]] ORIEL_DETAIL_INLINE bool empty() const { return size_ == 0; }
  [[nodiscard]] ORIEL_DETAIL_INLINE T* data() { return items_; }
  [[nodiscard]] ORIEL_DETAIL_INLINE const T* data() const { return items_; }
  ORIEL_DETAIL_INLINE T& operator[](std::size_t at) { return items_[at]; }
  ORIEL_DETAIL_INLINE const T& operator[](std::size_t at) const { return items_[at]; }

  /// Keeps the items that it has.
  ORIEL_DETAIL_INLINE void grow_to(std::size_t count) {
    if (count > size_) [[unlikely]]
      move_to(count);
  }

  /// The same in amortised O(1), for an array that grows a little at a time.
  ORIEL_DETAIL_INLINE void grow_to_at_least(std::size_t count) {
    if (count > size_) [[unlikely]]
      move_to(count / 2 < size_ ? 2 * size_ : count);
  }

 private:
  ORIEL_DETAIL_NOINLINE void move_to(std::size_t count) {
    heap_array grown(count);
    for (std::size_t at = 0; at < size_; ++at) grown.items_[at] = std::move(items_[at]);
    swap(grown);
  }

  ORIEL_DETAIL_INLINE void swap(heap_array& other) noexcept {
    T* const items = items_;
    const std::size_t size = size_;
    items_ = other.items_;
    size_ = other.size_;
    other.items_ = items;
    other.size_ = size;
  }

  T* items_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace oriel::detail
