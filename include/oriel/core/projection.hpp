#pragma once

#include <functional>
#include <oriel/core/missing.hpp>
#include <type_traits>
#include <utility>

namespace oriel {
namespace detail {

template <class Projection, class Inner>
struct projected {
  Projection projection;
  Inner inner;
};

template <class Projection, class Cell>
using projection_result_t =
    std::remove_cvref_t<std::invoke_result_t<const Projection&, const value_t<Cell>&>>;

/// A field of a cell. A missing cell has missing fields, and the projection never sees it.
template <class Projection, class Cell>
ORIEL_DETAIL_INLINE auto project(const Projection& projection, const Cell& cell) {
  using field = projection_result_t<Projection, Cell>;
  if constexpr (can_be_missing<Cell>) {
    if (detail::is_missing(cell)) return detail::missing<maybe_t<field>>();
    return maybe_t<field>(std::invoke(projection, detail::value_of(cell)));
  } else {
    return field(std::invoke(projection, cell));
  }
}

}  // namespace detail

/// Feeds an aggregator, an interpolation or a sampler one field of each row.
///
///     aggregate(series{trades, &Trade::time}, tumbling(1min), on(&Trade::price, maximum()))
template <class Projection, class Inner>
[[nodiscard]] constexpr detail::projected<Projection, Inner> on(Projection projection, Inner inner) {
  return {std::move(projection), std::move(inner)};
}

}  // namespace oriel
