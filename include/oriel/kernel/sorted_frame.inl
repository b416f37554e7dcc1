// Percentiles of narrow row frames that are kept sorted, with no branch on a value. It costs more than
// the grid for one rank, but gives every rank at once, and so also serves frames with missing values.
//
// With `old` leaving and `row` entering, the values that stay, and then the next frame, are
//
//     stay[i]   = sorted[i] < old ? sorted[i] : sorted[i + 1]
//     sorted[i] = max(stay[i - 1], min(stay[i], row))
//
// A missing value is kept as infinity, above the others.

template <class Real>
class sorted_frame {
  using vector = vec<Real>;
  using counts = bits_vec<vector>;
  static constexpr std::size_t step = lanes<Real>;

 public:
  /// Whether every value is missing or tame, and none is -0, which could leave in place of a +0.
  static bool takes(const narrow_work<Real>& work) {
    const std::size_t count = work.count + work.width - 1;
    counts refused{};
    for (std::size_t row = 0; row < count; row += step) {
      const auto values = load<vector>(work.rows + lesser(row, count - step));
      refused |=
          (untame_lanes(values) & ~missing_lanes(values)) | (bits_of(values) == lowest<lane_of<counts>>);
    }
    return !any_negative(refused);
  }

  static void run(const narrow_work<Real> work, order_scratch<Real>& memory) {
    const std::size_t width = work.width;
    Real* const sorted = memory.cells.get(width * step);
    rank_position* const positions = memory.positions.get(work.requests.size() * (width + 1));
    for (std::size_t number = 0; number < work.requests.size(); ++number) {
      for (std::size_t count = 1; count <= width; ++count)
        positions[number * (width + 1) + count] = work.requests[number].rule.among(count);
    }
    for (stretches<Real> each(work, stretch_frames, memory.values); each.next();)
      slide(work, each, sorted, positions);
  }

 private:
  /// Long, since each stretch starts by sorting a frame.
  static constexpr std::size_t stretch_frames = 512;

  /// Gives the change in the number of values present.
  ORIEL_DETAIL_INLINE static counts exchange(Real* sorted, std::size_t count, vector leaving, vector entering,
                                             vector ceiling) {
    const vector old = missing_lanes(leaving) < 0 ? ceiling : leaving;
    const vector row = missing_lanes(entering) < 0 ? ceiling : entering;
    vector before = -ceiling;
    auto own = load<vector>(sorted);
    for (Real* const end = sorted + (count - 1) * step; sorted != end; sorted += step) {
      const auto next = load<vector>(sorted + step);
      const vector stay = own < old ? own : next;
      store(sorted, greatest(before, least(stay, row)));
      before = stay;
      own = next;
    }
    store(sorted, greatest(before, row));
    return missing_lanes(entering) - missing_lanes(leaving);
  }

  ORIEL_DETAIL_INLINE static void slide(const narrow_work<Real>& work, const stretches<Real>& each,
                                        Real* sorted, const rank_position* positions) {
    const std::size_t width = work.width;
    const auto ceiling = splat<vector>(unseen_infinity<Real>());
    const auto absent = splat<vector>(missing<Real>());
    const Real* entering = each.rows();
    counts holes = splat<counts>(-static_cast<lane_of<counts>>(width));  // negated
    for (std::size_t rank = 0; rank < width; ++rank) store(sorted + rank * step, ceiling);
    for (std::size_t count = 1; count < width; ++count, entering += step) {
      holes += exchange(sorted, count, absent, load<vector>(entering), ceiling);
    }
    vector leaving = absent;
    for (std::size_t block = 0; block < each.length(); block += width) {
      each.ask_ahead(block);
      for (std::size_t frame = block; frame < block + width; ++frame, entering += step) {
        holes += exchange(sorted, width, leaving, load<vector>(entering), ceiling);
        leaving = load<vector>(entering - (width - 1) * step);
        const bool has_holes = any_negative(holes);
        const rank_position* among = positions;
        for (std::size_t number = 0; number < work.requests.size(); ++number, among += width + 1) {
          Real* const results = each.results(number) + frame * step;
          if (has_holes) [[unlikely]] {
            answer_each_lane(sorted, holes + static_cast<lane_of<counts>>(width), among,
                             work.requests[number].fewest, results);
            continue;
          }
          const Real* const low = sorted + among[width].rank * step;
          const double share = among[width].share;
          store(results, share == 0 ? load<vector>(low)
                                    : blend_lanes(load<vector>(low), load<vector>(low + step), share));
        }
      }
    }
  }

  ORIEL_DETAIL_INLINE static void answer_each_lane(const Real* sorted, counts present,
                                                   const rank_position* among, std::size_t fewest,
                                                   Real* results) {
    for (std::size_t lane = 0; lane < step; ++lane) {
      const auto count = static_cast<std::size_t>(present[lane]);
      if (count < fewest) [[unlikely]] {
        results[lane] = missing<Real>();
        continue;
      }
      const rank_position position = among[count];
      const Real* const low = sorted + position.rank * step + lane;
      results[lane] = static_cast<Real>(blend(*low, low[position.share == 0 ? 0 : step], position.share));
    }
  }
};
