// The signature of a stream or a moving window.
#pragma once

#include <cstdint>
#include <oriel/checkpoint/payload.hpp>
#include <oriel/live/definition.hpp>
#include <oriel/live/store/last_rows.hpp>
#include <string>
#include <tuple>
#include <utility>

namespace oriel::detail {

template <class Plan>
void describe_leaf(description& words, const Plan& plan) {
  if constexpr (Plan::gated) words("min_count", plan.fewest);
  if constexpr (!reads_whole_row<Plan>) words("on");
  words(*plan.aggregator);
}

/// Spells what an aggregator keeps of the rows that it has taken.
template <bool Strict, class Plan>
void describe_state(description& words, const Plan& plan) {
  if constexpr (Plan::form == aggregator_form::composite) {
    words("engine");
  } else if constexpr (folds_into_panes<Plan>) {
    words(detail::layout_of_type<Strict, false, typename merged<Plan>::state_type>(words.format()));
  } else if constexpr (Plan::form == aggregator_form::incremental) {
    words("incremental", detail::layout_of_item<Strict>(*plan.aggregator, words.format()));
  } else {
    words(Plan::form == aggregator_form::rank ? "ranks" : "values");
  }
}

template <bool Strict, class Plan>
ORIEL_DETAIL_COLD aggregator_signature signature_of_leaf(const Plan& plan) {
  description words;
  detail::describe_leaf(words, plan);
  description layout;
  if constexpr (!reads_whole_row<Plan>)
    layout(detail::layout_of_type<Strict, true, typename Plan::cell_type>());
  detail::describe_state<Strict>(layout, plan);
  aggregator_signature made{words.text(), layout.text()};
  made.reads_times = !ignores_time<Plan>;
  made.reads_signal = Plan::reads_signal;
  if constexpr (provides::describe_parts<typename Plan::aggregator_type>) {
    plan.aggregator->describe_parts([&](std::string own, std::string stored, bool signal, bool shares) {
      made.parts.push({std::move(own), std::move(stored), {}, {}, true, signal, shares});
    });
  }
  return made;
}

/// Standard libraries give `system_clock` different ticks, so a unit that fine is told apart from the type.
template <bool Strict, class Time>
signature signature_of_time() {
  using period = typename time_traits<Time>::period;
  if constexpr (!time_type<Time>) {
    return {"none"};
  } else if constexpr (time_point<Time> && sizeof(rep_t<Time>) == 8 && std::is_signed_v<rep_t<Time>> &&
                       period::num == 1 && period::den >= 1'000'000) {
    return {"time(int)", period::den};
  } else {
    return {detail::layout_of_type<Strict, true, Time>()};
  }
}

/// As a user would write it, whatever the time type's own unit.
template <class Time>
std::string spelled_length(ticks count) {
  using period = typename time_traits<Time>::period;
  if constexpr (!chrono_type<Time>) return std::to_string(count);
  std::int64_t per_second = period::den;
  for (; per_second % 1000 == 0 && count % 1000 == 0; per_second /= 1000) count /= 1000;
  const std::string number = std::to_string(checked_multiply(count, period::num).value_or(last_tick));
  if (per_second == 1 || per_second == 1000) return number + (per_second == 1 ? "s" : "ms");
  return number + "/" + std::to_string(per_second) + "s";
}

/// It is empty if there is none.
template <class Time>
ORIEL_DETAIL_COLD std::string spelled_lateness(const tolerance& allowed) {
  description words;
  if (allowed.is_given) allowed.with_lengths<std::string>(detail::spelled_length<Time>).describe(words);
  return words.text();
}

template <bool Strict, class Definition>
ORIEL_DETAIL_COLD signature signature_of_definition(const Definition& definition) {
  using layout = typename Definition::layout;
  using time = typename Definition::time_type;
  signature made = detail::signature_of_time<Strict, time>();
  if constexpr (layout::keeps_whole)
    made.row = detail::layout_of_type<Strict, true, typename Definition::row_type>();

  description window;
  window(definition.policy());
  made.window = window.text();
  if constexpr (!Definition::cursor_type::has_schedule)
    made.cursor = detail::layout_of_item<Strict>(definition.fresh_cursor());
  // A plain integer in a cursor may be a time.
  const bool marks_times =
      made.cursor.find(" int") == std::string::npos && made.cursor.find("{int") == std::string::npos;
  made.can_rescale =
      made.tick > 0 && marks_times && !any_reads_time<typename layout::plans> && !Definition::reads_signal;
  if constexpr (layout::cursor_reads)
    made.cursor += detail::layout_of_type<Strict, true, typename layout::read_type>();

  layout::each([&](auto leaf) {
    made.aggregators.push(detail::signature_of_leaf<Strict>(detail::get<leaf>(definition.leaves())));
  });
  std::size_t place = 0;
  const auto set_name = [&](const std::string& name) { made.aggregators[place++].name = name; };
  definition.plans().shapes.apply([&](const auto&... each) { (each.each_name({}, set_name), ...); });
  made.keeps_times = !may_fit_ring<Definition> || any_reads_time<typename layout::plans>;
  description shapes;
  if constexpr (Definition::plans_type::derives) definition.plans().shapes.apply(shapes);
  made.derived = shapes.text();
  return made;
}

}  // namespace oriel::detail
