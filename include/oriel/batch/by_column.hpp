// Rolls over each column of an interleaved table, a few columns at a time. Unless a kernel reads them in
// place, they are copied out, computed as the keys of an ordinary call, and copied back.
#pragma once

#include <cstddef>
#include <oriel/batch/job.hpp>
#include <oriel/batch/row_output.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Columns of one length, one after another.
template <class Cell>
struct column_group {
  using rows_type = sorted_rows<no_time_column, decltype(detail::slice_of(unfilled_vector<Cell>(), 0, 0))>;

  unfilled_vector<Cell> cells;
  std::size_t length = 0;
  std::size_t count = 0;

  [[nodiscard]] std::size_t key_count() const { return count; }
  [[nodiscard]] rows_type rows_of(std::size_t key) const {
    return {{}, detail::slice_of(cells, key * length, (key + 1) * length), length};
  }
};

template <class Cells, class Plans, class Targets>
struct column_job;

template <class Cells, class Shapes, class... Leaves, class Targets>
struct column_job<Cells, plan_set<Shapes, Leaves...>, Targets> {
  using plans_type = plan_set<Shapes, Leaves...>;
  static constexpr bool has_kernel =
      !plans_type::derives && (tuned::takes_table_kernel<Leaves, Cells> && ...);

  struct worker {
    column_group<cell_t<Cells>> group;
    typename scattered_output<Targets, typename plans_type::results>::place staged;
    std::size_t first = 0;  // the group's first column
  };

  const table_input<Cells>* input;
  row_reach reach;
  const plans_type* plans;
  Targets targets;
  std::size_t next = 0;

  [[nodiscard]] static worker make_worker() { return {}; }

  /// Each row may lie in a page of its own, so a group takes several cache lines of it, but no great part.
  bool claim(worker& thread, auto /*drain*/) {
    thread.first = next;
    thread.group.length = input->size() / input->columns;
    thread.group.count = lesser(middle_of<std::size_t>(reads_in_place() ? 8 : 1, input->columns / 4, 64),
                                input->columns - next);
    next += thread.group.count;
    return thread.group.count > 0;
  }

  void compute(worker& thread) const {
    if constexpr (has_kernel) {
      if (reads_in_place() && fill_in_place(thread, std::index_sequence_for<Leaves...>{})) return;
    }
    auto& group = thread.group;
    const Cells cells = input->rows.values;
    if (group.cells.empty() && input->size() > 0) group.cells.assign(group.length * group.count, cells[0]);
    for_each_cell(thread, detail::memory_of(cells),
                  [cells, to = group.cells.begin()](auto in_table, auto in_group) {
                    to[static_cast<std::ptrdiff_t>(in_group)] = cells[in_table];
                  });
    thread.staged.make_room(group.cells.size());
    auto output =
        std::apply([](auto*... each) { return direct_output{std::tuple{each...}}; }, thread.staged.results);
    detail::run_job(one_thread{}, group, row_cutter<column_group<cell_t<Cells>>, Leaves...>(group, reach),
                    output, *plans);
    copy_back(thread, std::make_index_sequence<std::tuple_size_v<Targets>>{});
  }

 private:
  /// The kernel's suffixes of a wider frame would outgrow the nearer caches.
  [[nodiscard]] bool reads_in_place() const {
    return has_kernel && input->size() > 0 && reach.width() <= 256;
  }

  template <std::size_t... I>
  [[nodiscard]] bool fill_in_place(const worker& thread, std::index_sequence<I...> /*results*/) const {
    const std::size_t rows = thread.group.length;
    return (tuned::fill_table(detail::get<I>(plans->leaves), input->rows.values + thread.first,
                              std::get<I>(targets) + thread.first, input->columns, thread.group.count,
                              row_frames{reach.within(rows), 0, rows, rows}) &&
            ...);
  }

  template <std::size_t... I>
  void copy_back(const worker& thread, std::index_sequence<I...> /*results*/) const {
    (for_each_cell(thread, std::get<I>(targets),
                   [to = std::get<I>(targets), from = std::get<I>(thread.staged.results)](auto in_table,
                                                                                          auto in_group) {
                     to[in_table] =
                         take_written<std::tuple_element_t<I, typename plans_type::results>>(from[in_group]);
                   }),
     ...);
  }

  /// Goes a square at a time, so that it takes whole cache lines on both sides. `table` is for prefetching.
  ORIEL_DETAIL_NOINLINE void for_each_cell(const worker& thread, auto table, auto copy) const {
    constexpr std::size_t side = 8;
    constexpr std::size_t rows_ahead = 24;
    const std::size_t width = input->columns;
    const std::size_t length = thread.group.length;
    const std::size_t count = thread.group.count;
    std::size_t row = 0;
    for (std::size_t at = thread.first; row + side <= length; row += side, at += side * width) {
      for (std::size_t column = 0; column < count; ++column) {
        if constexpr (std::is_pointer_v<decltype(table)>) {
          detail::prefetch(table, at + (rows_ahead + column % side) * width + (column / side + 1) * side - 1);
        }
        ORIEL_DETAIL_UNROLL
        for (std::size_t down = 0; down < side; ++down)
          copy(at + down * width + column, column * length + row + down);
      }
    }
    for (; row < length; ++row) {
      for (std::size_t column = 0; column < count; ++column)
        copy(thread.first + row * width + column, column * length + row);
    }
  }
};

}  // namespace oriel::detail
