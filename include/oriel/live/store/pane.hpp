// A pane is a run of rows that no window will tell apart. It holds their merged states in place of them.
#pragma once

#include <array>
#include <cstddef>
#include <oriel/core/exceptions.hpp>
#include <oriel/engine/merged.hpp>
#include <oriel/live/cells.hpp>
#include <oriel/live/chunk.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// One aggregator's share of a pane. One that does not merge reads the rows themselves, and has none.
template <class Plan>
struct pane_part {
  static constexpr bool is_small = true;
  static constexpr bool can_be_lost = false;

  static void add(const auto&... /*work*/) {}
  static void add_run(const auto&... /*work*/) {}
  static bool is_blank() { return true; }
  static void transfer(const auto&... /*work*/) {}
};

template <folds_into_panes Plan>
struct pane_part<Plan> {
  /// `min_count` counts values, where a signal may take missing ones too.
  static constexpr bool counts_values = Plan::gated && Plan::reads_signal;
  static constexpr bool is_small = small_state<typename merged<Plan>::state_type>;
  static constexpr bool can_be_lost = merged<Plan>::can_be_lost;

  merged<Plan> all;
  [[no_unique_address]] std::conditional_t<counts_values, std::size_t, nothing<0>> values{};

  ORIEL_DETAIL_INLINE void add(const Plan& plan, typename Plan::time_type time,
                               const typename Plan::cell_type& cell) {
    all.append(plan, time, cell);
    if constexpr (counts_values) values += detail::is_missing(cell) ? 0U : 1U;
  }

  void add(const Plan& plan, const pane_part& later) {
    all.append(plan, later.all);
    if constexpr (counts_values) values += later.values;
  }

  template <class Chunk>
  ORIEL_DETAIL_INLINE void add_run(const Plan& plan, const Chunk& rows, std::size_t first, std::size_t last) {
    const chunk_source<Chunk, Plan> source{rows, &plan};
    detail::append_rows(all, plan, source, first, last);
    if constexpr (counts_values) {
      for (; first < last; ++first) values += detail::is_missing(source.cell(first)) ? 0U : 1U;
    }
  }

  [[nodiscard]] bool is_blank() const { return all.count == 0; }

  /// `rows` is how many the pane has.
  void transfer(const Plan& plan, std::size_t rows, auto& archive) {
    archive(all);
    if constexpr (counts_values) archive(values);
    archive.expect((all.count <= rows || all.is_lost()) && all.is_sound(plan));
  }
};

template <folds_into_panes Plan>
  requires has_own_panes<Plan>
struct pane_part<Plan> {
  using cell_type = typename Plan::cell_type;
  static constexpr bool is_small = small_state<typename Plan::aggregator_type::pane>;
  static constexpr bool can_be_lost = false;

  /// One row, as an aggregator's `add` reads it.
  struct one_row {
    typename Plan::time_type when;
    const cell_type* value;

    [[nodiscard]] auto time(std::size_t /*row*/) const { return when; }
    [[nodiscard]] const cell_type& cell(std::size_t /*row*/) const { return *value; }
  };

  typename Plan::aggregator_type::pane all{};
  bool has_rows = false;

  ORIEL_DETAIL_INLINE void add(const Plan& plan, typename Plan::time_type time, const cell_type& cell) {
    add_from(plan, one_row{time, &cell}, 0, 1);
  }

  void add(const Plan& plan, const pane_part& later) {
    if (later.has_rows) plan.aggregator->merge(all, later.all);
    has_rows = has_rows || later.has_rows;
  }

  template <class Chunk>
  void add_run(const Plan& plan, const Chunk& rows, std::size_t first, std::size_t last) {
    add_from(plan, chunk_source<Chunk, Plan>{rows, &plan}, first, last);
  }

  [[nodiscard]] bool is_blank() const { return !has_rows; }

  void transfer(const Plan& plan, std::size_t /*rows*/, auto& archive) {
    archive(has_rows);
    if (has_rows) plan.aggregator->serialize(all, archive);
  }

 private:
  ORIEL_DETAIL_INLINE void add_from(const Plan& plan, const auto& rows, std::size_t first, std::size_t last) {
    while (first < last && !detail::takes(plan, rows.cell(first))) ++first;
    if (first == last) return;
    plan.aggregator->add(all, rows, first, last);
    has_rows = true;
  }
};

template <class Layout, class Plans = typename Layout::plans>
struct pane_parts;

/// Every aggregator's share. If one throws on a row, no result comes in which another has counted that row.
template <class Layout, class... Plans>
struct pane_parts<Layout, pack<Plans...>> {
  using plans = pack<Plans...>;

  [[no_unique_address]] pack<pane_part<Plans>...> each;

  ORIEL_DETAIL_INLINE void add(const plans& all, ticks time, const typename Layout::cells& row) {
    change([&](auto leaf, auto& part) ORIEL_DETAIL_INLINE_LAMBDA {
      part.add(detail::get<leaf>(all), time_at<typename Layout::time_type>(time),
               Layout::template cell<leaf>(row));
    });
  }

  void add(const plans& all, const pane_parts& later) {
    change([&](auto leaf, auto& part) { part.add(detail::get<leaf>(all), detail::get<leaf>(later.each)); });
  }

  /// Of rows `[first, last)` of a chunk, merged as a batch call merges a window's.
  ORIEL_DETAIL_INLINE static pane_parts of_run(const plans& all, const auto& rows, std::size_t first,
                                               std::size_t last) {
    pane_parts run;
    Layout::each([&](auto leaf) ORIEL_DETAIL_INLINE_LAMBDA {
      detail::get<leaf>(run.each).add_run(detail::get<leaf>(all), rows, first, last);
    });
    return run;
  }

  /// Whether no aggregator has been shown a row.
  [[nodiscard]] bool is_blank() const {
    return each.apply([](const auto&... part) { return (part.is_blank() && ...); });
  }

 private:
  /// A copy is kept only once all have taken the row. A large share is too dear to copy, so it comes last,
  /// and is lost if a later one throws.
  static constexpr bool is_copied(std::size_t leaf) {
    constexpr std::array is_small{pane_part<Plans>::is_small...};
    constexpr std::array can_be_lost{pane_part<Plans>::can_be_lost...};
    bool precedes_large = false;
    for (std::size_t later = leaf + 1; later < is_small.size(); ++later) precedes_large |= !is_small[later];
    return throws_exceptions && is_small.size() > 1 &&
           (is_small[leaf] || (precedes_large && !can_be_lost[leaf]));
  }

  template <std::size_t Leaf = 0>
  ORIEL_DETAIL_INLINE void change(auto add_to) {
    if constexpr (Leaf == sizeof...(Plans)) {
      change_in_place(add_to);
    } else if constexpr (is_copied(Leaf)) {
      auto copy = detail::get<Leaf>(each);
      add_to(std::integral_constant<std::size_t, Leaf>(), copy);
      change<Leaf + 1>(add_to);
      detail::get<Leaf>(each) = std::move(copy);
    } else {
      change<Leaf + 1>(add_to);
    }
  }

  ORIEL_DETAIL_INLINE void change_in_place(auto add_to) {
    Layout::each([&]([[maybe_unused]] auto leaf) ORIEL_DETAIL_INLINE_LAMBDA {
      if constexpr (!is_copied(leaf)) {
        detail::on_failure([&]() ORIEL_DETAIL_INLINE_LAMBDA { add_to(leaf, detail::get<leaf>(each)); },
                           [&] { lose_before(leaf); });
      }
    });
  }

  void lose_before(std::size_t end) {
    Layout::each([&](auto leaf) {
      auto& part = detail::get<leaf>(each);
      if constexpr (std::remove_reference_t<decltype(part)>::can_be_lost) {
        if (leaf < end) part.all.count = part.all.lost;
      }
    });
  }
};

/// `Label` is what the windower keeps of it, such as its times.
template <class Layout, class Label>
struct pane : Label {
  std::size_t end = 0;  // the number of the row after it
  [[no_unique_address]] pane_parts<Layout> parts;
};

}  // namespace oriel::detail
