#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <oriel/input/partitions.hpp>
#include <oriel/input/series.hpp>
#include <oriel/live/lateness.hpp>
#include <oriel/protocol/cursor.hpp>
#include <oriel/query/types.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Marks what oriel::compiled has in its library.
#ifdef ORIEL_COMPILED
#define ORIEL_DETAIL_QUERY
#else
#define ORIEL_DETAIL_QUERY inline
#endif

namespace oriel {
namespace detail {

struct query_definition;

/// Every lateness converts to one of these two, so that few streams are compiled.
template <bool Revises>
using query_lateness = lateness_rule<true, Revises, family::chrono>;

/// Rows in time order within each key.
struct query_input {
  const query_time* times;
  std::span<const std::span<const double>> columns;
  std::span<const std::size_t> offsets;  // key k has rows [offsets[k], offsets[k + 1])
  const std::size_t* origins;            // where each row stood in the input; null if none has moved
};

inline void require_columns(const query_columns& columns) {
  require(!columns.empty(), "a query needs at least one column of values");
  for (const std::span<const double> each : columns) {
    if (each.size() == columns.front().size()) continue;
    fail(error_kind::length_mismatch, "one column has ", columns.front().size(), " values and another ",
         each.size(), "; give each a value for every row");
  }
}

}  // namespace detail

/// A frame, window or grid and its statistics, read from words. It is a value that never changes, so threads
/// may share one.
///
///     const query q{"tumbling:1min", "avg,percentile_cont:0.95,twa_linear"};
///     query_table out = q.run(times, values);
class query {
  using no_lateness = detail::query_lateness<false>;
  template <class Rule>
  using widened = detail::query_lateness<Rule::may_revise>;

 public:
  /// The most bytes in each of the two texts.
  static constexpr std::size_t longest_text = 65'536;

  query(std::string_view window, std::string_view statistics, const query_options& options = {});

  /// Reads a length as the words spell it, such as "90s" or "1.5h".
  [[nodiscard]] static std::chrono::nanoseconds parse_length(std::string_view text);

  [[nodiscard]] policy_kind kind() const;
  /// The statistics, as they were written.
  [[nodiscard]] const std::vector<std::string>& names() const;
  /// Whether a statistic reads the nearest samples outside its window too.
  [[nodiscard]] bool reads_signal() const;
  /// False only for a `rows:` or `expanding` frame whose statistics read no times either.
  [[nodiscard]] bool reads_times() const;
  /// What a slice of a series must borrow to give the results of the whole. Empty if that has no bound.
  [[nodiscard]] std::optional<query_reach> reach() const;

  /// For one that reads no times.
  [[nodiscard]] query_table run(std::span<const double> values) const;

  /// For rows in time order.
  [[nodiscard]] query_table run(std::span<const query_time> times, std::span<const double> values) const {
    return run_columns(times, {values});
  }
  [[nodiscard]] query_table run_columns(std::span<const query_time> times,
                                        const query_columns& columns) const;
  /// Does not check the order.
  [[nodiscard]] query_table run_columns(detail::assume_sorted_t /*unchecked*/,
                                        std::span<const query_time> times,
                                        const query_columns& columns) const;

  /// For rows in any order, as after `partition_by`. With text keys it gives a `query_table`.
  template <detail::column_range Keys>
  [[nodiscard]] auto run(const Keys& keys, std::span<const query_time> times,
                         std::span<const double> values) const {
    return run_columns(keys, times, {values});
  }

  template <detail::column_range Keys>
  [[nodiscard]] auto run_columns(const Keys& keys, std::span<const query_time> times,
                                 const query_columns& columns) const {
    detail::require_columns(columns);
    const auto grouped = oriel::partition_by(keys, times, columns.front());
    const auto& rows = detail::input_access::contents(grouped);
    query_columns moved{{rows.values.data(), rows.values.size()}};
    std::vector<std::vector<double>> others(columns.size() - 1);
    for (std::vector<double>& own : others) {
      own.reserve(times.size());
      for (const std::size_t origin : rows.origins) own.push_back(columns[moved.size()][origin]);
      moved.emplace_back(own);
    }
    std::vector<std::size_t> counts(rows.keys.size());
    query_table found = compute({rows.times.data(), moved, rows.offsets, rows.origins.data()}, counts);
    if (kind() == policy_kind::frame) counts.clear();
    decltype(rows.keys) result_keys;
    result_keys.reserve(found.starts.size() + found.times.size());
    for (std::size_t key = 0; key < counts.size(); ++key)
      result_keys.insert(result_keys.end(), counts[key], rows.keys[key]);
    return keyed_query_table<typename decltype(result_keys)::value_type>{
        std::move(result_keys), std::move(found.starts), std::move(found.ends),
        std::move(found.times), std::move(found.names),  std::move(found.columns)};
  }

  /// If the lateness has `revise_for`, each of these gives a stream whose sink also takes a revision.
  template <detail::stream_lateness Rule = no_lateness>
  [[nodiscard]] detail::query_stream_of<double, Rule::may_revise> make_stream(
      const Rule& allowed = {}) const {
    return start<decltype(make_stream(allowed)), widened<Rule>>(1, allowed);
  }
  template <detail::stream_lateness Rule = no_lateness>
  [[nodiscard]] detail::keyed_query_stream_of<double, Rule::may_revise> make_keyed_stream(
      const Rule& allowed = {}) const {
    return start<decltype(make_keyed_stream(allowed)), widened<Rule>>(1, allowed);
  }

  /// Each row has a value for each of `columns` columns.
  template <detail::stream_lateness Rule = no_lateness>
  [[nodiscard]] detail::query_stream_of<std::span<const double>, Rule::may_revise> make_column_stream(
      std::size_t columns, const Rule& allowed = {}) const {
    return start<decltype(make_column_stream(columns, allowed)), widened<Rule>>(columns, allowed);
  }
  template <detail::stream_lateness Rule = no_lateness>
  [[nodiscard]] detail::keyed_query_stream_of<std::span<const double>, Rule::may_revise>
  make_keyed_column_stream(std::size_t columns, const Rule& allowed = {}) const {
    return start<decltype(make_keyed_column_stream(columns, allowed)), widened<Rule>>(columns, allowed);
  }

  /// Restores a stream from checkpoints of version 0.1, one for each column, whose streams were given the
  /// same keys and times. It then gives every window that any of them had not. A column that had given such a
  /// window has no meaningful result in it.
  static void restore_columns(detail::erased_owner& stream,
                              std::span<const std::vector<std::byte>> checkpoints);

 private:
  template <class Erased, class Rule>
  [[nodiscard]] Erased start(std::size_t columns, const Rule& allowed) const;

  /// Counts each key's windows or grid points in `counts`.
  [[nodiscard]] query_table compute(const detail::query_input& rows, std::span<std::size_t> counts) const;

  std::shared_ptr<const detail::query_definition> definition_;
};

}  // namespace oriel
