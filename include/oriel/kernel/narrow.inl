// Chooses a method for the percentiles of narrow row frames. Costs are for a vector of frames, in units of
// one cell of the sorted frame. They vary little with the instruction set, since ranking gains from wider
// vectors too.

/// Gives false, having done nothing, where ranking is faster or the values do not suit.
template <class Real>
bool select_narrow(kernels /*set*/, const narrow_work<Real>& work, order_scratch<Real>& memory) {
  constexpr std::size_t widest = 256;
  if (work.width > widest || work.count < stretches<Real>::fewest_frames(work.width)) return false;

  percentile_grid<Real> grid(work);
  const std::size_t by_grid = grid.cells() * 3 / 4;
  const std::size_t by_sorting = work.width;
  const std::size_t by_ranking = (25 + 20 * work.requests.size()) * sizeof(double) / sizeof(Real);
  const std::size_t by_ranking_holes = by_ranking + by_ranking / 4;
  if (lesser(by_grid, by_sorting) > by_ranking_holes) return false;

  const bool tame = all_tame(work.rows, work.count + work.width - 1);
  const bool can_sort = by_sorting <= (tame ? by_ranking : by_ranking_holes);
  if (can_sort && (!tame || by_sorting < by_grid) && sorted_frame<Real>::takes(work)) {
    sorted_frame<Real>::run(work, memory);
    return true;
  }
  if (!tame || by_grid > by_ranking) return false;
  grid.run(work, memory);
  return true;
}
