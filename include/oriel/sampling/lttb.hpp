#pragma once

#include <cmath>
#include <cstddef>
#include <oriel/core/integer.hpp>
#include <oriel/input/series.hpp>
#include <oriel/math/number.hpp>
#include <utility>
#include <vector>

namespace oriel {
namespace detail {

/// Of `size` points, with `offset(a, b)` giving the second's place relative to the first's.
template <class Offset>
std::vector<std::size_t> largest_triangles(std::size_t size, std::size_t points, Offset offset) {
  std::vector<std::size_t> picked{0};
  picked.reserve(points);
  const std::size_t buckets = points - 2;
  // Bucket b starts at 1 + floor(b (size - 2) / buckets), stepped so that the product cannot overflow.
  std::size_t remainder = 0;
  const auto end_of = [&](std::size_t first) {
    remainder += (size - 2) % buckets;
    const std::size_t last = first + (size - 2) / buckets + remainder / buckets;
    remainder %= buckets;
    return lesser(last, size);
  };
  // An infinite value may be picked, but cannot be a corner for its neighbours: all areas would be alike.
  const auto is_corner = [&](std::size_t point) { return is_finite(offset(point, point).second); };
  std::size_t anchor = 0;
  while (anchor + 1 < size && !is_corner(anchor)) ++anchor;
  for (std::size_t first = 1, last = buckets == 0 ? 0 : end_of(1); picked.size() <= buckets;) {
    const std::size_t next_last = end_of(last);
    double ahead_x = 0;  // the next bucket's centre, times its size
    double ahead_y = 0;
    for (std::size_t point = last; point < next_last; ++point) {
      const auto [x, y] = offset(anchor, point);
      ahead_x += x;
      ahead_y += is_finite(y) ? y : 0;
    }
    std::size_t best = first;
    double largest = -1;
    for (std::size_t point = first; point < last; ++point) {
      const auto [x, y] = offset(anchor, point);
      const double triangle = std::abs(ahead_x * y - ahead_y * x);
      if (triangle > largest) {
        largest = triangle;
        best = point;
      }
    }
    picked.push_back(best);
    if (is_corner(best)) anchor = best;
    first = std::exchange(last, next_last);
  }
  picked.push_back(size - 1);
  return picked;
}

}  // namespace detail

/// The indices of at most `points` rows that keep a plot's shape, by Steinarsson's
/// largest-triangle-three-buckets. The first and last rows are kept; between them, missing values are not.
template <class Times, class Values>
[[nodiscard]] std::vector<std::size_t> lttb(const series<Times, Values>& input, detail::integer auto points) {
  detail::require_amount<detail::value_t<detail::cell_t<Values>>>();
  detail::require(points >= 2, "lttb keeps the first and last rows, so it needs at least 2 points, not ",
                  points);
  const auto& rows = detail::input_access::contents(input);
  const auto present = [&](std::size_t row) { return !detail::is_missing(rows.values[row]); };

  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < rows.size; ++row) {
    if (row == 0 || row + 1 == rows.size || present(row)) kept.push_back(row);
  }
  const auto wanted = detail::saturate_to<std::size_t>(points);
  if (kept.size() <= wanted) return kept;

  // An end row with no value is placed level with its neighbour.
  const auto height = [&](std::size_t point) {
    const std::size_t row = present(kept[point]) ? kept[point] : kept[point == 0 ? 1 : point - 1];
    return detail::value_of(rows.values[row]);
  };
  const auto time = [&](std::size_t point) { return detail::to_ticks(rows.times[kept[point]]); };
  std::vector<std::size_t> picked =
      detail::largest_triangles(kept.size(), wanted, [&](std::size_t from, std::size_t to) {
        return std::pair{detail::difference(time(to), time(from)),
                         detail::difference(height(to), height(from))};
      });
  for (std::size_t& point : picked) point = kept[point];
  return picked;
}

}  // namespace oriel
