// Batcher's bitonic sort of a power of two of distinct doubles.
//
// With n vectors, the key of rank r ends up in vector r % n, lane r / n. The network's short strides,
// which are most of it, then compare whole vectors, and only the last few cross lanes. Each pass over
// memory does up to three stages on eight vectors held in registers.

using key_vector = vec<double>;
inline constexpr std::size_t key_lanes = lanes<double>;
inline constexpr std::size_t vectors_at_once = 8;
inline constexpr std::make_index_sequence<key_lanes> every_key_lane{};

ORIEL_DETAIL_INLINE void order(key_vector& low, key_vector& high) {
  const key_vector lower = least(low, high);
  high = greatest(low, high);
  low = lower;
}

/// The stages of strides `Stride`, `Stride / 2`, ... 1.
template <std::size_t Stride, std::size_t Count>
ORIEL_DETAIL_INLINE void clean_held(key_vector (&held)[Count]) {
  if constexpr (Stride > 0) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count; ++i) {
      if ((i & Stride) == 0) order(held[i], held[i + Stride]);
    }
    clean_held<Stride / 2>(held);
  }
}

/// Merges sorted runs of `Run / 2` into runs of `Run`.
template <std::size_t Run, std::size_t Count>
ORIEL_DETAIL_INLINE void merge_held(key_vector (&held)[Count]) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Count; ++i) {
    if ((i & (Run / 2)) == 0) order(held[i], held[i ^ (Run - 1)]);
  }
  clean_held<Run / 4>(held);
}

enum class pass { sort, merge, clean };

/// One pass over `length` keys, taking `Count` evenly spaced vectors at a time. A merge reads the upper half
/// mirrored.
template <pass Kind, std::size_t Count>
ORIEL_DETAIL_INLINE void run_pass(double* keys, std::size_t length) {
  const std::size_t stride = length / Count;
  for (std::size_t at = 0; at < stride; at += key_lanes) {
    double* const lower = keys + at;
    double* const upper = Kind == pass::merge ? keys + (stride - key_lanes - at) : lower;
    key_vector held[Count];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count; ++i)
      held[i] = load<key_vector>((i < Count / 2 ? lower : upper) + i * stride);
    if constexpr (Kind == pass::sort) {
      merge_held<2>(held);
      merge_held<4>(held);
    }
    if constexpr (Kind == pass::clean) {
      clean_held<Count / 2>(held);
    } else {
      merge_held<Count>(held);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count; ++i) store((i < Count / 2 ? lower : upper) + i * stride, held[i]);
  }
}

inline constexpr std::size_t shortest_sort = vectors_at_once * key_lanes;

/// Sorts each lane of `length` keys, whose halves are sorted (`merge`) or which are bitonic (`clean`).
/// It goes depth first, to stay in cache.
template <pass Kind>
void finish(double* keys, std::size_t length) {
  // The first pass takes the stages that do not divide by three.
  const int odd_stages = std::countr_zero(length / key_lanes) % 3;
  if (odd_stages == 0) {
    run_pass<Kind, vectors_at_once>(keys, length);
  } else if (odd_stages == 1) {
    run_pass<Kind, 2>(keys, length);
  } else {
    run_pass<Kind, 4>(keys, length);
  }
  const std::size_t part = length >> (odd_stages == 0 ? 3 : odd_stages);
  if (part == shortest_sort) {
    for (std::size_t at = 0; at < length; at += shortest_sort)
      run_pass<pass::clean, vectors_at_once>(keys + at, shortest_sort);
  } else if (part > shortest_sort) {
    for (std::size_t at = 0; at < length; at += part) finish<pass::clean>(keys + at, part);
  }
}

inline void sort_each_lane(double* keys, std::size_t length) {
  if (length == shortest_sort) return run_pass<pass::sort, vectors_at_once>(keys, shortest_sort);
  sort_each_lane(keys, length / 2);
  sort_each_lane(keys + length / 2, length / 2);
  finish<pass::merge>(keys, length);
}

template <std::size_t Stride>
ORIEL_DETAIL_INLINE key_vector clean_across(key_vector keys) {
  if constexpr (Stride == 0) {
    return keys;
  } else {
    const key_vector other = crossed<Stride>(keys, every_key_lane);
    return clean_across<Stride / 2>(
        by_lane<Stride>(least(keys, other), greatest(keys, other), every_key_lane));
  }
}

/// Merges sorted runs of `Run / 2` lanes into runs of `Run`, and so on up.
template <std::size_t Run>
void merge_lanes(double* keys, std::size_t length) {
  for (double *front = keys, *back = keys + length - key_lanes; front < back;
       front += key_lanes, back -= key_lanes) {
    auto low = load<key_vector>(front);
    key_vector high = crossed<Run - 1>(load<key_vector>(back), every_key_lane);
    order(low, high);
    store(front, clean_across<Run / 4>(by_lane<Run / 2>(low, high, every_key_lane)));
    store(back, clean_across<Run / 4>(
                    crossed<Run - 1>(by_lane<Run / 2>(high, low, every_key_lane), every_key_lane)));
  }
  finish<pass::clean>(keys, length);
  if constexpr (Run < key_lanes) merge_lanes<2 * Run>(keys, length);
}

/// `length` is a power of two, at least `shortest_sort`.
inline void sort_keys(double* keys, std::size_t length) {
  sort_each_lane(keys, length);
  merge_lanes<2>(keys, length);
}
