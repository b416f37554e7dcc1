// The engines of aggregators that read the signal, and so look past the window for its neighbours.
#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/engine/merged.hpp>
#include <oriel/engine/neighbors.hpp>
#include <oriel/engine/paced_stacks.hpp>
#include <oriel/math/number.hpp>
#include <oriel/protocol/signal.hpp>
#include <oriel/protocol/window.hpp>
#include <utility>

namespace oriel::detail {

/// What the two signal engines share.
template <class Plan>
class signal_engine {
 public:
  dropped_sample<Plan> dropped;

  /// The rows before `row` are about to be dropped.
  ORIEL_DETAIL_INLINE void release(const Plan& plan, const auto& source, std::size_t row) {
    dropped.release(plan, source, row);
    if constexpr (Plan::gated) count_from(source, row);
  }

  [[nodiscard]] ticks matters_until(const Plan& plan) const { return dropped.matters_until(plan); }

 protected:
  /// `min_count` counts the window's own values.
  bool has_enough(const Plan& plan, const auto& source, const frame& window) {
    count_from(source, window.first);
    for (; last_ < window.last; ++last_) count_ += detail::is_missing(source.cell(last_)) ? 0U : 1U;
    return count_ >= plan.fewest;
  }

  ORIEL_DETAIL_INLINE const auto* before(const Plan& plan, const auto& source, std::size_t row) {
    return around_.before(plan, source, row, dropped);
  }

  /// For `point_engine`: the first row past its last bound.
  std::size_t next_ = 0;
  neighbors<Plan> around_;

 private:
  void count_from(const auto& source, std::size_t row) {
    for (; first_ < lesser(row, last_); ++first_) count_ -= detail::is_missing(source.cell(first_)) ? 0U : 1U;
    if (row > last_) first_ = last_ = row;
  }

  std::size_t first_ = 0;
  std::size_t last_ = 0;
  std::size_t count_ = 0;
};

/// Merges the area between the window's own samples, and adds the stretches out to its bounds.
template <class Plan>
class area_engine : public signal_engine<Plan> {
 public:
  using result_type = typename Plan::template gated_result<
      decltype(std::declval<const typename Plan::aggregator_type&>().lower(
          nullptr, static_cast<const typename merged<Plan>::state_type*>(nullptr), nullptr, frame{}))>;

  template <class Source>
  result_type evaluate(const Plan& plan, const Source& source, const frame& window) {
    return finish(plan, source, stacks_.slide(plan, source, window.first, window.last), window);
  }

  result_type finish(const Plan& plan, const auto& source, const merged<Plan>& held, const frame& window) {
    if constexpr (Plan::gated) {
      if (!this->has_enough(plan, source, window)) return missing<result_type>();
    }
    return plan.aggregator->lower(this->before(plan, source, window.first),
                                  held.count == 0 ? nullptr : &*held.state,
                                  this->around_.from(plan, source, window.last), window);
  }

  /// Whether no row still to come can change the window's result.
  template <class Source>
  bool ready(const Plan& plan, const Source& source, const frame& window, const timeline auto& rows) {
    if (this->around_.from(plan, source, window.last) != nullptr) return true;
    const merged<Plan> held = stacks_.slide(plan, source, window.first, window.last);
    const auto* last = held.count == 0 ? this->before(plan, source, window.first) : &(*held.state).last;
    return rows.settled(plan.aggregator->waits_until(last, window));
  }

  void reserve(std::size_t rows) { stacks_.reserve(rows); }

  void transfer(const Plan& plan, const auto& source, auto& archive) {
    this->dropped.transfer(plan, archive);
    stacks_.transfer(plan, source, archive);
  }

 private:
  paced_stacks<Plan> stacks_;
};

/// Reads the signal at one bound of each window.
template <class Plan>
class point_engine : public signal_engine<Plan> {
  using aggregator_type = typename Plan::aggregator_type;
  using sample_type = signal_sample<typename Plan::value_type>;
  using signal_engine<Plan>::next_;

 public:
  using result_type =
      typename Plan::template gated_result<decltype(std::declval<const aggregator_type&>().value(
          nullptr, nullptr, 0))>;

  template <class Source>
  ORIEL_DETAIL_INLINE result_type evaluate(const Plan& plan, const Source& source, const frame& window) {
    if constexpr (Plan::gated) {
      if (!this->has_enough(plan, source, window)) return missing<result_type>();
    }
    if constexpr (Source::keeps_rows && std::default_initializable<result_type>) {
      if (result_type result{}; answer_plainly(plan, source, window, result)) [[likely]]
        return result;
    }
    const ticks time = seek(plan, source, window);
    return plan.aggregator->value(this->before(plan, source, next_), this->around_.from(plan, source, next_),
                                  time);
  }

  template <class Source>
  bool ready(const Plan& plan, const Source& source, const frame& window, const timeline auto& rows) {
    if (!rows.settled(aggregator_type::at_end ? window.end : window.start)) return false;
    const ticks time = seek(plan, source, window);
    return this->around_.from(plan, source, next_) != nullptr ||
           rows.settled(plan.aggregator->waits_until(this->before(plan, source, next_), time));
  }

  static void restart(const Plan& /*plan*/) {}
  static void reserve(std::size_t /*rows*/) {}
  void transfer(const Plan& plan, const auto& /*source*/, auto& archive) {
    this->dropped.transfer(plan, archive);
  }

 private:
  /// Gives false unless the bound lies between two rows that are both samples, as most do.
  template <class Source>
  ORIEL_DETAIL_INLINE static bool answer_plainly(const Plan& plan, const Source& source, const frame& window,
                                                 result_type& result) {
    const aggregator_type& aggregator = *plan.aggregator;
    const ticks time = aggregator_type::at_end ? window.end : window.start;
    std::size_t row = (aggregator_type::at_end ? window.last : window.first) - 1;
    if (row >= larger(source.size(), 1) - 1) return false;
    source.prefetch_ahead(row);
    const auto sample = [&](std::size_t at) ORIEL_DETAIL_INLINE_LAMBDA {
      return detail::sample_of(to_ticks(source.time(at)), source.cell(at));
    };
    if constexpr (binary_float<typename Plan::cell_type> &&
                  provides::value_inside<aggregator_type, typename Plan::value_type>) {
      if (aggregator.value_inside(sample(row), sample(row + 1), time, result)) [[likely]]
        return true;
    }
    // The next row may lie on the bound.
    if (detail::precedes_bound(plan, to_ticks(source.time(row + 1)), time)) [[unlikely]] {
      if (++row + 1 == source.size() || to_ticks(source.time(row + 1)) <= time) return false;
    }
    if (detail::is_missing(source.cell(row)) || detail::is_missing(source.cell(row + 1))) [[unlikely]]
      return false;
    const sample_type before = sample(row);
    const sample_type after = sample(row + 1);
    result = aggregator.value(&before, &after, time);
    return true;
  }

  /// Moves `next_` to the first row past the bound, and gives the bound.
  template <class Source>
  ORIEL_DETAIL_INLINE ticks seek(const Plan& plan, const Source& source, const frame& window) {
    const ticks time = aggregator_type::at_end ? window.end : window.start;
    next_ = larger(next_, aggregator_type::at_end ? window.last : window.first);
    while (next_ < source.size() && detail::precedes_bound(plan, to_ticks(source.time(next_)), time)) ++next_;
    return time;
  }
};

}  // namespace oriel::detail
