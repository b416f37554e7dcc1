#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/container/pack.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/engine/select.hpp>
#include <oriel/engine/selecting.hpp>
#include <oriel/live/cells.hpp>
#include <oriel/live/store/timed_row.hpp>
#include <oriel/window/search.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

enum class row_use { frames, windows, beside_panes };

template <class Plan, row_use Use>
using row_engine_t = std::conditional_t<
    Use == row_use::beside_panes && folds_into_panes<Plan>, no_engine,
    std::conditional_t<Use != row_use::frames && std::same_as<engine_t<Plan>, two_heaps<Plan>>,
                       selecting_engine<Plan>, engine_t<Plan, true>>>;

/// `Rows` as the engine of the aggregator at `Place` reads them.
template <class Layout, std::size_t Place, class Rows>
struct row_source {
  static constexpr bool keeps_rows = false;
  const Rows* rows;
  bool only_grows;

  [[nodiscard]] std::size_t size() const { return rows->size(); }
  [[nodiscard]] std::size_t oldest() const { return rows->oldest(); }
  [[nodiscard]] auto time(std::size_t row) const {
    return time_at<typename Layout::time_type>(rows->time_of(row));
  }
  [[nodiscard]] const auto& cell(std::size_t row) const {
    return Layout::template cell<Place>(rows->cells_of(row));
  }
};

template <class Layout, row_use Use, class Plans = typename Layout::plans>
class held_rows;

/// The rows that one key's open windows still need, in time order, and the engines that slide over them.
/// Rows are numbered from the key's first.
template <class Layout, row_use Use, class... Plans>
class held_rows<Layout, Use, pack<Plans...>> {
  using plans = pack<Plans...>;
  using cells = typename Layout::cells;

 public:
  pack<row_engine_t<Plans, Use>...> engines;
  bool only_grows = false;  // every frame starts at row 0

  [[nodiscard]] std::size_t size() const { return rows_.last(); }
  [[nodiscard]] std::size_t oldest() const { return rows_.first(); }
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] std::size_t held() const { return rows_.size(); }
  /// The time of the last row, even if it has been dropped.
  [[nodiscard]] ticks latest() const { return latest_; }
  [[nodiscard]] ORIEL_DETAIL_INLINE ticks time_of(std::size_t row) const { return rows_[row].time; }
  [[nodiscard]] ORIEL_DETAIL_INLINE const cells& cells_of(std::size_t row) const { return *rows_[row].cells; }
  [[nodiscard]] const auto& value_read(std::size_t row) const { return detail::get<1>(cells_of(row)); }

  /// Among the first `count` rows.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t first_after(std::size_t row, ticks time,
                                                            std::size_t count) const {
    row = lesser(larger(row, oldest()), count);
    if (latest_ <= time) return count;
    if (row == count) return row;
    // The newest row is after `time`, so it can stand in for those that have not come.
    const times held{this, count};
    return held[row + 3] > time ? detail::search_near(held, row, time) : detail::search_far(held, row, time);
  }

  ORIEL_DETAIL_INLINE void append(ticks time, cells row) {
    rows_.push({time, {std::move(row)}});
    rows_.prefetch(rows_.last() + 3);
    rows_.prefetch(rows_.first() + 3);
    latest_ = time;
  }

  /// Rows `[first, last)` of a chunk, in one tight loop. If a projection throws, none is added.
  void append_run(const auto& definition, const auto chunk, std::size_t first, std::size_t last) {
    rows_.push_each(last - first, [&](std::size_t number) ORIEL_DETAIL_INLINE_LAMBDA {
      return timed_row_t<Layout>{chunk.tick(first + number),
                                 {definition.project(chunk.value(first + number))}};
    });
    latest_ = chunk.tick(last - 1);
  }

  /// Forgets the rows from `row` on, which no engine has seen.
  void take_back(std::size_t row) {
    rows_.drop_from(row);
    if (!empty()) latest_ = time_of(row - 1);
  }

  /// For one that is new: its first row will have the number `first`.
  void start_at(std::size_t first, ticks latest) {
    if (first > 0) rows_.reserve(1);  // any row number may then be read safely
    rows_.drop_before(first);
    latest_ = latest;
  }

  static const frame& locate(const frame& window) { return window; }  // NOLINT(bugprone-return-const-ref-*)
  [[nodiscard]] const held_rows& rows() const { return *this; }

  template <std::size_t Place>
  ORIEL_DETAIL_INLINE auto result(const plans& all, const frame& window) {
    auto& engine = detail::get<Place>(engines);
    if (came_too_late(engine)) [[unlikely]]
      return unknown<decltype(engine.evaluate(detail::get<Place>(all), source<Place>(), window))>();
    return engine.evaluate(detail::get<Place>(all), source<Place>(), window);
  }

  void prepare(const plans& all, std::size_t most, auto list) {
    each(all, [&](const auto& plan, auto& engine, const auto& rows) {
      if constexpr (requires { engine.prepare(plan, rows, most, list); })
        engine.prepare(plan, rows, most, list);
    });
  }

  /// Whether no row still to come can change the window's results.
  bool has_samples(const plans& all, const frame& window, const timeline auto& to_come) {
    bool has_all = true;
    each(all, [&](const auto& plan, auto& engine, const auto& rows) {
      if constexpr (std::remove_cvref_t<decltype(plan)>::reads_signal &&
                    !std::same_as<decltype(engine), no_engine&>)
        has_all = has_all && (came_too_late(engine) || engine.ready(plan, rows, window, to_come));
    });
    return has_all;
  }

  /// For frames that only grow, of which all that are to come hold the rows before `last`.
  void take_in(const plans& all, std::size_t last) {
    each(all, [&](const auto& plan, auto& engine, const auto& rows) {
      if constexpr (requires { engine.take_in(plan, rows, last); }) engine.take_in(plan, rows, last);
    });
  }

  /// Frames that only grow keep the rows that some engine has not merged.
  ORIEL_DETAIL_INLINE void drop_before(const plans& all, std::size_t row) {
    if (only_grows) [[unlikely]] {
      each(all, [&](const auto& /*plan*/, const auto& engine, const auto& /*rows*/) {
        if (!came_too_late(engine)) row = lesser(row, taken_by(engine));
      });
    } else if (row > oldest()) {
      each(all, [&](const auto& plan, auto& engine, const auto& rows) ORIEL_DETAIL_INLINE_LAMBDA {
        if constexpr (requires { engine.release(plan, rows, row); }) engine.release(plan, rows, row);
      });
    }
    rows_.drop_before(row);
  }

  void reserve(std::size_t count) {
    rows_.reserve(count);
    engines.apply([&](auto&... engine) { (engine.reserve(count), ...); });
  }

  template <class Archive>
  void transfer(const plans& all, Archive& archive) {
    std::size_t first = oldest();
    archive(first);
    archive.time(latest_);
    archive.expect(first < highest<std::size_t> / 8);
    if constexpr (Archive::loading) start_at(first, latest_);
    detail::transfer_rows<Layout, Use == row_use::frames>(all, rows_, archive);
    detail::transfer_each_aggregator<Layout>(archive, [&](auto leaf) {
      auto& engine = detail::get<leaf>(engines);
      if constexpr (requires { engine.transfer(detail::get<leaf>(all), source<leaf>(), archive); })
        engine.transfer(detail::get<leaf>(all), source<leaf>(), archive);
    });
    detail::each_new_aggregator<Layout>(archive, [&](auto /*leaf*/, match& own) {
      if (only_grows && oldest() > 0)
        own.lacks.add(Use == row_use::frames ? lacking_rows{.count = size()} : lacking_rows{latest_});
    });
    archive.expect(is_sound());
  }

  [[nodiscard]] bool is_sound() const {
    const bool has_all_rows =
        engines.apply([&](const auto&... engine) { return ((taken_by(engine) <= size()) && ...); });
    return (!only_grows || has_all_rows) && (empty() || time_of(size() - 1) == latest_);
  }

 private:
  /// The times of the first `count` rows. Any later row has the last of them.
  struct times {
    const held_rows* rows;
    std::size_t count;

    [[nodiscard]] std::size_t size() const { return count; }
    ticks operator[](std::size_t row) const { return rows->time_of(lesser(row, count - 1)); }
    static void prefetch_ahead(std::size_t /*row*/) {}
  };

  /// Whether `migrate` added its aggregator after the first rows of a growing frame had gone.
  [[nodiscard]] ORIEL_DETAIL_INLINE bool came_too_late(const auto& engine) const {
    return Use != row_use::beside_panes && only_grows && taken_by(engine) < oldest();
  }

  template <class Result>
  static Result unknown() {
    if constexpr (can_be_missing<Result>) return detail::missing<Result>();
    if constexpr (std::default_initializable<Result>) return Result();
    fail(error_kind::invalid_argument, "an aggregator that lacks rows has a result that cannot be missing");
  }

  static std::size_t taken_by([[maybe_unused]] const auto& engine) {
    if constexpr (requires { engine.taken(); }) {
      return engine.taken();
    } else {
      return 0;
    }
  }

  template <std::size_t Place>
  [[nodiscard]] ORIEL_DETAIL_INLINE row_source<Layout, Place, held_rows> source() const {
    return {this, only_grows};
  }

  ORIEL_DETAIL_INLINE void each(const plans& all, auto visit) {
    Layout::each([&](auto leaf) ORIEL_DETAIL_INLINE_LAMBDA {
      visit(detail::get<leaf>(all), detail::get<leaf>(engines), source<leaf>());
    });
  }

  ring<timed_row_t<Layout>> rows_;
  ticks latest_ = first_tick;
};

}  // namespace oriel::detail
