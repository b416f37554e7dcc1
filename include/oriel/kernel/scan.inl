// Sums, extremes and variances of row frames, in which no value is ever subtracted.
//
// Frames are taken in blocks of at most one width. Each is then a suffix of the block's first frame plus
// a prefix of the rows after that (van Herk). Both grow by a whole vector at a time, so a lane holds every
// L-th row, and a frame is the total of L neighbouring lanes. A pass backwards keeps one suffix for each
// group of frames, and a pass forwards does the rest in registers.
//
// A variance sums distances from an anchor, which is one of the rows that all of the block's frames
// share. So it depends on the frame's own values alone, and is exactly 0 if they are equal.

template <statistic Wanted, class Real, bool Holes>
class scanner {
  static constexpr bool adds = Wanted.adds();
  static constexpr bool spreads = Wanted.scanned == statistic::kind::variance;
  static constexpr combining how = adds                                         ? combining::sum
                                   : Wanted.scanned == statistic::kind::minimum ? combining::least
                                                                                : combining::greatest;
  using lane = scan_lane_t<Wanted, Real>;
  using vector = vec<lane>;
  static constexpr std::size_t step = lanes<lane>;

 public:
  static constexpr std::size_t longest_group = 2 * step;

  /// Takes a multiple of `longest_group` frames, and gives how many are done: all, unless a total is not
  /// finite. With `Holes`, missing values are skipped.
  static std::size_t run(const scan_work<Real>& work, scratch<lane>& memory) {
    if (work.width >= 2 * longest_group) return run_in_blocks(work, memory);
    if (work.width >= longest_group) return run_narrow<2>(work);
    return work.width >= step ? run_narrow<1>(work) : run_narrow<0>(work);
  }

 private:
  struct total {
    vector value;
    vector squares;
  };
  static constexpr std::size_t kept_lanes = spreads ? 2 * step : step;

  static constexpr std::size_t frames_per_check = 256;
  static constexpr std::size_t rows_ahead = 512;

  /// A block is one group of `Vectors` vectors of frames. With 0, frames are too narrow to share rows.
  template <std::size_t Vectors>
  ORIEL_DETAIL_NOINLINE static std::size_t run_narrow(const scan_work<Real> work) {
    constexpr std::size_t group = larger(Vectors, 1) * step;
    scanner kernel(work);
    for (std::size_t from = 0; from < work.count; from += frames_per_check) {
      const Real* rows = work.rows + from;
      const Real* const end = rows + lesser(frames_per_check, work.count - from);
      for (Real* results = work.results + from; rows != end; rows += group, results += group) {
        if (Vectors > 0 && kernel.drop_anchor(rows, group)) [[likely]] {
          kernel.template slide<Vectors>(rows, kernel.shared_rows(rows, group), results);
        } else {
          kernel.total_afresh(rows, group, results);
        }
      }
      if (kernel.went_wild(vector{})) return from;
    }
    return work.count;
  }

  ORIEL_DETAIL_NOINLINE static std::size_t run_in_blocks(const scan_work<Real> work, scratch<lane>& memory) {
    constexpr std::size_t group = longest_group;
    const std::size_t block = scan_block_rows(work.width, group);
    lane* const suffixes = memory.get(block / group * kept_lanes);
    scanner kernel(work);
    std::size_t checked = 0;
    for (std::size_t from = 0; from < work.count; from += block) {
      const Real* rows = work.rows + from;
      Real* results = work.results + from;
      const std::size_t count = lesser(block, work.count - from);
      if (!kernel.drop_anchor(rows, count)) {
        if (work.width >= wide_scan) return 0;
        kernel.total_afresh(rows, count, results);
        continue;
      }

      total suffix = kernel.shared_rows(rows, count);
      lane* kept = suffixes;
      for (const Real* at = rows + count - group; at != rows; at -= group, kept += kept_lanes) {
        store(kept, suffix.value);
        if constexpr (spreads) store(kept + step, suffix.squares);
        suffix = merge(suffix, merge(kernel.lift(at), kernel.lift(at + step)));
      }
      if (!Holes && from + count - checked > frames_per_check) {
        if (kernel.went_wild(suffix.value)) return checked;
        checked = from;
      }
      for (total prefix = kernel.nothing();; rows += group, results += group) {
        prefix = merge(prefix, kernel.template slide<2>(rows, merge(suffix, prefix), results));
        if (kept == suffixes) break;
        kept -= kept_lanes;
        suffix = {load<vector>(kept), load<vector>(kept + kept_lanes - step)};
      }
    }
    return kernel.went_wild(vector{}) ? checked : work.count;
  }

  ORIEL_DETAIL_INLINE explicit scanner(const scan_work<Real>& work)
      : width_(work.width),
        full_(splat<vector>(static_cast<lane>(work.width))),
        neutral_(splat<vector>(adds                      ? -lane{0}
                               : how == combining::least ? unseen_infinity<lane>()
                                                         : -unseen_infinity<lane>())) {
    for (std::size_t at = 0; at < step; ++at) is_left_over_[at] = at + width_ % step >= step ? -1 : 0;
    if constexpr (Holes) counter_.start(work.rows, width_, larger(work.fewest, Wanted.lost_degrees + 1));
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE bool went_wild(vector also) const {
    return adds && any_negative(wild_lanes((spreads ? witness_ * full_ : witness_) + also));
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE total nothing() const { return {neutral_, -vector{}}; }

  ORIEL_DETAIL_INLINE total lift(const Real* rows) const {
    const auto loaded = load<vector>(rows);
    vector value = spreads ? loaded - anchor_ : loaded;
    if constexpr (Holes && adds) value = __builtin_bit_cast(vector, bits_of(value) & ~missing_lanes(loaded));
    if constexpr (Holes && !adds) value = missing_lanes(loaded) < 0 ? neutral_ : value;
    return {value, value * value};
  }

  ORIEL_DETAIL_INLINE static total merge(const total& a, const total& b) {
    return {combine<how>(a.value, b.value), a.squares + b.squares};
  }

  ORIEL_DETAIL_INLINE static total neighbours(const total& own, const total& next) {
    return {combine_neighbours<how>(own.value, next.value),
            combine_neighbours<combining::sum>(own.squares, next.squares)};
  }

  /// The results of the next vector of frames, which start at `rows`.
  ORIEL_DETAIL_INLINE vector lower(const total& all, const Real* rows) {
    if constexpr (Holes) counter_.advance(load<vector>(rows), load<vector>(rows + width_));
    if constexpr (adds) witness_ += spreads ? all.squares : all.value;
    if constexpr (!Wanted.divides) {
      return Holes ? counter_.screened(all.value) : all.value;
    } else if constexpr (!spreads) {
      return divided(all.value, Holes ? counter_.divisors() : full_);
    } else {
      const vector count = Holes ? counter_.divisors() : full_;
      const vector variance = divided(greatest(count * all.squares - all.value * all.value, vector{}),
                                      count * (count - lane{Wanted.lost_degrees}));
      return Wanted.takes_root ? square_root(variance) : variance;
    }
  }

  /// Rounding to `float` hides the reciprocal's error, and a constant one is computed once.
  ORIEL_DETAIL_INLINE static vector divided(vector dividend, vector divisor) {
    return std::same_as<Real, float> && !Holes ? dividend * (1 / divisor) : dividend / divisor;
  }

  /// Gives false if the `count` frames share no value. It takes the median of three, since an anchor far
  /// from the rest would cost digits.
  ORIEL_DETAIL_INLINE bool drop_anchor([[maybe_unused]] const Real* rows,
                                       [[maybe_unused]] std::size_t count) {
    if constexpr (spreads) {
      const std::size_t first = count - 1;
      std::size_t last = width_ - 1;
      while (Holes && is_missing(rows[last])) {
        if (last-- == first) return false;
      }
      const auto a = splat<vector>(rows[last]);
      const vector b = filled(splat<vector>(rows[first]), a);
      const vector c = filled(splat<vector>(rows[(first + last) / 2]), a);
      anchor_ = greatest(least(a, b), least(greatest(a, b), c));
    }
    return true;
  }

  ORIEL_DETAIL_INLINE static vector filled(vector values, vector spare) {
    return Holes ? (missing_lanes(values) < 0 ? spare : values) : values;
  }

  /// The rows from `row` to the end of the first frame. Every frame takes each lane once, so it does not
  /// matter which lane holds which.
  ORIEL_DETAIL_INLINE total shared_rows(const Real* rows, std::size_t row) const {
    const total last = lift(rows + width_ - step);
    total all{is_left_over_ < 0 ? last.value : neutral_, is_left_over_ < 0 ? last.squares : vector{}};
    for (; row + step <= width_; row += step) all = merge(all, lift(rows + row));
    return all;
  }

  /// Answers one group, whose frames all hold `shared`, and gives the rows that enter meanwhile.
  template <std::size_t Vectors>
  ORIEL_DETAIL_INLINE total slide(const Real* rows, const total& shared, Real* results) {
    ask_ahead(rows);
    const total entering = lift(rows + width_);
    if constexpr (Vectors == 2) {
      const total entered = merge(entering, lift(rows + width_ + step));
      const total staying = merge(shared, lift(rows + step));
      const total middle = merge(staying, entering);
      const vector first = lower(neighbours(merge(staying, lift(rows)), middle), rows);
      const vector second = lower(neighbours(middle, merge(shared, entered)), rows + step);
      store(results, first);
      store(results + step, second);
      return entered;
    } else {
      store(results, lower(neighbours(merge(shared, lift(rows)), merge(shared, entering)), rows));
      return entering;
    }
  }

  /// Here a lane is a whole frame, with an anchor of its own.
  ORIEL_DETAIL_INLINE void total_afresh(const Real* rows, std::size_t count, Real* results) {
    for (const Real* const end = rows + count; rows != end; rows += step, results += step) {
      ask_ahead(rows);
      if constexpr (spreads) {
        anchor_ = load<vector>(rows);
        for (std::size_t row = 1; Holes && row < width_; ++row)
          anchor_ = filled(anchor_, load<vector>(rows + row));
      }
      total all = lift(rows);
      for (std::size_t row = 1; row < width_; ++row) all = merge(all, lift(rows + row));
      store(results, lower(all, rows));
    }
  }

  ORIEL_DETAIL_INLINE void ask_ahead(const Real* rows) const { prefetch(rows + width_, rows_ahead); }

  std::size_t width_;
  vector full_;
  vector neutral_;
  bits_vec<vector> is_left_over_{};  // the lanes of a frame's last rows that do not fill a vector
  vector anchor_{};
  vector witness_{};  // the sum of all totals, which stays finite only if each is
  presence_counter<vector> counter_;
};

/// Takes the frames as if no value were missing, until one is.
template <statistic Wanted, class Real, class Lane>
ORIEL_DETAIL_NOINLINE bool scan_groups(scan_work<Real> work, scratch<Lane>& memory) {
  constexpr bool shows_holes = Wanted.adds();  // as a total that is not finite
  if (work.count > 0 && work.width >= larger(work.fewest, Wanted.lost_degrees + 1) &&
      (shows_holes || all_tame(work.rows, work.count + work.width - 1))) {
    const std::size_t done = scanner<Wanted, Real, false>::run(work, memory);
    work = {work.rows + done, work.width, work.count - done, work.fewest, work.results + done};
  }
  return work.count == 0 || scanner<Wanted, Real, true>::run(work, memory) == work.count;
}

/// Gives false if an infinity, an overflow or a long gap leaves the work to the general engine.
template <statistic Wanted, class Real, class Lane>
bool scan_rows(kernels /*set*/, const scan_work<Real>& work, scratch<Lane>& memory) {
  constexpr std::size_t group = scanner<Wanted, Real, false>::longest_group;
  static_assert(scan_overhang % group == 0);
  const std::size_t whole = work.count - work.count % group;
  if (!scan_groups<Wanted, Real>({work.rows, work.width, whole, work.fewest, work.results}, memory))
    return false;
  if (whole == work.count) return true;
  std::array<Real, group> spare{};
  const bool done =
      scan_groups<Wanted, Real>({work.rows + whole, work.width, group, work.fewest, spare.data()}, memory);
  std::copy_n(spare.begin(), work.count - whole, work.results + whole);
  return done;
}
