#pragma once

#include <cstddef>
#include <oriel/core/error.hpp>
#include <oriel/engine/merged.hpp>
#include <oriel/engine/paced_stacks.hpp>
#include <utility>

namespace oriel::detail {

/// A stream's engine of mergeable aggregators. A batch call only has it `finish` each frame.
template <class Plan>
class merging_engine {
  using aggregator_type = typename Plan::aggregator_type;
  using state_type = typename merged<Plan>::state_type;

 public:
  using result_type = typename Plan::template result_for<decltype(detail::lower(
      std::declval<const aggregator_type&>(), std::declval<state_type>(), frame{}))>;

  template <class Source>
  ORIEL_DETAIL_INLINE result_type evaluate(const Plan& plan, const Source& source, const frame& window) {
    return finish(plan, stacks_.slide(plan, source, window.first, window.last), window);
  }

  /// For frames that only grow: takes the rows before `last`, and gives no result.
  void take_in(const Plan& plan, const auto& source, std::size_t last) {
    stacks_.slide(plan, source, 0, last);
  }

  /// Gives what `evaluate` would, and changes nothing.
  result_type peek(const Plan& plan, const auto& source, const frame& window) const {
    return finish(plan, stacks_.peek(plan, source, window.first, window.last), window);
  }

  ORIEL_DETAIL_INLINE static result_type finish(const Plan& plan, merged<Plan> total, const frame& window) {
    if (!plan.answers(total.count)) [[unlikely]]
      return plan.template unanswered<result_type>();
    if (total.is_lost()) [[unlikely]]
      fail(error_kind::invalid_argument, "this result is lost, since an aggregator threw on one of its rows");
    return detail::lower(*plan.aggregator, std::move(*total.state), window);
  }

  void reserve(std::size_t rows) { stacks_.reserve(rows); }

  [[nodiscard]] std::size_t taken() const { return stacks_.taken(); }
  void resume(std::size_t last, merged<Plan> total) { stacks_.resume(last, std::move(total)); }
  void transfer(const Plan& plan, const auto& source, auto& archive) {
    stacks_.transfer(plan, source, archive);
  }

 private:
  paced_stacks<Plan> stacks_;
};

}  // namespace oriel::detail
