// A row as a stream holds it, and how a run of them is stored in a checkpoint.
#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/checkpoint/matching.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/live/cells.hpp>
#include <tuple>
#include <type_traits>

namespace oriel::detail {

template <class Cells, bool Timed = true>
struct timed_row {
  ticks time = 0;
  holder<Cells> cells;

  bool operator<(const timed_row& other) const { return time < other.time; }
};

template <class Cells>
struct timed_row<Cells, false> {
  static constexpr ticks time = 0;
  holder<Cells> cells;

  timed_row() = default;
  timed_row(ticks /*time*/, holder<Cells> given) : cells(std::move(given)) {}
};

template <class Layout>
using timed_row_t = timed_row<typename Layout::cells, time_type<typename Layout::time_type>>;

/// Whether a row could have been taken at this time.
template <class Time>
bool is_row_time([[maybe_unused]] ticks time) {
  if constexpr (time_type<Time>) {
    return range_of<Time>.holds(time);
  } else {
    return true;
  }
}

/// Each aggregator's share is a part of its own, so that it can be found, or passed over, without its type.
template <class Layout>
void transfer_each_aggregator(auto& archive, auto transfer) {
  Layout::each([&](auto leaf) { archive.part_of(leaf, [&] { transfer(leaf); }); });
  archive.end_parts();
}

/// Calls `visit` with the place and the match of each aggregator, or part of one, that `migrate` is adding.
template <class Layout, class Archive>
ORIEL_DETAIL_COLD void each_new_aggregator([[maybe_unused]] Archive& archive, [[maybe_unused]] auto visit) {
  if constexpr (Archive::loading) {
    if (archive.matched() == nullptr) return;
    Layout::each([&](auto leaf) {
      match& own = archive.matched()->parts[leaf];
      if (own.is_new()) visit(leaf, own);
      for (match& part : own.parts) {
        if (part.is_new()) visit(leaf, part);
      }
    });
  }
}

/// Rows in time order, column by column. A reader adds them to `rows`, which is empty. A new aggregator that
/// cannot be shown them lacks them by their numbers if they are `Numbered`, and else by their times.
template <class Layout, bool Numbered = false, class Archive>
void transfer_rows(const typename Layout::plans& all, auto& rows, Archive& archive) {
  const std::size_t end = rows.first() + archive.length(rows.size());
  if (end == rows.first()) return;
  if constexpr (Archive::loading) {
    Archive::template with_blank<typename Layout::cells>([&](auto& blank) {
      blank.apply([](auto&... cell) { (detail::make_missing(cell), ...); });
      while (rows.last() != end) rows.push({0, {blank}});
    });
  }
  for (std::size_t row = rows.first(); row != end; ++row) {
    if constexpr (time_type<typename Layout::time_type>) {
      archive.time(rows[row].time);
      archive.expect(detail::is_row_time<typename Layout::time_type>(rows[row].time) &&
                     (row == rows.first() || rows[row - 1].time <= rows[row].time));
    } else {
      archive.element();
    }
  }
  const auto transfer_column = [&]<std::size_t Place>(std::integral_constant<std::size_t, Place>) {
    for (std::size_t row = rows.first(); row != end; ++row) archive(detail::get<Place>(*rows[row].cells));
  };
  archive.part([&] {
    if constexpr (Archive::loading) {
      if (archive.matched() != nullptr && !archive.matched()->has_values) return archive.skip_rest();
    }
    transfer_column(std::integral_constant<std::size_t, 0>{});
  });
  transfer_column(std::integral_constant<std::size_t, 1>{});
  detail::transfer_each_aggregator<Layout>(
      archive, [&](auto leaf) { transfer_column(std::integral_constant<std::size_t, leaf + 2>{}); });
  detail::each_new_aggregator<Layout>(archive, [&]([[maybe_unused]] auto leaf, match& own) {
    if (!own.has_values)
      return own.lacks.add(Numbered ? lacking_rows{.count = end} : lacking_rows{rows.back().time});
    if constexpr (Layout::keeps_whole &&
                  !reads_whole_row<std::tuple_element_t<leaf, typename Layout::plans>>) {
      for (std::size_t row = rows.first(); row != end; ++row)
        detail::get<leaf + 2>(*rows[row].cells) =
            detail::get<leaf>(all).path(detail::get<0>(*rows[row].cells));
    }
  });
}

}  // namespace oriel::detail
