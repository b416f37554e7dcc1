// Totals of frames that only grow: a prefix scan within each vector, on top of all that came before.

template <class Real>
class running_scan {
  using vector = vec<Real>;
  static constexpr std::size_t step = lanes<Real>;

 public:
  /// Most rows have values, so they are first tried as they are. Both ways give the same bits.
  static bool run(const scan_work<Real> work, running_total& so_far) {
    if (!so_far.had_holes && so_far.count >= static_cast<Real>(work.fewest) && pass<false>(work, so_far))
      return true;
    return pass<true>(work, so_far);
  }

 private:
  /// Changes `so_far` only if every total is finite.
  template <bool Careful>
  ORIEL_DETAIL_INLINE static bool pass(const scan_work<Real>& work, running_total& so_far) {
    auto total = splat<vector>(so_far.total);
    auto count = splat<vector>(so_far.count);
    const auto fewest = splat<vector>(static_cast<Real>(work.fewest));
    const auto absent = splat<vector>(missing<Real>());
    const bool divides = work.wanted == standard_statistic::avg;
    vector witness{};  // the sum of all totals, which stays finite only if each is
    vector totals = total;
    vector counts = count;
    for (std::size_t at = 0; at < work.count; at += step) {
      prefetch(work.rows + at, scan_rows_ahead);
      prefetch(work.results + at, scan_results_ahead);
      const auto values = load<vector>(work.rows + at);
      const auto present = Careful ? ~missing_lanes(values) : ~bits_vec<vector>{};
      const vector own_totals = prefixes(only(present, values));
      const vector own_counts = prefixes(only(present, splat<vector>(1)));
      witness += totals = total + own_totals;
      counts = count + own_counts;
      total += splat<vector>(own_totals[step - 1]);
      count += splat<vector>(own_counts[step - 1]);
      vector results = totals;
      if (divides) [[likely]]
        results /= counts;
      if constexpr (Careful) results = counts < fewest ? absent : results;
      if (at + step <= work.count) [[likely]] {
        store(work.results + at, results);
      } else {
        Real last[step];
        store(last, results);
        __builtin_memcpy(work.results + at, last, (work.count - at) * sizeof(Real));
      }
    }
    if (any_negative((infinity_bits<Real> - 1) - magnitudes(witness))) return false;
    const std::size_t last = (work.count - 1) % step;
    so_far = {totals[last], counts[last], counts[last] - so_far.count < static_cast<Real>(work.count)};
    return true;
  }

  /// Each lane gains the last one of the `Span` lanes that precede its own `Span`, in groups of twice that.
  template <std::size_t Span = 1, std::size_t... Lane>
  ORIEL_DETAIL_INLINE static vector prefixes(vector values, std::index_sequence<Lane...> /*lanes*/) {
    if constexpr (Span == step) {
      return values;
    } else {
      const vector earlier = __builtin_shufflevector(
          vector{}, values, ((Lane & Span) == 0 ? Lane : step + Lane / Span * Span - 1)...);
      return prefixes<2 * Span>(values + earlier, std::index_sequence<Lane...>{});
    }
  }

  ORIEL_DETAIL_INLINE static vector prefixes(vector values) {
    return prefixes(values, std::make_index_sequence<step>{});
  }
};
