#pragma once

#include <cstddef>
#include <optional>
#include <oriel/core/exceptions.hpp>
#include <oriel/core/missing.hpp>
#include <oriel/engine/plan.hpp>
#include <oriel/protocol/window.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// The engine of incremental aggregators: it tells a copy of the aggregator what enters and leaves.
template <class Plan>
class incremental_engine {
  using aggregator_type = typename Plan::aggregator_type;

 public:
  using result_type = typename Plan::template result_for<decltype(std::declval<aggregator_type&>().result())>;

  template <class Source>
  result_type evaluate(const Plan& plan, const Source& source, const frame& window) {
    release(plan, source, window.first);
    take_in(plan, source, window.last);
    if (!plan.answers(count_)) return plan.template unanswered<result_type>();
    return (*running_)->result();
  }

  ORIEL_DETAIL_INLINE void take_in(const Plan& plan, const auto& source, std::size_t last) {
    if (!running_) running_.emplace(plan.aggregator);
    for (; last_ < last; ++last_) {
      const auto& cell = source.cell(last_);
      if (detail::is_missing(cell)) continue;
      (*running_)->insert(detail::value_of(cell));
      ++count_;
    }
  }

  /// Rows before `row` are about to be forgotten. Once it holds none, it starts afresh, so that no rounding
  /// is left over from them.
  void release(const Plan& plan, const auto& source, std::size_t row) {
    if (row >= last_ && row > first_) {
      running_.reset();
      first_ = last_ = row;
      count_ = 0;
    }
    for (; first_ < row; ++first_) {
      const auto& cell = source.cell(first_);
      if (detail::is_missing(cell)) continue;
      // If it throws, it is started afresh. Else it would be asked to erase this row for ever.
      detail::on_failure([&] { (*running_)->erase(detail::value_of(cell)); }, [&] { restart(plan); });
      --count_;
    }
  }

  void restart(const Plan& /*plan*/) { *this = {}; }
  static void reserve(std::size_t /*rows*/) {}

  /// For frames that only grow: the rows before this one are in the aggregator, and need not be held.
  [[nodiscard]] std::size_t taken() const { return last_; }

  /// The aggregator, if it has been told of exactly rows `[first, last)`.
  [[nodiscard]] const aggregator_type* holding(std::size_t first, std::size_t last) const {
    return running_ && first_ == first && last_ == last ? &**running_ : nullptr;
  }

  /// Takes an aggregator that has been told of the `count` values in those rows.
  void resume(std::size_t first, std::size_t last, std::size_t count, const aggregator_type& running) {
    running_.emplace(running);
    first_ = first;
    last_ = last;
    count_ = count;
  }

  /// The aggregator itself is stored, since its rounding depends on rows that have left.
  template <class Archive>
  void transfer(const Plan& plan, const auto& source, Archive& archive) {
    bool has_rows = running_.has_value();
    archive(has_rows);
    if (!has_rows) return;
    if constexpr (Archive::loading) running_.emplace(plan.aggregator);
    archive(first_, last_, count_, **running_);
    archive.expect((source.only_grows ? first_ == 0 : source.oldest() <= first_) && first_ <= last_ &&
                   last_ <= source.size());
  }

 private:
  std::optional<assignable<aggregator_type>> running_;
  std::size_t first_ = 0;
  std::size_t last_ = 0;
  std::size_t count_ = 0;
};

}  // namespace oriel::detail
