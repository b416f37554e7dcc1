// Vectors of this namespace's `vector_bytes`, and the few things done to them that are not operators.

template <class T, std::size_t Lanes>
struct vector_of {
  using type [[gnu::vector_size(sizeof(T) * Lanes)]] = T;
};

template <class T>
inline constexpr std::size_t lanes = vector_bytes / sizeof(T);

template <class T, std::size_t Lanes = lanes<T>>
using vec = typename vector_of<T, Lanes>::type;

template <class Real>
using signed_bits = std::make_signed_t<typename float_bits<Real>::type>;

template <class Vector>
using lane_of = std::remove_cvref_t<decltype(std::declval<Vector>()[0])>;

template <class Vector>
inline constexpr std::size_t lanes_in = sizeof(Vector) / sizeof(lane_of<Vector>);

template <class Vector>
using bits_vec = vec<signed_bits<lane_of<Vector>>, lanes_in<Vector>>;

template <class Vector, class T>
ORIEL_DETAIL_INLINE Vector load(const T* from) {
  vec<T, lanes_in<Vector>> loaded;
  __builtin_memcpy(&loaded, from, sizeof loaded);
  if constexpr (lanes_in<Vector> == 4 && !std::same_as<T, lane_of<Vector>>) {
    return Vector{loaded[0], loaded[1], loaded[2], loaded[3]};  // GCC 12 would convert it in two halves
  } else {
    return __builtin_convertvector(loaded, Vector);
  }
}

template <class T, class Vector>
ORIEL_DETAIL_INLINE void store(T* to, const Vector& from) {
  const auto converted = __builtin_convertvector(from, vec<T, lanes_in<Vector>>);
  __builtin_memcpy(to, &converted, sizeof converted);
}

template <class Vector>
ORIEL_DETAIL_INLINE Vector splat(lane_of<Vector> value) {
  return value - Vector{};
}

template <class Vector>
ORIEL_DETAIL_INLINE Vector least(Vector a, Vector b) {
  return a < b ? a : b;
}

template <class Vector>
ORIEL_DETAIL_INLINE Vector greatest(Vector a, Vector b) {
  return b < a ? a : b;
}

template <class Vector>
ORIEL_DETAIL_INLINE bits_vec<Vector> bits_of(Vector values) {
  return __builtin_bit_cast(bits_vec<Vector>, values);
}

template <class Vector>
ORIEL_DETAIL_INLINE bits_vec<Vector> magnitudes(Vector values) {
  return bits_of(values) & highest<signed_bits<lane_of<Vector>>>;
}

template <class Real>
inline constexpr auto infinity_bits = static_cast<signed_bits<Real>>(float_bits<Real>::infinity);

template <class Real>
ORIEL_DETAIL_INLINE Real unseen_infinity() {
  return float_bits<Real>::opaque(float_bits<Real>::infinity);
}

/// All ones in the lanes that are NaN.
template <class Vector>
ORIEL_DETAIL_INLINE bits_vec<Vector> missing_lanes(Vector values) {
#if defined(ORIEL_DETAIL_X86_KERNELS)
  // One step, which -ffast-math would remove if it were written as a comparison.
  if constexpr (x86_extensions && sizeof(Vector) == 32 && std::same_as<lane_of<Vector>, double>) {
    bits_vec<Vector> flags;
    asm("vcmpunordpd {%1, %1, %0|%0, %1, %1}" : "=x"(flags) : "x"(values));
    return flags;
  }
#endif
  return magnitudes(values) > infinity_bits<lane_of<Vector>>;
}

/// Negative in the lanes that are NaN or infinite.
template <class Vector>
ORIEL_DETAIL_INLINE bits_vec<Vector> wild_lanes(Vector values) {
  return (infinity_bits<lane_of<Vector>> - 1) - magnitudes(values);
}

template <class Vector>
ORIEL_DETAIL_INLINE bool any_negative(Vector flags) {
  lane_of<Vector> all = 0;
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < lanes_in<Vector>; ++lane) all |= flags[lane];
  return all < 0;
}

/// A value is tame unless it is missing, infinite, or so large that a difference of two could overflow.
template <class Real>
inline constexpr auto greatest_tame = infinity_bits<Real> - (infinity_bits<Real> & -infinity_bits<Real>)-1;

/// Negative in the lanes that are not tame.
template <class Vector>
ORIEL_DETAIL_INLINE bits_vec<Vector> untame_lanes(Vector values) {
  return greatest_tame<lane_of<Vector>> - magnitudes(values);
}

template <class Real>
bool all_tame(const Real* values, std::size_t count) {
  bits_vec<vec<Real>> wild{};
  std::size_t row = 0;
#pragma GCC unroll 4
  for (; row + lanes<Real> <= count; row += lanes<Real>) wild |= untame_lanes(load<vec<Real>>(values + row));
  for (; row < count; ++row) {
    if (std::cmp_greater(float_bits<Real>::magnitude(values[row]), greatest_tame<Real>)) return false;
  }
  return !any_negative(wild);
}

/// Lane i takes the value of lane `i ^ Mask`.
template <std::size_t Mask, class Vector, std::size_t... Lane>
ORIEL_DETAIL_INLINE Vector crossed(Vector values, std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(values, values, (Lane ^ Mask)...);
}

/// The lanes whose number has `Bit` come from `with`, the others from `without`.
template <std::size_t Bit, class Vector, std::size_t... Lane>
ORIEL_DETAIL_INLINE Vector by_lane(Vector without, Vector with, std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(without, with, ((Lane & Bit) == 0 ? Lane : Lane + sizeof...(Lane))...);
}

/// Of the values that start at `own`, and `2 * Span` later at `next`, those that start halfway between.
template <std::size_t Span, class Vector, std::size_t... Lane>
ORIEL_DETAIL_INLINE Vector halfway(Vector own, Vector next, std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(own, next,
                                 ((Lane & Span) == 0 ? Lane + Span : Lane - Span + sizeof...(Lane))...);
}

enum class combining { sum, sum_of_bits, least, greatest };

template <combining How, class Vector>
ORIEL_DETAIL_INLINE Vector combine(Vector a, Vector b) {
  if constexpr (How == combining::sum) return a + b;
  if constexpr (How == combining::sum_of_bits) return __builtin_bit_cast(Vector, bits_of(a) + bits_of(b));
  return How == combining::least ? least(a, b) : greatest(a, b);
}

/// Lane i combines the lanes of `own` from i on with those of `next` before i.
template <combining How, class Vector, std::size_t Span = lanes_in<Vector> / 2>
ORIEL_DETAIL_INLINE Vector combine_neighbours(Vector own, Vector next) {
  if constexpr (Span == 0) {
    return own;
  } else {
    const Vector middle = halfway<Span>(own, next, std::make_index_sequence<lanes_in<Vector>>{});
    return combine_neighbours<How, Vector, Span / 2>(combine<How>(own, middle), combine<How>(middle, next));
  }
}

/// Exchanges `Bit` of the lane's number with the choice between `a` and `b`.
template <std::size_t Bit, class Vector, std::size_t... Lane>
ORIEL_DETAIL_INLINE void trade(Vector& a, Vector& b, std::index_sequence<Lane...> /*lanes*/) {
  constexpr std::size_t in_b = sizeof...(Lane);
  const Vector first = __builtin_shufflevector(a, b, ((Lane & Bit) == 0 ? Lane : (Lane ^ Bit) + in_b)...);
  b = __builtin_shufflevector(a, b, ((Lane & Bit) == 0 ? Lane ^ Bit : Lane + in_b)...);
  a = first;
}

template <std::size_t Bit, class Vector>
ORIEL_DETAIL_INLINE void transpose(Vector* square) {
  if constexpr (Bit < lanes_in<Vector>) {
#pragma GCC unroll 16
    for (std::size_t row = 0; row < lanes_in<Vector>; ++row) {
      if ((row & Bit) == 0)
        trade<Bit>(square[row], square[row + Bit], std::make_index_sequence<lanes_in<Vector>>{});
    }
    transpose<2 * Bit>(square);
  }
}

/// Copies a square of `lanes` rows and columns, with rows and columns exchanged.
template <class Real>
ORIEL_DETAIL_INLINE void copy_transposed(const Real* from, std::size_t from_stride, Real* to,
                                         std::size_t to_stride) {
  vec<Real> square[lanes<Real>];  // stays in registers
#pragma GCC unroll 16
  for (std::size_t row = 0; row < lanes<Real>; ++row) square[row] = load<vec<Real>>(from + row * from_stride);
  transpose<1>(square);
#pragma GCC unroll 16
  for (std::size_t row = 0; row < lanes<Real>; ++row) store(to + row * to_stride, square[row]);
}
