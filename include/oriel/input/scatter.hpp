// The last pass of a counting sort, in an order that suits the caches.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <oriel/container/heap_array.hpp>
#include <oriel/core/integer.hpp>
#include <oriel/input/key_numbers.hpp>
#include <span>
#include <utility>

namespace oriel::detail {

/// About as many places as can be written in turn before their pages and lines push each other out.
inline constexpr std::size_t few_keys = 512;

/// Takes a block of rows at a time, and of those, a range of keys at a time.
void scatter_by_blocks(std::span<const key_number> numbers, std::span<std::size_t> next, auto& mover) {
  constexpr std::size_t moves_ahead = 48;
  const std::size_t block = lesser(numbers.size() / 4, 16'384);
  const int shift = static_cast<int>(std::bit_width((next.size() - 1) / few_keys));
  heap_array<std::uint16_t> rows(block);
  heap_array<std::size_t> places(block + moves_ahead);
  for (std::size_t from = 0; from < numbers.size(); from += block) {
    const auto own = numbers.subspan(from, lesser(block, numbers.size() - from));
    std::array<std::uint32_t, few_keys> turns{};
    for (const key_number number : own) ++turns[number >> shift];
    for (std::uint32_t start = 0; std::uint32_t& turn : turns) start += std::exchange(turn, start);
    for (std::size_t row = 0; row < own.size(); ++row) {
      mover.see(from + row);
      const std::uint32_t turn = turns[own[row] >> shift]++;
      rows[turn] = static_cast<std::uint16_t>(row);
      places[turn] = next[own[row]]++;
    }
    for (std::size_t turn = 0; turn < own.size(); ++turn)
      mover.move(from + rows[turn], places[turn], places[turn + moves_ahead]);
  }
}

/// Gives each row the `next` place of its key. The mover is called to `see(row)` for the rows in order, and
/// after that to `move(row, place, later)`, where `later` is a place that will soon be written.
void scatter(std::span<const key_number> numbers, std::span<std::size_t> next, auto& mover) {
  if (next.size() > few_keys) return detail::scatter_by_blocks(numbers, next, mover);
  constexpr std::size_t places_ahead = 16;
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    mover.see(row);
    const std::size_t place = next[numbers[row]]++;
    mover.move(row, place, place + places_ahead);
  }
}

}  // namespace oriel::detail
