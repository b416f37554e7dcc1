// Sums, extremes and variances of row frames, in which nothing is ever subtracted.
//
// A vector holds the frames of L neighbouring rows, so every load is a plain one and no lane is
// shuffled. Frames are taken in blocks of width / L vectors. Each is a suffix of its block plus a
// prefix of what follows (van Herk), and both grow by L rows from one vector to the next.
//
// A variance sums distances from an anchor, which is one of the rows that all of the block's frames
// share. So it depends on the frame's own values alone, and is exactly 0 if they are equal.

template <statistic Wanted, class Real, bool Holes>
class scanner {
  static constexpr bool adds = Wanted.adds();
  static constexpr bool spreads = Wanted.scanned == statistic::kind::variance;
  using lane = scan_lane_t<Wanted, Real>;

 public:
  /// Wider vectors would load each row more often, across cache lines.
  static constexpr std::size_t step = lesser(vector_bytes, 32) / sizeof(lane);
  static constexpr std::size_t fields = 1 + (spreads ? 1 : 0) + (Holes ? 1 : 0);
  using memory_type = scratch<lane>;

  /// Gives false if a result is not finite. With `Holes`, missing values are skipped.
  ORIEL_DETAIL_NOINLINE static bool run(const scan_work<Real> work, memory_type& memory) {
    scanner block(work);
    const std::size_t block_rows = scan_block_rows(work.width, step);
    lane* const suffixes = memory.get(block_rows * fields);
    for (std::size_t row = 0; row < work.count; row += block_rows) {
      block.scan(work.rows + row, lesser(block_rows, work.count - row), suffixes, work.results + row);
    }
    return !any_negative(block.wild_);
  }

 private:
  using vector = vec<lane, step>;

  struct total {
    vector value;
    vector squares;
    vector count;
  };

  ORIEL_DETAIL_INLINE explicit scanner(const scan_work<Real>& work)
      : width_(work.width),
        full_(splat<vector>(static_cast<lane>(work.width))),
        fewest_(splat<vector>(static_cast<lane>(larger(work.fewest, Wanted.lost_degrees + 1)))),
        absent_(splat<vector>(missing<lane>())),
        neutral_(splat<vector>(adds                                         ? -lane{0}
                               : Wanted.scanned == statistic::kind::minimum ? unseen_infinity<lane>()
                                                                            : -unseen_infinity<lane>())) {}

  ORIEL_DETAIL_INLINE total lift(const Real* rows) const {
    const auto loaded = load<vector>(rows);
    vector value = spreads ? loaded - anchor_ : loaded;
    vector count{};
    if constexpr (Holes) {
      const auto is_absent = missing_lanes(loaded);
      value = is_absent ? (adds ? vector{} : neutral_) : value;
      count = is_absent ? count : splat<vector>(1);
    }
    return {value, value * value, count};
  }

  ORIEL_DETAIL_INLINE static total merge(const total& a, const total& b) {
    if constexpr (adds) return {a.value + b.value, a.squares + b.squares, a.count + b.count};
    return {Wanted.scanned == statistic::kind::minimum ? least(a.value, b.value) : greatest(a.value, b.value),
            a.squares, a.count + b.count};
  }

  template <std::size_t Count>
  ORIEL_DETAIL_INLINE total fold(const Real* rows) const {
    if constexpr (Count == 1) {
      return lift(rows);
    } else {
      return merge(fold<Count / 2>(rows), fold<Count / 2>(rows + Count / 2));
    }
  }

  /// Takes the median of three, since an anchor far from the rest would cost digits.
  ORIEL_DETAIL_INLINE void drop_anchor(const Real* shared, std::size_t count) {
    auto a = load<vector>(shared);
    auto b = load<vector>(shared + count / 2);
    auto c = load<vector>(shared + count - 1);
    if constexpr (Holes) {
      for (std::size_t row = 1; row < count && any_negative(missing_lanes(a)); ++row) {
        a = missing_lanes(a) ? load<vector>(shared + row) : a;
      }
      b = missing_lanes(b) ? a : b;
      c = missing_lanes(c) ? a : c;
    }
    anchor_ = greatest(least(a, b), least(greatest(a, b), c));
  }

  ORIEL_DETAIL_INLINE vector lower(const total& all) {
    const vector count = Holes ? all.count : full_;
    vector result = all.value;
    if constexpr (spreads) {
      result = (count * all.squares - all.value * all.value) / (count * (count - lane{Wanted.lost_degrees}));
    } else if constexpr (Wanted.divides) {
      result /= count;
    }
    if constexpr (adds) wild_ |= wild_lanes(Holes ? (count < fewest_ ? vector{} : result) : result);
    if constexpr (spreads) result = greatest(result, vector{});
    if constexpr (Wanted.takes_root) result = square_root(result);
    return Holes ? (count < fewest_ ? absent_ : result) : result;
  }

  ORIEL_DETAIL_INLINE void scan(const Real* rows, std::size_t count, lane* suffixes, Real* results) {
    const std::size_t last = (count - 1) / step * step;  // where the last vector of frames starts
    if constexpr (spreads) drop_anchor(rows + last, width_ - last);

    total suffix{neutral_, vector{}, vector{}};
    total prefix = suffix;
    std::size_t row = last;
    for (; row + step <= width_; row += step) suffix = merge(suffix, fold<step>(rows + row));
    for (; row < width_; ++row) suffix = merge(suffix, lift(rows + row));
    for (row = last; row > 0; row -= step) {
      store(suffixes + row * fields, suffix.value);
      if constexpr (spreads) store(suffixes + row * fields + step, suffix.squares);
      if constexpr (Holes) store(suffixes + (row + step) * fields - step, suffix.count);
      suffix = merge(fold<step>(rows + row - step), suffix);
    }

    vector result = lower(suffix);
    for (row = 0; row < last; row += step) {
      store(results + row, result);
      prefetch(rows + row + width_, piece_rows);
      prefetch(results + row, 2 * piece_rows);
      prefix = merge(prefix, fold<step>(rows + row + width_));
      const lane* const kept = suffixes + (row + step) * fields;
      result = lower(merge({load<vector>(kept), load<vector>(kept + (spreads ? step : 0)),
                            load<vector>(kept + (fields - 1) * step)},
                           prefix));
    }
    prefetch(rows + last + width_, piece_rows);
    prefetch(results + last, 2 * piece_rows);
    if (count == last + step) [[likely]]
      return store(results + last, result);
    std::array<Real, step> spare{};
    store(spare.data(), result);
    std::copy_n(spare.begin(), count - last, results + last);
  }

  std::size_t width_;
  vector full_;
  vector fewest_;
  vector absent_;
  vector neutral_;
  vector anchor_{};
  bits_vec<vector> wild_{};
};

/// Tries each run of frames as if no value were missing, until one is. Gives false if an infinity or an
/// overflow leaves the work to the general engine.
template <statistic Wanted, class Real, class Lane>
bool scan_rows(kernels /*set*/, const scan_work<Real>& work, scratch<Lane>& memory) {
  using plain = scanner<Wanted, Real, false>;
  constexpr bool shows_holes = Wanted.adds();  // as a result that is not finite
  constexpr std::size_t run_rows = 1024;
  const std::size_t block_rows = scan_block_rows(work.width, plain::step);
  const std::size_t stride = (run_rows / block_rows + 1) * block_rows;
  scan_work<Real> rest = work;
  while (rest.count > 0 && work.width >= larger(work.fewest, Wanted.lost_degrees + 1)) {
    scan_work<Real> run = rest;
    run.count = lesser(stride, rest.count);
    if (!(shows_holes || all_tame(run.rows, run.count + run.width - 1)) || !plain::run(run, memory)) break;
    rest = {rest.rows + run.count, rest.width, rest.count - run.count, rest.fewest, rest.results + run.count};
  }
  return rest.count == 0 || scanner<Wanted, Real, true>::run(rest, memory);
}
