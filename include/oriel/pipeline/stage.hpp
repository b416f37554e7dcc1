// A stage turns one key's rows, in time order, into other rows. Like a windower it is configuration, and what
// it holds for a key is a `state`. It answers two calls, and passes the rows that it makes to `emit`:
//
//   add(state, row, emit)        takes a row, and gives whether the key now needs a turn
//   advance(state, turn, emit)   emits what has become final, and tells the turn what it still waits for
//
// `emit` takes its row even if it throws. A stage emits in only one of the two calls, so that the arithmetic
// of the next is compiled once: two copies might differ in which operations are fused.
#pragma once

#include <cstdint>
#include <oriel/checkpoint/description.hpp>
#include <oriel/live/cells.hpp>
#include <oriel/live/progress.hpp>
#include <oriel/pipeline/row.hpp>
#include <utility>

namespace oriel::detail {

/// Stands for the right feed of a pipeline that has none.
struct no_right {};

/// What one key waits for, over all its stages.
struct awaited {
  key_status status{key_status::kind::idle, first_tick};
  ticks right = last_tick;  // it has more to do once the right feed's watermark passes this
  ticks held = last_tick;   // what it holds will give no row before this time
};

/// One pass over the stages of one key.
class turn {
 public:
  awaited& waits;
  progress now;  // of the rows that the stage at hand is given
  ticks right_watermark;
  std::uint64_t skipped_windows = 0;

  /// The rows that wait for the watermark are left out, since a filter may yet drop them.
  ORIEL_DETAIL_INLINE turn(awaited& noted, const progress& left, ticks right)
      : waits(noted = {}),
        now{left.watermark, left.finished, left.advanced},
        right_watermark(right),
        watermark_(left.watermark) {}

  /// The stage at hand may still emit a row at `time`, so that is the watermark of those after it.
  ORIEL_DETAIL_INLINE void hold_at(ticks time) {
    waits.held = lesser(waits.held, time);
    now = now.held_at(time);
  }

  /// A time that the key's watermark has passed needs no timer: an earlier stage holds this one back, and the
  /// key will have a turn when that lets go. Only the first stage can tell whether new rows are wanted.
  ORIEL_DETAIL_INLINE void wait_for(const key_status& own) {
    key_status& status = waits.status;
    if (std::exchange(is_first_, false)) status.wants_rows = own.wants_rows;
    status.advance = lesser(status.advance, own.advance);
    if (own.is == key_status::kind::idle && waits.held == last_tick) {
      if (status.is == key_status::kind::idle) status.time = larger(status.time, own.time);
      return;
    }
    if (std::exchange(status.is, key_status::kind::waiting) == key_status::kind::idle)
      status.time = last_tick;
    if (own.is != key_status::kind::idle && own.time >= watermark_)
      status.time = lesser(status.time, own.time);
  }

 private:
  ticks watermark_;
  bool is_first_ = true;
};

/// What a stage need not say if it holds nothing, or does not read the right feed.
struct stage_defaults {
  static constexpr bool holds_rows = false;
  static constexpr bool precomputes = false;
  static constexpr bool joins = false;
  /// If so, a row that needs no turn may yet move the time at which the stage holds.
  static constexpr bool merges_rows = false;
  using state = nothing<0>;
  using right_cells = nothing<0>;

  static state start(bool /*keyed*/) { return {}; }
  static void advance(state& /*key*/, turn& /*pass*/, auto& /*emit*/) {}
  static void transfer(state& /*key*/, auto& /*archive*/) {}
  static right_cells project_right(const auto& /*value*/) { return {}; }
  static bool add_right(auto& /*key*/, ticks /*time*/, const right_cells& /*row*/) { return false; }
  static ticks last_right_row(const auto& /*key*/) { return first_tick; }
};

/// The stage with which each chain begins.
template <class Row>
struct no_stage : stage_defaults {
  using input = Row;
  using output = Row;

  ORIEL_DETAIL_INLINE static bool add(state& /*key*/, Row&& row, auto& emit) { return emit(std::move(row)); }
  static void describe(description& /*words*/) {}
};

/// Two stages in a row, which are a stage themselves.
template <class First, class Second>
struct chain {
  using input = typename First::input;
  using output = typename Second::output;
  using right_cells = pack<typename First::right_cells, typename Second::right_cells>;
  static constexpr bool holds_rows = First::holds_rows || Second::holds_rows;
  static constexpr bool precomputes = First::precomputes || Second::precomputes;
  static constexpr bool joins = First::joins || Second::joins;
  static constexpr bool merges_rows = First::merges_rows || Second::merges_rows;

  struct state {
    [[no_unique_address]] typename First::state first;
    [[no_unique_address]] typename Second::state second;
  };

  First first;
  Second second;

  [[nodiscard]] state start(bool keyed) const { return {first.start(keyed), second.start(keyed)}; }

  template <class Emit>
  ORIEL_DETAIL_INLINE bool add(state& key, input&& row, Emit& emit) {
    link<Emit> to_second{&second, &key.second, &emit};
    return first.add(key.first, std::move(row), to_second);
  }

  template <class Emit>
  ORIEL_DETAIL_INLINE void advance(state& key, turn& pass, Emit& emit) {
    link<Emit> to_second{&second, &key.second, &emit};
    first.advance(key.first, pass, to_second);
    second.advance(key.second, pass, emit);
  }

  [[nodiscard]] right_cells project_right(const auto& value) const {
    return {first.project_right(value), second.project_right(value)};
  }

  ORIEL_DETAIL_INLINE bool add_right(state& key, ticks time, const right_cells& row) {
    const bool wakes = first.add_right(key.first, time, detail::get<0>(row));
    return second.add_right(key.second, time, detail::get<1>(row)) || wakes;
  }

  static ticks last_right_row(const state& key) {
    return larger(First::last_right_row(key.first), Second::last_right_row(key.second));
  }

  void transfer(state& key, auto& archive) {
    first.transfer(key.first, archive);
    second.transfer(key.second, archive);
  }

  void describe(auto& words) const {
    first.describe(words);
    words(second);
  }

 private:
  template <class Emit>
  struct link {
    Second* stage;
    typename Second::state* key;
    Emit* emit;

    ORIEL_DETAIL_INLINE bool operator()(typename First::output&& row) const {
      return stage->add(*key, std::move(row), *emit);
    }
  };
};

}  // namespace oriel::detail
