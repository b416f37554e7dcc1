// Totals of row frames of 32-bit integers. They are exact, so here the rows that leave are subtracted.

/// GCC 12 would widen four in two halves.
template <class Wide>
ORIEL_DETAIL_INLINE Wide load_integers(const std::int32_t* from) {
#if ORIEL_DETAIL_WIDEST_SET >= ORIEL_DETAIL_SET_avx2
  if constexpr (sizeof(Wide) == 32) {
    Wide widened;
    asm("vpmovsxdq {%1, %0|%0, %1}" : "=x"(widened) : "m"(*reinterpret_cast<const std::int32_t(*)[4]>(from)));
    return widened;
  }
#endif
  return load<Wide>(from);
}

/// Totals are kept in the low bits of a double so large that its last bit is worth 1. Integers add sooner
/// than doubles, and AVX2 cannot convert those of 64 bits.
template <scan_kind Kind>
void slide_integers(const std::int32_t* rows, std::size_t width, std::size_t count, double* results) {
  using vector = vec<std::conditional_t<is_total(Kind), double, void>>;
  using integers = bits_vec<vector>;
  constexpr std::size_t step = lanes_in<vector>;
  // Opaque, or -ffast-math could divide the total and the bias apart.
  const auto bias = splat<vector>(float_bits<double>::opaque(__builtin_bit_cast(std::uint64_t, 0x1.8p52)));
  const auto full = splat<vector>(static_cast<double>(width));
  std::int64_t first = 0;
  for (std::size_t row = 0; row < width; ++row) first += rows[row];
  integers biased = bits_of(bias) + first;
  integers last_change{};
  for (const double* const end = results + count; results != end;) {
    prefetch(rows + width, 2 * scan_rows_ahead);
    prefetch(results, scan_results_ahead);
    ORIEL_DETAIL_UNROLL
    for (std::size_t at = 0; at < 8; at += step, rows += step, results += step) {
      const integers change = load_integers<integers>(rows + width) - load_integers<integers>(rows);
      biased += combine_neighbours<combining::sum>(last_change, change);
      last_change = change;
      const vector totals = __builtin_bit_cast(vector, biased) - bias;
      store(results, Kind == scan_kind::average ? totals / full : totals);
    }
  }
}
