// Percentiles of narrow row frames, with no branch and no sorting.
//
// A stretch is cut into blocks of one width. A frame is then a suffix
// of one block and a prefix of the next. For the prefixes, cell (a, b) of a grid holds the value that has
// a values below it and b above it among the first a + b + 1 rows:
//
//     cell(a, b) = max(cell(a - 1, b), min(cell(a, b - 1), row[a + b]))
//
// and likewise for the suffixes. A rank of the whole frame is the least, over the ways to split it
// between the two parts, of the greater of two cells. A median fills about width / 4 cells a row.

template <class Real>
class percentile_grid {
  using vector = vec<Real>;
  static constexpr std::size_t step = lanes<Real>;

 public:
  explicit percentile_grid(const narrow_work<Real>& work) : width_(work.width) {
    for (const percentile_request<Real>& request : work.requests) {
      const rank_position position = request.rule.among(width_);
      below_ = larger(below_, position.rank + (position.share == 0 ? 1 : 2));
      above_ = larger(above_, width_ - position.rank);
      reads_ += (position.share == 0 ? 1 : 2) * (position.rank + 1) * (width_ - position.rank);
    }
  }

  /// The cells visited for each vector of frames.
  [[nodiscard]] std::size_t cells() const { return (2 * below_ * above_ + reads_) / width_; }

  /// The rows are tame.
  void run(const narrow_work<Real>& work, order_scratch<Real>& memory) {
    const std::size_t grid = below_ * above_ * step;
    suffixes_ = memory.cells.get(2 * grid + (above_ + width_) * step);
    prefixes_ = suffixes_ + grid;
    floor_ = prefixes_ + grid;
    next_rank_ = floor_ + above_ * step;
    ceiling_ = unseen_infinity<Real>();
    for (std::size_t b = 0; b < above_; ++b) store(floor_ + b * step, splat<vector>(-ceiling_));

    for (stretches<Real> each(work, stretch_frames, memory.values); each.next();) {
      for (std::size_t block = 0; block < each.length(); block += width_) {
        each.ask_ahead(block);
        fill_grids(each.rows() + (block + width_) * step);
        for (std::size_t number = 0; number < work.requests.size(); ++number) {
          answer(work.requests[number].rule.among(width_), each.results(number) + block * step);
        }
      }
    }
  }

 private:
  static constexpr std::size_t stretch_frames = 128;

  /// `seam` is the first row of the later block.
  void fill_grids(const Real* seam) const {
    const std::size_t above = above_;
    const Real* last_suffixes = floor_;
    const Real* last_prefixes = floor_;
    Real* suffixes = suffixes_;
    Real* prefixes = prefixes_;
    for (std::size_t a = 0; a < below_; ++a) {
      auto suffix = splat<vector>(ceiling_);
      vector prefix = suffix;
      const Real* const backwards = seam - (a + 1) * step;
      const Real* const forwards = seam + a * step;
      const std::size_t end = lesser(above, width_ - a) * step;
      for (std::size_t b = 0; b < end; b += step) {
        suffix = greatest(least(suffix, load<vector>(backwards - b)), load<vector>(last_suffixes + b));
        prefix = greatest(least(prefix, load<vector>(forwards + b)), load<vector>(last_prefixes + b));
        store(suffixes + b, suffix);
        store(prefixes + b, prefix);
      }
      last_suffixes = std::exchange(suffixes, suffixes + above * step);
      last_prefixes = std::exchange(prefixes, prefixes + above * step);
    }
  }

  /// Frame m of the block has m rows of the prefix. With a + 1 of the lowest `rank + 1` values among
  /// those, m is a + 1 + b.
  void read_rank(std::size_t rank, Real* results) const {
    const std::size_t stride = above_ * step;
    const std::size_t top = (width_ - 1 - rank) * step;
    const Real* suffixes = suffixes_ + rank * stride + top;
    const Real* prefixes = prefixes_;
    for (std::size_t b = 0; b <= top; b += step) store(results + b, load<vector>(suffixes - b));
    for (std::size_t a = 0; a < rank; ++a, prefixes += stride) {
      suffixes -= stride;
      results += step;
      for (std::size_t b = 0; b < top; b += step) {
        store(results + b, least(greatest(load<vector>(prefixes + b), load<vector>(suffixes - b)),
                                 load<vector>(results + b)));
      }
      store(results + top, greatest(load<vector>(prefixes + top), load<vector>(suffixes - top)));
    }
    results += step;
    for (std::size_t b = 0; b < top; b += step)
      store(results + b, least(load<vector>(prefixes + b), load<vector>(results + b)));
  }

  void answer(rank_position position, Real* results) const {
    read_rank(position.rank, results);
    if (position.share == 0) return;
    read_rank(position.rank + 1, next_rank_);
    const Real* const next_rank = next_rank_;
    for (std::size_t at = 0, end = width_ * step; at < end; at += step) {
      store(results + at,
            blend_lanes(load<vector>(results + at), load<vector>(next_rank + at), position.share));
    }
  }

  std::size_t width_;
  std::size_t below_ = 0;  // the grids' rows and columns
  std::size_t above_ = 0;
  std::size_t reads_ = 0;
  Real ceiling_ = 0;
  Real* suffixes_ = nullptr;
  Real* prefixes_ = nullptr;
  Real* floor_ = nullptr;  // the row of the grids before the first
  Real* next_rank_ = nullptr;
};
