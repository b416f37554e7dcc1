#pragma once

#include <cstddef>
#include <oriel/container/heap_array.hpp>
#include <utility>

namespace oriel::detail {

/// Items side by side, which come and go at the end. One that has gone is not destroyed until it is replaced.
template <class T>
class heap_stack {
 public:
  heap_stack() = default;
  heap_stack(const heap_stack&) = default;
  heap_stack(heap_stack&& other) noexcept
      : items_(std::move(other.items_)), size_(std::exchange(other.size_, 0)) {}
  heap_stack& operator=(const heap_stack&) = default;
  heap_stack& operator=(heap_stack&& other) noexcept {
    items_ = std::move(other.items_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~heap_stack() = default;

  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t size() const { return size_; }
  [[nodiscard]] ORIEL_DETAIL_INLINE bool empty() const { return size_ == 0; }
  [[nodiscard]] ORIEL_DETAIL_INLINE T* data() { return items_.data(); }
  [[nodiscard]] ORIEL_DETAIL_INLINE T* begin() { return items_.data(); }
  [[nodiscard]] ORIEL_DETAIL_INLINE T* end() { return items_.data() + size_; }
  [[nodiscard]] ORIEL_DETAIL_INLINE const T* begin() const { return items_.data(); }
  [[nodiscard]] ORIEL_DETAIL_INLINE const T* end() const { return items_.data() + size_; }
  [[nodiscard]] ORIEL_DETAIL_INLINE const T& back() const { return items_[size_ - 1]; }
  ORIEL_DETAIL_INLINE T& operator[](std::size_t at) { return items_[at]; }
  ORIEL_DETAIL_INLINE const T& operator[](std::size_t at) const { return items_[at]; }

  ORIEL_DETAIL_INLINE void push(T item) {
    items_.grow_to_at_least(size_ + 1);
    items_[size_] = std::move(item);
    ++size_;
  }
  ORIEL_DETAIL_INLINE T pop() { return std::move(items_[--size_]); }

  void clear() { size_ = 0; }
  void reserve(std::size_t count) { items_.grow_to(count); }

  /// It grows only as items are really read, so a false length allocates nothing.
  template <class Archive>
  void serialize(Archive& archive) {
    const std::size_t count = archive.length(size_);
    if constexpr (Archive::loading) clear();
    for (std::size_t at = 0; at < count; ++at) {
      if constexpr (Archive::loading) push({});
      archive.element(items_[at]);
    }
  }

 private:
  heap_array<T> items_;
  std::size_t size_ = 0;
};

}  // namespace oriel::detail
