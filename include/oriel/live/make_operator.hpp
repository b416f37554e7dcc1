// Picks an operator's parts from what its window can do, and from its lateness.
#pragma once

#include <concepts>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/operator.hpp>
#include <oriel/live/order/reordering.hpp>
#include <oriel/live/windower/cursor_windower.hpp>
#include <oriel/live/windower/revising_windower.hpp>
#include <oriel/live/windower/slice_windower.hpp>
#include <oriel/live/windower/trailing_windower.hpp>
#include <utility>

namespace oriel::detail {

/// A stream without keys runs a frame of rows on its cursor, since `push_all` can then use the batch code.
template <bool Keyed, bool Prompt, class Definition>
constexpr auto windower_for(Definition definition) {
  if constexpr (Definition::cursor_type::has_schedule && !Definition::per_row) {
    return slice_windower<Definition, Prompt>(std::move(definition));
  } else if constexpr (Keyed && may_fit_ring<Definition>) {
    return trailing_windower<Definition>(std::move(definition));
  } else {
    return cursor_windower<Definition>(std::move(definition));
  }
}

/// With no lateness. If nothing can throw either, no result ever waits to be taken.
template <class Key, class Definition>
constexpr auto make_operator(Definition definition) {
  using order = in_order<typename Definition::time_type>;
  const tick_range reportable = definition.fresh_cursor().reportable();
  auto windower = detail::windower_for<!std::same_as<Key, no_key>, !throws_exceptions>(std::move(definition));
  return live_operator<Key, order, decltype(windower)>(order{{reportable}}, std::move(windower));
}

template <class Key, stream_lateness Rule, class Definition>
auto make_operator(const Rule& rule, Definition definition) {
  constexpr bool keyed = !std::same_as<Key, no_key>;
  using order = reordering<typename Definition::layout, Rule::may_be_unique>;
  const tolerance allowed = rule.template in_ticks<typename Definition::time_type>();
  const order ordering(allowed, definition.fresh_cursor().reportable(), keyed);
  constexpr bool can_revise = Definition::cursor_type::has_schedule;
  static_assert(
      can_revise || !Rule::may_revise,
      "oriel: revise_for needs windows whose bounds do not depend on the rows, since a late row would "
      "move them; use tumbling, hopping, calendar, boundaries or a grid");
  if constexpr (can_revise && Rule::may_revise) {
    using windower = revising_windower<Definition, Rule::may_be_unique>;
    return live_operator<Key, order, windower>(
        ordering, {std::move(definition), allowed.revise_for.value_or(0), allowed.unique});
  } else {
    auto windower = detail::windower_for<keyed, false>(std::move(definition));
    return live_operator<Key, order, decltype(windower)>(ordering, std::move(windower));
  }
}

}  // namespace oriel::detail
