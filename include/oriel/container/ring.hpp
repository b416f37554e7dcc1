#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <optional>
#include <oriel/container/heap_array.hpp>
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

/// A queue whose items keep their numbers: it holds those from `first()` up to `last()`.
template <class T>
class ring {
 public:
  [[nodiscard]] std::size_t first() const { return first_; }
  [[nodiscard]] std::size_t last() const { return last_; }
  [[nodiscard]] bool empty() const { return first_ == last_; }
  [[nodiscard]] std::size_t size() const { return last_ - first_; }
  [[nodiscard]] std::size_t capacity() const { return items_.size(); }
  [[nodiscard]] const T& front() const { return (*this)[first_]; }
  [[nodiscard]] const T& back() const { return (*this)[last_ - 1]; }

  const T& operator[](std::size_t number) const { return *items_[number & mask_]; }
  T& operator[](std::size_t number) { return *items_[number & mask_]; }

  ORIEL_DETAIL_INLINE void push(T item) {
    if (last_ - first_ > mask_ || items_.empty()) [[unlikely]]
      reserve(last_ - first_ + 1);
    items_[last_ & mask_].held = std::move(item);
    ++last_;
  }

  /// Adds `make(0)` to `make(count - 1)`, or nothing if one of them throws.
  ORIEL_DETAIL_INLINE void push_each(std::size_t count, auto make) {
    reserve(size() + count);
    for (std::size_t done = 0; done < count;) {
      holder<T>* at = items_.data() + ((last_ + done) & mask_);
      const auto room = static_cast<std::size_t>(items_.data() + items_.size() - at);
      for (const std::size_t end = lesser(count, done + room); done < end; ++done) (at++)->held = make(done);
    }
    last_ += count;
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

  ORIEL_DETAIL_INLINE void reserve(std::size_t count) {
    if (count > items_.size()) grow(count);
  }

 private:
  ORIEL_DETAIL_NOINLINE void grow(std::size_t count) {
    heap_array<holder<T>> grown(std::bit_ceil(lesser(count, highest<std::size_t> / 2)));
    for (std::size_t number = first_; number != last_; ++number) {
      grown[number & (grown.size() - 1)] = std::move(items_[number & mask_]);
    }
    items_ = std::move(grown);
    mask_ = items_.size() - 1;
  }

  heap_array<holder<T>> items_;
  std::size_t mask_ = 0;
  std::size_t first_ = 0;
  std::size_t last_ = 0;
};

}  // namespace oriel::detail
