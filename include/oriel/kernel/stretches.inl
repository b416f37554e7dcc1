// Gives each lane its own stretch of a run of narrow row frames, so that a method written for one series
// takes no branch and moves nothing between lanes.

template <class Real>
class stretches {
  static constexpr std::size_t step = lanes<Real>;

 public:
  /// A stretch is whole widths, and fills a square to transpose.
  static std::size_t fewest_frames(std::size_t width) { return (step + width - 1) / width * width * step; }

  /// A stretch has about `wanted` frames.
  stretches(const narrow_work<Real>& work, std::size_t wanted, scratch<Real>& memory)
      : work_(work), longest_(larger(wanted - wanted % work.width, fewest_frames(work.width) / step)) {
    const std::size_t rows = longest_ + 2 * work.width;
    rows_ = memory.get((rows + work.requests.size() * longest_) * step);
    results_ = rows_ + rows * step;
  }

  /// Hands over the results of the last stretches, and takes up the next if there are any.
  ORIEL_DETAIL_NOINLINE bool next() {
    for (std::size_t number = 0; number < work_.requests.size(); ++number) {
      Real* const column = column_of(number);
      const Real* const from = results(number);
      for (std::size_t row = 0, length = length_; row < length; row += step) {
        const std::size_t at = lesser(row, length - step);
        copy_transposed(from + at * step, step, column + at, length);
      }
    }
    done_ += length_ * step;
    if (done_ >= work_.count) return false;
    // The last ones step back, and compute some frames again.
    done_ = lesser(done_, work_.count - fewest_frames(work_.width));
    const std::size_t length = length_ =
        lesser(longest_, (work_.count - done_) / (work_.width * step) * work_.width);
    const Real* const from = work_.rows + done_;
    Real* const to = rows_;
    for (std::size_t row = 0, end = length + work_.width - 1; row < end; row += step) {
      const std::size_t at = lesser(row, end - step);
      copy_transposed(from + at, length, to + at * step, step);
    }
    return true;
  }

  /// The frames in each stretch.
  [[nodiscard]] std::size_t length() const { return length_; }

  /// A vector for each row, and one for each frame of a request.
  [[nodiscard]] const Real* rows() const { return rows_; }
  [[nodiscard]] Real* results(std::size_t request) const { return results_ + request * longest_ * step; }

  /// Prefetches for the next piece, in proportion to the `width` frames from `frame` on.
  ORIEL_DETAIL_INLINE void ask_ahead(std::size_t frame) const {
    const Real* const rows = work_.rows + done_;
    for (std::size_t number = 0; number < work_.requests.size(); ++number) {
      const Real* const column = column_of(number);
      for (std::size_t row = frame * step; row < (frame + work_.width) * step; row += 64 / sizeof(Real)) {
        if (number == 0) prefetch(rows + row, 2 * piece_rows);
        prefetch(column + row, 2 * piece_rows);
      }
    }
  }

 private:
  [[nodiscard]] Real* column_of(std::size_t number) const {
    const percentile_request<Real>& request = work_.requests[number];
    return (request.rule.discrete ? request.picked : request.interpolated) + work_.from + done_;
  }

  narrow_work<Real> work_;
  std::size_t longest_;
  std::size_t length_ = 0;
  std::size_t done_ = 0;
  Real* rows_ = nullptr;
  Real* results_ = nullptr;
};

/// `blend` for values that are tame.
template <class Vector>
ORIEL_DETAIL_INLINE Vector blend_lanes(Vector low, Vector high, double share) {
  using wide = vec<double, lanes_in<Vector>>;
  const auto start = __builtin_convertvector(low, wide);
  wide rise = (__builtin_convertvector(high, wide) - start) * share;
  keep_unfused(rise);
  return __builtin_convertvector(start + rise, Vector);
}
