// Runs a query over whole columns, as one aggregator of an ordinary batch call. So the frames are listed
// once, and each statistic takes a piece of them while its rows are in cache.
#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <oriel/batch/rolling.hpp>
#include <oriel/batch/tabulate.hpp>
#include <oriel/input/check.hpp>
#include <oriel/query/any_window.hpp>
#include <oriel/query/query.hpp>
#include <span>
#include <utility>
#include <vector>

namespace oriel {
namespace detail {

/// The first column, as the batch call sees it.
struct query_view : query_input {
  using key_type = no_key;
  using rows_type = query_rows;
  static constexpr bool reordered = false;

  [[nodiscard]] std::size_t size() const { return offsets.back(); }
  [[nodiscard]] std::size_t key_count() const { return offsets.size() - 1; }
  [[nodiscard]] query_rows rows_of(std::size_t key, std::size_t column = 0) const {
    return {times + offsets[key], columns[column].data() + offsets[key], offsets[key + 1] - offsets[key]};
  }
};

/// Appends each run of frames to the columns of results. A batch call cannot hold those, since their number
/// is not in its type.
template <class Frames>
class column_filler {
 public:
  column_filler(const statistic_set& set, const query_view& input, std::span<std::size_t> counts,
                std::size_t expected)
      : set_(&set), input_(&input), counts_(counts), columns_(input.columns.size() * set.all.size()) {
    for (std::vector<double>& column : columns_) {
      engines_.emplace_back(set.all[engines_.size() % set.all.size()]->new_column_engine(Frames()));
      column.reserve(expected);
    }
  }

  /// `values` are those of the frames' key.
  void append(const double* values, const Frames& frames, bool only_grows) {
    const std::size_t last_key = key_;
    while (input_->rows_of(key_).values != values) ++key_;
    counts_[key_] += frames.size();
    for (std::size_t place = 0; place < columns_.size(); ++place) {
      if (key_ != last_key) engines_[place]->forget();
      const std::size_t done = columns_[place].size();
      columns_[place].resize(done + frames.size());
      engines_[place]->fill(input_->rows_of(key_, place / set_->all.size()), frames, only_grows,
                            columns_[place].data() + done);
    }
  }

  std::vector<std::vector<double>> take() && {
    std::vector<std::vector<double>> named;
    for (auto own = columns_.begin(); own != columns_.end(); own += std::ssize(set_->all)) {
      const std::span all(own, set_->all.size());
      for (std::size_t row = 0; set_->has_rules() && row < all.back().size(); ++row)
        set_->apply_rules([&](std::size_t place) -> double& { return all[place][row]; });
      for (std::vector<double>& column : all.first(set_->names.size())) named.push_back(std::move(column));
    }
    return named;
  }

 private:
  const statistic_set* set_;
  const query_view* input_;
  std::span<std::size_t> counts_;
  std::vector<std::vector<double>> columns_;
  std::vector<std::unique_ptr<column_engine<Frames>>> engines_;
  std::size_t key_ = 0;
};

/// An aggregator, and its own engine.
template <class Frames>
struct into_columns {
  struct appended {};
  column_filler<Frames>* filler;

  [[nodiscard]] into_columns make_engine() const { return *this; }
  void evaluate_all(const auto& rows, const Frames& frames, appended* /*results*/) const {
    filler->append(rows.cells().data(), frames, rows.only_grows());
  }
  /// A batch call never asks for one frame alone, but takes the type of a result from this.
  appended evaluate(const auto& rows, const frame& window) const;
};

template <class Frames>
auto roll_query(const statistic_set& set, const query_view& input, std::span<std::size_t> counts,
                const auto& shape) {
  column_filler<Frames> filler(set, input, counts, input.size());
  const auto plans = detail::plans_for<query_view, policy_kind::frame>(into_columns<Frames>{&filler});
  detail::roll(one_thread{}, input, detail::frame_cutter(input, shape, plans), plans);
  return std::move(filler).take();
}

/// Puts each result where its row stood in the input.
inline void unpartition(std::vector<std::vector<double>>& columns, const std::size_t* origins) {
  constexpr std::size_t rows_ahead = 24;
  std::vector<double> moved(columns.front().size());
  for (std::vector<double>& column : columns) {
    for (std::size_t row = 0; row < column.size(); ++row) {
      detail::prefetch(moved.data(), origins[lesser(row + rows_ahead, column.size() - 1)]);
      moved[origins[row]] = column[row];
    }
    column.swap(moved);
  }
}

}  // namespace detail

// NOLINTBEGIN(misc-definitions-in-headers): with oriel::compiled, one file includes these
ORIEL_DETAIL_QUERY query_table query::compute(const detail::query_input& rows,
                                              std::span<std::size_t> counts) const {
  const detail::query_view input{rows};
  const auto& [window, statistics] = *definition_;
  query_table table;
  table.names = statistics.names;
  if (window.kind == policy_kind::frame) {
    table.columns =
        window.offsets
            ? detail::roll_query<detail::row_frames>(statistics, input, counts,
                                                     rows::between(window.offsets->low, window.offsets->high))
            : detail::roll_query<detail::listed_frames>(statistics, input, counts,
                                                        definition_->policy<detail::frame_cursor>());
    if (input.origins != nullptr) detail::unpartition(table.columns, input.origins);
    return table;
  }
  const auto policy = definition_->policy<detail::any_cursor>();
  const bool on_grid = window.kind == policy_kind::grid;
  detail::column_filler<detail::listed_frames> filler(
      statistics, input, counts,
      detail::admit(input, detail::start_cursor<query_time, double, false>(policy),
                    on_grid ? " grid points" : " windows"));
  auto bounds = detail::tabulate(detail::one_thread{}, input, policy,
                                 detail::plans_for<detail::query_view, policy_kind::window>(
                                     detail::into_columns<detail::listed_frames>{&filler}));
  (on_grid ? table.times : table.starts) = std::move(bounds.starts);
  if (!on_grid) table.ends = std::move(bounds.ends);
  table.columns = std::move(filler).take();
  return table;
}

ORIEL_DETAIL_QUERY query_table query::run_columns(std::span<const query_time> times,
                                                  const query_columns& columns) const {
  detail::require_columns(columns);
  detail::report_any(oriel::check(times, columns.front()));
  return run_columns(assume_sorted, times, columns);
}

ORIEL_DETAIL_QUERY query_table query::run_columns(detail::assume_sorted_t /*unchecked*/,
                                                  std::span<const query_time> times,
                                                  const query_columns& columns) const {
  detail::require_columns(columns);
  detail::require_one_each(times, "times", columns.front());
  const std::array<std::size_t, 2> offsets{0, times.size()};
  std::array<std::size_t, 1> counts{};
  return compute({times.data(), columns, offsets, nullptr}, counts);
}

ORIEL_DETAIL_QUERY query_table query::run(std::span<const double> values) const {
  detail::require(!reads_times(),
                  "this query needs times; only a rows: or expanding frame works without, and only with "
                  "statistics that read none");
  // No statistic reads these, so a system that maps large blocks lazily never touches them.
  const std::unique_ptr<void, void (*)(void*)> zeros(std::calloc(values.size() + 1, sizeof(query_time)),
                                                     [](void* held) { std::free(held); });
  detail::require(zeros != nullptr, "there is not enough memory for this query");
  return run_columns(assume_sorted, {static_cast<const query_time*>(zeros.get()), values.size()}, {values});
}
// NOLINTEND(misc-definitions-in-headers)

}  // namespace oriel
