// Runs a pipeline over stored rows, one part at a time.
#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/batch/job.hpp>
#include <oriel/batch/table.hpp>
#include <oriel/pipeline/across_keys.hpp>
#include <oriel/pipeline/segment.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel::detail {

/// The rows of each key, by its place in the input.
template <class Row>
using rows_by_key = std::vector<std::vector<Row>>;

/// One key of the input, as the first part reads it.
template <class Row, class Rows>
struct input_rows {
  Rows rows;

  [[nodiscard]] std::size_t size() const { return rows.size; }
  Row operator[](std::size_t row) const {
    return {detail::to_ticks(rows.times[row]), {}, {rows.values[row]}};
  }
};

/// A job whose tasks are keys. `RowsOf` gives a key's rows, and `Sides` is the input with its right side.
template <class Chain, class Right, class Sides, class RowsOf>
struct segment_job {
  const Chain* stages;
  const Sides* sides;
  RowsOf rows_of;
  rows_by_key<typename Chain::output> made = rows_by_key<typename Chain::output>(sides->key_count());
  std::size_t next_key = 0;

  struct worker {
    segment<Chain> stages;
    std::size_t key = 0;
  };

  [[nodiscard]] worker make_worker() const { return {segment<Chain>(*stages)}; }

  bool claim(worker& thread, auto /*drain*/) {
    thread.key = next_key++;
    return thread.key < made.size();
  }

  void compute(worker& thread) {
    auto key = thread.stages.start(!std::same_as<typename Sides::key_type, no_key>);
    const auto& rows = rows_of(thread.key);
    std::size_t row = 0;
    std::size_t right_row = 0;
    for (progress now; !now.finished;) {
      for (const std::size_t end = lesser(row + rows_between_turns<Chain>, rows.size()); row < end; ++row)
        thread.stages.add(key, typename Chain::input(rows[row]));
      now = {row < rows.size() ? rows[row].time : last_tick, row == rows.size()};
      add_right_rows(thread, key, right_row, now.watermark);
      awaited unread;
      turn pass(unread, now, now.watermark);
      thread.stages.advance(key, pass);
      if (pass.skipped_windows > 0) {
        fail(error_kind::too_many_windows, "a pipeline met a run of ", pass.skipped_windows,
             " empty windows; look for a wrong time, or raise the window's limit(n)");
      }
      for (; !key.made.empty(); key.made.pop()) made[thread.key].push_back(key.made.front());
    }
  }

 private:
  void add_right_rows([[maybe_unused]] worker& thread, [[maybe_unused]] auto& key,
                      [[maybe_unused]] std::size_t& row, [[maybe_unused]] ticks through) const {
    if constexpr (!std::same_as<Right, no_right>) {
      const auto rows = sides->rows_of(thread.key);
      for (; row < rows.size && detail::to_ticks(rows.times[row]) <= through; ++row) {
        const Right& value = rows.values[row];
        thread.stages.add_right(key, detail::to_ticks(rows.times[row]), thread.stages.project_right(value));
      }
    }
  }
};

template <class Right, class Chain, class Sides, class RowsOf>
auto run_segment(const executor auto& threads, const Chain& stages, const Sides& sides, RowsOf rows_of) {
  segment_job<Chain, Right, Sides, RowsOf> work{&stages, &sides, std::move(rows_of)};
  threads.run(work);
  return std::move(work.made);
}

/// Each key is known by its rank, which is quicker to copy and to compare.
template <class Stage, class Key>
auto run_across(const Stage& stage, const std::vector<Key>& keys, rows_by_key<typename Stage::input> rows) {
  const auto by_rank =
      detail::sorted_places(keys.size(), [&](std::size_t key) -> decltype(auto) { return keys[key]; });
  cross_section<std::size_t, Stage> section(stage);
  for (std::size_t rank = 0; rank < keys.size(); ++rank) {
    for (const auto& row : std::exchange(rows[by_rank[rank]], {})) section.add(rank, row);
  }
  rows_by_key<typename Stage::output> made(keys.size());
  section.give({.finished = true}, [&](std::size_t rank, auto& row) {
    made[by_rank[rank]].push_back(std::move(row));
    section.pop();
  });
  return made;
}

/// The rows as a window table or a grid table.
template <class View, class Time, class Span, class... Cells>
auto table_of([[maybe_unused]] const View& input, rows_by_key<staged_row<Time, Span, Cells...>> rows) {
  constexpr bool has_bounds = Span::kind == policy_kind::window;
  using key_type = typename View::key_type;
  result_table<key_type, std::conditional_t<has_bounds, window_bounds<Time>, grid_times<Time>>, Cells...>
      table;
  std::size_t count = 0;
  for (const auto& of_key : rows) count += of_key.size();
  const auto fill = [&](auto& column, auto cell_of) {
    column.reserve(count);
    for (std::size_t key = 0; key < rows.size(); ++key) {
      for (auto& row : rows[key]) column.push_back(cell_of(key, row));
    }
  };
  if constexpr (!std::same_as<key_type, no_key>)
    fill(table.keys, [&](std::size_t key, const auto& /*row*/) { return input.groups->keys[key]; });
  const auto end_of = [](std::size_t /*key*/, const auto& row) { return from_ticks<Time>(row.end()); };
  if constexpr (has_bounds) {
    fill(table.starts, [](std::size_t /*key*/, const auto& row) { return from_ticks<Time>(row.start()); });
    fill(table.ends, end_of);
  } else {
    fill(table.times, end_of);
  }
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (fill(table.template column<I>(),
          [](std::size_t /*key*/, auto& row) { return std::move(detail::get<I>(row.cells)); }),
     ...);
  }(std::index_sequence_for<Cells...>{});
  return table;
}

}  // namespace oriel::detail
