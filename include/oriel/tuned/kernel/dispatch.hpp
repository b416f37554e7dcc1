// The vector code is written once, in the .inl files, and compiled in a namespace for each instruction set.
// It holds no lambdas, which would not inherit that target, and only templates, which cost little unused.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <oriel/tuned/cpu.hpp>
#include <oriel/tuned/kernel/vector_steps.hpp>
#include <oriel/tuned/scan_work.hpp>
#include <type_traits>
#include <utility>

#define ORIEL_DETAIL_PRAGMA(words) _Pragma(#words)
#if defined(__clang__)
#define ORIEL_DETAIL_BEGIN_TARGET(features) \
  ORIEL_DETAIL_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define ORIEL_DETAIL_END_TARGET ORIEL_DETAIL_PRAGMA(clang attribute pop)
#else
#define ORIEL_DETAIL_BEGIN_TARGET(features) \
  ORIEL_DETAIL_PRAGMA(GCC push_options) ORIEL_DETAIL_PRAGMA(GCC target(features))
#define ORIEL_DETAIL_END_TARGET ORIEL_DETAIL_PRAGMA(GCC pop_options)
#endif

// NOLINTBEGIN(readability-duplicate-include)
namespace oriel::detail::tuned::baseline {
inline constexpr std::size_t vector_bytes = 16;
#include <oriel/tuned/kernel/percentile_steps.inl>
#include <oriel/tuned/kernel/scan.inl>
}  // namespace oriel::detail::tuned::baseline

#if ORIEL_DETAIL_WIDEST_SET >= ORIEL_DETAIL_SET_avx2
ORIEL_DETAIL_BEGIN_TARGET("avx2,bmi,bmi2,popcnt")
namespace oriel::detail::tuned::avx2 {
inline constexpr std::size_t vector_bytes = 32;
#include <oriel/tuned/kernel/percentile_steps.inl>
#include <oriel/tuned/kernel/scan.inl>
}  // namespace oriel::detail::tuned::avx2
ORIEL_DETAIL_END_TARGET
#endif

// Scans keep to AVX2. Wider vectors would need longer groups, which narrow frames do not fill.
#if ORIEL_DETAIL_WIDEST_SET >= ORIEL_DETAIL_SET_avx512
ORIEL_DETAIL_BEGIN_TARGET("avx512f,avx512dq,avx512vl,avx512bw,bmi,bmi2,popcnt")
namespace oriel::detail::tuned::avx512 {
inline constexpr std::size_t vector_bytes = 64;
#include <oriel/tuned/kernel/percentile_steps.inl>
}  // namespace oriel::detail::tuned::avx512
ORIEL_DETAIL_END_TARGET
#endif
// NOLINTEND(readability-duplicate-include)

namespace oriel::detail::tuned {

template <class Real>
const vector_steps<Real>& active_steps() {
#if ORIEL_DETAIL_WIDEST_SET >= ORIEL_DETAIL_SET_avx512
  if (active_instruction_set() == instruction_set::avx512) return avx512::steps<Real>;
#endif
#if ORIEL_DETAIL_WIDEST_SET >= ORIEL_DETAIL_SET_avx2
  if (active_instruction_set() == instruction_set::avx2) return avx2::steps<Real>;
#endif
  return baseline::steps<Real>;
}

#if ORIEL_DETAIL_WIDEST_SET >= ORIEL_DETAIL_SET_avx2
namespace widest_scans = avx2;
#else
namespace widest_scans = baseline;
#endif

inline bool scans_widely() { return active_instruction_set() >= instruction_set::avx2; }

template <scan_kind Kind, class Real>
bool scan_rows(const scan_work<Real>& work, scratch& memory) {
  return scans_widely() ? widest_scans::scan<Kind>(work, memory) : baseline::scan<Kind>(work, memory);
}

template <class Real>
bool scan_table(const table_work<Real>& work, scratch& memory) {
  if (scans_widely()) return widest_scans::table_scan<Real>::run(work, memory);
  return baseline::table_scan<Real>::run(work, memory);
}

template <scan_kind Kind, class Real>
void scan_apart(const Real* rows, listed_frames frames, Real* results) {
  if (scans_widely()) return widest_scans::extremes_apart<Kind>(rows, frames, results);
  baseline::extremes_apart<Kind>(rows, frames, results);
}

template <class Real>
bool scan_growing(const scan_work<Real>& work, running_total& so_far) {
  if (scans_widely()) return widest_scans::running_scan<Real>::run(work, so_far);
  return baseline::running_scan<Real>::run(work, so_far);
}

}  // namespace oriel::detail::tuned
