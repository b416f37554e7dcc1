#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/core/missing.hpp>
#include <oriel/engine/plan.hpp>
#include <oriel/protocol/aggregator.hpp>
#include <oriel/protocol/window.hpp>
#include <span>
#include <utility>
#include <vector>

namespace oriel::detail {

/// The engine of whole-window aggregators: it gathers each window's values side by side. O(w) a window.
template <class Plan>
class gathering_engine {
  using aggregator_type = typename Plan::aggregator_type;
  using value_type = typename Plan::value_type;
  static_assert(!std::same_as<value_type, bool>,
                "oriel: a whole window cannot hold bool; convert it with on(...)");

 public:
  static auto call(aggregator_type& aggregator, std::span<const value_type> values,
                   [[maybe_unused]] const frame& window) {
    if constexpr (evaluates_values<aggregator_type, value_type>) {
      return aggregator.evaluate(values);
    } else {
      return aggregator.evaluate(values, window);
    }
  }

  using result_type =
      typename Plan::template result_for<decltype(call(std::declval<aggregator_type&>(), {}, {}))>;

  template <class Source>
  result_type evaluate(const Plan& plan, const Source& source, const frame& window) {
    values_.clear();
    for (std::size_t row = window.first; row < window.last; ++row) {
      const auto& cell = source.cell(row);
      if (!detail::is_missing(cell)) values_.push_back(detail::value_of(cell));
    }
    if (!plan.answers(values_.size())) return plan.template unanswered<result_type>();
    return call(own_.of(plan), values_, window);
  }

  static void restart(const Plan& /*plan*/) {}
  void reserve(std::size_t rows) { values_.reserve(rows); }

 private:
  std::vector<value_type> values_;
  own_aggregator<Plan> own_;
};

}  // namespace oriel::detail
