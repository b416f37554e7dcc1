#pragma once

#include <cstddef>
#include <oriel/core/error.hpp>
#include <oriel/core/field.hpp>
#include <oriel/input/column_view.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel {
namespace detail {

template <class... Columns>
struct zipped_column {
  std::tuple<Columns...> columns;

  ORIEL_DETAIL_INLINE std::tuple<cell_t<Columns>...> operator[](std::size_t row) const {
    return std::apply([row](const auto&... each) { return std::tuple<cell_t<Columns>...>(each[row]...); },
                      columns);
  }

  [[nodiscard]] auto memory() const { return detail::memory_of(std::get<0>(columns)); }
  void visit_parts(auto visit) const {
    std::apply([&](const auto&... each) { (visit(each), ...); }, columns);
  }
};

}  // namespace detail

/// A view of columns of one length as one column of tuples. It copies nothing.
///
///     rolling(zip(x, y), rows::trailing(60), correlation(field<0>, field<1>))
template <detail::given_column First, detail::given_column... Others>
[[nodiscard]] auto zip(First&& first, Others&&... others) {
  detail::require_viewable<First, Others...>();
  const std::size_t size = detail::size_of(first);
  for (const std::size_t other : {size, detail::size_of(others)...}) {
    if (other != size) {
      detail::fail(error_kind::length_mismatch, "zip was given columns of ", size, " and ", other,
                   " rows; give columns of one length");
    }
  }
  using column = detail::zipped_column<detail::column_t<First>, detail::column_t<Others>...>;
  return detail::column_view<column>({{detail::column_of(first), detail::column_of(others)...}}, size);
}

}  // namespace oriel
