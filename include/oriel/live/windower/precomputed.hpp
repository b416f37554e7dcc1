// Lends `push_all` the tuned batch code, for the aggregators whose results have the same bits either way.
#pragma once

#include <cstddef>
#include <optional>
#include <oriel/container/heap_array.hpp>
#include <oriel/container/pack.hpp>
#include <oriel/engine/bulk.hpp>
#include <oriel/input/column.hpp>
#include <oriel/live/definition.hpp>
#include <oriel/protocol/frames.hpp>
#include <span>
#include <tuple>
#include <type_traits>

namespace oriel::detail {

/// It picks values or counts them, so no order of additions can show in its result.
template <class Plan, class Aggregator = typename Plan::aggregator_type>
concept selects_exactly =
    sketch_plan<Plan> ||
    (provides::computes<Aggregator> && std::default_initializable<result_t<Plan>> &&
     (Plan::form == aggregator_form::rank || Aggregator::computes == standard_statistic::minimum ||
      Aggregator::computes == standard_statistic::maximum));

template <class Definition, bool Paned, class Plans = typename Definition::layout::plans>
class precomputed;

/// Results of the next windows of one key, computed many at a time from its held rows. It is only a cache: a
/// window that is not in it goes to the engines.
template <class Definition, bool Paned, class... Plans>
class precomputed<Definition, Paned, pack<Plans...>> {
  using layout = typename Definition::layout;

  template <class Plan>
  static constexpr bool takes = selects_exactly<Plan> && !(Paned && folds_into_panes<Plan>);

 public:
  static constexpr bool is_used = (takes<Plans> || ...);
  /// An aggregator's own engine may keep such a cache too.
  static constexpr bool works_ahead = is_used || (!Paned && layout::has_own_engine);

  /// The batch code starts afresh on each run of rows, so that must be long beside the rows held.
  static std::size_t run_length(std::size_t held) {
    return larger<std::size_t>(4096, works_ahead ? 16 * held : 0);
  }
  static bool repays(std::size_t rows, std::size_t held) {
    return works_ahead && rows >= larger(held / 4, 64);
  }

  /// Before it is asked about other rows.
  void forget() { count_ = 0; }

  /// The results of a window of `store`.
  template <class Store, class Window>
  ORIEL_DETAIL_INLINE typename Definition::results evaluate(const Definition& definition, Store& store,
                                                            const Window& window) {
    [[maybe_unused]] const bool is_known = is_used && next_ < count_ && seek(window);
    return definition.results_of([&](auto leaf) ORIEL_DETAIL_INLINE_LAMBDA {
      if constexpr (takes<std::tuple_element_t<leaf, pack<Plans...>>>) {
        if (is_known) return detail::get<leaf>(columns_)[next_];
      }
      return store.template result<leaf>(definition.leaves(), window);
    });
  }

  /// Calls `list` with room for `most` windows of `rows`, of which it fills and counts as many as it likes.
  /// Frames that count rows are those of the rows from `first_row` on.
  template <class Rows>
  void compute(const Definition& definition, const Rows& rows, std::size_t most, auto list,
               [[maybe_unused]] std::size_t first_row = 0) {
    next_ = count_ = 0;
    windows_.grow_to(most);
    const std::size_t count = list(std::span(windows_.data(), most));
    if constexpr (counts_rows<typename Definition::policy_type>) {
      const row_frames frames{definition.reach().within(rows.held()), first_row - rows.oldest(), count,
                              rows.held()};
      fill(definition, rows, rows.oldest(), frames);
    } else {
      fill(definition, rows, 0, listed_frames(windows_.data(), count));
    }
    count_ = count;
  }

 private:
  template <class Rows>
  struct time_column {
    const Rows* rows;
    std::size_t base;
    auto operator[](std::size_t row) const {
      return time_at<typename layout::time_type>(rows->time_of(base + row));
    }
  };

  template <class Rows, std::size_t Place>
  struct cell_column {
    const Rows* rows;
    std::size_t base;
    const auto& operator[](std::size_t row) const {
      return layout::template cell<Place>(rows->cells_of(base + row));
    }
  };

  template <class Rows, class Frames>
  void fill(const Definition& definition, const Rows& rows, std::size_t base, const Frames& frames) {
    layout::each([&]([[maybe_unused]] auto leaf) {
      using given = std::tuple_element_t<leaf, pack<Plans...>>;
      if constexpr (takes<given>) {
        // The cells have been projected already.
        using over_cells = plan<typename given::time_type, typename given::cell_type,
                                typename given::aggregator_type, whole_row, given::gated>;
        const given& original = detail::get<leaf>(definition.leaves());
        const sorted_rows<time_column<Rows>, cell_column<Rows, leaf>> columns{
            {&rows, base}, {&rows, base}, rows.size() - base};
        detail::get<leaf>(columns_).grow_to(frames.size());
        bulk_engines<Frames, over_cells>(over_cells{original.aggregator, {}, original.fewest})
            .fill(columns, frames, false, std::tuple{detail::get<leaf>(columns_).data()});
      }
    });
  }

  /// Moves on to this window, and gives whether it is there.
  ORIEL_DETAIL_INLINE bool seek(const frame& window) {
    const auto is_at = [&] {
      return windows_.data()[next_].first == window.first && windows_.data()[next_].last == window.last;
    };
    while (!is_at()) {
      if (windows_.data()[next_].first > window.first || windows_.data()[next_].last > window.last ||
          ++next_ == count_)
        return false;
    }
    return true;
  }

  [[no_unique_address]] pack<std::conditional_t<takes<Plans>, heap_array<result_t<Plans>>, nothing<0>>...>
      columns_;
  [[no_unique_address]] storage<frame, is_used ? on_heap : 0> windows_;
  std::size_t next_ = 0;
  std::size_t count_ = 0;
};

}  // namespace oriel::detail
