// What a checkpoint holds of a key under `revise_for`: its windows, then its revisions and its history.
#pragma once

#include <cstddef>
#include <oriel/live/saved/slices.hpp>
#include <oriel/live/windower/revising_windower.hpp>
#include <type_traits>

namespace oriel::detail {

/// For a key whose windows have been read from a checkpoint with no history.
void start_history(auto& key, ticks watermark) {
  key.before = key.live;
  key.complete_from = key.latest = watermark;
}

template <class Layout>
void transfer_items(row_history<Layout>& history, const auto& windower, auto& archive) {
  detail::transfer_rows<Layout>(windower.definition().leaves(), history.items, archive);
}

template <class Layout, class Archive>
void transfer_items(pane_history<Layout>& history, const auto& windower, Archive& archive) {
  auto& items = history.items;
  const std::size_t end = items.first() + archive.length(items.size());
  for (std::size_t number = items.first(); number != end; ++number) {
    if constexpr (Archive::loading) items.push({});
    auto& item = items[number];
    archive.time(item.time);
    archive(item.rows);
    if constexpr (Archive::loading) item.time = windower.schedule().last_of_slice(item.time);
    archive.expect(item.rows > 0 && item.rows < highest<std::size_t> / 8 / (end - items.first()) &&
                   (number == items.first() || items[number - 1].time < item.time));
  }
  detail::transfer_each_aggregator<Layout>(archive, [&](auto leaf) {
    const auto& plan = detail::get<leaf>(windower.definition().leaves());
    for (std::size_t number = items.first(); number != end; ++number)
      detail::get<leaf>(items[number].parts.each).transfer(plan, items[number].rows, archive);
  });
  detail::each_new_aggregator<Layout>(archive, [&](auto /*leaf*/, match& own) {
    if (!items.empty()) own.lacks.add({items.back().time});
  });
}

/// Rows can become panes. Panes cannot become rows, so the history then starts after them.
template <class Windower, class Archive>
void transfer_history(Windower& windower, auto& key, Archive& archive, [[maybe_unused]] ticks watermark) {
  using layout = typename Windower::definition_type::layout;
  detail::transfer_slices(windower.inner(), key.before, archive);
  bool has_rows = Windower::keeps_rows;
  archive(has_rows);
  if (has_rows == Windower::keeps_rows) return detail::transfer_items(key.history, windower.inner(), archive);
  if constexpr (Archive::loading) {
    archive.expect(archive.matched() != nullptr);
    std::conditional_t<Windower::keeps_rows, pane_history<layout>, row_history<layout>> saved;
    detail::transfer_items(saved, windower.inner(), archive);
    for (std::size_t number = saved.items.first(); number != saved.items.last(); ++number) {
      if constexpr (Windower::keeps_rows) {
        saved.replay(windower.inner(), key.before, number);
      } else {
        key.history.add(windower.inner(), saved.items[number].time, *saved.items[number].cells);
      }
    }
    if (Windower::keeps_rows) key.complete_from = larger(key.complete_from, watermark);
  }
}

template <class Archive>
void transfer_revisions(auto& windower, auto& key, Archive& archive) {
  const auto& windows = windower.inner().schedule();
  const bool is_changed = key.first_changed != windower.inner().unstarted;
  bool owes_revisions = is_changed || windower.is_replaying(key);
  bool is_due = is_changed && windower.has_advanced(key);
  archive(owes_revisions, is_due);
  if constexpr (Archive::loading) is_due ? windower.note_advance(key) : windower.await_advance(key);
  for (std::size_t at = key.given.first(), end = at + archive.length(key.given.size()); at != end; ++at) {
    if constexpr (Archive::loading) key.given.push({});
    detail::transfer_number(windows, key.given[at].window, archive);
    archive(key.given[at].revision, key.given[at].is_changed);
    archive.expect(at == key.given.first() || key.given[at - 1].window < key.given[at].window);
  }
  detail::transfer_number(windows, key.first_changed, archive);
  for (ticks* const time : {&key.complete_from, &key.latest, &key.rewind_after}) archive.time(*time);
}

template <class Definition, bool Unique, class Archive>
void transfer_windows(revising_windower<Definition, Unique>& windower, auto& key, Archive& archive,
                      ticks watermark) {
  [[maybe_unused]] match unread;
  if constexpr (Archive::loading) unread = archive.matched() != nullptr ? *archive.matched() : match();
  detail::transfer_slices(windower.inner(), key.live, archive);
  archive.part([&] {
    if constexpr (Archive::loading) {
      if (archive.left() == 0) return detail::start_history(key, watermark);
      // The history may have the rows that the panes lack.
      detail::each_new_aggregator<typename Definition::layout>(
          archive, [&](auto leaf, match& own) { own.lacks = unread.parts[leaf].lacks; });
    }
    detail::transfer_revisions(windower, key, archive);
    detail::transfer_history(windower, key, archive, watermark);
    if constexpr (Archive::loading) {
      if (archive.matched() == nullptr) return;
      // A key that had no next window now has one, if a new aggregator has empty windows reported.
      const auto& windows = windower.inner().schedule();
      const bool restarts = key.live.next == windower.inner().unstarted && windows.reports_empty();
      windower.replay(key, key.history.items.first(),
                      restarts ? windows.first_holding(watermark) : key.live.next);
    }
  });
}

}  // namespace oriel::detail
