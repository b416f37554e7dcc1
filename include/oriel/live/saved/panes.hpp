// What a checkpoint holds of a key's panes.
#pragma once

#include <cstddef>
#include <oriel/live/store/held_panes.hpp>
#include <utility>

namespace oriel::detail {

/// For an aggregator that `migrate` adds, and that cannot be shown the rows of these panes.
void note_lack(const auto& panes, match& own) {
  own.lacks.add({panes.empty() ? first_tick : panes.newest().last});
}

/// A new aggregator's panes are made of the saved rows, if all are there.
template <class Layout, class Archive>
void transfer_rows_beside(auto& panes, held_rows<Layout, row_use::beside_panes>& rows,
                          const typename Layout::plans& all, Archive& archive) {
  if constexpr (Archive::loading) {
    archive.left() == 0 ? rows.start_at(panes.size(), first_tick) : rows.transfer(all, archive);
  } else {
    rows.transfer(all, archive);
  }
  archive.expect(rows.oldest() >= panes.oldest() && rows.size() == panes.size());
  detail::each_new_aggregator<Layout>(archive, [&](auto leaf, match& own) {
    if (rows.oldest() > panes.oldest() || !own.has_values || own.part != match::none)
      return detail::note_lack(panes, own);
    for (std::size_t row = panes.oldest(), place = panes.first_place(); row < panes.size(); ++row) {
      place += row == panes[place].end ? 1U : 0U;
      detail::get<leaf>(panes.at(place).parts.each)
          .add(detail::get<leaf>(all), time_at<typename Layout::time_type>(rows.time_of(row)),
               Layout::template cell<leaf>(rows.cells_of(row)));
    }
  });
}

/// `transfer_label` is called with each pane's label in turn.
template <class Layout, class Label, pane_use Use, class Archive>
void transfer_panes(held_panes<Layout, Label, Use>& panes, const typename Layout::plans& all,
                    Archive& archive, auto transfer_label) {
  using store = held_panes<Layout, Label, Use>;
  std::size_t oldest = panes.oldest();
  archive(oldest);
  archive.expect(oldest < highest<std::size_t> / 8);
  if constexpr (Archive::loading) panes.start_at(oldest);
  const std::size_t count = archive.length(panes.held());
  archive.expect(!store::is_bounded || count <= 2);
  // An engine may have merged a lone pane.
  if (Archive::loading && Use == pane_use::overlapping && count > 0) panes.keep_places();
  const auto rows_in = [&](std::size_t place) { return panes[place].end - panes.begin_of(place); };
  for (std::size_t place = panes.first_place(); place < panes.first_place() + count; ++place) {
    Label label = Archive::loading ? Label{} : static_cast<const Label&>(panes[place]);
    std::size_t rows = Archive::loading ? 0 : rows_in(place);
    transfer_label(label);
    archive(rows);
    archive.expect(rows > 0 && rows < highest<std::size_t> / 4 - panes.size());
    if constexpr (Archive::loading) panes.open(std::move(label), rows, {});
  }
  detail::transfer_each_aggregator<Layout>(archive, [&](auto leaf) {
    const auto& plan = detail::get<leaf>(all);
    for (std::size_t place = panes.first_place(); place < panes.last_place(); ++place)
      detail::get<leaf>(panes.at(place).parts.each).transfer(plan, rows_in(place), archive);
    detail::get<leaf>(panes.engines).transfer(plan, typename store::template source<leaf>{&panes}, archive);
  });
  archive.part([&] {
    if constexpr (store::holds_rows) {
      detail::transfer_rows_beside(panes, panes.rows(), all, archive);
    } else if constexpr (Archive::loading && !store::is_bounded) {
      held_rows<Layout, row_use::beside_panes> saved;
      if (archive.matched() != nullptr) detail::transfer_rows_beside(panes, saved, all, archive);
    } else if constexpr (Archive::loading) {
      archive.skip_rest();
      detail::each_new_aggregator<Layout>(archive,
                                          [&](auto /*leaf*/, match& own) { detail::note_lack(panes, own); });
    }
  });
}

}  // namespace oriel::detail
