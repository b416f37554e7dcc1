// The two steps for which vector extensions have no spelling. `x86_extensions` says whether this
// namespace may use AVX and BMI2.

template <class Vector>
ORIEL_DETAIL_INLINE Vector square_root(Vector values) {
  // std::sqrt must set errno, which keeps it from being vectorised.
#if defined(ORIEL_DETAIL_X86_KERNELS)
  if constexpr (x86_extensions && sizeof(Vector) == 32) {
    asm("vsqrtpd %0, %0" : "+x"(values));
    return values;
  }
#endif
  for (std::size_t lane = 0; lane < lanes_in<Vector>; ++lane) values[lane] = std::sqrt(values[lane]);
  return values;
}

/// AMD's processors before Zen 3 take hundreds of cycles over a bit deposit.
inline bool deposits_quickly() {
#if defined(ORIEL_DETAIL_X86_KERNELS)
  return x86_extensions && !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
#else
  return false;
#endif
}

ORIEL_DETAIL_NOINLINE inline std::size_t nth_bit_by_counting(std::uint64_t word, std::size_t number) {
  // Counts within each byte, then finds the first byte, and the first bit in it, whose running count is too
  // high.
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
  constexpr std::uint64_t tops = ones << 7U;
  std::uint64_t counts = word - ((word >> 1U) & (ones * 0x55));
  counts = (counts & (ones * 0x33)) + ((counts >> 2U) & (ones * 0x33));
  counts = ((counts + (counts >> 4U)) & (ones * 0x0f)) * ones;
  const auto shift = static_cast<unsigned>(__builtin_ctzll((counts + (127 - number) * ones) & tops)) - 7;
  number -= static_cast<std::size_t>(((counts << 8U) >> shift) & 0xffU);
  const std::uint64_t spread = (((word >> shift) & 0xffU) * ones) & 0x8040'2010'0804'0201U;
  const std::uint64_t running = (((spread + (tops - ones)) & tops) >> 7U) * ones;
  return shift + static_cast<unsigned>(__builtin_ctzll((running + (127 - number) * ones) & tops)) / 8;
}

/// The place of the set bit that has `number` set bits below it.
ORIEL_DETAIL_INLINE std::size_t nth_bit(std::uint64_t word, std::size_t number,
                                        [[maybe_unused]] bool deposits) {
#if defined(ORIEL_DETAIL_X86_KERNELS)
  if (x86_extensions && deposits) [[likely]] {
    asm("pdep {%2, %1, %0|%0, %1, %2}" : "=r"(word) : "r"(std::uint64_t{1} << number), "r"(word));
    return static_cast<unsigned>(__builtin_ctzll(word));
  }
#endif
  return nth_bit_by_counting(word, number);
}
