#include "memory/heap.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

trial::heap_use& trial::heap() {
  static heap_use use;
  return use;
}

namespace {

using trial::heap;

// Precedes each block, so that operator delete knows what it frees.
struct block_header {
  void* start;
  std::size_t size;
};

void* allocate(std::size_t size, std::size_t alignment) {
  if (heap().allocations + 1 == heap().fails_at) {
    heap().fails_at = 0;
    throw std::bad_alloc();
  }
  std::size_t space = size + alignment;
  const block_header header{std::malloc(sizeof(block_header) + space), size};
  if (header.start == nullptr) {
    std::abort();
  }
  void* block = static_cast<std::byte*>(header.start) + sizeof header;
  std::align(alignment, size, block, space);
  std::memcpy(static_cast<std::byte*>(block) - sizeof header, &header, sizeof header);
  ++heap().allocations;
  heap().held += size;
  heap().peak = std::max(heap().peak, heap().held);
  return block;
}

void release(void* block) {
  if (block != nullptr) {
    block_header header{};
    std::memcpy(&header, static_cast<std::byte*>(block) - sizeof header, sizeof header);
    heap().held -= header.size;
    std::free(header.start);
  }
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}
void* operator new[](std::size_t size) { return operator new(size); }
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  release(block);
}
void operator delete[](void* block) noexcept { release(block); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { release(block); }
