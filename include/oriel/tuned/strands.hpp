// Long rows are fetched from memory as several strands side by side: stretches of one piece, each of which
// the CPU follows on its own. That can be quicker than one, and lets a scan ask early for some and leave
// the rest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/core/integer.hpp>
#include <oriel/tuned/cpu.hpp>

namespace oriel::detail::tuned {

/// What a strand gives for each row that is computed.
inline constexpr std::size_t strand_row_bytes = 8;

/// `Memory` is what `memory_of` gives for the column.
template <class Memory>
inline constexpr std::size_t strands_in = 1;
template <class Row>
inline constexpr std::size_t strands_in<Row*> =
    lesser<std::size_t>((sizeof(Row) - 1) / strand_row_bytes + 1, 8);

/// How many are copied side by side. A Zen 3 is quickest with all and a Zen 5 with one, and the instruction
/// set stands in for the generation.
template <class Memory>
ORIEL_DETAIL_INLINE std::size_t strands_copied() {
  return strands_in<Memory> == 1 || active_instruction_set() == instruction_set::avx512 ? 1
                                                                                        : strands_in<Memory>;
}

/// Memory that will be read soon. Asking for it during a scan overlaps the wait with computing.
struct later_rows {
  const char* start = nullptr;
  std::size_t offset = 0;
  std::size_t row_bytes = 0;  // in each strand
  std::size_t strands = 1;
  std::uintptr_t apart = 0;  // from one strand to the next

  /// `count` rows from `first` on, which will be copied.
  template <class Row>
  static later_rows of_piece(const Row* rows, std::size_t first, std::size_t count) {
    constexpr std::size_t cut_in = strands_in<Row*>;
    return {reinterpret_cast<const char*>(rows), first * sizeof(Row),
            lesser(sizeof(Row) / cut_in, strand_row_bytes), cut_in, count / cut_in * sizeof(Row)};
  }
  static later_rows of_piece(std::nullptr_t /*no_array*/, std::size_t /*first*/, std::size_t /*count*/) {
    return {};
  }

  /// The rows from `first` on of two columns, or of one that is given twice, which will be read in place.
  template <class Real>
  static later_rows of_columns(const Real* one, const Real* other, std::size_t first) {
    return {reinterpret_cast<const char*>(one), first * sizeof(Real), sizeof(Real), one == other ? 1U : 2U,
            reinterpret_cast<std::uintptr_t>(other) - reinterpret_cast<std::uintptr_t>(one)};
  }
};

}  // namespace oriel::detail::tuned
