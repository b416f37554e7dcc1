// Percentiles of narrow row frames, with no branch and no sorting.
//
// Each lane takes its own stretch of the series, cut into blocks of one width. A frame is then a suffix
// of one block and a prefix of the next. For the prefixes, cell (a, b) of a grid holds the value that has
// a values below it and b above it among the first a + b + 1 rows:
//
//     cell(a, b) = max(cell(a - 1, b), min(cell(a, b - 1), row[a + b]))
//
// and likewise for the suffixes. A rank of the whole frame is the least, over the ways to split it
// between the two parts, of the greater of two cells. A median fills about width / 4 cells a row.

template <class Real>
class narrow_percentiles {
  using vector = vec<Real>;
  static constexpr std::size_t step = lanes<Real>;

 public:
  narrow_percentiles(std::size_t width, std::span<const percentile_request<Real>> requests)
      : requests_(requests), width_(width), fewest_blocks_((step + width - 1) / width) {
    for (const percentile_request<Real>& request : requests) {
      const rank_position position = request.rule.among(width);
      below_ = larger(below_, position.rank + (position.share == 0 ? 1 : 2));
      above_ = larger(above_, width - position.rank);
      reads_ += (position.share == 0 ? 1 : 2) * (position.rank + 1) * (width - position.rank);
    }
  }

  /// In cells visited for each row of one lane.
  [[nodiscard]] std::size_t cost() const { return (2 * below_ * above_ + reads_) / (width_ * step); }
  [[nodiscard]] std::size_t fewest_frames() const { return fewest_blocks_ * width_ * step; }

  /// `rows` are tame, and start with the first frame, whose results are numbered `from`.
  void run(const Real* rows, std::size_t from, std::size_t count, scratch<Real>& memory) {
    const std::size_t most_blocks = larger(fewest_blocks_, stretch_rows / width_);
    const std::size_t longest = most_blocks * width_;
    const std::size_t grid = below_ * above_ * step;
    suffixes_ = memory.get(2 * grid + ((requests_.size() + 1) * longest + above_ + 3 * width_) * step);
    prefixes_ = suffixes_ + grid;
    floor_ = prefixes_ + grid;
    next_rank_ = floor_ + above_ * step;
    columns_ = next_rank_ + width_ * step;
    results_ = columns_ + (longest + 2 * width_) * step;
    ceiling_ = unseen_infinity<Real>();
    for (std::size_t b = 0; b < above_; ++b) store(floor_ + b * step, splat<vector>(-ceiling_));

    for (std::size_t done = 0; done < count;) {
      // The last group steps back, and computes some frames again.
      done = lesser(done, count - fewest_frames());
      const std::size_t stretch = lesser(most_blocks, (count - done) / (width_ * step)) * width_;
      run_group(rows + done, from + done, stretch);
      done += stretch * step;
    }
  }

 private:
  static constexpr std::size_t stretch_rows = 128;

  static Real* column_of(const percentile_request<Real>& request) {
    return request.rule.discrete ? request.picked : request.interpolated;
  }

  void run_group(const Real* rows, std::size_t from, std::size_t stretch) {
    const std::size_t length = stretch + width_ - 1;
    for (std::size_t row = 0; row < length; row += step) {
      const std::size_t at = lesser(row, length - step);
      copy_transposed(rows + at, stretch, columns_ + at * step, step);
    }
    const Real* const first_column = column_of(requests_.front()) + from;
    for (std::size_t block = 0; block < stretch; block += width_) {
      for (std::size_t row = block * step; row < (block + width_) * step; row += 64 / sizeof(Real)) {
        prefetch(rows + row, 2 * piece_rows);
        prefetch(first_column + row, 2 * piece_rows);
      }
      fill_grids(columns_ + (block + width_) * step);
      for (std::size_t number = 0; number < requests_.size(); ++number) {
        answer(requests_[number].rule.among(width_), results_ + (number * stretch + block) * step);
      }
    }
    for (std::size_t number = 0; number < requests_.size(); ++number) {
      Real* const column = column_of(requests_[number]) + from;
      const Real* const results = results_ + number * stretch * step;
      for (std::size_t row = 0; row < stretch; row += step) {
        const std::size_t at = lesser(row, stretch - step);
        copy_transposed(results + at * step, step, column + at, stretch);
      }
    }
  }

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
    using wide = vec<double, step>;
    const Real* const next_rank = next_rank_;
    for (std::size_t at = 0, end = width_ * step; at < end; at += step) {
      const auto low = __builtin_convertvector(load<vector>(results + at), wide);
      wide rise = (__builtin_convertvector(load<vector>(next_rank + at), wide) - low) * position.share;
      keep_unfused(rise);
      store(results + at, __builtin_convertvector(low + rise, vector));
    }
  }

  std::span<const percentile_request<Real>> requests_;
  std::size_t width_;
  std::size_t fewest_blocks_;  // in a stretch, which must fill a square to transpose
  std::size_t below_ = 0;      // the grids' rows and columns
  std::size_t above_ = 0;
  std::size_t reads_ = 0;
  Real ceiling_ = 0;
  Real* suffixes_ = nullptr;
  Real* prefixes_ = nullptr;
  Real* floor_ = nullptr;  // the row of the grids before the first
  Real* next_rank_ = nullptr;
  Real* columns_ = nullptr;  // the rows, a stretch in each lane
  Real* results_ = nullptr;
};

/// Gives false, having done nothing, where ranking is faster or a value is not tame.
template <class Real>
bool select_narrow(kernels /*set*/, const Real* rows, std::size_t width, std::size_t from, std::size_t count,
                   std::span<const percentile_request<Real>> requests, scratch<Real>& memory) {
  constexpr std::size_t widest = 256;
  constexpr std::size_t cost_of_sorting = 10;
  constexpr std::size_t cost_of_sliding = 6;
  if (width > widest) return false;
  narrow_percentiles<Real> kernel(width, requests);
  if (kernel.cost() > cost_of_sorting + cost_of_sliding * requests.size() || count < kernel.fewest_frames() ||
      !all_tame(rows, count + width - 1)) {
    return false;
  }
  kernel.run(rows, from, count, memory);
  return true;
}
