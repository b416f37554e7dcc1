// A sketch is too large to keep for each row of a frame, or to copy for each result.
#pragma once

#include <cstddef>
#include <oriel/aggregator/extreme.hpp>
#include <oriel/aggregator/percentile.hpp>
#include <oriel/engine/merging.hpp>
#include <oriel/engine/two_heaps.hpp>
#include <utility>

namespace oriel::detail {

template <class Plan>
concept sketch_plan = Plan::form == aggregator_form::mergeable &&
                      provides::from_exact<typename Plan::aggregator_type, typename Plan::value_type>;

/// The plans of the three statistics from which a sketch's result follows.
template <sketch_plan Plan>
struct exact_plans {
  template <class Aggregator>
  using plan_of = plan<typename Plan::time_type, typename Plan::cell_type, Aggregator,
                       typename Plan::path_type, Plan::gated>;
  using percentile_plan = plan_of<percentile_aggregator<true>>;
  using least_plan = plan_of<extreme_aggregator<false>>;
  using greatest_plan = plan_of<extreme_aggregator<true>>;

  percentile_plan percentile;
  least_plan least;
  greatest_plan greatest;

  ORIEL_DETAIL_INLINE explicit exact_plans(const Plan& sketch)
      : percentile{assignable(percentile_disc(sketch.aggregator->fraction())), sketch.path, sketch.fewest},
        least{assignable(minimum()), sketch.path, sketch.fewest},
        greatest{assignable(maximum()), sketch.path, sketch.fewest} {}

  template <class Result, class Cell>
  ORIEL_DETAIL_INLINE static Result result(const Plan& sketch, const Cell& value, const Cell& low,
                                           const Cell& high) {
    if (detail::is_missing(value)) return sketch.template unanswered<Result>();
    return sketch.aggregator->from_exact(detail::value_of(value), detail::value_of(low),
                                         detail::value_of(high));
  }
};

/// A stream's engine of sketches. Frames that only grow share one, and those that overlap need none.
template <sketch_plan Plan>
class sketching_engine {
  using exact = exact_plans<Plan>;

 public:
  using result_type = typename merging_engine<Plan>::result_type;

  template <class Source>
  result_type evaluate(const Plan& plan, const Source& source, const frame& window) {
    const std::size_t taken = std::exchange(last_, window.last);
    if (!source.only_grows && window.first < taken) {
      const exact parts(plan);
      return exact::template result<result_type>(plan, percentile_.evaluate(parts.percentile, source, window),
                                                 least_.evaluate(parts.least, source, window),
                                                 greatest_.evaluate(parts.greatest, source, window));
    }
    merged<Plan> apart;
    merged<Plan>& total = source.only_grows ? grown_ : apart;
    for (std::size_t row = larger(taken, window.first); row < window.last; ++row)
      detail::append_row(total, plan, source, row);
    if (!plan.answers(total.count)) return plan.template unanswered<result_type>();
    return plan.aggregator->lower(*total.state);
  }

  /// For frames that only grow.
  void take_in(const Plan& plan, const auto& source, std::size_t last) {
    for (; last_ < last; ++last_) detail::append_row(grown_, plan, source, last_);
  }

  result_type peek(const Plan& plan, const auto& source, const frame& window) const {
    return sketching_engine(*this).evaluate(plan, source, window);
  }

  void reserve(std::size_t rows) {
    percentile_.reserve(rows);
    least_.reserve(rows);
    greatest_.reserve(rows);
  }

  [[nodiscard]] std::size_t taken() const { return last_; }
  void resume(std::size_t last, merged<Plan> total) {
    last_ = last;
    grown_ = std::move(total);
  }

  /// The exact statistics follow from the rows held.
  void transfer(const Plan& /*plan*/, const auto& source, auto& archive) {
    if (source.only_grows) archive(last_, grown_);
  }

 private:
  two_heaps<typename exact::percentile_plan> percentile_;
  merging_engine<typename exact::least_plan> least_;
  merging_engine<typename exact::greatest_plan> greatest_;
  merged<Plan> grown_;
  std::size_t last_ = 0;
};

}  // namespace oriel::detail
