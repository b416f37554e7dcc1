// What the scanning kernels are asked, and the functions that ask them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/core/integer.hpp>
#include <oriel/protocol/aggregator.hpp>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/scratch.hpp>

namespace oriel::detail::tuned {

/// What is kept of a frame. The last five are sums of powers of the values' distances from an anchor: up to
/// the second, the same and the last value, up to the fourth, and of two columns, without squares or with.
enum class scan_kind { none, sum, average, minimum, maximum, spread, score, shape, product, pair };

constexpr scan_kind kind_of(standard_statistic wanted) {
  switch (wanted) {
    case standard_statistic::sum: return scan_kind::sum;
    case standard_statistic::avg: return scan_kind::average;
    case standard_statistic::minimum: return scan_kind::minimum;
    case standard_statistic::maximum: return scan_kind::maximum;
    case standard_statistic::variance:
    case standard_statistic::stddev:
    case standard_statistic::variance_pop:
    case standard_statistic::stddev_pop: return scan_kind::spread;
    case standard_statistic::z_score: return scan_kind::score;
    case standard_statistic::skewness:
    case standard_statistic::kurtosis: return scan_kind::shape;
    case standard_statistic::covariance: return scan_kind::product;
    case standard_statistic::correlation:
    case standard_statistic::slope:
    case standard_statistic::beta: return scan_kind::pair;
    default: return scan_kind::none;
  }
}

constexpr bool is_total(scan_kind kind) { return kind == scan_kind::sum || kind == scan_kind::average; }
constexpr bool is_extreme(scan_kind kind) { return kind == scan_kind::minimum || kind == scan_kind::maximum; }
constexpr bool is_paired(scan_kind kind) { return kind >= scan_kind::product; }
constexpr bool is_anchored(scan_kind kind) { return kind >= scan_kind::spread; }

/// With fewer values than this the statistic is missing.
constexpr std::size_t values_needed(standard_statistic wanted) {
  if (wanted == standard_statistic::kurtosis) return 4;
  if (wanted == standard_statistic::skewness) return 3;
  const bool of_population =
      wanted == standard_statistic::variance_pop || wanted == standard_statistic::stddev_pop;
  return is_anchored(kind_of(wanted)) && !of_population ? 2 : 1;
}

constexpr bool takes_root(standard_statistic wanted) {
  return wanted == standard_statistic::stddev || wanted == standard_statistic::stddev_pop;
}

/// A scan waits mostly for memory. While it computes one piece it asks for the results of the next, which are
/// then in cache both when they are cleared and when they are written.
inline constexpr std::size_t scan_piece_rows = 4096;
inline constexpr std::size_t scan_results_ahead = scan_piece_rows * 3 / 2;

/// The most frames that the scanning kernel computes at once.
inline constexpr std::size_t scan_overhang = 16;

/// From this width on, a block is the same whatever the lanes, and its frames share several rows.
inline constexpr std::size_t wide_scan = 8 * scan_overhang;

/// The frames in a block of the scanning kernel, which are whole groups.
constexpr std::size_t scan_block_rows(std::size_t width, std::size_t group) {
  if (width >= wide_scan) return (width - scan_overhang / 2) / scan_overhang * scan_overhang;
  return larger(width - width % group, group);
}

/// How far ahead a scan asks for rows that it reads in place.
inline constexpr std::size_t scan_rows_ahead = 512;

/// `count` frames of `width` rows, the first of which starts at `rows`. Up to `scan_overhang` rows past
/// the last frame are read too.
template <class Real>
struct scan_work {
  const Real* rows = nullptr;
  std::size_t width = 0;
  std::size_t count = 0;
  std::size_t fewest = 1;
  Real* results = nullptr;
  standard_statistic wanted = standard_statistic::sum;
  const Real* second = rows;  // a pair's second column; the pair is missing if either value is
  bool has_holes = false;     // it is known, so the rows are not first tried as if they had none
  /// What will soon be read and written. A scan prefetches as much of each as it computes.
  std::uintptr_t later[3] = {};
  std::size_t done = 0;  // the frames for which that was done

  /// `frames` of the frames, from that numbered `from` on.
  [[nodiscard]] scan_work part(std::size_t from, std::size_t frames) const {
    scan_work rest = *this;
    rest.rows += from;
    rest.second += from;
    rest.results += from;
    rest.count = frames;
    rest.done += from;
    return rest;
  }
};

/// Gives false for an infinity or an overflow.
template <scan_kind Kind, class Real>
bool scan_rows(const scan_work<Real>& work, scratch& memory);

/// Sums or averages of all the frames of at least four neighbouring columns of a table.
template <class Real>
struct table_work {
  const Real* cells = nullptr;
  Real* results = nullptr;
  std::size_t stride = 0;  // from row to row, in both
  std::size_t columns = 0;
  row_frames frames;
  double fewest = 1;
  bool divides = false;
};

/// Gives false for an infinity or an overflow.
template <class Real>
bool scan_table(const table_work<Real>& work, scratch& memory);

/// The extreme of each frame, from its own rows. Up to `scan_overhang` rows past it are read too.
template <scan_kind Kind, class Real>
void scan_apart(const Real* rows, listed_frames frames, Real* results);

struct running_total {
  double total = 0;
  double count = 0;
  bool had_holes = false;  // in the rows that were added last
};

/// Sums or averages of frames that each add one of the rows. Gives false for an infinity or an overflow.
template <class Real>
bool scan_growing(const scan_work<Real>& work, running_total& so_far);

}  // namespace oriel::detail::tuned
