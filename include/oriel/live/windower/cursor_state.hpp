#pragma once

#include <cstddef>
#include <oriel/container/short_queue.hpp>
#include <oriel/live/definition.hpp>
#include <oriel/live/store/cursor_panes.hpp>
#include <oriel/live/store/held_rows.hpp>
#include <type_traits>

namespace oriel::detail {

/// All that is held for one key whose windows come from a cursor. If the cursor says which rows no window
/// tells apart, those are merged into panes.
template <class Definition>
struct cursor_state {
  using layout = typename Definition::layout;
  static constexpr bool paned = !Definition::per_row && Definition::cursor_type::merges_rows;
  using store_type =
      std::conditional_t<paned, cursor_panes<layout>,
                         held_rows<layout, Definition::per_row ? row_use::frames : row_use::windows>>;

  explicit cursor_state(const Definition& definition) : cursor(definition.fresh_cursor()) {
    store.only_grows = cursor.only_grows();
  }

  typename Definition::cursor_type cursor;
  store_type store;
  std::size_t answered = 0;  // how many results have been taken
  short_queue<frame> found;  // windows that wait for a sample, or to be taken

  /// Drops the rows that no window needs any more.
  ORIEL_DETAIL_INLINE void drop_passed(const Definition& definition) {
    std::size_t row = cursor.note_oldest(store.size());
    if constexpr (Definition::per_row) row = lesser(row, answered);
    if (!found.empty() && !store.only_grows) row = lesser(row, found.front().first);
    store.drop_before(definition.leaves(), row);
  }

  void reserve(std::size_t count) {
    store.reserve(count);
    if constexpr (paned) found.reserve(2 * count + 2);
  }

  /// For one that is being restored: checks a window as if the cursor gave it again, and keeps it.
  void find_again(const frame& window) {
    cursor.follow(window, store.size());
    found.push(window);
  }

  /// The same, once the store and `answered` have been.
  [[nodiscard]] bool resumes() {
    cursor.resume(store.oldest(), answered);
    return !Definition::per_row || (store.oldest() <= answered && answered <= store.size());
  }

  template <class Archive>
  void transfer(const Definition& definition, Archive& archive) {
    store.transfer(definition.leaves(), archive);
    archive(answered, cursor);
    if constexpr (Archive::loading) archive.expect(resumes());
    const std::size_t count = archive.length(found.size());
    for (std::size_t number = 0; number < count; ++number) {
      frame window = Archive::loading ? frame{} : found[number];
      archive(window.first, window.last);
      for (ticks* const bound : {&window.start, &window.end})
        timed_bounds<typename Definition::policy_type> ? archive.time(*bound) : archive(*bound);
      if constexpr (Archive::loading) find_again(window);
    }
    // An engine may have merged the panes of a window that was given, so those must not be joined.
    if constexpr (paned) {
      std::size_t reported = cursor.first_unreported();
      archive(reported);
      archive.expect(reported <= store.size());
      if constexpr (Archive::loading) cursor.resume_reported(reported);
    }
  }
};

}  // namespace oriel::detail
