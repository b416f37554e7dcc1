// The rows of a batch call, as one aggregator sees them.
#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/engine/plan.hpp>
#include <type_traits>

namespace oriel::detail {

template <class Rows, class Plan>
struct batch_source {
  using cell_type = typename Plan::cell_type;
  static constexpr bool keeps_rows = true;
  static constexpr bool contiguous =
      std::same_as<decltype(Rows::values), const cell_type*> && std::same_as<decltype(Plan::path), whole_row>;

  Rows rows;
  const Plan* plan;

  [[nodiscard]] std::size_t size() const { return rows.size; }
  [[nodiscard]] ORIEL_DETAIL_INLINE typename Plan::time_type time(std::size_t row) const {
    return rows.times[row];
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE decltype(auto) cell(std::size_t row) const {
    if constexpr (std::is_lvalue_reference_v<decltype(rows.values[row])>) {
      return plan->path(rows.values[row]);
    } else {
      return cell_type(plan->path(rows.values[row]));
    }
  }

  ORIEL_DETAIL_INLINE void prefetch_ahead(std::size_t row) const { detail::prefetch_ahead(rows.values, row); }
};

}  // namespace oriel::detail
