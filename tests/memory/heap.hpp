// Counts what is on the heap. heap.cpp replaces operator new, so these tests are a program of their own.
#pragma once

#include <cstddef>

namespace trial {

struct heap_use {
  std::size_t allocations = 0;
  std::size_t held = 0;
  std::size_t peak = 0;
  std::size_t fails_at = 0;  // the allocation that would bring `allocations` to this throws
};

heap_use& heap();

/// What a call adds to the heap.
template <class Call>
heap_use use_of(Call call) {
  const heap_use before = heap();
  heap().peak = before.held;
  call();
  return {heap().allocations - before.allocations, heap().held - before.held, heap().peak - before.held};
}

struct discard {
  template <class... Cell>
  void operator()(const Cell&... /*cells*/) const {}
};

}  // namespace trial
