// The boundary of the tuned code, and the only header of this folder that the rest of the library includes.
// With ORIEL_INSTRUCTION_SET=portable it is closed, and the general engines compute everything.
//
// `paths<Frames, Plans...>` has:
//   fill<I>(plans, rows, frames, only_grows, results)   computes plan I for a run of frames, or declines
//   forget<I>()                                         the next frames are over other rows
//   never_declines<Plan>()                              so the plan's general engine need not be compiled
//   frames_per_piece(width)                             how many row frames to give at a time
//
// Where `takes_table_kernel` holds, `fill_table` computes some columns of a table in place, or gives false.
#pragma once

#include <cstddef>
#include <oriel/tuned/instruction_set.hpp>
#include <oriel/tuned/method.hpp>

#if ORIEL_DETAIL_ALLOWED_SET == ORIEL_DETAIL_SET_portable

namespace oriel::detail::tuned {

template <class Frames, class... Plans>
struct paths {
  template <std::size_t I>
  static method fill(const auto&... /*work*/) {
    return method::declined;
  }
  template <std::size_t I>
  static void forget() {}
  template <class Plan>
  static constexpr bool never_declines() {
    return false;
  }
  /// An engine reads a whole frame before its first result.
  static constexpr std::size_t frames_per_piece(std::size_t width) { return 2048 + 4 * width; }
};

template <class Plan, class Cells>
concept takes_table_kernel = false;

bool fill_table(const auto&... work) = delete;

}  // namespace oriel::detail::tuned

#else

#include <oriel/tuned/choice.hpp>
// With oriel::compiled, the kernels are in a library.
#if ORIEL_DETAIL_WIDEST_SET != ORIEL_DETAIL_SET_portable && !defined(ORIEL_COMPILED)
#include <oriel/tuned/kernel/kernels.hpp>
#endif

#endif
