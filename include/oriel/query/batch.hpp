// Runs a query over whole columns. The frames are listed once, and each statistic takes a piece of them while
// its rows are in cache.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <oriel/aggregator/percentile.hpp>
#include <oriel/batch/pieces.hpp>
#include <oriel/batch/tabulate.hpp>
#include <oriel/input/check.hpp>
#include <oriel/query/query.hpp>
#include <oriel/query/statistic_set.hpp>
#include <span>
#include <utility>
#include <vector>

namespace oriel {
namespace detail {

struct query_view : query_input {
  [[nodiscard]] std::size_t size() const { return offsets.back(); }
  [[nodiscard]] std::size_t key_count() const { return offsets.size() - 1; }
  [[nodiscard]] query_rows rows_of(std::size_t key) const {
    return {times + offsets[key], values + offsets[key], offsets[key + 1] - offsets[key]};
  }
};

class query_job {
 public:
  query_job(const query_definition& definition, const query_input& input, std::span<std::size_t> counts)
      : definition_(&definition), input_{input}, counts_(counts) {
    for (const auto& each : definition.statistics.all) engines_.push_back(each->make_column_engine());
    table_.names = definition.statistics.names;
    table_.columns.resize(engines_.size());
  }

  query_table run() && {
    const any_window& window = definition_->window;
    if (window.kind != policy_kind::frame) {
      const auto policy = definition_->policy<table_cursor>();
      auto cursor = detail::start_cursor<query_time, double, false>(policy);
      const std::size_t expected =
          detail::admit(input_, cursor, window.kind == policy_kind::grid ? " grid points" : " windows");
      (window.kind == policy_kind::grid ? table_.times : table_.starts).reserve(expected);
      if (window.kind == policy_kind::window) table_.ends.reserve(expected);
      compute(cursor_cutter(input_, std::move(cursor), detail::reader_of(policy)), expected);
    } else if (window.offsets) {
      // Pieces that suit a percentile suit the others too.
      using widest = plan<query_time, double, decltype(median()), whole_row, false>;
      compute(row_cutter<query_view, widest>(input_, row_reach::of(*window.offsets)), input_.size());
    } else {
      auto cursor = detail::start_cursor<query_time, double, false>(definition_->policy<frame_cursor>());
      compute(cursor_cutter(input_, cursor, no_reader{}), input_.size());
    }
    apply_min_counts();
    return std::move(table_);
  }

 private:
  void compute(auto cutter, std::size_t expected) {
    const bool per_row = definition_->window.kind == policy_kind::frame;
    const std::size_t* const origins = per_row ? input_.origins : nullptr;
    for (std::vector<double>& column : table_.columns)
      origins == nullptr ? column.reserve(expected) : column.resize(expected);

    std::vector<double> staged;
    task next;
    for (std::size_t done = 0, last_key = highest<std::size_t>;; last_key = next.pieces.back().key) {
      next.pieces.clear();
      next.count = 0;
      cutter.cut(next, one_thread::task_rows);
      if (next.count == 0) return;
      for (std::size_t place = 0; place < engines_.size(); ++place) {
        std::vector<double>& column = table_.columns[place];
        if (origins == nullptr) {
          column.resize(done + next.count);
          fill(*engines_[place], cutter, next, last_key, column.data() + done);
        } else {
          staged.resize(next.count);
          fill(*engines_[place], cutter, next, last_key, staged.data());
          scatter(staged, origins + done, column.data());
        }
      }
      if (!per_row) add_bounds(next);
      done += next.count;
    }
  }

  void fill(column_engine& engine, const auto& cutter, const task& next, std::size_t key, double* out) const {
    for (const piece& part : next.pieces) {
      if (std::exchange(key, part.key) != part.key) engine.forget();
      engine.fill(input_.rows_of(key), cutter.frames_of(next, part), cutter.only_grows(), out);
      out += part.count;
    }
  }

  static void scatter(std::span<const double> results, const std::size_t* origins, double* column) {
    constexpr std::size_t rows_ahead = 24;
    for (std::size_t row = 0; row < results.size(); ++row) {
      detail::prefetch(column, origins[lesser(row + rows_ahead, results.size() - 1)]);
      column[origins[row]] = results[row];
    }
  }

  void add_bounds(const task& done) {
    for (const piece& part : done.pieces) counts_[part.key] += part.count;
    const auto add = [&](std::vector<query_time>& column, ticks frame::* bound) {
      column.resize(column.size() + done.count);
      query_time* out = column.data() + (column.size() - done.count);
      for (const frame& window : listed_frames(done.frames.data(), done.count))
        *out++ = reported<query_time>(window.*bound);
    };
    if (definition_->window.kind == policy_kind::grid) return add(table_.times, &frame::start);
    add(table_.starts, &frame::start);
    add(table_.ends, &frame::end);
  }

  void apply_min_counts() {
    for (const auto& [place, fewest] : definition_->statistics.min_counts) {
      for (std::size_t row = 0; row < table_.size(); ++row) {
        if (table_.columns.back()[row] < fewest) table_.columns[place][row] = missing<double>();
      }
    }
    table_.columns.resize(table_.names.size());
  }

  const query_definition* definition_;
  query_view input_;
  std::span<std::size_t> counts_;
  std::vector<std::unique_ptr<column_engine>> engines_;
  query_table table_;
};

}  // namespace detail

// NOLINTBEGIN(misc-definitions-in-headers): with oriel::compiled, one file includes these
ORIEL_DETAIL_QUERY query_table query::compute(const detail::query_input& input,
                                              std::span<std::size_t> counts) const {
  return detail::query_job(*definition_, input, counts).run();
}

ORIEL_DETAIL_QUERY query_table query::run(std::span<const query_time> times,
                                          std::span<const double> values) const {
  detail::report_any(oriel::check(times, values));
  const std::array<std::size_t, 2> offsets{0, values.size()};
  std::array<std::size_t, 1> counts{};
  return compute({times.data(), values.data(), offsets, nullptr}, counts);
}
// NOLINTEND(misc-definitions-in-headers)

}  // namespace oriel
