// Lends `push_all` the batch engines: they compute many frames at once, over the rows in a key's store.
#pragma once

#include <cstddef>
#include <optional>
#include <oriel/engine/call_engines.hpp>
#include <oriel/input/column.hpp>
#include <oriel/live/core.hpp>
#include <oriel/protocol/frames.hpp>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel::detail {

/// Panes are merged a run at a time instead, and a signal reaches back to rows that are gone.
template <class Core>
concept computes_in_bulk = !Core::paned && !Core::reads_signal;

template <std::size_t Place>
struct stored_cell {
  const auto& operator()(const auto& cells) const { return detail::get<Place>(cells); }
  [[nodiscard]] static bool same_as(const stored_cell& /*other*/) { return true; }
};

template <class Store, class Time>
struct stored_times {
  const Store* store;
  std::size_t base;
  Time operator[](std::size_t row) const { return time_at<Time>(store->time_of(base + row)); }
};

template <class Store>
struct stored_rows {
  const Store* store;
  std::size_t base;
  const auto& operator[](std::size_t row) const { return store->cells_of(base + row); }
};

/// The same aggregators, reading cells that have been projected already.
template <class Shapes, class... Leaves>
auto over_stored_cells(const plan_set<Shapes, Leaves...>& plans) {
  const auto moved = []<std::size_t I, class Leaf>(std::integral_constant<std::size_t, I>, const Leaf& leaf) {
    return plan<typename Leaf::time_type, typename Leaf::cell_type, typename Leaf::aggregator_type,
                stored_cell<reads_whole_row<Leaf> ? 0 : I + 2>, Leaf::gated>{
        leaf.aggregator, {}, leaf.fewest};
  };
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return detail::plan_set_of(
        plans.shapes, pack{moved(std::integral_constant<std::size_t, I>{}, detail::get<I>(plans.leaves))...});
  }(std::index_sequence_for<Leaves...>{});
}

template <class Core>
class bulk_frames {
  using state = typename Core::state;
  using store_type = typename Core::store_type;
  static constexpr bool by_formula = provides::offsets<typename Core::policy_type>;
  using plans_type = decltype(detail::over_stored_cells(std::declval<typename Core::plans_type>()));

 public:
  explicit bulk_frames(const Core& core)
      : engines_(detail::over_stored_cells(core.plans())), reach_(core.reach()) {}

  /// The engines start afresh on each block, so it must be several times as long as the rows held.
  static std::size_t block_rows(const state& key) { return larger<std::size_t>(4096, 16 * key.store.held()); }
  static bool repays(const state& key, std::size_t rows) {
    return rows >= larger<std::size_t>(64, key.store.held() / 2) && !key.cursor.only_grows();
  }

  [[nodiscard]] std::span<const frame> frames() const { return {frames_.data(), count_}; }
  void clear() { count_ = 0; }

  /// Adds the cursor's next frames, until there are about `most`. Gives whether it may have more.
  bool list(state& key, const timeline auto& rows, std::size_t most) {
    constexpr std::size_t step = 512;
    while (count_ < most) {
      if (frames_.size() < count_ + step) frames_.resize(count_ + 2 * step);
      if (most - count_ > 1)
        count_ += key.cursor.list_windows(
            rows, std::span(frames_).subspan(count_, lesser(step, most - count_) - 1));
      std::optional<frame> found = key.cursor.next(rows);
      if (!found) return false;
      frames_[count_++] = {found->first, found->last, found->start, found->end};
    }
    return true;
  }

  /// `results` is a tuple of pointers, each to room for one result for each frame.
  void compute(const state& key, const auto& results) {
    const std::size_t base = by_formula ? key.store.oldest() : 0;
    const std::size_t size = key.store.size() - base;
    const sorted_rows<stored_times<store_type, typename Core::time_type>, stored_rows<store_type>> rows{
        {&key.store, base}, {&key.store, base}, size};
    engines_.forget();
    if constexpr (by_formula) {
      engines_.fill(rows, row_frames{reach_.within(size), key.answered - base, count_, size}, false, results);
    } else {
      engines_.fill(rows, frames(), false, results);
    }
  }

 private:
  call_engines<std::conditional_t<by_formula, row_frames, listed_frames>, plans_type> engines_;
  row_reach reach_;
  std::vector<frame> frames_;
  std::size_t count_ = 0;
};

}  // namespace oriel::detail
