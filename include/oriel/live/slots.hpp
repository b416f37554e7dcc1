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

template <class Layout>
struct row_slot {
  using time_type = typename Layout::time_type;
  using cells_type = typename Layout::cells;
  static constexpr bool timed = !std::same_as<time_type, no_time>;
  using kept_time = std::conditional_t<timed, ticks, nothing<highest<std::size_t>>>;

  [[no_unique_address]] kept_time time{};
  holder<packed_t<cells_type>> cells;

  ORIEL_DETAIL_INLINE static row_slot of(ticks time, const cells_type& cells) {
    return {kept(time), {detail::repacked<packed_t<cells_type>>(cells)}};
  }

  ORIEL_DETAIL_INLINE static kept_time kept([[maybe_unused]] ticks time) {
    if constexpr (timed) {
      return time;
    } else {
      return {};
    }
  }

  ORIEL_DETAIL_INLINE static ticks tick_of([[maybe_unused]] kept_time time) {
    if constexpr (timed) {
      return time;
    } else {
      return 0;
    }
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE ticks tick() const { return tick_of(time); }

  static bool is_time([[maybe_unused]] ticks time) {
    if constexpr (timed) {
      return range_of<time_type>.holds(time);
    } else {
      return true;
    }
  }

  /// The cell of the aggregator at `Place`.
  template <std::size_t Place>
  [[nodiscard]] ORIEL_DETAIL_INLINE decltype(auto) cell() const {
    using plan = std::tuple_element_t<Place, typename Layout::plans>;
    return detail::repacked<typename plan::cell_type>(
        detail::get<(reads_whole_row<plan> ? 0 : Place + 2)>(*cells));
  }

  /// As a checkpoint holds it.
  [[nodiscard]] std::pair<kept_time, holder<cells_type>> saved() const {
    if constexpr (std::same_as<packed_t<cells_type>, cells_type>) {
      return {time, cells};
    } else {
      return {time, {detail::repacked<cells_type>(*cells)}};
    }
  }
};

/// The ring, just after a row has been written to the slot `newest`.
template <class Layout>
struct slot_ring {
  const row_slot<Layout>* slots;
  const row_slot<Layout>* overwritten;
  bool was_full;
  std::uint32_t newest;
  std::uint32_t held;
  std::uint32_t width;
};

/// The same, as the engine of the aggregator at `Place` reads it.
template <class Layout, std::size_t Place>
struct slot_source : slot_ring<Layout> {
  [[nodiscard]] ORIEL_DETAIL_INLINE bool leaves() const { return this->was_full; }
  [[nodiscard]] ORIEL_DETAIL_INLINE decltype(auto) leaving() const {
    return this->overwritten->template cell<Place>();
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE decltype(auto) cell(std::uint32_t slot) const {
    return this->slots[slot].template cell<Place>();
  }
  [[nodiscard]] ORIEL_DETAIL_INLINE auto time(std::uint32_t slot) const {
    return time_at<typename Layout::time_type>(this->slots[slot].tick());
  }
};

}  // namespace oriel::detail
