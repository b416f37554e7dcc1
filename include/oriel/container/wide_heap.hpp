// A heap with the greatest on top. The standard's takes several times as long to compile.
#pragma once

#include <cstddef>
#include <oriel/container/heap_stack.hpp>
#include <oriel/core/compiler.hpp>
#include <oriel/core/integer.hpp>
#include <utility>

namespace oriel::detail {

/// Each level of a large heap is a wait for memory, so it has few.
inline constexpr std::size_t heap_children = 4;

/// Puts `item` in the free place `at`, or above it.
template <class Item>
ORIEL_DETAIL_INLINE void sift_up(Item* heap, std::size_t at, Item item) {
  for (; at > 0 && heap[(at - 1) / heap_children] < item; at = (at - 1) / heap_children)
    heap[at] = std::move(heap[(at - 1) / heap_children]);
  heap[at] = std::move(item);
}

/// Gives the top of `size` items, and takes `item` in its place.
template <class Item>
ORIEL_DETAIL_NOINLINE Item replace_top(Item* heap, std::size_t size, Item item) {
  const auto greater_of = [heap](std::size_t a, std::size_t b) {
    return a + (b - a) * std::size_t{heap[a] < heap[b]};
  };
  Item top = std::move(heap[0]);
  std::size_t at = 0;
  for (std::size_t child = 1; child < size; at = child, child = heap_children * child + 1) {
    for (std::size_t line = 0; line < 3; ++line) detail::prefetch(heap, heap_children * child + 1 + 8 * line);
    if (child + heap_children <= size) [[likely]] {
      child = greater_of(greater_of(child, child + 1), greater_of(child + 2, child + 3));
    } else {
      child = greater_of(child, greater_of(lesser(child + 1, size - 1), size - 1));
    }
    if (!(item < heap[child])) break;
    heap[at] = std::move(heap[child]);
  }
  heap[at] = std::move(item);
  return top;
}

template <class Item>
ORIEL_DETAIL_INLINE void add_to_heap(heap_stack<Item>& heap, Item item) {
  heap.push({});
  detail::sift_up(heap.data(), heap.size() - 1, std::move(item));
}

template <class Item>
Item take_top(heap_stack<Item>& heap) {
  Item last = heap.pop();
  if (heap.empty()) return last;
  return detail::replace_top(heap.data(), heap.size(), std::move(last));
}

template <class Item>
ORIEL_DETAIL_NOINLINE void heap_sort(Item* items, std::size_t count) {
  for (std::size_t size = 1; size < count; ++size) detail::sift_up(items, size, items[size]);
  while (count-- > 1) items[count] = detail::replace_top(items, count, items[count]);
}

}  // namespace oriel::detail
