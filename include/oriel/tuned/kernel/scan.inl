// Sums, extremes and moments of row frames, in which no value is ever subtracted.
//
// Frames are taken in blocks of at most one width. Each is then a suffix of the block's first frame plus
// a prefix of the rows after that (van Herk). Both grow by a whole vector at a time, so a lane holds every
// L-th row, and a frame is the total of L neighbouring lanes. A pass backwards keeps one suffix for each
// group of frames, and a pass forwards does the rest in registers.

// clang-format off
#include <oriel/tuned/kernel/neighbours.inl>
#include <oriel/tuned/kernel/presence.inl>
#include <oriel/tuned/kernel/terms.inl>
#include <oriel/tuned/kernel/scan_reader.inl>
#include <oriel/tuned/kernel/apart.inl>
#include <oriel/tuned/kernel/running.inl>
#include <oriel/tuned/kernel/table_scan.inl>
// clang-format on

template <scan_kind Kind, class Real, bool Holes>
class scanner {
  using reader = scan_reader<Kind, Real, Holes>;
  using vector = typename reader::vector;
  using total = typename reader::total;
  static constexpr std::size_t step = reader::step;

 public:
  static constexpr std::size_t longest_group = 2 * step;

  /// Takes a multiple of `longest_group` frames, and gives how many are done: all, unless the reader fails.
  static std::size_t run(const scan_work<Real>& work, scratch& memory) {
    if constexpr (total::count > 2) {
      // With many terms the loops are long already, and more of them would mostly cost time to compile.
      return run_in_blocks(work, memory);
    } else {
      if (work.width >= 2 * longest_group) return run_in_blocks(work, memory);
      if (work.width >= longest_group) return run_narrow<2>(work);
      return work.width >= step ? run_narrow<1>(work) : run_narrow<0>(work);
    }
  }

 private:
  static constexpr std::size_t frames_per_check = 256;

  /// A block is one group of `Vectors` vectors of frames. With 0, frames are too narrow to share rows.
  template <std::size_t Vectors>
  ORIEL_DETAIL_NOINLINE static std::size_t run_narrow(const scan_work<Real> work) {
    constexpr std::size_t group = larger(Vectors, 1) * step;
    scanner kernel(work);
    for (std::size_t from = 0; from < work.count; from += frames_per_check) {
      const Real* rows = work.rows + from;
      const Real* const end = rows + lesser(frames_per_check, work.count - from);
      for (Real* results = work.results + from; rows != end; rows += group, results += group) {
        if (Vectors > 0 && kernel.read_.share_anchor(rows, group, group) != 0) [[likely]] {
          kernel.template slide<Vectors>(rows, kernel.shared_rows(rows, group), results);
        } else {
          kernel.total_afresh(rows, group, results);
        }
      }
      if (kernel.read_.failed(total{})) return from;
    }
    return work.count;
  }

  ORIEL_DETAIL_NOINLINE static std::size_t run_in_blocks(const scan_work<Real> work, scratch& memory) {
    constexpr std::size_t group = longest_group;
    const std::size_t block = scan_block_rows(work.width, group);
    auto* const suffixes = memory.get<total>(block / group);
    scanner kernel(work);
    std::size_t checked = 0;
    for (std::size_t from = 0, count = 0; from < work.count; from += count) {
      const Real* rows = work.rows + from;
      Real* results = work.results + from;
      count = lesser(block, work.count - from);
      count = total::count > 2 && work.width < group ? 0 : kernel.read_.share_anchor(rows, count, group);
      if (count == 0) {
        count = group;
        kernel.total_afresh(rows, count, results);
        continue;
      }
      if (kernel.read_.skip_if_empty(rows, count)) {
        const auto absent = splat<vector>(missing<element_of<vector>>());
        for (std::size_t at = 0; at < count; at += step, kernel.template ask_ahead<step>())
          store(results + at, absent);
        continue;
      }

      total suffix = kernel.shared_rows(rows, count);
      total* kept = suffixes;
      for (const Real* at = rows + count - group; at != rows; at -= group, ++kept) {
        ORIEL_DETAIL_UNROLL
        for (std::size_t term = 0; term < total::count; ++term) kept->term[term] = suffix.term[term];
        suffix = suffix + (kernel.read_.lift(at) + kernel.read_.lift(at + step));
      }
      if (!Holes && from + count - checked > frames_per_check) {
        if (kernel.read_.failed(suffix)) return checked;
        checked = from;
      }
      for (total prefix = kernel.read_.nothing();; rows += group, results += group) {
        prefix = prefix + kernel.template slide<2>(rows, suffix + prefix, results);
        if (kept == suffixes) break;
        --kept;
        ORIEL_DETAIL_UNROLL
        for (std::size_t term = 0; term < total::count; ++term) suffix.term[term] = kept->term[term];
      }
    }
    return kernel.read_.failed(total{}) ? checked : work.count;
  }

  ORIEL_DETAIL_INLINE explicit scanner(const scan_work<Real>& work)
      : rows_ahead_(work.later[0]),
        second_ahead_(work.later[1]),
        results_ahead_(work.later[2]),
        asked_(work.done),
        read_(work) {
    for (std::size_t at = 0; at < step; ++at) is_left_over_[at] = at + work.width % step >= step ? -1 : 0;
  }

  /// The rows from `row` to the end of the first frame. Every frame takes each lane once, so it does not
  /// matter which lane holds which.
  ORIEL_DETAIL_INLINE total shared_rows(const Real* rows, std::size_t row) const {
    total all = read_.lift(rows + read_.width() - step, is_left_over_);
    for (; row + step <= read_.width(); row += step) all = all + read_.lift(rows + row);
    return all;
  }

  /// Answers one group, whose frames all hold `shared`, and gives the rows that enter meanwhile.
  template <std::size_t Vectors>
  ORIEL_DETAIL_INLINE total slide(const Real* rows, const total& shared, Real* results) {
    ask_ahead<Vectors * step>();
    const total entering = read_.lift(rows + read_.width());
    if constexpr (Vectors == 2) {
      const total entered = entering + read_.lift(rows + read_.width() + step);
      const total staying = shared + read_.lift(rows + step);
      const total middle = staying + entering;
      const vector first = read_.lower((staying + read_.lift(rows)).with_neighbours(middle), rows);
      const vector second = read_.lower(middle.with_neighbours(shared + entered), rows + step);
      store(results, first);
      store(results + step, second);
      return entered;
    } else {
      store(results, read_.lower((shared + read_.lift(rows)).with_neighbours(shared + entering), rows));
      return entering;
    }
  }

  /// Here a lane is a whole frame.
  ORIEL_DETAIL_INLINE void total_afresh(const Real* rows, std::size_t count, Real* results) {
    for (const Real* const end = rows + count; rows != end; rows += step, results += step) {
      ask_ahead<step>();
      read_.anchor_each_lane(rows);
      total all = read_.lift(rows);
      for (std::size_t row = 1; row < read_.width(); ++row) all = all + read_.lift(rows + row);
      store(results, read_.lower(all, rows));
    }
  }

  /// Asks for as many later rows and results as it computes frames.
  template <std::size_t Frames>
  ORIEL_DETAIL_INLINE void ask_ahead() {
    prefetch(reinterpret_cast<const Real*>(results_ahead_), asked_);
    prefetch(reinterpret_cast<const Real*>(rows_ahead_), asked_);
    if constexpr (is_anchored(Kind)) prefetch(reinterpret_cast<const Real*>(second_ahead_), asked_);
    asked_ += Frames;
  }

  std::uintptr_t rows_ahead_;
  std::uintptr_t second_ahead_;
  std::uintptr_t results_ahead_;
  std::size_t asked_;
  bits_vec<vector> is_left_over_{};  // the lanes of a frame's last rows that do not fill a vector
  reader read_;
};

/// Takes the frames as if no value were missing, until one is. A shape has so much else to do that this would
/// save little.
template <scan_kind Kind, class Real>
ORIEL_DETAIL_NOINLINE bool scan_groups(scan_work<Real> work, scratch& memory) {
  if constexpr (Kind != scan_kind::shape) {
    if (work.count > 0 && work.width >= work.fewest && !work.has_holes) {
      const std::size_t done = scanner<Kind, Real, false>::run(work, memory);
      work = work.part(done, work.count - done);
    }
  }
  return work.count == 0 || scanner<Kind, Real, true>::run(work, memory) == work.count;
}

template <scan_kind Kind, class Real>
bool scan(const scan_work<Real>& work, scratch& memory) {
  constexpr std::size_t group = scanner<Kind, Real, true>::longest_group;
  static_assert(scan_overhang % group == 0);
  // A last group that is not whole is written elsewhere. So are a few frames before it, which spares a start.
  constexpr std::size_t few = 256;
  const std::size_t left_over = work.count % group;
  const std::size_t direct = left_over > 0 && work.count < few ? 0 : work.count - left_over;
  if (direct > 0 && !scan_groups<Kind>(work.part(0, direct), memory)) return false;
  if (left_over == 0) return true;
  Real spare[few];  // NOLINT(*-member-init): it is read only once it is written
  scan_work<Real> rest = work.part(direct, work.count - direct - left_over + group);
  rest.results = spare;
  if (!scan_groups<Kind>(rest, memory)) return false;
  __builtin_memcpy(work.results + direct, spare, (work.count - direct) * sizeof(Real));
  return true;
}
