// The few compiler hints that the library uses. None changes a result.
#pragma once

#if defined(__GNUC__)
#define ORIEL_DETAIL_INLINE [[gnu::always_inline]] inline
#define ORIEL_DETAIL_NOINLINE [[gnu::noinline]]
#define ORIEL_DETAIL_COLD [[gnu::cold, gnu::noinline]]
#else
#define ORIEL_DETAIL_INLINE inline
#define ORIEL_DETAIL_NOINLINE
#define ORIEL_DETAIL_COLD
#endif

namespace oriel::detail {

/// Makes a `static_assert` depend on the template that holds it.
template <class...>
inline constexpr bool never = false;

/// Rounds a product before it is added to, so that CPUs with and without FMA give the same bits.
template <class Real>
ORIEL_DETAIL_INLINE void keep_unfused([[maybe_unused]] Real& product) {
#if defined(__GNUC__)
  asm("" : "+m"(product));
#endif
}

}  // namespace oriel::detail
