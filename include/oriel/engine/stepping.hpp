// The engines of a frame of a fixed number of rows, which lie in a ring. `Width` is that number, or
// `on_heap`.
//
// Each is made from a plan, and has `step(plan, rows)`, once the newest row has taken the oldest one's slot;
// `result(plan, rows, frame)`; and `reserve(rows, width)`, before the ring holds that many.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <oriel/container/storage.hpp>
#include <oriel/engine/quarter_stacks.hpp>
#include <oriel/engine/select.hpp>
#include <oriel/engine/sorted_array.hpp>
#include <span>
#include <type_traits>
#include <utility>

namespace oriel::detail {

template <class Plan>
class incremental_steps {
 public:
  constexpr explicit incremental_steps(const Plan& plan) : running_(plan.aggregator) {}

  ORIEL_DETAIL_INLINE void step(const Plan& /*plan*/, const auto& rows) {
    const bool leaves = rows.loses_value();
    const bool enters = rows.gains_value();
    if (leaves) running_->erase(detail::value_of(rows.leaving()));
    if (enters) running_->insert(detail::value_of(rows.entering()));
    if (enters != leaves) count_ = enters ? count_ + 1 : count_ - 1;
  }

  template <class Result>
  ORIEL_DETAIL_INLINE Result result(const Plan& plan, const auto& rows, const frame& /*window*/) {
    if (!plan.answers(can_be_missing<typename Plan::cell_type> ? count_ : rows.held)) [[unlikely]]
      return plan.template unanswered<Result>();
    return running_->result();
  }

  /// Gives the result after a `step`, and changes nothing.
  template <class Result>
    requires std::is_trivially_copyable_v<typename Plan::aggregator_type>
  Result peek(const Plan& plan, const auto& rows, const frame& window) const {
    incremental_steps next = *this;
    next.step(plan, rows);
    return next.result<Result>(plan, rows, window);
  }

  static constexpr void reserve(std::size_t /*rows*/, std::size_t /*width*/) {}

  /// Its rounding depends on rows that have left, so it is stored as a stream's engine would store it.
  void save_to(incremental_engine<Plan>& saved, std::size_t first, std::size_t last) const {
    saved.resume(first, last, count_, *running_);
  }
  void load_from(const incremental_engine<Plan>& saved, std::size_t first, std::size_t last) {
    if (const auto* const running = saved.holding(first, last)) running_ = assignable(*running);
  }

 private:
  assignable<typename Plan::aggregator_type> running_;
  std::uint32_t count_ = 0;
};

template <class Plan, std::size_t Width>
class gathering_steps {
 public:
  constexpr explicit gathering_steps(const Plan& plan) : own_(plan.aggregator) {}

  static void step(const Plan& /*plan*/, const auto& /*rows*/) {}

  template <class Result>
  Result result(const Plan& plan, const auto& rows, const frame& window) {
    std::size_t count = 0;
    for (std::uint32_t after = 1; after <= rows.held; ++after) {
      const auto& cell = rows.cell((rows.newest + after) % rows.held);
      if (!detail::is_missing(cell)) values_.data()[count++] = detail::value_of(cell);
    }
    if (!plan.answers(count)) return plan.template unanswered<Result>();
    return gathering_engine<Plan>::call(*own_, {values_.data(), count}, window);
  }

  static constexpr void reserve(std::size_t /*rows*/, std::size_t /*width*/) {}

 private:
  storage<typename Plan::value_type, Width> values_;
  assignable<typename Plan::aggregator_type> own_;
};

template <class Plan, std::size_t Width>
using steps_t = std::conditional_t<
    reads_ranks<Plan>, sorted_array<Plan, Width>,
    std::conditional_t<Plan::form == aggregator_form::mergeable, quarter_stacks<Plan, Width>,
                       std::conditional_t<Plan::form == aggregator_form::incremental, incremental_steps<Plan>,
                                          gathering_steps<Plan, Width>>>>;

/// Four times as many rows still fit the engines' 32-bit counts.
inline constexpr std::size_t widest_ring = std::size_t{1} << (sizeof(std::size_t) < 4 ? 13U : 29U);

/// The widest frame on the heap for which these engines are the better ones.
template <class Plan>
constexpr std::size_t widest_stepped() {
  if constexpr (reads_ranks<Plan>) {
    return sorted_array<Plan, on_heap>::widest_on_heap;
  } else {
    return Plan::form == aggregator_form::whole_window || Plan::form == aggregator_form::composite
               ? 0
               : widest_ring;
  }
}

/// One aggregator, with the engine that it runs on.
template <class Plan, std::size_t Width>
class stepper {
 public:
  constexpr explicit stepper(Plan plan) : plan_(std::move(plan)), engine_(plan_) {}

  [[nodiscard]] const Plan& plan() const { return plan_; }
  ORIEL_DETAIL_INLINE void step(const auto& rows) { engine_.step(plan_, rows); }
  template <class Result = result_t<Plan>>
  ORIEL_DETAIL_INLINE Result result(const auto& rows, const frame& window) {
    return engine_.template result<Result>(plan_, rows, window);
  }
  [[nodiscard]] const Plan& running_plan() const { return plan_; }
  [[nodiscard]] const steps_t<Plan, Width>& engine() const { return engine_; }
  steps_t<Plan, Width>& engine() { return engine_; }
  constexpr void reserve(std::size_t rows, std::size_t width) { engine_.reserve(rows, width); }
  void restart() { engine_ = steps_t<Plan, Width>(plan_); }

 private:
  Plan plan_;
  steps_t<Plan, Width> engine_;
};

template <class Plan, std::size_t Width>
concept binds_width =
    Width != on_heap &&
    provides::bind_to_width<typename Plan::aggregator_type, typename Plan::value_type, Width>;

template <class Plan, std::size_t Width>
ORIEL_DETAIL_INLINE constexpr auto bound_to_width(const Plan& given) {
  auto bound = given.aggregator->template bind_to_width<typename Plan::value_type, Width>();
  return plan<typename Plan::time_type, typename Plan::cell_type, decltype(bound), whole_row, Plan::gated>{
      assignable(std::move(bound)), {}, given.fewest};
}

/// Runs what the aggregator gives in its place, and keeps the aggregator to describe a checkpoint.
template <class Plan, std::size_t Width>
class bound_stepper
    : public stepper<decltype(detail::bound_to_width<Plan, Width>(std::declval<Plan>())), Width> {
 public:
  constexpr explicit bound_stepper(Plan given)
      : bound_stepper::stepper(detail::bound_to_width<Plan, Width>(given)), given_(std::move(given)) {}

  [[nodiscard]] const Plan& plan() const { return given_; }

 private:
  Plan given_;
};

template <class Plan, std::size_t Width>
using stepper_t =
    std::conditional_t<binds_width<Plan, Width>, bound_stepper<Plan, Width>, stepper<Plan, Width>>;

}  // namespace oriel::detail
