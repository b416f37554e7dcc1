#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/container/box.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/store/held_rows.hpp>
#include <oriel/live/store/pane.hpp>
#include <oriel/live/store/pane_engine.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// How a key's windows lie.
enum class pane_use {
  overlapping,
  apart,
  one_at_a_time,  // apart, and a pane is dropped before a third comes, so none need be on the heap
};

/// A window by its rows, and by the places of its panes.
struct paned_window : frame {
  std::size_t first_place = 0;
  std::size_t last_place = 0;

  [[nodiscard]] frame places() const { return {first_place, last_place, start, end}; }
};

template <class Layout, class Label, pane_use Use, class Plans = typename Layout::plans>
class held_panes;

/// The panes that one key's open windows still need, and the engines that read them. Each pane has a place,
/// counted in order. If some aggregator does not merge, the rows are held too.
///
/// Most keys have one pane, so the newest lies in the object and only earlier ones on the heap.
template <class Layout, class Label, pane_use Use, class... Plans>
class held_panes<Layout, Label, Use, pack<Plans...>> {
  using plans = pack<Plans...>;
  using cells = typename Layout::cells;

 public:
  using pane_type = pane<Layout, Label>;
  static constexpr bool holds_rows = !(folds_into_panes<Plans> && ...);
  static constexpr bool is_bounded = Use == pane_use::one_at_a_time;

  /// The panes as the engine of the aggregator at `Place` reads them.
  template <std::size_t Place>
  struct source {
    static constexpr bool keeps_rows = false;
    static constexpr bool only_grows = false;
    const held_panes* panes;

    [[nodiscard]] std::size_t size() const { return panes->last_place(); }
    [[nodiscard]] std::size_t oldest() const { return panes->first_place(); }
    [[nodiscard]] ORIEL_DETAIL_INLINE const auto& pane(std::size_t place) const {
      return detail::get<Place>((*panes)[place].parts.each).all;
    }
    [[nodiscard]] std::size_t values_in(std::size_t place) const {
      return detail::get<Place>((*panes)[place].parts.each).values;
    }
  };

  [[no_unique_address]] pack<pane_engine_t<Plans, Use == pane_use::overlapping>...> engines;

  [[nodiscard]] std::size_t size() const { return newest_.end; }
  [[nodiscard]] std::size_t oldest() const { return oldest_; }
  [[nodiscard]] bool empty() const { return newest_.end == oldest_; }
  [[nodiscard]] std::size_t held() const { return last_place() - first_place(); }
  [[nodiscard]] std::size_t first_place() const { return earlier_ ? earlier_->panes.first() : 0; }
  [[nodiscard]] std::size_t newest_place() const { return earlier_ ? earlier_->panes.last() : 0; }
  [[nodiscard]] std::size_t last_place() const { return newest_place() + (empty() ? 0 : 1); }

  /// If it has been dropped, only its label remains.
  [[nodiscard]] const pane_type& newest() const { return newest_; }
  pane_type& newest() { return newest_; }
  ORIEL_DETAIL_INLINE_FOR_SPEED const pane_type& operator[](std::size_t place) const {
    return place == newest_place() ? newest_ : earlier_->panes[place];
  }
  pane_type& at(std::size_t place) { return place == newest_place() ? newest_ : earlier_->panes[place]; }
  /// The number of the first row of the pane at `place`, which may be past the last.
  [[nodiscard]] ORIEL_DETAIL_INLINE_FOR_SPEED std::size_t begin_of(std::size_t place) const {
    return place == first_place() ? oldest_ : (*this)[place - 1].end;
  }

  /// The place of the first pane for which `is_before` is false. Windows start near the oldest and end near
  /// the newest, so those are tried first.
  [[nodiscard]] ORIEL_DETAIL_INLINE_FOR_SPEED std::size_t partition_point(auto is_before) const {
    if (empty() || is_before(newest_)) return last_place();
    if (first_place() == newest_place() || is_before(earlier_->panes.back())) return newest_place();
    const std::size_t first = first_place();
    if (!is_before(earlier_->panes[first])) return first;
    return is_before(earlier_->panes[first + 1]) ? earlier_->panes.partition_point(is_before) : first + 1;
  }

  /// Starts a pane, which has `count` rows and these parts. The caller adds the rows themselves.
  ORIEL_DETAIL_INLINE void open(Label label, std::size_t count, pane_parts<Layout> parts) {
    if (!empty()) earlier().panes.push(std::move(newest_));
    static_cast<Label&>(newest_) = std::move(label);
    newest_.end += count;
    newest_.parts = std::move(parts);
  }

  /// Starts a pane with one row. If an aggregator throws, nothing has changed.
  ORIEL_DETAIL_INLINE void open(const plans& all, Label label, ticks time, cells row) {
    pane_parts<Layout> parts;
    parts.add(all, time, row);
    if constexpr (holds_rows) rows_.append(time, std::move(row));
    open(std::move(label), 1, std::move(parts));
  }

  /// Adds a row to the newest pane.
  ORIEL_DETAIL_INLINE void add(const plans& all, ticks time, cells row) {
    newest_.parts.add(all, time, row);
    if constexpr (holds_rows) rows_.append(time, std::move(row));
    ++newest_.end;
  }

  /// The same for rows `[first, last)` of a chunk, whose parts these are. With a label they start a pane. If
  /// it throws, it has taken none.
  ORIEL_DETAIL_INLINE void add_run(const auto& definition, const std::optional<Label>& label,
                                   pane_parts<Layout> parts, [[maybe_unused]] const auto& chunk,
                                   std::size_t first, std::size_t last) {
    if constexpr (holds_rows) rows_.append_run(definition, chunk, first, last);
    if (label) return open(*label, last - first, std::move(parts));
    detail::on_failure([&]() ORIEL_DETAIL_INLINE_LAMBDA { newest_.parts.add(definition.leaves(), parts); },
                       [&] {
                         if constexpr (holds_rows) rows_.take_back(size());
                       });
    newest_.end += last - first;
  }

  /// Merges the newest pane into the one before, whose label stays.
  void join_newest(const plans& all) {
    pane_type& before = earlier_->panes[newest_place() - 1];
    before.parts.add(all, newest_.parts);
    before.end = newest_.end;
    newest_ = std::move(before);
    earlier_->panes.drop_from(newest_place() - 1);
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE paned_window window_of(std::size_t first, std::size_t last, ticks start,
                                                           ticks end) const {
    return {{begin_of(first), begin_of(last), start, end}, first, last};
  }

  template <std::size_t Place>
  ORIEL_DETAIL_INLINE auto result(const plans& all, const paned_window& window) {
    if constexpr (folds_into_panes<std::tuple_element_t<Place, plans>>) {
      return detail::get<Place>(engines).evaluate(detail::get<Place>(all), source<Place>{this},
                                                  window.places());
    } else {
      return rows_.template result<Place>(all, among_rows(window));
    }
  }

  /// Whether no row still to come can change the window's results.
  ORIEL_DETAIL_INLINE bool has_samples(const plans& all, const paned_window& window,
                                       const timeline auto& to_come) {
    bool has_all = true;
    if constexpr (holds_rows) has_all = rows_.has_samples(all, among_rows(window), to_come);
    each(all, [&](const auto& plan, auto& engine, const auto& panes) ORIEL_DETAIL_INLINE_LAMBDA {
      if constexpr (std::remove_cvref_t<decltype(plan)>::reads_signal &&
                    !std::same_as<decltype(engine), no_engine&>)
        has_all = has_all && engine.ready(plan, panes, window.places(), to_come);
    });
    return has_all;
  }

  ORIEL_DETAIL_INLINE_FOR_SPEED void drop_places_before(const plans& all, std::size_t place) {
    if (place == first_place()) return;
    if constexpr (holds_rows) rows_.drop_before(all, (*this)[place - 1].end);  // first, since it may throw
    each(all, [&](const auto& plan, auto& engine, const auto& panes) ORIEL_DETAIL_INLINE_LAMBDA {
      if constexpr (requires { engine.release(plan, panes, place); }) engine.release(plan, panes, place);
    });
    if constexpr (!std::is_trivially_destructible_v<pane_parts<Layout>>) {
      for (std::size_t old = first_place(); old < place; ++old) at(old).parts = {};  // frees what it holds
    }
    oldest_ = (*this)[place - 1].end;
    if (earlier_) earlier_->panes.drop_before(place);
  }

  /// The number of the window that ends a run of empty ones which is being reported. Few keys have such a
  /// run, so it lies with the earlier panes.
  [[nodiscard]] std::uint64_t empty_run_end() const { return earlier_ ? earlier_->empty_run_end : 0; }
  void set_empty_run_end(std::uint64_t number) { earlier().empty_run_end = number; }

  /// The rows are held from a later one than the panes are, if `migrate` added the aggregator that reads
  /// them.
  [[nodiscard]] bool has_all_rows() const { return rows_.oldest() <= oldest(); }
  [[nodiscard]] const auto& rows() const { return rows_; }
  auto& rows() { return rows_; }

  /// For one that is new: its first row will have the number `first`.
  void start_at(std::size_t first) { oldest_ = newest_.end = first; }

  /// From now on, a place is not given again once its pane is dropped.
  void keep_places() { earlier(); }

  void reserve(std::size_t count) {
    earlier().panes.reserve(count);
    engines.apply([&](auto&... engine) { (engine.reserve(count), ...); });
    if constexpr (holds_rows) rows_.reserve(count);
  }

 private:
  struct earlier_panes {
    ring<pane_type, is_bounded ? 1 : on_heap> panes;
    std::uint64_t empty_run_end = 0;
  };

  /// A signal's windows mostly wait for the next pane.
  using earlier_box =
      std::conditional_t<(Plans::reads_signal || ...), unboxed<earlier_panes>, box<earlier_panes>>;

  [[nodiscard]] ORIEL_DETAIL_INLINE frame among_rows(const frame& window) const {
    return {larger(window.first, rows_.oldest()), larger(window.last, rows_.oldest()), window.start,
            window.end};
  }

  ORIEL_DETAIL_INLINE earlier_panes& earlier() { return earlier_ ? *earlier_ : earlier_.emplace(); }

  ORIEL_DETAIL_INLINE void each(const plans& all, auto visit) {
    Layout::each([&](auto leaf) ORIEL_DETAIL_INLINE_LAMBDA {
      visit(detail::get<leaf>(all), detail::get<leaf>(engines), source<leaf>{this});
    });
  }

  pane_type newest_;
  std::size_t oldest_ = 0;  // the number of the first row held
  std::conditional_t<is_bounded, std::optional<earlier_panes>, earlier_box> earlier_;
  [[no_unique_address]] std::conditional_t<holds_rows, held_rows<Layout, row_use::beside_panes>, nothing<0>>
      rows_;
};

/// The last time at which a sample that a store has dropped still matters; the first tick if there is none.
template <class Store>
ticks samples_matter_until(const auto& plans, const Store& store) {
  ticks time = first_tick;
  if constexpr (requires { requires Store::holds_rows; })
    time = detail::samples_matter_until(plans, store.rows());
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    const auto ask = [&](const auto& plan, const auto& engine) {
      if constexpr (requires { engine.matters_until(plan); }) time = larger(time, engine.matters_until(plan));
    };
    (ask(detail::get<I>(plans), detail::get<I>(store.engines)), ...);
  }(std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<decltype(plans)>>>{});
  return time;
}

}  // namespace oriel::detail
