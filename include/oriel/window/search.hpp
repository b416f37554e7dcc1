// Finds rows by time, going forward from a row that is usually near.
#pragma once

#include <cstddef>
#include <oriel/protocol/window.hpp>
#include <span>

namespace oriel::detail {

inline constexpr std::size_t search_probe = 4;

/// For an answer that lies within the probe. It takes no branch.
template <class Rows>
ORIEL_DETAIL_INLINE std::size_t search_near(const Rows& rows, std::size_t row, ticks time) {
  return row + std::size_t{rows[row] <= time} + std::size_t{rows[row + 1] <= time} +
         std::size_t{rows[row + 2] <= time};
}

/// Reads in the order that the prefetcher expects, and gallops if the way is long.
template <class Rows>
ORIEL_DETAIL_NOINLINE std::size_t search_far(const Rows rows, std::size_t row, ticks time) {
  constexpr std::size_t even_strides = 32;
  const std::size_t size = rows.size();
  std::size_t stride = 2 * search_probe;
  for (const std::size_t end = lesser(row + even_strides * stride, size); row + stride <= end;
       row += stride) {
    if (rows[row + stride - 1] > time) {
      row += search_probe * std::size_t{rows[row + search_probe - 1] <= time};
      return detail::search_near(rows, row, time);
    }
    rows.prefetch_ahead(row);
  }
  for (; row + stride <= size && rows[row + stride - 1] <= time; stride *= 2) row += stride;
  while (stride > search_probe) {
    stride /= 2;
    if (row + stride <= size) row += stride * std::size_t{rows[row + stride - 1] <= time};
  }
  if (row + search_probe <= size) return detail::search_near(rows, row, time);
  while (row < size && rows[row] <= time) ++row;
  return row;
}

/// `timeline::first_after` for a batch call.
template <class Rows>
ORIEL_DETAIL_INLINE std::size_t search_after(const Rows& rows, std::size_t row, ticks time) {
  if (row + search_probe <= rows.size() && rows[row + search_probe - 1] > time) [[likely]]
    return detail::search_near(rows, row, time);
  return detail::search_far(rows, row, time);
}

/// The first row from `row` on whose time is at or after `time`.
template <timeline Rows>
ORIEL_DETAIL_INLINE std::size_t first_from(const Rows& rows, std::size_t row, ticks time) {
  return time == first_tick ? row : rows.first_after(row, time - 1);
}

/// Sets the `Bound` of each frame to the first row from `row` on that is after `time_of(number)`. Gives false
/// if those may go back, as they can where the rows are out of order.
///
/// Each search must wait for the one before, so the frames are cut into parts that take turns. That leaves
/// time to halve a longer stretch, beyond which even times that come at random seldom go.
template <std::size_t frame::* Bound, timeline Rows>
ORIEL_DETAIL_NOINLINE bool search_each(const Rows rows, std::size_t row, std::span<frame> frames,
                                       auto time_of) {
  const std::size_t roomy = larger(rows.size(), 7) - 7;
  const auto find = [&](std::size_t& from, std::size_t number) ORIEL_DETAIL_INLINE_LAMBDA {
    const ticks time = time_of(number);
    // NOLINTNEXTLINE(bugprone-branch-clone): apart, so that GCC keeps the likely case in line
    if (from >= roomy) [[unlikely]] {
      from = detail::search_far(rows, from, time);
    } else if (rows[from + 7] <= time) [[unlikely]] {
      from = detail::search_far(rows, from, time);
    } else {
      from += 4 * std::size_t{rows[from + 3] <= time};
      from += 2 * std::size_t{rows[from + 1] <= time};
      from += std::size_t{rows[from] <= time};
    }
    frames[number].*Bound = from;
  };
  constexpr std::size_t parts = 6;
  const std::size_t part = frames.size() / parts;
  std::size_t starts[parts];
  std::size_t reached[parts];
  for (std::size_t turn = 0; turn < parts; ++turn)
    starts[turn] = reached[turn] = row = part == 0 ? row : rows.first_after(row, time_of(turn * part));
  for (std::size_t number = 0; number < part; ++number) {
    rows.prefetch_ahead(row + parts * number);  // the rows of the next call
    ORIEL_DETAIL_UNROLL
    for (std::size_t turn = 0; turn < parts; ++turn) find(reached[turn], turn * part + number);
  }
  for (std::size_t number = parts * part; number < frames.size(); ++number) find(reached[parts - 1], number);
  for (std::size_t turn = 1; turn < parts; ++turn) {
    if (reached[turn - 1] > starts[turn]) return false;
  }
  return true;
}

}  // namespace oriel::detail
