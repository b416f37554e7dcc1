#pragma once

#include <oriel/core/compiler.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Owns a `T` on the heap, or nothing. A copy has its own, which `new_copy` makes if `T` is a base class.
template <class T>
class box {
 public:
  box() = default;
  explicit box(T value) : held_(new T(std::move(value))) {}
  explicit box(T* made) : held_(made) {}
  ORIEL_DETAIL_INLINE box(const box& other) : held_(other ? copy_of(*other) : nullptr) {}
  box(box&& other) noexcept : held_(std::exchange(other.held_, nullptr)) {}
  box& operator=(const box& other) {
    if (this != &other) *this = box(other);
    return *this;
  }
  box& operator=(box&& other) noexcept {
    box taken(std::move(other));
    std::swap(held_, taken.held_);
    return *this;
  }
  ~box() {
    if (held_ != nullptr) destroy(held_);
  }

  T& emplace() { return *(*this = box(T())); }

  explicit operator bool() const { return held_ != nullptr; }
  T& operator*() { return *held_; }
  const T& operator*() const { return *held_; }
  T* operator->() { return held_; }
  const T* operator->() const { return held_; }

 private:
  ORIEL_DETAIL_NOINLINE static T* copy_of(const T& held) {
    if constexpr (std::is_abstract_v<T>) {
      return held.new_copy();
    } else {
      return new T(held);
    }
  }
  ORIEL_DETAIL_NOINLINE static void destroy(T* held) { delete held; }

  T* held_ = nullptr;
};

/// Has the members of a `box`, but its `T` is always there, in the object.
template <class T>
struct unboxed {
  T held;

  T& emplace() { return held; }
  explicit operator bool() const { return true; }
  T& operator*() { return held; }
  T* operator->() { return &held; }
  const T* operator->() const { return &held; }
};

}  // namespace oriel::detail
