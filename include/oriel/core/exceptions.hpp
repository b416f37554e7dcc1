// Catching, in a library that also builds without exceptions.
#pragma once

#include <oriel/core/compiler.hpp>

namespace oriel::detail {

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
inline constexpr bool throws_exceptions = true;
#else
inline constexpr bool throws_exceptions = false;
#endif

namespace no_adl {
/// Gives what `call` gives. If that throws, `recover` runs before the exception passes on.
ORIEL_DETAIL_INLINE decltype(auto) on_failure(auto call, [[maybe_unused]] auto recover) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    return call();
  } catch (...) {
    recover();
    throw;
  }
#else
  return call();
#endif
}
}  // namespace no_adl

}  // namespace oriel::detail
