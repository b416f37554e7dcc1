#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/door.hpp>
#include <oriel/tuned/method.hpp>
#include <oriel/tuned/scan_work.hpp>

namespace oriel::detail::tuned {

template <class Plan>
inline constexpr scan_kind kind_for = kind_of(Plan::aggregator_type::computes);

template <class Plan>
concept pairs_with_time = Plan::aggregator_type::computes == standard_statistic::slope;

template <class Plan>
concept scanned_plan =
    standard_plan<Plan> && kind_for<Plan> != scan_kind::none &&
    (is_paired(kind_for<Plan>) && !pairs_with_time<Plan> ? number_pair<typename Plan::value_type>
                                                         : plain_number<typename Plan::value_type>);

/// `count` rows from `origin` on, as a kernel reads them; those past the ends of the series are missing. Null
/// if an integer is beyond `limit`.
template <class Real, class Source>
const Real* padded_rows(const Source& source, std::int64_t origin, std::size_t count, std::uint64_t limit,
                        scratch& spare) {
  const auto first = static_cast<std::size_t>(row_reach::cut(-origin, count));
  const auto last =
      static_cast<std::size_t>(row_reach::cut(static_cast<std::int64_t>(source.size()) - origin, count));
  if constexpr (side_by_side<Source, Real>) {
    if (last - first == count) return source.rows.values + origin;
  }
  constexpr std::size_t columns = number_pair<value_t<typename Source::cell_type>> ? 2 : 1;
  Real* const rows = spare.get<Real>(columns * count);
  for (Real* column = rows; column != rows + columns * count; column += count) {
    // All ones is a NaN.
    std::memset(column, 0xff, first * sizeof(Real));
    std::memset(column + last, 0xff, (count - last) * sizeof(Real));
  }
  const auto from = static_cast<std::size_t>(row_reach::cut(origin, source.size()));
  const bool copied = tuned::copy_numbers(source, from, from + (last - first), rows + first, limit, count);
  return copied ? rows : nullptr;
}

/// The times of the same rows, from the first. Null if a double cannot hold one.
template <class Source>
const double* padded_times(const Source& source, std::int64_t origin, std::size_t count, scratch& spare) {
  auto* const times = spare.get<double>(count);
  const auto time = [&](std::size_t at) {
    return to_ticks(source.time(
        static_cast<std::size_t>(row_reach::cut(origin + static_cast<std::int64_t>(at), source.size() - 1))));
  };
  const ticks first = time(0);
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const std::uint64_t since = distance(first, time(at));
    bits |= since;
    times[at] = static_cast<double>(static_cast<std::int64_t>(since));
  }
  // Whole days of nanoseconds are large, but end in zeros.
  return bits >> 63U == 0 && bits >> (std::countr_zero(bits) % 64) < exact_integers ? times : nullptr;
}

/// Feeds a run of row frames to the scanning kernel, each at its full width.
template <class Plan>
class scan_path {
  static constexpr standard_statistic wanted = Plan::aggregator_type::computes;
  static constexpr scan_kind kind = kind_of(wanted);
  using real = std::conditional_t<is_anchored(kind), double, kernel_real_t<typename Plan::value_type>>;

 public:
  template <class Source, class Result>
  method fill(const Source& source, const row_frames& frames, bool only_grows, Result* results) {
    constexpr std::size_t fewest_frames = 16;
    constexpr std::size_t exactly_counted = std::size_t{1} << 30;  // in a lane of 32 bits
    const std::size_t width = frames.reach.width();
    if (only_grows || frames.size() < fewest_frames || width >= exactly_counted) return method::declined;
    // A lone value is its own anchor, and -ffast-math takes their distance for 0 even if it is missing.
    if (is_anchored(kind) && width == 1) return method::declined;

    // A short series is padded whole, on the stack. Of a longer one, only the frames at each end are.
    if (frames.rows <= short_series) {
      char lent[2][2 * short_series * sizeof(double)];  // NOLINT(*-member-init)
      scratch copied(lent[0]);
      scratch memory(lent[1]);
      return scan(source, frames, results, copied, memory) ? method::vector_scan : method::declined;
    }
    const std::size_t head = frames.first_uncut();
    const std::size_t fitting = frames.subspan(0, frames.size() + scan_overhang).last_uncut();
    const std::size_t tail = lesser(larger(fitting, head + scan_overhang) - scan_overhang, frames.size());
    for (std::size_t from = 0, to = 0; from < frames.size(); from = to) {
      to = from < head ? head : from < tail ? tail : frames.size();
      if (!scan(source, frames.subspan(from, to - from), results + from, copied_, memory_))
        return method::declined;
    }
    return method::vector_scan;
  }

  static void forget() {}

 private:
  static constexpr std::size_t short_series = 256;

  template <class Source, class Result>
  ORIEL_DETAIL_NOINLINE bool scan(const Source& source, const row_frames& frames, Result* results,
                                  scratch& copied, scratch& memory) {
    const std::size_t width = frames.reach.width();
    const std::size_t rows = frames.size() + width - 1 + scan_overhang;
    const std::uint64_t limit = is_total(kind) ? exact_integers / width : exact_integers;
    scan_work<real> work{nullptr,
                         width,
                         frames.size(),
                         larger(source.plan->fewest, values_needed(wanted)),
                         tuned::place_for<real>(results, frames.size(), staged_),
                         wanted};
    const auto from = static_cast<std::size_t>(frames.origin());
    const auto columns = tuned::columns_read<real>(source);
    if (columns.first != nullptr && frames.origin() >= 0 && from + rows <= source.size()) {
      work.rows = columns.first + from;
      work.second = columns.second + from;
      work.later[0] = address_of(work.rows, width + scan_rows_ahead);
      work.later[1] = address_of(work.second, width + scan_rows_ahead);
    } else {
      work.rows = tuned::padded_rows<real>(source, frames.origin(), rows, limit, copied);
      if (work.rows == nullptr) return false;
      work.second = work.rows + (is_paired(kind) && !pairs_with_time<Plan> ? rows : 0);
      work.has_holes = frames.first_uncut() > 0;
      work.later[0] = address_of(detail::memory_of(source.rows.values), frames[0].last + frames.size());
      work.later[1] = work.later[0] + frames.size() * sizeof(real);
    }
    work.later[2] = address_of(work.results, scan_results_ahead);
    // Memory past a short series may not be mapped, which makes a prefetch slow.
    if (frames.rows <= short_series || work.later[0] == 0)
      work.later[0] = work.later[1] = address_of(work.rows, 0);
    if (frames.rows <= scan_piece_rows) work.later[2] = address_of(work.results, 0);
    if constexpr (pairs_with_time<Plan>) {
      work.rows = tuned::padded_times(source, frames.origin(), rows, times_);
      if (work.rows == nullptr) return false;
    }
    if (!tuned::scan_rows<kind>(work, memory)) return false;
    if constexpr (pairs_with_time<Plan>) {
      const double unit = source.plan->aggregator->template ticks_in_unit<typename Plan::time_type>();
      for (std::size_t at = 0; at < work.count; ++at) work.results[at] *= unit;
    }
    tuned::deliver(work.results, work.count, results);
    return true;
  }

  template <class T>
  static std::uintptr_t address_of(const T* items, std::size_t at) {
    return reinterpret_cast<std::uintptr_t>(items) + at * sizeof(T);
  }
  static std::uintptr_t address_of(std::nullptr_t /*no_array*/, std::size_t /*at*/) { return 0; }

  scratch copied_;
  scratch times_;
  scratch staged_;
  scratch memory_;
};

/// Sums and averages of `rows::expanding()`. Pieces start at multiples of any vector's lanes, so a thread
/// that catches up adds the rows in the same groups as one that answered them.
template <class Plan>
class growing_sum_path {
 public:
  template <class Source, class Result>
  method fill(const Source& source, const row_frames& frames, bool only_grows, Result* results) {
    constexpr std::size_t at_once = 2048;
    if (!only_grows || frames.reach.high != 0) return method::declined;
    for (const std::size_t end = frames.from + frames.size(); row_ < end && !failed_;) {
      const bool answers = row_ >= frames.from;
      const std::size_t count = lesser(at_once, (answers ? end : frames.from) - row_);
      Result* const column = results + (answers ? row_ - frames.from : 0);
      const scan_work<double> work{
          tuned::padded_rows<double>(source, static_cast<std::int64_t>(row_), count + scan_overhang,
                                     exact_integers / source.size(), copied_),
          1,
          count,
          larger(source.plan->fewest, 1),
          answers ? tuned::place_for<double>(column, count, staged_) : staged_.get<double>(count),
          Plan::aggregator_type::computes};
      failed_ = work.rows == nullptr || !tuned::scan_growing(work, so_far_);
      if (answers && !failed_) tuned::deliver(work.results, count, column);
      row_ += count;
    }
    return failed_ ? method::declined : method::growing_sum;
  }

  void forget() { *this = {}; }

 private:
  scratch copied_;
  scratch staged_;
  running_total so_far_;
  std::size_t row_ = 0;
  bool failed_ = false;
};

}  // namespace oriel::detail::tuned
