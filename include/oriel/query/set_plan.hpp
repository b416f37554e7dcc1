// A query's statistics as one plan, for frames and windows whose rows a stream holds.
#pragma once

#include <cstddef>
#include <memory>
#include <oriel/container/ring.hpp>
#include <oriel/engine/plan.hpp>
#include <oriel/query/statistic_set.hpp>
#include <oriel/query/subtotals.hpp>
#include <span>
#include <utility>
#include <vector>

namespace oriel::detail {

/// Runs each statistic's own engine. They read a copy of the rows, so that they are compiled once, whatever
/// the store.
class set_engine {
 public:
  using result_type = query_results;

  template <class Plan, class Source>
  query_results evaluate(const Plan& plan, const Source& source, const frame& window) {
    const statistic_set& set = *plan.aggregator->set;
    if (source.only_grows && set.has_subtotals) {
      for (; taken_ < window.last; ++taken_) {
        const query_row row{to_ticks(source.time(taken_)), source.cell(taken_)};
        grown_.append(set, std::span(&row, 1));
      }
      return grown_.results(set, {}, {nullptr, nullptr, window});
    }
    const held_rows rows = follow(set, source);
    return set.results([&](std::size_t place) { return engines_[place]->evaluate(rows, window); });
  }

  template <class Plan, class Source>
  bool ready(const Plan& plan, const Source& source, const frame& window, const timeline auto& times) {
    const statistic_set& set = *plan.aggregator->set;
    if (!set.reads_signal) return true;
    const held_rows rows = follow(set, source);
    auto answer = [&](ticks time, bool* settled) { *settled = times.settled(time); };
    return decltype(settling_timeline::ask)::lend(answer, [&](auto ask) {
      for (const auto& engine : engines_) {
        if (!engine->ready(rows, window, {{}, ask})) return false;
      }
      return true;
    });
  }

  static void release(const auto& /*source*/, std::size_t /*end*/) {}
  static void forget_samples() {}

  void restart(const auto& /*plan*/) {
    rows_.clear();
    for (const auto& engine : engines_) engine->restart();
    grown_ = {};
    taken_ = 0;
  }

  void reserve(std::size_t rows) {
    rows_.reserve(rows);
    for (const auto& engine : engines_) engine->reserve(rows);
  }

  /// For frames that only grow. If a statistic has no subtotals it takes nothing in, and the rows are held.
  [[nodiscard]] std::size_t taken() const { return taken_; }
  void serialize_grown(const auto& plan, auto& archive) {
    archive(taken_, grown_);
    archive.expect(taken_ == 0 || plan.aggregator->set->has_subtotals);
  }

 private:
  struct own_engine : std::unique_ptr<sliding_engine> {
    explicit own_engine(unique_ptr made) : unique_ptr(std::move(made)) {}
    own_engine(const own_engine& other) : unique_ptr(other->clone()) {}
    own_engine(own_engine&&) noexcept = default;
    own_engine& operator=(own_engine other) noexcept {
      swap(other);
      return *this;
    }
    ~own_engine() = default;
  };

  template <class Source>
  ORIEL_DETAIL_INLINE held_rows follow(const statistic_set& set, const Source& source) {
    if (engines_.size() != set.all.size()) [[unlikely]]
      start(set);
    rows_.drop_before(source.oldest());
    for (std::size_t row = rows_.last(); row < source.size(); ++row)
      rows_.push({to_ticks(source.time(row)), source.cell(row)});
    if constexpr (requires { *source.dropped_sample(); }) {
      return {&rows_, &source.dropped_sample()};
    } else {
      return {&rows_, nullptr};
    }
  }

  ORIEL_DETAIL_NOINLINE void start(const statistic_set& set) {
    while (engines_.size() < set.all.size())
      engines_.emplace_back(set.all[engines_.size()]->make_sliding_engine(set.per_row));
    reserve(rows_.capacity());
  }

  ring<query_row> rows_;
  std::vector<own_engine> engines_;
  subtotals grown_;
  std::size_t taken_ = 0;
};

/// A stream lends `push_all` the batch engines only if it is sure that there is no signal.
template <bool MayReadSignal>
struct set_over_rows : set_aggregator {};

template <bool MayReadSignal, class Path>
struct plan<query_time, double, set_over_rows<MayReadSignal>, Path, false> {
  using time_type = query_time;
  using cell_type = double;
  using value_type = double;
  using aggregator_type = set_over_rows<MayReadSignal>;
  using path_type = Path;
  using engine_type = set_engine;
  static constexpr bool gated = false;
  static constexpr aggregator_form form = aggregator_form::composite;
  static constexpr bool reads_signal = MayReadSignal;

  assignable<aggregator_type> aggregator;
  [[no_unique_address]] Path path;
  std::size_t fewest = 0;
};

}  // namespace oriel::detail
