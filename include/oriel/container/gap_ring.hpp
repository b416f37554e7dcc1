#pragma once

#include <cstddef>
#include <oriel/container/ring.hpp>
#include <utility>

namespace oriel::detail {

/// A ring that is also a gap buffer: an insertion costs only its distance from the one before.
template <class T>
class gap_ring {
 public:
  [[nodiscard]] std::size_t first() const { return items_.first(); }
  [[nodiscard]] std::size_t last() const { return items_.last() - gap_size_; }
  [[nodiscard]] bool empty() const { return first() == last(); }
  [[nodiscard]] std::size_t size() const { return last() - first(); }
  /// Whether `push` would have to make room.
  [[nodiscard]] bool is_full() const { return items_.size() == items_.capacity(); }
  [[nodiscard]] const T& front() const { return (*this)[first()]; }
  [[nodiscard]] const T& back() const { return (*this)[last() - 1]; }

  const T& operator[](std::size_t number) const { return items_[place_of(number)]; }
  T& operator[](std::size_t number) { return items_[place_of(number)]; }

  ORIEL_DETAIL_INLINE void push(T item) {
    items_.push(std::move(item));
    items_.prefetch(items_.last() + 3);
  }

  /// Puts `item` before the one that has this number. The later ones' numbers go up.
  void insert(std::size_t number, T item) {
    if (number == last()) return push(std::move(item));
    if (gap_size_ == 0) {
      items_.reserve(size() + 1);
      gap_ = last();
      gap_size_ = lesser((gap_ - number) / 8 + 1, items_.capacity() - items_.size());
      items_.extend_to(gap_ + gap_size_);
    }
    move_gap_to(number);
    items_[gap_++] = std::move(item);
    --gap_size_;
  }

  void erase(std::size_t number) {
    gap_size_ == 0 ? void(gap_ = number) : move_gap_to(number);
    ++gap_size_;
  }

  /// For a number up to `last()`.
  void drop_before(std::size_t number) {
    gap_ = larger(gap_, number);
    items_.drop_before(number);
  }

  void reserve(std::size_t count) { items_.reserve(count); }

 private:
  [[nodiscard]] std::size_t place_of(std::size_t number) const {
    return number + (number < gap_ ? 0 : gap_size_);
  }

  void move_gap_to(std::size_t number) {
    for (; gap_ > number; --gap_) items_[gap_ - 1 + gap_size_] = std::move(items_[gap_ - 1]);
    for (; gap_ < number; ++gap_) items_[gap_] = std::move(items_[gap_ + gap_size_]);
  }

  ring<T> items_;
  std::size_t gap_ = 0;  // the number of the item after it
  std::size_t gap_size_ = 0;
};

}  // namespace oriel::detail
