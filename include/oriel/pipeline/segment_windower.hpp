#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/live/timers.hpp>
#include <oriel/pipeline/segment.hpp>
#include <tuple>
#include <utility>

namespace oriel::detail {

/// To an operator, both the definition and the layout of a feed whose rows are held whole.
template <class Time, class Value>
struct whole_rows {
  using time_type = Time;
  using row_type = Value;
  using cells = pack<Value, nothing<1>>;
  using layout = whole_rows;
  using plans = std::tuple<>;
  static constexpr bool keeps_whole = true;
  static constexpr bool per_row = false;
  static constexpr bool reads_signal = false;

  ORIEL_DETAIL_INLINE static cells project(const Value& value) { return {value, {}}; }
  static plans leaves() { return {}; }
  static void each(auto /*visit*/) {}
};

/// A segment as the windower of an operator. It also files each key under the time that it waits for in the
/// right feed, and under the earliest time for which it may still give a row.
template <class Chain>
class segment_windower {
  using input = typename Chain::input;

 public:
  using definition_type = whole_rows<typename input::time_type, typename input::first_cell>;
  static constexpr bool joins = Chain::joins;

  struct state {
    ticks right_watermark = first_tick;  // from the key's own clock in the right feed
    std::uint64_t call = 0;              // in which `waits` was worked out
    awaited waits{};
    typename segment<Chain>::state rows;
  };

  segment<Chain> stages;
  ticks right_watermark = first_tick;
  timers by_right_feed;
  timers by_hold;
  bool files_holds = false;
  std::uint64_t call = 1;  // counts the calls of `give`, within which no row comes and no watermark moves
  std::uint64_t skipped_windows = 0;

  segment_windower(Chain given, bool keyed) : stages(std::move(given)), keyed_(keyed) {}

  static definition_type definition() { return {}; }
  [[nodiscard]] state start() const { return {.rows = stages.start(keyed_)}; }

  ORIEL_DETAIL_INLINE bool add(state& key, ticks time, typename definition_type::cells row) {
    return stages.add(key.rows, {time, {}, {std::move(detail::get<0>(row))}}) || follows_rows();
  }

  static std::size_t run_length(const state& /*key*/, bool /*reorders*/) { return rows_between_turns<Chain>; }
  static void precompute(const auto&... /*work*/) {}  // each stage does its own

  ORIEL_DETAIL_INLINE key_status advance(state& key, const progress& now, tick_range ends, auto& take) {
    if (key.call != call) {
      turn pass(key.waits, now, larger(right_watermark, key.right_watermark));
      stages.advance(key.rows, pass);
      key.waits.status.wants_rows |= follows_rows();
      key.call = call;
      skipped_windows = saturating_add(skipped_windows, pass.skipped_windows);
    }
    for (auto& made = key.rows.made; !made.empty(); made.pop()) {
      if (!ends.holds(made.front().end())) return {key_status::kind::ready, made.front().end()};
      take(made.front().start(), made.front().end(), made.front());
    }
    return key.waits.status;
  }

  /// Its stages may delay a row by any time, so it tells the scheduler nothing.
  static ticks earliest_result(const state& /*key*/) { return first_tick; }

  /// A key is silent only if it is so in both feeds.
  static expiry expiry_of(const state& key, silence quiet) {
    quiet.heard = larger(quiet.heard, Chain::last_right_row(key.rows.stages));
    return {quiet.end(), quiet.end()};
  }

  /// The operator calls it after each of a key's turns.
  ORIEL_DETAIL_INLINE void after_turn(key_number number, state& key) {
    by_right_feed.set(number, key.waits.right);
    if (files_holds) by_hold.set(number, key.waits.held);
  }

  void transfer(state& key, auto& archive) {
    archive(key.right_watermark);
    stages.transfer(key.rows, archive);
  }

 private:
  /// A hold must follow each row, or a restart, which gives every key a turn, would move it.
  [[nodiscard]] bool follows_rows() const { return Chain::merges_rows && files_holds; }

  bool keyed_;
};

}  // namespace oriel::detail
