#pragma once

#include <cstddef>
#include <oriel/container/heap_stack.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/core/compiler.hpp>
#include <oriel/core/integer.hpp>
#include <utility>

namespace oriel::detail {

/// For a heap whose entries are only ever taken from the top.
struct unwatched {
  void operator()(const auto& /*entry*/, std::size_t /*place*/) const {}
};

/// A heap that can remove any entry. `placed(entry, place)` is told of every move, so that the caller
/// can find an entry again. Four children a node make for fewer moves and fewer unpredictable branches.
template <class Entry, class Before>
class indexed_heap {
 public:
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] const Entry& top() const { return *entries_[0]; }
  const Entry& operator[](std::size_t place) const { return *entries_[place]; }

  void push(Entry entry, auto placed) {
    entries_.push({entry});
    rise(size() - 1, std::move(entry), placed);
  }

  void replace(std::size_t place, Entry entry, auto placed) {
    if (place > 0 && Before{}(entry, *entries_[parent(place)])) {
      rise(place, std::move(entry), placed);
    } else {
      sink(place, std::move(entry), placed);
    }
  }

  void erase(std::size_t place, auto placed) {
    Entry last = std::move(*entries_.pop());
    if (place < size()) replace(place, std::move(last), placed);
  }

  void clear() { entries_.clear(); }
  void reserve(std::size_t count) { entries_.reserve(count); }

 private:
  static constexpr std::size_t children = 4;
  static std::size_t parent(std::size_t place) { return (place - 1) / children; }

  ORIEL_DETAIL_INLINE static void put(holder<Entry>* heap, std::size_t place, Entry&& entry, auto placed) {
    placed(entry, place);
    *heap[place] = std::move(entry);
  }

  ORIEL_DETAIL_INLINE void rise(std::size_t place, Entry entry, auto placed) {
    holder<Entry>* const heap = entries_.data();
    for (; place > 0 && Before{}(entry, *heap[parent(place)]); place = parent(place))
      put(heap, place, std::move(*heap[parent(place)]), placed);
    put(heap, place, std::move(entry), placed);
  }

  ORIEL_DETAIL_INLINE void sink(std::size_t place, Entry entry, auto placed) {
    holder<Entry>* const heap = entries_.data();
    const std::size_t count = size();
    const auto is_before = [heap](std::size_t a, std::size_t b) {
      return std::size_t{Before{}(*heap[a], *heap[b])};
    };
    for (std::size_t first = place * children + 1; first < count; first = place * children + 1) {
      // Each level of a large heap is a wait for memory.
      constexpr std::size_t lines = lesser(children * children * sizeof(Entry) / 64 + 1, 4);
      for (std::size_t line = 0; line < lines; ++line)
        detail::prefetch(reinterpret_cast<const char*>(heap),
                         (first * children + 1) * sizeof *heap + 64 * line);
      std::size_t best = first;
      if (first + children <= count) [[likely]] {
        best += is_before(first + 1, first);
        const std::size_t other = first + 2 + is_before(first + 3, first + 2);
        best += (other - best) & (0 - is_before(other, best));
      } else {
        for (std::size_t other = first + 1; other < count; ++other)
          best += (other - best) * is_before(other, best);
      }
      if (!Before{}(*heap[best], entry)) break;
      put(heap, place, std::move(*heap[best]), placed);
      place = best;
    }
    put(heap, place, std::move(entry), placed);
  }

  heap_stack<holder<Entry>> entries_;
};

}  // namespace oriel::detail
