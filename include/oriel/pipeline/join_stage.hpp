#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/live/store/held_rows.hpp>
#include <oriel/live/windower/timeline.hpp>
#include <oriel/pipeline/window_stages.hpp>
#include <oriel/window/range.hpp>
#include <utility>

namespace oriel::detail {

/// The frame of an as-of join. As on a grid, a point is a frame with no length and no rows.
struct point_frame {
  static constexpr policy_kind kind = policy_kind::grid;

  template <class Time>
  static range_cursor start(time_scale<Time> /*scale*/) {
    return {0, 0, side::none, range_of<Time>};
  }
  static void describe(auto& words) { words("point"); }
};

/// Appends the results of a frame of right rows around each row's time. A row waits for the right feed's
/// watermark, and right rows are dropped by the left one's.
template <class Row, class Definition>
class join_stage : public stage_defaults {
  using store_type = held_rows<typename Definition::layout, row_use::frames>;
  static constexpr std::size_t rows_a_turn = 8;

 public:
  static constexpr bool holds_rows = true;
  static constexpr bool joins = true;
  using output = extended_t<Row, typename Definition::results>;
  using right_cells = typename Definition::cells;

  struct state {
    store_type right;
    row_queue<Row> rows{};
    bool has_refused = false;  // an aggregator has thrown on a right row that no left one asked for
  };

  explicit join_stage(Definition given)
      : definition_(std::move(given)),
        frames_(definition_.policy().start(time_scale<typename Row::time_type>{})) {}

  [[nodiscard]] state start(bool /*keyed*/) const {
    state key{};
    key.right.only_grows = frames_.only_grows();
    return key;
  }

  ORIEL_DETAIL_INLINE static bool add(state& key, Row&& row, auto& /*emit*/) {
    key.rows.push(std::move(row));
    return true;
  }

  [[nodiscard]] right_cells project_right(const auto& value) const { return definition_.project(value); }

  /// If no row waits for it, a turn would only drop right rows, which is done a few at a time. A key that the
  /// right feed has expired may come back behind its last row.
  ORIEL_DETAIL_INLINE static bool add_right(state& key, ticks time, const right_cells& row) {
    key.right.append(larger(time, key.right.latest()), row);
    return !key.rows.empty() || key.right.held() % rows_a_turn == 0;
  }

  static ticks last_right_row(const state& key) { return key.right.latest(); }

  ORIEL_DETAIL_INLINE void advance(state& key, turn& pass, auto& emit) {
    key_status right_status;
    for (; !key.rows.empty(); right_status = {}) {
      const auto rows = timeline_of(key, {pass.right_watermark, pass.now.finished}, right_status);
      const std::optional<frame> window = frame_at(key.rows.front().time, rows);
      const auto has_samples = [&]() ORIEL_DETAIL_INLINE_LAMBDA {
        return key.right.has_samples(definition_.leaves(), *window, rows);
      };
      if (!window || !detail::on_failure(has_samples, [&] { key.rows.pop(); })) break;
      const Row row = key.rows.front();
      key.rows.pop();
      emit(row.with_more(definition_.results_of([&](auto leaf) ORIEL_DETAIL_INLINE_LAMBDA {
        return key.right.template result<leaf>(definition_.leaves(), *window);
      })));
    }
    pass.waits.right = lesser(pass.waits.right, right_status.time);
    pass.hold_at(key.rows.first_time());
    if (key.right.held() >= rows_a_turn / 2) drop(key, pass.now.watermark);
    if (!key.rows.empty()) return pass.wait_for({});

    ticks until = matters_until(key);
    if (until < pass.now.watermark) {
      drop(key, pass.now.watermark);
      until = matters_until(key);
    }
    pass.wait_for({key.right.empty() ? key_status::kind::idle : key_status::kind::waiting, until});
  }

  template <class Archive>
  void transfer(state& key, Archive& archive) const {
    key.right.transfer(definition_.leaves(), archive);
    key.rows.transfer(archive);
  }

  void describe(description& words) const { detail::describe_stage<Row>(words, "join", definition_); }

 private:
  /// A timeline of one row.
  struct anchor : any_timeline {
    ticks time;

    static std::size_t size() { return 1; }
    ticks operator[](std::size_t /*row*/) const { return time; }
  };

  ORIEL_DETAIL_INLINE static live_timeline<store_type> timeline_of(const state& key, const progress& now,
                                                                   key_status& status) {
    return {{{}, now, &status}, &key.right, key.right.size(), nullptr};
  }

  /// A new cursor searches from the oldest row that is held, so no key needs one of its own.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::optional<frame> frame_at(ticks time, const auto& rows) const {
    return range_cursor(frames_).next_around(anchor{{}, time}, rows);
  }

  /// Drops the right rows that no frame around `time`, or a later one, needs. One that only grows has them
  /// merged.
  ORIEL_DETAIL_NOINLINE void drop(state& key, ticks time) const {
    key_status unused;
    const auto all = timeline_of(key, {.finished = true}, unused);
    const frame window = *frame_at(time, all);
    if (frames_.only_grows() && !key.has_refused) {
      detail::on_failure([&] { key.right.take_in(definition_.leaves(), window.last); },
                         [&] { key.has_refused = true; });
    }
    key.right.drop_before(definition_.leaves(), frames_.only_grows() ? all.size() : window.first);
  }

  /// The last time whose frame may read the key's right rows, or the sample that is left of those dropped.
  [[nodiscard]] ORIEL_DETAIL_INLINE ticks matters_until(const state& key) const {
    const ticks time =
        larger(key.right.latest(), detail::samples_matter_until(definition_.leaves(), key.right));
    if (key.right.size() == 0) return first_tick;
    return frames_.only_grows() ? last_tick : saturating_add(time, larger(frames_.reach_back(), 0));
  }

  Definition definition_;
  range_cursor frames_;
};

}  // namespace oriel::detail
