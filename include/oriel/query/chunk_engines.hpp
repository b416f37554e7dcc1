// What a stream's `push_all` computes a query's windows with: the engines of a batch call.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <oriel/engine/call_engines.hpp>
#include <oriel/live/bulk_results.hpp>
#include <oriel/query/statistic_set.hpp>
#include <span>
#include <tuple>
#include <vector>

namespace oriel::detail {

/// The results stay in columns, and are gathered for a few windows at a time as those are delivered, in turn.
template <>
class bulk_results<std::tuple<query_results>> {
 public:
  bulk_results* room_for(std::size_t count) {
    count_ = count;
    return this;
  }

  /// One for each statistic, end to end.
  double* columns_for(const statistic_set& set) {
    set_ = &set;
    width_ = set.all.size();
    shown_ = set.names.size();
    gathered_.resize(at_once * width_);
    columns_.resize(larger(columns_.size(), width_ * count_));
    return columns_.data();
  }

  ORIEL_DETAIL_INLINE void give(std::size_t number, ticks start, ticks end, const auto& deliver) {
    if (number % at_once == 0) gather(number);
    const double* const found = gathered_.data() + number % at_once * width_;
    deliver(start, end, std::tuple{std::span(found, shown_)});
  }

 private:
  static constexpr std::size_t at_once = 64;

  ORIEL_DETAIL_NOINLINE void gather(std::size_t first) {
    const std::size_t windows = lesser(at_once, count_ - first);
    for (std::size_t place = 0; place < width_; ++place) {
      const double* const column = &columns_[place * count_ + first];
      for (std::size_t number = 0; number < windows; ++number)
        gathered_[number * width_ + place] = column[number];
    }
    for (std::size_t number = 0; shown_ < width_ && number < windows; ++number)
      set_->apply_min_counts(&gathered_[number * width_]);
  }

  const statistic_set* set_ = nullptr;
  std::vector<double> columns_;
  std::size_t count_ = 0;
  std::vector<double> gathered_;
  std::size_t width_ = 0;
  std::size_t shown_ = 0;
};

template <class Shapes, std::derived_from<set_aggregator> Aggregator, class Path>
class call_engines<listed_frames, plan_set<Shapes, plan<query_time, double, Aggregator, Path, false>>> {
 public:
  explicit call_engines(const auto& plans) : set_(detail::get<0>(plans.leaves).aggregator->set) {
    for (const auto& each : set_->all) engines_.push_back(each->make_column_engine());
  }

  /// Each `fill` starts afresh.
  static void forget() {}

  template <class Rows>
  void fill(const Rows& rows, listed_frames frames, bool /*only_grows*/,
            bulk_results<std::tuple<query_results>>* results) {
    double* const out = results->columns_for(*set_);
    if constexpr (std::same_as<Rows, query_rows>) {
      compute(rows, frames, out);
    } else {
      static_assert(!plan<query_time, double, Aggregator, Path, false>::reads_signal);
      compute_on_copy(rows, frames, out);
    }
  }

 private:
  /// Frames of one width that move a row at a time have quicker kernels, whatever policy gave them.
  static bool move_by_rows(listed_frames frames) {
    for (std::size_t number = 1; number < frames.size(); ++number) {
      if (frames[number].first != frames[0].first + number || frames[number].last != frames[0].last + number)
        return false;
    }
    return frames[0].last > frames[0].first;
  }

  /// The engines read plain columns, which a stream's store does not have.
  void compute_on_copy(const auto& rows, listed_frames frames, double* out) {
    const std::size_t base = frames.front().first;
    times_.resize(frames.back().last - base);
    values_.resize(times_.size());
    for (std::size_t row = 0; row < times_.size(); ++row) {
      times_[row] = rows.times[base + row];
      values_[row] = Path{}(rows.values[base + row]);
    }
    const query_rows copy{times_.data(), values_.data(), times_.size()};
    if (move_by_rows(frames)) {
      const row_reach reach{0, static_cast<std::int64_t>(frames[0].last - base) - 1};
      return compute(copy, row_frames{reach, 0, frames.size(), times_.size()}, out);
    }
    frames_.assign(frames.begin(), frames.end());
    for (frame& each : frames_) each = {each.first - base, each.last - base, each.start, each.end};
    compute(copy, listed_frames(frames_), out);
  }

  void compute(const query_rows& rows, const auto& frames, double* out) {
    for (const auto& engine : engines_) {
      engine->forget();
      engine->fill(rows, frames, false, out);
      out += frames.size();
    }
  }

  std::shared_ptr<const statistic_set> set_;
  std::vector<std::unique_ptr<column_engine>> engines_;
  std::vector<query_time> times_;
  std::vector<double> values_;
  std::vector<frame> frames_;
};

}  // namespace oriel::detail
