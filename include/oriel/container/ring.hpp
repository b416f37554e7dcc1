#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <optional>
#include <oriel/container/storage.hpp>
#include <oriel/core/compiler.hpp>
#include <oriel/core/integer.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Holds a `T`, even one with no default constructor. Unlike a `bool`, it can stand in a vector.
template <class T>
struct holder {
  std::conditional_t<std::default_initializable<T>, T, std::optional<T>> held{};

  ORIEL_DETAIL_INLINE const T& operator*() const {
    if constexpr (std::default_initializable<T>) {
      return held;
    } else {
      return *held;
    }
  }
  ORIEL_DETAIL_INLINE T& operator*() { return const_cast<T&>(*std::as_const(*this)); }

  void serialize(auto& archive) {
    archive(held);
    if constexpr (!std::default_initializable<T>) archive.expect(held.has_value());
  }
};

namespace no_adl {
/// The number of the first item for which `is_before` is false. All for which it is true come first.
ORIEL_DETAIL_INLINE std::size_t partition_point_of(const auto& items, auto is_before) {
  std::size_t number = items.first();
  if (items.empty()) return number;
  for (std::size_t left = items.size(); left > 1; left -= left / 2)
    number += is_before(items[number + left / 2]) ? left / 2 : 0;
  return number + (is_before(items[number]) ? 1 : 0);
}
}  // namespace no_adl

/// A queue whose items keep their numbers: it holds those from `first()` up to `last()`. A fixed
/// `Capacity` is a power of two, which the caller must not exceed.
template <class T, std::size_t Capacity = on_heap>
class ring {
 public:
  [[nodiscard]] std::size_t first() const { return first_; }
  [[nodiscard]] std::size_t last() const { return last_; }
  [[nodiscard]] bool empty() const { return first_ == last_; }
  [[nodiscard]] std::size_t size() const { return last_ - first_; }
  [[nodiscard]] std::size_t capacity() const { return items_.size(); }
  [[nodiscard]] const T& front() const { return (*this)[first_]; }
  [[nodiscard]] const T& back() const { return (*this)[last_ - 1]; }

  const T& operator[](std::size_t number) const { return *items_.data()[number & mask()]; }
  T& operator[](std::size_t number) { return *items_.data()[number & mask()]; }

  ORIEL_DETAIL_INLINE void push(T item) {
    reserve(size() + 1);
    items_.data()[last_ & mask()].held = std::move(item);
    ++last_;
  }

  /// Its number is one less than the first, and may wrap round.
  void push_front(T item) {
    reserve(size() + 1);
    items_.data()[(first_ - 1) & mask()].held = std::move(item);
    --first_;
  }

  /// Adds `make(0)` to `make(count - 1)`, or nothing if one of them throws.
  ORIEL_DETAIL_INLINE void push_each(std::size_t count, auto make) {
    reserve(size() + count);
    for (std::size_t done = 0; done < count;) {
      holder<T>* at = items_.data() + ((last_ + done) & mask());
      const auto room = static_cast<std::size_t>(items_.data() + items_.size() - at);
      for (const std::size_t end = lesser(count, done + room); done < end; ++done) (at++)->held = make(done);
    }
    last_ += count;
  }

  ORIEL_DETAIL_INLINE void prefetch(std::size_t number) const {
    detail::prefetch(items_.data(), number & mask());
  }

  ORIEL_DETAIL_INLINE T take() { return std::move((*this)[first_++]); }

  /// Puts `item` before the one that has this number, and moves the later ones up.
  void insert(std::size_t number, T item) {
    extend_to(last_ + 1);
    for (std::size_t later = last_ - 1; later != number; --later)
      items_.data()[later & mask()] = std::move(items_.data()[(later - 1) & mask()]);
    items_.data()[number & mask()].held = std::move(item);
  }

  [[nodiscard]] std::size_t partition_point(auto is_before) const {
    return detail::partition_point_of(*this, is_before);
  }

  /// Forgets the items before `number`. If that is all of them, the next item takes that number.
  void drop_before(std::size_t number) {
    first_ = larger(first_, number);
    last_ = larger(last_, number);
  }

  /// Forgets the items from `number` on.
  void drop_from(std::size_t number) { last_ = number; }

  /// Adds items up to `number`, which hold whatever was there.
  void extend_to(std::size_t number) {
    reserve(number - first_);
    last_ = number;
  }

  void clear() { first_ = last_ = 0; }

  ORIEL_DETAIL_INLINE void reserve([[maybe_unused]] std::size_t count) {
    if constexpr (Capacity == on_heap) {
      if (count > items_.size()) [[unlikely]]
        grow(count);
    }
  }

 private:
  [[nodiscard]] std::size_t mask() const { return items_.size() - 1; }

  ORIEL_DETAIL_NOINLINE void grow(std::size_t count) {
    heap_array<holder<T>> grown(std::bit_ceil(lesser(count, highest<std::size_t> / 2)));
    for (std::size_t number = first_; number != last_; ++number) {
      grown[number & (grown.size() - 1)] = std::move(items_[number & mask()]);
    }
    items_ = std::move(grown);
  }

  storage<holder<T>, Capacity> items_;
  std::size_t first_ = 0;
  std::size_t last_ = 0;
};

}  // namespace oriel::detail
