// The paths that divide a plain total leave a frame of equal values a rounding away from that value. This
// finds such frames afterwards. One change of value rules out every frame that holds it, so in most series it
// reads a few rows in each width.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <oriel/math/mean.hpp>
#include <oriel/protocol/aggregator.hpp>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/method.hpp>
#include <type_traits>

namespace oriel::detail::tuned {

/// The total of equal floats or integers is exact in these paths.
template <class Plan>
concept rounds_flat_means = Plan::aggregator_type::computes == standard_statistic::avg &&
                            std::same_as<typename Plan::value_type, double>;

/// Rows that are missing or have one value.
struct flat_run {
  common_value common;

  /// Gives false if the row ends the run.
  template <class Source>
  ORIEL_DETAIL_INLINE bool take(const Source& source, std::size_t row) {
    const auto& cell = source.cell(row);
    if (detail::is_missing(cell)) return true;
    const common_value own(detail::value_of(cell));
    if (!common.exists()) common = own;
    return (common & own).exists();
  }
};

/// Whether rows `row` to `row + span` are present and not all equal, for a span from 1 to 3.
template <class Source>
ORIEL_DETAIL_INLINE bool surely_varies(const Source& source, std::size_t row, std::size_t span) {
  if constexpr (std::same_as<typename Source::cell_type, double>) {
    const double a = source.cell(row);
    const double b = source.cell(row + 1);
    const double c = source.cell(row + lesser(span, 2));
    const double d = source.cell(row + span);
    using bits = float_bits<double>;
    const std::uint64_t changes =
        (bits::of(a) ^ bits::of(b)) | (bits::of(c) ^ bits::of(d)) | (bits::of(b) ^ bits::of(c));
    return changes != 0 && is_finite((a + b) + (c + d));
  } else {
    return false;
  }
}

/// Passes over the frames that a glance rules out, and gives the first that needs a closer look.
ORIEL_DETAIL_INLINE std::size_t first_in_doubt(const auto& source, const row_frames& frames,
                                               std::size_t number) {
  const std::size_t width = frames.reach.width();
  const std::size_t end = frames.last_uncut();
  if (width < 2 || number < frames.first_uncut() || number >= end) return number;
  const std::size_t span = lesser(width / 2, 3);
  for (std::size_t row = frames[number].last - 1 - span;
       number < end && tuned::surely_varies(source, row, span); row += width - span)
    number += width - span;
  return number;
}

/// Finding where to glance next would cost listed frames as much as the closer look.
std::size_t first_in_doubt(const auto& /*source*/, listed_frames /*frames*/, std::size_t number) {
  return number;
}

inline std::size_t first_starting_after(const row_frames& frames, std::size_t /*number*/, std::size_t row) {
  return static_cast<std::size_t>(static_cast<std::int64_t>(row) + 1 - frames.origin());
}

inline std::size_t first_starting_after(listed_frames frames, std::size_t number, std::size_t row) {
  return detail::first_failing(number + 1, frames.size(),
                               [&](std::size_t later) { return frames[later].first <= row; });
}

template <class Path>
class flat_means {
 public:
  template <class Source, class Frames, class Result>
  method fill(const Source& source, const Frames& frames, bool only_grows, Result* results) {
    const method used = path_.fill(source, frames, only_grows, results);
    if (used == method::declined) return used;
    if (only_grows) {
      level(source, frames, 0, leading_, leading_end_, results);
    } else {
      level_each_run(source, frames, results);
    }
    return used;
  }

  void forget() {
    path_.forget();
    leading_ = {};
    leading_end_ = 0;
  }

 private:
  template <class Source, class Frames, class Result>
  ORIEL_DETAIL_NOINLINE static void level_each_run(const Source source, const Frames frames,
                                                   Result* results) {
    for (std::size_t number = 0; (number = tuned::first_in_doubt(source, frames, number)) < frames.size();) {
      frame window = frames[number];
      flat_run run;
      std::size_t start = window.last;
      while (start > window.first && run.take(source, start - 1)) --start;
      number = start > window.first ? tuned::first_starting_after(frames, number, start - 1)
                                    : level(source, frames, number, run, window.last, results);
    }
  }

  /// Extends a run that holds the start of frame `number`, and sets the frames within it. Gives the next.
  template <class Source, class Frames, class Result>
  static std::size_t level(const Source& source, const Frames& frames, std::size_t number, flat_run& run,
                           std::size_t& end, Result* results) {
    const std::size_t limit = frames[frames.size() - 1].last;
    while (end < limit && run.take(source, end)) ++end;
    for (; number < frames.size() && frames[number].last <= end; ++number) {
      if (!detail::is_missing(results[number])) results[number] = run.common.value();
    }
    return number;
  }

  Path path_;
  flat_run leading_;  // from row 0, for frames that only grow
  std::size_t leading_end_ = 0;
};

template <class Plan, class Path>
using with_flat_means = std::conditional_t<rounds_flat_means<Plan>, flat_means<Path>, Path>;

}  // namespace oriel::detail::tuned
