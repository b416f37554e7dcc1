#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <oriel/container/ring.hpp>
#include <oriel/live/key_state.hpp>
#include <utility>

namespace oriel::detail {

/// Rows of a key with shared windows that have yet to be looked at, in order of arrival. Among many keys most
/// of a row's cost is fetching its key's state into the cache, so that is put off until a window ends.
template <class Cells>
struct inbox {
  ring<waiting_row<Cells>> rows;
  ticks from = last_tick;      // where the window of the earliest row starts
  ticks latest = first_tick;   // the time of the latest row
  ticks wakes_at = last_tick;  // the key has no work before this watermark
  std::size_t full_at = 0;     // or before there are this many rows

  ORIEL_DETAIL_INLINE void add(ticks time, Cells row) {
    rows.push({time, {std::move(row)}});
    detail::prefetch(&rows[rows.last() + 3], 0);
    latest = larger(latest, time);
  }

  /// Keeps only a small buffer, since the next rows may not come until the window is nearly over.
  void clear() {
    constexpr std::size_t most_rows = 32;
    rows.capacity() <= most_rows ? rows.clear() : void(rows = {});
    from = last_tick;
  }

  /// Moves the rows up to `through` to a key's queue, and gives the time of the earliest that stays.
  ticks move_to(sorted_queue<waiting_row<Cells>>& waiting, ticks through) {
    waiting.reserve(waiting.size() + rows.size());  // first, so that no row is lost for want of memory
    return remove(through, [&](waiting_row<Cells>& each) { waiting.push(std::move(each)); });
  }

  /// The same. It first deals the rows into short stretches of time, with no branch on a time, so that the
  /// queue finds few of them out of order.
  ticks deal_to(sorted_queue<waiting_row<Cells>>& waiting, ticks through) {
    using place = std::uint8_t;
    constexpr std::size_t fewest = 16;
    constexpr std::size_t most = highest<place>;
    const std::size_t count = rows.size();
    if (count < fewest || count > most || through < from) return move_to(waiting, through);
    waiting.reserve(waiting.size() + count);

    // There are up to four piles for each row, and the last is of the rows that stay.
    const std::uint64_t length = distance(from, larger(lesser(through, latest), from));
    const auto shift = std::bit_width(length >> std::bit_width(2 * count));
    const auto last_pile = static_cast<std::size_t>(length >> shift) + 1;
    const auto pile_of = [&](ticks time) {
      const auto stretch = lesser<std::uint64_t>(distance(from, time) >> shift, last_pile - 1);
      return static_cast<std::size_t>(stretch) + std::size_t{time > through};
    };
    std::array<place, 2 * (most + 1) + 1> starts{};
    for (std::size_t row = 0; row < count; ++row) ++starts[pile_of(rows[row].time)];
    place start = 0;
    for (std::size_t pile = 0; pile <= last_pile; ++pile) start += std::exchange(starts[pile], start);
    const std::size_t leaving = starts[last_pile];
    std::array<place, most> order{};
    for (std::size_t row = 0; row < count; ++row)
      order[starts[pile_of(rows[row].time)]++] = static_cast<place>(row);

    for (std::size_t at = 0; at < leaving; ++at) waiting.push(std::move(rows[order[at]]));
    ticks earliest = last_tick;
    for (std::size_t at = leaving; at < count; ++at) {
      waiting_row<Cells> each = std::move(rows[order[at]]);
      earliest = lesser(earliest, each.time);
      rows[at - leaving] = std::move(each);
    }
    keep_first(count - leaving);
    return earliest;
  }

  /// As `move_to`, but to `take`, which must not throw.
  ticks remove(ticks through, auto take) {
    ticks earliest = last_tick;
    std::size_t kept = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      waiting_row<Cells> each = std::move(rows[row]);
      if (each.time <= through) {
        take(each);
      } else {
        earliest = lesser(earliest, each.time);
        rows[kept++] = std::move(each);
      }
    }
    keep_first(kept);
    return earliest;
  }

  void keep_first(std::size_t count) {
    rows.drop_from(count);
    if (rows.empty()) from = last_tick;
  }
};

}  // namespace oriel::detail
