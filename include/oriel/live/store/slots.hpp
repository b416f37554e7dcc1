// The rows of a ring of fixed width, and how an engine reads them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <oriel/container/pack.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/live/cells.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

template <class Plan>
concept ignores_time = Plan::form != aggregator_form::mergeable ||
                       lifts_value<typename Plan::aggregator_type, typename Plan::value_type>;

template <class Plans>
inline constexpr bool any_reads_time = false;
template <class... Plans>
inline constexpr bool any_reads_time<pack<Plans...>> = !(ignores_time<Plans> && ...);

/// A row, with its time only if some aggregator reads that.
template <class Layout>
struct row_slot {
  using cells_type = typename Layout::cells;
  static constexpr bool timed = any_reads_time<typename Layout::plans>;

  [[no_unique_address]] std::conditional_t<timed, ticks, nothing<highest<std::size_t>>> time{};
  holder<packed_t<cells_type>> cells;

  ORIEL_DETAIL_INLINE static row_slot of([[maybe_unused]] ticks time, const cells_type& cells) {
    if constexpr (timed) {
      return {time, {detail::repacked<packed_t<cells_type>>(cells)}};
    } else {
      return {{}, {detail::repacked<packed_t<cells_type>>(cells)}};
    }
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE ticks time_or([[maybe_unused]] ticks other) const {
    if constexpr (timed) {
      return time;
    } else {
      return other;
    }
  }

  /// The cell of the aggregator at `Place`.
  template <std::size_t Place>
  [[nodiscard]] ORIEL_DETAIL_INLINE decltype(auto) cell() const {
    using plan = std::tuple_element_t<Place, typename Layout::plans>;
    return detail::repacked<typename plan::cell_type>(
        detail::get<(reads_whole_row<plan> ? 0 : Place + 2)>(*cells));
  }
};

/// The slots as the aggregator at `Place` reads them.
template <class Layout, std::size_t Place>
struct slot_column {
  const row_slot<Layout>* slots;

  [[nodiscard]] ORIEL_DETAIL_INLINE decltype(auto) cell(std::size_t slot) const {
    return slots[slot].template cell<Place>();
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE auto time(std::size_t slot) const {
    return time_at<typename Layout::time_type>(slots[slot].time_or(0));
  }
  static void prefetch_ahead(std::size_t /*slot*/) {}
};

/// The ring, just after a row has been written to the slot `newest`.
template <class Layout>
struct slot_ring {
  const row_slot<Layout>* slots;
  const row_slot<Layout>* written;
  const row_slot<Layout>* overwritten;
  bool was_full;
  std::uint32_t newest;
  std::uint32_t held;
  std::uint32_t width;
  std::uint32_t stand_ins = 0;  // in a replay, so many slots at first stand in for rows that are gone
};

/// The same, as the engine of the aggregator at `Place` reads it.
template <class Layout, std::size_t Place>
struct slot_source : slot_ring<Layout> {
  [[nodiscard]] ORIEL_DETAIL_INLINE bool leaves() const { return this->was_full; }
  [[nodiscard]] ORIEL_DETAIL_INLINE bool is_real(std::uint32_t slot) const {
    return slot >= this->stand_ins || (this->was_full && slot <= this->newest);
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE decltype(auto) leaving() const {
    return this->overwritten->template cell<Place>();
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE decltype(auto) entering() const {
    return this->written->template cell<Place>();
  }
  /// Whether a real row with a value enters, or leaves. A user's aggregator is shown no other.
  [[nodiscard]] ORIEL_DETAIL_INLINE bool gains_value() const {
    return is_real(this->newest) && !detail::is_missing(entering());
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE bool loses_value() const {
    return this->was_full && this->stand_ins == 0 && !detail::is_missing(leaving());
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE auto entering_time() const {
    return time_at<typename Layout::time_type>(this->written->time_or(0));
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE decltype(auto) cell(std::uint32_t slot) const {
    return slot_column<Layout, Place>{this->slots}.cell(slot);
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE auto time(std::uint32_t slot) const {
    return slot_column<Layout, Place>{this->slots}.time(slot);
  }
};

}  // namespace oriel::detail
