// The merged state of a run of rows. Counting its values spares aggregators an identity element.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <oriel/container/ring.hpp>
#include <oriel/core/missing.hpp>
#include <oriel/engine/plan.hpp>
#include <oriel/math/number.hpp>
#include <oriel/protocol/aggregator.hpp>
#include <oriel/protocol/signal.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

template <class Cell>
ORIEL_DETAIL_INLINE signal_sample<value_t<Cell>> sample_of(ticks time, const Cell& cell) {
  return {time, cell};
}

/// What is kept of a run of samples for a `point_aggregator`, whose point is never inside the run.
template <class Value>
struct sample_ends {
  signal_sample<Value> first;
  signal_sample<Value> tied;  // the last that shares the first one's time
  signal_sample<Value> last;

  void serialize(auto& archive) { archive(first, tied, last); }
};

template <class Plan>
ORIEL_DETAIL_INLINE auto lift(const Plan& plan, [[maybe_unused]] typename Plan::time_type time,
                              const typename Plan::cell_type& cell) {
  using aggregator = typename Plan::aggregator_type;
  if constexpr (Plan::form == aggregator_form::point) {
    const auto sample = detail::sample_of(to_ticks(time), cell);
    return sample_ends<typename Plan::value_type>{sample, sample, sample};
  } else if constexpr (Plan::form == aggregator_form::interval) {
    return plan.aggregator->lift(detail::sample_of(to_ticks(time), cell));
  } else if constexpr (lifts_value<aggregator, typename Plan::value_type>) {
    return plan.aggregator->lift(detail::value_of(cell));
  } else {
    return plan.aggregator->lift(time, detail::value_of(cell));
  }
}

namespace no_adl {
template <class Plan, class Earlier, class Later>
ORIEL_DETAIL_INLINE std::remove_cvref_t<Earlier> combine([[maybe_unused]] const Plan& plan, Earlier&& a,
                                                         Later&& b) {
  if constexpr (Plan::form == aggregator_form::point) {
    return {a.first, b.first.time == a.first.time ? b.tied : a.tied, b.last};
  } else {
    return plan.aggregator->combine(std::forward<Earlier>(a), std::forward<Later>(b));
  }
}
}  // namespace no_adl

/// Whether the aggregator is shown this cell. A signal that breaks at missing values needs those too.
template <class Plan>
ORIEL_DETAIL_INLINE bool takes([[maybe_unused]] const Plan& plan, const typename Plan::cell_type& cell) {
  if constexpr (provides::ignores<typename Plan::aggregator_type, typename Plan::cell_type>) {
    return !plan.aggregator->ignores(cell);
  } else if constexpr (Plan::form == aggregator_form::composite) {
    return true;
  } else if constexpr (Plan::reads_signal) {
    return !detail::is_missing(cell) || plan.aggregator->keeps_missing();
  } else {
    return !detail::is_missing(cell);
  }
}

/// Cheap enough to copy for each row.
template <class State>
concept small_state = std::is_trivially_copyable_v<State> && sizeof(State) <= 128;

template <class Plan>
struct merged {
  using time_type = typename Plan::time_type;
  using cell_type = typename Plan::cell_type;
  using state_type =
      decltype(detail::lift(std::declval<const Plan&>(), time_type{}, std::declval<const cell_type&>()));

  /// A large state is moved into `combine`. If that throws, it is gone, and so is every result that needs it.
  /// A signal's is copied instead, since the windows on either side read its samples.
  static constexpr bool can_be_lost = !small_state<state_type> && !Plan::reads_signal;
  static constexpr std::size_t lost = highest<std::size_t>;

  std::size_t count = 0;  // the state means nothing while this is 0, or `lost`
  holder<state_type> state;

  [[nodiscard]] ORIEL_DETAIL_INLINE bool is_lost() const { return can_be_lost && count == lost; }

  ORIEL_DETAIL_INLINE void append(const Plan& plan, time_type time, const cell_type& cell) {
    if (!detail::takes(plan, cell) || is_lost()) [[unlikely]]
      return;
    if (count == 0) [[unlikely]] {
      state.held = detail::lift(plan, time, cell);
      count = 1;
    } else {
      extend(plan, detail::lift(plan, time, cell), 1);
    }
  }

  ORIEL_DETAIL_INLINE void append(const Plan& plan, const merged& later) {
    if (count == 0 || later.is_lost()) {
      *this = later;
    } else if (later.count > 0 && !is_lost()) [[likely]] {
      extend(plan, *later.state, later.count);
    }
  }

  ORIEL_DETAIL_INLINE static merged merge(const Plan& plan, const merged& earlier, const merged& later) {
    if (earlier.count == 0 || later.is_lost()) [[unlikely]]
      return later;
    if (later.count == 0 || earlier.is_lost()) [[unlikely]]
      return earlier;
    return {earlier.count + later.count, {state_type(detail::combine(plan, *earlier.state, *later.state))}};
  }

  /// For one that has a state: adds that of `values` later ones.
  template <class State>
  ORIEL_DETAIL_INLINE void extend(const Plan& plan, State&& later, std::size_t values) {
    const std::size_t total = count + values;
    if constexpr (can_be_lost) count = lost;
    if constexpr (!can_be_lost && Plan::form != aggregator_form::point) {
      *state = detail::combine(plan, state_type(*state), std::forward<State>(later));
    } else {
      *state = detail::combine(plan, std::move(*state), std::forward<State>(later));
    }
    count = total;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    std::uint64_t stored = is_lost() ? highest<std::uint64_t> : count;
    archive(stored);
    archive.expect(stored < lost || (can_be_lost && stored == highest<std::uint64_t>));
    if constexpr (Archive::loading) count = static_cast<std::size_t>(stored);
    if (count > 0 && !is_lost()) archive(state);
  }

  /// Whether a restored state has only samples that its aggregator could have been shown.
  [[nodiscard]] bool is_sound([[maybe_unused]] const Plan& plan) const {
    if constexpr (Plan::reads_signal) {
      return count == 0 || plan.aggregator->keeps_missing() ||
             !(detail::is_missing((*state).first.value) || detail::is_missing((*state).last.value));
    } else {
      return true;
    }
  }
};

/// Rows that a stream has already merged into panes, one merged state each.
template <class Source>
concept pane_source = requires(const Source& source) { source.pane(std::size_t{}); };

template <class Plan, class Source>
ORIEL_DETAIL_INLINE void append_row(merged<Plan>& total, const Plan& plan, const Source& source,
                                    std::size_t row) {
  if constexpr (pane_source<Source>) {
    total.append(plan, source.pane(row));
  } else {
    total.append(plan, source.time(row), source.cell(row));
  }
}

/// Gives whether a row or a pane has a sample, and copies its last.
template <class Plan, class Source>
ORIEL_DETAIL_INLINE bool read_sample([[maybe_unused]] const Plan& plan, const Source& source, std::size_t row,
                                     signal_sample<typename Plan::value_type>& sample) {
  if constexpr (pane_source<Source>) {
    const auto& pane = source.pane(row);
    if (pane.count == 0) return false;
    sample = (*pane.state).last;
  } else {
    const auto& cell = source.cell(row);
    if (!detail::takes(plan, cell)) return false;
    sample = detail::sample_of(to_ticks(source.time(row)), cell);
  }
  return true;
}

/// Has a quicker way to merge a run of plain numbers, which it may decline.
template <class Plan, class Source>
concept lifts_runs =
    number<typename Plan::cell_type> && provides::lift_run<typename Plan::aggregator_type, Source>;

/// May also give false for values that are huge or infinite.
template <class Source>
ORIEL_DETAIL_INLINE bool four_present(const Source& source, std::size_t row) {
  if constexpr (binary_float<std::remove_cvref_t<decltype(source.cell(row))>>) {
    return is_finite((source.cell(row) + source.cell(row + 1)) +
                     (source.cell(row + 2) + source.cell(row + 3)));
  } else {
    return !detail::is_missing(source.cell(row)) && !detail::is_missing(source.cell(row + 1)) &&
           !detail::is_missing(source.cell(row + 2)) && !detail::is_missing(source.cell(row + 3));
  }
}

/// Gives false, and appends nothing, if the aggregator declines the run.
template <class Plan>
ORIEL_DETAIL_INLINE bool append_run(merged<Plan>& total, const Plan& plan, const auto& source,
                                    std::size_t first, std::size_t last) {
  auto run = plan.aggregator->lift_run(source, first, last);
  if (!run) return false;
  if (total.count == 0) {
    total.state.held = std::move(*run);
    total.count = last - first;
  } else {
    total.extend(plan, *run, last - first);
  }
  return true;
}

template <class Source>
struct picked_rows {
  static constexpr bool keeps_rows = false;
  const Source* source;
  const std::size_t* rows;
  [[nodiscard]] ORIEL_DETAIL_INLINE auto time(std::size_t at) const { return source->time(rows[at]); }
  [[nodiscard]] ORIEL_DETAIL_INLINE auto cell(std::size_t at) const { return source->cell(rows[at]); }
  static void prefetch_ahead(std::size_t /*at*/) {}
};

/// Of four rows that have values. Merging them in pairs spares each from waiting for the one before.
template <class Plan, class Source, class State = typename merged<Plan>::state_type>
ORIEL_DETAIL_INLINE State lift_four(const Plan& plan, const Source& source, std::size_t row) {
  const auto pair = [&](std::size_t at) ORIEL_DETAIL_INLINE_LAMBDA -> State {
    return detail::combine(plan, detail::lift(plan, source.time(at), source.cell(at)),
                           detail::lift(plan, source.time(at + 1), source.cell(at + 1)));
  };
  return detail::combine(plan, pair(row), pair(row + 2));
}

/// Appends rows from `row` on, four at a time while all have values. Gives the first row that it left.
template <class Plan, class Source>
ORIEL_DETAIL_INLINE std::size_t append_fours(merged<Plan>& total, const Plan& plan, const Source& source,
                                             std::size_t row, std::size_t last) {
  if (total.count == 0 && row < last) detail::append_row(total, plan, source, row++);
  for (; total.count > 0 && row + 4 <= last && detail::four_present(source, row); row += 4) {
    if constexpr (Source::keeps_rows) source.prefetch_ahead(row);
    *total.state = detail::combine(plan, std::move(*total.state), detail::lift_four(plan, source, row));
    total.count += 4;
  }
  return row;
}

/// Lists the rows that count, with no branch on a hole, and then merges those.
template <class Plan, class Source>
ORIEL_DETAIL_NOINLINE void append_around_holes(merged<Plan>& total, const Plan& plan, const Source source,
                                               std::size_t first, std::size_t last) {
  std::array<std::size_t, 256> rows;  // NOLINT(*-member-init): each is written before it is read
  const picked_rows<Source> picked{&source, rows.data()};
  while (first < last) {
    std::size_t count = 0;
    for (const std::size_t end = first + lesser(last - first, rows.size()); first < end; ++first) {
      rows[count] = first;
      count += detail::takes(plan, source.cell(first)) ? 1U : 0U;
    }
    if constexpr (lifts_runs<Plan, Source>) {
      if (count == 0 || detail::append_run(total, plan, picked, 0, count)) continue;
    }
    merged<Plan> held = std::move(total);  // a local can live in registers
    std::size_t at = detail::append_fours(held, plan, picked, 0, count);
    for (; at < count; ++at) detail::append_row(held, plan, picked, at);
    total = std::move(held);
  }
}

/// Appends rows `[row, last)`.
template <class Plan, class Source>
ORIEL_DETAIL_INLINE void append_rows(merged<Plan>& total, const Plan& plan, const Source& source,
                                     std::size_t row, std::size_t last) {
  if constexpr (lifts_runs<Plan, Source>) {
    if (row != last && !detail::append_run(total, plan, source, row, last))
      detail::append_around_holes(total, plan, source, row, last);
  } else {
    row = detail::append_fours(total, plan, source, row, last);
    if constexpr (can_be_missing<typename Plan::cell_type>) {
      if (row + 4 <= last) return detail::append_around_holes(total, plan, source, row, last);
    }
    for (; row < last; ++row) detail::append_row(total, plan, source, row);
  }
}

template <class Plan, class Source>
ORIEL_DETAIL_INLINE merged<Plan> merged_at(const Plan& plan, const Source& source, std::size_t row) {
  merged<Plan> single;
  detail::append_row(single, plan, source, row);
  return single;
}

}  // namespace oriel::detail
