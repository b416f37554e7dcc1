// Totals of the row frames of a table, where each lane takes a column. As in scan.inl, a frame is a suffix of
// its block's first frame plus a prefix of the rows after that.

template <class Real>
class table_scan {
  using vector = vec<std::conditional_t<true, double, Real>>;
  static constexpr std::size_t step = lanes_in<vector>;

  /// The extremes show a frame of equal values, whose average must be that value.
  struct totals {
    vector count, sum, low, high;

    ORIEL_DETAIL_INLINE void add(const table_work<Real>& work, std::size_t row, std::size_t column) {
      if (row >= work.frames.rows) [[unlikely]]
        return;
      const auto values = load<vector>(work.cells + row * work.stride + column);
      const auto present = ~missing_lanes(values);
      count += only(present, splat<vector>(1));
      sum += only(present, values);
      low = better_unless_missing<scan_kind::minimum>(low, values);
      high = better_unless_missing<scan_kind::maximum>(high, values);
    }
  };

 public:
  static bool run(const table_work<Real> work, scratch& memory) {
    const std::size_t width = work.frames.reach.width();
    const auto infinity = splat<vector>(float_bits<double>::opaque(float_bits<double>::infinity));
    const auto absent = splat<vector>(missing<double>());
    auto* const suffixes = memory.get<totals>(width);
    vector witness{};  // the sum of all totals, which stays finite only if each is
    for (std::size_t from = 0; from < work.frames.size(); from += width) {
      const row_frames block = work.frames.subspan(from, lesser(width, work.frames.size() - from));
      const auto first = static_cast<std::size_t>(block.origin());  // before row 0, it wraps past the last
      for (std::size_t next = 0; next < work.columns; next += step) {
        const std::size_t column = lesser(next, work.columns - step);
        totals all{{}, {}, infinity, -infinity};
        for (std::size_t at = width; at-- > 0;) {
          all.add(work, first + at, column);
          suffixes[at] = {all.count, all.sum, all.low, all.high};  // GCC would copy the struct in halves
        }
        all = totals{{}, {}, infinity, -infinity};
        for (std::size_t at = 0; at < block.size(); all.add(work, first + width + at++, column)) {
          prefetch(work.results, (from + width + at) * work.stride + column);
          prefetch(work.cells, (first + 2 * width + at) * work.stride + column);
          const vector count = suffixes[at].count + all.count;
          const vector low = least(suffixes[at].low, all.low);
          vector found = suffixes[at].sum + all.sum;
          witness += found;
          if (work.divides) found = low == greatest(suffixes[at].high, all.high) ? low : found / count;
          store(work.results + (from + at) * work.stride + column, count < work.fewest ? absent : found);
        }
      }
      if (any_negative((infinity_bits<double> - 1) - magnitudes(witness))) return false;
    }
    return true;
  }
};
