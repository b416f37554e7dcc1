// Which vector kernels this CPU runs. Define ORIEL_INSTRUCTION_SET as portable, baseline, avx2 or
// avx512, alike in every translation unit, to go no higher than that.
#pragma once

// GCC for Windows cannot align the stack for 32-byte vectors, so it keeps to the baseline.
#if defined(__has_builtin)
#if __has_builtin(__builtin_shufflevector)
#define ORIEL_DETAIL_VECTORS
#if defined(__x86_64__) && !defined(_WIN32)
#define ORIEL_DETAIL_X86_KERNELS
#endif
#endif
#endif

namespace oriel::detail {

/// `portable` is standard C++ with no kernels, and `baseline` is 16-byte vectors: SSE2 or NEON.
enum class instruction_set { portable, baseline, avx2, avx512 };

inline instruction_set best_instruction_set() {
#if defined(ORIEL_DETAIL_X86_KERNELS)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return instruction_set::baseline;
  const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  return wide ? instruction_set::avx512 : instruction_set::avx2;
#elif defined(ORIEL_DETAIL_VECTORS)
  return instruction_set::baseline;
#else
  return instruction_set::portable;
#endif
}

/// Tests lower it to reach every path.
inline instruction_set& active_instruction_set() {
  static instruction_set active = [] {
    const instruction_set best = best_instruction_set();
#if defined(ORIEL_INSTRUCTION_SET)
    if (instruction_set::ORIEL_INSTRUCTION_SET < best) return instruction_set::ORIEL_INSTRUCTION_SET;
#endif
    return best;
  }();
  return active;
}

}  // namespace oriel::detail
