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

/// Calls `found(frame, number, first, time)` for each frame, with the first row from `row` on that is after
/// `time_of(number)`. Gives false if those may go back, as they can where the rows are out of order.
///
/// Each search must wait for the one before, so the frames are cut into parts that take turns. That leaves
/// time to halve a longer stretch, beyond which even times that come at random seldom go.
template <timeline Rows>
ORIEL_DETAIL_NOINLINE bool search_each(const Rows rows, std::size_t row, std::span<frame> frames,
                                       auto time_of, auto found) {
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
    found(frames[number], number, from, time);
  };
  const std::size_t part = frames.size() / 4;
  const auto start_of = [&](std::size_t from, std::size_t number) {
    return part == 0 ? from : rows.first_after(from, time_of(number));
  };
  std::size_t second = start_of(row, part);
  std::size_t third = start_of(second, 2 * part);
  std::size_t fourth = start_of(third, 3 * part);
  const std::size_t starts[] = {second, third, fourth};
  for (std::size_t number = 0; number < part; ++number) {
    rows.prefetch_ahead(fourth + 3 * number);  // the rows of the next call
    find(row, number);
    find(second, part + number);
    find(third, 2 * part + number);
    find(fourth, 3 * part + number);
  }
  for (std::size_t number = 4 * part; number < frames.size(); ++number) {
    fourth = rows.first_after(fourth, time_of(number));
    found(frames[number], number, fourth, time_of(number));
  }
  return row <= starts[0] && second <= starts[1] && third <= starts[2];
}

}  // namespace oriel::detail
