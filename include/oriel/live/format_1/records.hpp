// What format 1 stored of one key, as plain data, and how that is read.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/checkpoint/payload.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/live/saved/described.hpp>
#include <oriel/live/store/cursor_panes.hpp>
#include <string>
#include <string_view>
#include <type_traits>

namespace oriel::detail::format_1 {

/// It held panes only if every aggregator merged.
template <class Definition>
inline constexpr bool paned = !Definition::per_row && Definition::layout::all_fold &&
                              (Definition::own_cursor::merges_rows || Definition::own_cursor::has_schedule);

template <class Plan>
concept absorbs_rows = Plan::form == aggregator_form::mergeable || Plan::form == aggregator_form::incremental;

/// The cursor of every built-in schedule.
struct schedule_position {
  bool started = false;
  std::uint64_t number = 0;
  std::uint64_t empty_owed = 0;
  std::size_t first = 0;
  std::size_t last = 0;

  void serialize(auto& archive) { archive(started, number, empty_owed, first, last); }
};

template <class Layout>
struct pane_record {
  pane_times<Layout> times;
  std::size_t rows = 0;
  pane_parts<Layout> parts;
};

template <class Definition, class Plans = typename Definition::layout::plans>
struct key_record;

template <class Definition, class... Plans>
struct key_record<Definition, pack<Plans...>> {
  using layout = typename Definition::layout;
  using cursor_type = std::conditional_t<Definition::own_cursor::has_schedule, schedule_position,
                                         typename Definition::own_cursor>;
  static constexpr bool has_totals = Definition::per_row && (absorbs_rows<Plans> && ...);

  ticks latest = first_tick;  // the time of the last row in the store, or of panes the last that was dropped
  std::size_t first_row = 0;
  ring<timed_row_t<layout>> rows;
  ring<pane_record<layout>> panes;
  /// A query's are in its engine.
  pack<std::conditional_t<Plans::form == aggregator_form::composite, own_engine<Plans>,
                          std::conditional_t<Plans::reads_signal, dropped_sample<Plans>, nothing<0>>>...>
      samples;
  ring<timed_row<typename layout::cells>> waiting;
  ticks advanced = first_tick;
  std::size_t answered = 0;
  std::optional<cursor_type> cursor;  // empty for a new one
  bool is_exhausted = false;
  ring<frame> found;
  /// For a frame that only grows: the engines, with the rows that they had taken.
  pack<std::conditional_t<has_totals, engine_t<Plans, true>, nothing<0>>...> totals;

  /// The time of its last row, wherever that is.
  [[nodiscard]] ticks last_time() const {
    return larger(panes.empty() ? latest : panes.back().times.last,
                  waiting.empty() ? first_tick : waiting.back().time);
  }
};

template <class Definition>
typename key_record<Definition>::cursor_type fresh_cursor([[maybe_unused]] const Definition& definition) {
  if constexpr (Definition::own_cursor::has_schedule) {
    return {};
  } else if constexpr (counts_rows<typename Definition::policy_type>) {
    return detail::start_cursor<typename Definition::time_type, typename Definition::row_type,
                                Definition::reads_signal>(definition.policy(), true);
  } else {
    return definition.fresh_cursor();
  }
}

/// Reads the four texts that follow the kind of object, and refuses others than this definition had then.
/// With `takes_other`, `migrate` accepts any lateness.
template <class Definition, bool Strict>
ORIEL_DETAIL_COLD void require_signature(reader<Strict>& archive, const Definition& definition,
                                         std::string_view key, std::string_view results,
                                         std::string_view lateness, bool takes_other = false) {
  constexpr format_version one = format_version::one;
  description types;
  if constexpr (time_type<typename Definition::time_type>)
    types("time", detail::layout_of_type<Strict, true, typename Definition::time_type>(one));
  types("row", detail::layout_of_type<Strict, true, typename Definition::cells>(one));

  description window(one);
  window(definition.policy());
  if constexpr (Definition::own_cursor::has_schedule) {
    window("{{bool uint uint uint uint}}");
  } else {
    window(detail::layout_of_item<Strict>(format_1::fresh_cursor(definition), one));
  }

  description aggregators(one);
  Definition::layout::each([&](auto leaf) {
    detail::describe_leaf(aggregators, detail::get<leaf>(definition.leaves()));
    detail::describe_state<Strict>(aggregators, detail::get<leaf>(definition.leaves()));
  });
  if constexpr (Definition::plans_type::derives) definition.plans().shapes.apply(aggregators);
  aggregators(paned<Definition> ? "in panes" : "in rows");

  std::array<std::string, 4> saved;
  for (std::string& each : saved) archive(each);
  const char* const advice =
      "it is in format 1, so restore it into one that is made alike, and save that before you migrate";
  types.extend(key);
  aggregators.extend(results);
  require_same_text("other types", saved[0], types.text(), advice);
  require_same_text("another window", saved[1], window.text());
  require_same_text("other aggregators", saved[2], aggregators.text(), advice);
  if (archive.matched() == nullptr || !takes_other)
    require_same_text("another lateness", saved[3], lateness, "see migrate");
}

template <class Definition>
void read_pane(const Definition& definition, key_record<Definition>& key, auto& archive) {
  using time_type = typename Definition::time_type;
  pane_record<typename Definition::layout> pane;
  std::uint64_t length = 0;
  archive(pane.times.first, length, pane.rows);
  Definition::layout::each([&](auto leaf) {
    detail::get<leaf>(pane.parts.each).transfer(detail::get<leaf>(definition.leaves()), pane.rows, archive);
  });
  archive(pane.times.read);
  archive.expect(length <= distance(pane.times.first, last_tick) && pane.rows > 0 &&
                 pane.rows < highest<std::size_t> / 8 / (key.panes.size() + 1) / (key.panes.size() + 1));
  pane.times.last = step_forward(pane.times.first, length);
  archive.expect((key.panes.empty() ? key.latest : key.panes.back().times.last) <= pane.times.first &&
                 detail::is_row_time<time_type>(pane.times.first) &&
                 detail::is_row_time<time_type>(pane.times.last));
  key.panes.push(std::move(pane));
}

template <class Time, class Cells, bool Timed>
void read_rows(ring<timed_row<Cells, Timed>>& rows, auto& archive) {
  for (std::size_t left = archive.length(0); left > 0; --left) {
    timed_row<Cells, Timed> row;
    if constexpr (Timed) {
      archive.element(row.time, row.cells);
    } else {
      archive.element(row.cells);
    }
    archive.expect(detail::is_row_time<Time>(row.time) && (rows.empty() || rows.back().time <= row.time));
    rows.push(std::move(row));
  }
}

template <class Definition>
void read_samples(const Definition& definition, key_record<Definition>& key, auto& archive) {
  Definition::layout::each([&]([[maybe_unused]] auto leaf) {
    if constexpr (std::tuple_element_t<leaf, typename Definition::layout::plans>::reads_signal)
      detail::get<leaf>(key.samples).transfer(detail::get<leaf>(definition.leaves()), archive);
  });
}

template <class Plan>
void read_total(const Plan& plan, engine_t<Plan, true>& engine, auto& archive) {
  std::size_t last = 0;
  if constexpr (Plan::form == aggregator_form::mergeable) {
    merged<Plan> total;
    archive(last, total);
    engine.resume(last, std::move(total));
  } else {
    std::size_t count = 0;
    auto running = *plan.aggregator;
    archive(last, count, running);
    engine.resume(0, last, count, running);
  }
}

void read_found(ring<frame>& found, auto& archive) {
  for (std::size_t left = archive.length(0); left > 0; --left) {
    frame window;
    archive(window.first, window.last, window.start, window.end);
    found.push(window);
  }
}

/// A key in its full form, which is also that of a stream without keys and of a moving window.
template <class Definition>
key_record<Definition> read_key_state(const Definition& definition, auto& archive) {
  using time_type = typename Definition::time_type;
  key_record<Definition> key;
  archive(key.latest, key.first_row);
  archive.expect(key.first_row < highest<std::size_t> / 8);
  if constexpr (paned<Definition>) {
    for (std::size_t left = archive.length(0); left > 0; --left)
      format_1::read_pane(definition, key, archive);
  } else {
    format_1::read_rows<time_type>(key.rows, archive);
    archive.expect(key.rows.empty() || key.rows.back().time == key.latest);
  }
  format_1::read_samples(definition, key, archive);
  format_1::read_rows<time_type>(key.waiting, archive);
  archive(key.advanced, key.answered, key.cursor.emplace(format_1::fresh_cursor(definition)));
  format_1::read_found(key.found, archive);
  if constexpr (key_record<Definition>::has_totals) {
    if (!definition.fresh_cursor().only_grows()) return key;
    Definition::layout::each([&](auto leaf) {
      format_1::read_total(detail::get<leaf>(definition.leaves()), detail::get<leaf>(key.totals), archive);
    });
  }
  return key;
}

/// A key of a keyed stream, in any of its four forms.
template <class Definition>
key_record<Definition> read_key(const Definition& definition, auto& archive) {
  enum form : std::uint8_t { no_rows, one_pane, exhausted, full };
  std::uint8_t saved = 0;
  archive(saved);
  archive.expect(saved <= full && (saved != one_pane || paned<Definition>));
  if (saved == full) return format_1::read_key_state(definition, archive);
  key_record<Definition> key;
  if (saved != one_pane) archive(key.latest);
  if constexpr (paned<Definition>) {
    if (saved == one_pane) format_1::read_pane(definition, key, archive);
  }
  format_1::read_samples(definition, key, archive);
  key.is_exhausted = saved == exhausted;
  return key;
}

}  // namespace oriel::detail::format_1
