#pragma once

#include <cstddef>
#include <oriel/core/missing.hpp>
#include <oriel/engine/quickselect.hpp>
#include <oriel/engine/two_heaps.hpp>
#include <oriel/math/percentile.hpp>
#include <oriel/protocol/window.hpp>
#include <utility>
#include <vector>

namespace oriel::detail {

/// The engine of a stream's percentiles over windows. One that shares no row with the window before has its
/// rank selected in O(w), which is several times quicker than filling heaps.
template <class Plan>
class selecting_engine {
  using value_type = typename Plan::value_type;

  /// Unlike a `bool`, it can stand in a vector.
  struct item {
    value_type value;
    bool operator<(const item& other) const { return value < other.value; }
  };

  /// Right only at the rank that was selected, and the next.
  struct at_two_ranks {
    const selected<item>* found;
    std::size_t first;
    std::size_t count;
    [[nodiscard]] std::size_t size() const { return count; }
    const value_type& operator[](std::size_t rank) const {
      return (rank == first ? found->at_rank : found->next).value;
    }
  };

 public:
  using result_type = typename two_heaps<Plan>::result_type;

  template <class Source>
  result_type evaluate(const Plan& plan, const Source& source, const frame& window) {
    if (window.first < std::exchange(last_, window.last)) return heaps_.evaluate(plan, source, window);
    values_.clear();
    for (std::size_t row = window.first; row < window.last; ++row) {
      if (const auto& cell = source.cell(row); !detail::is_missing(cell))
        values_.push_back({detail::value_of(cell)});
    }
    if (!plan.answers(values_.size())) return plan.template unanswered<result_type>();
    const rank_position wanted = percentile_rule::of(*plan.aggregator).among(values_.size());
    const auto found = detail::quickselect(values_.data(), values_.size(), wanted.rank, true);
    return plan.aggregator->select(at_two_ranks{&found, wanted.rank, values_.size()});
  }

  void reserve(std::size_t rows) {
    heaps_.reserve(rows);
    values_.reserve(rows);
  }

 private:
  two_heaps<Plan> heaps_;
  std::vector<item> values_;
  std::size_t last_ = 0;
};

}  // namespace oriel::detail
