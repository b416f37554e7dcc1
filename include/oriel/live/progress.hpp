// What an operator and its windower tell each other.
//
// A windower turns one key's rows, in time order, into results. It is configuration, which all keys share.
// What it holds for a key is a `state`, which `start()` makes. Its members take that state first:
//
//   add(time, cells)            takes a row, and gives whether the key's `status` may have changed
//   advance(now, ends, take)    calls take(start, end, results) for each final result whose end is in `ends`
//   earliest_result()           no result from the rows that it holds will end before this time
//
// These are optional:
//
//   origin()                    where the window that is being taken begins, which lets a stream be migrated
//   absorbs(time)               a row may be added ahead of the watermark, since its order does not matter
//   due(now)                    after `add` with no lateness: the time to wait for, or else the first tick
//   answer(time, cells, take)   `add` and `advance` in one, if `answers_at_once()` says that no row waits
//   run_length()                how many sorted rows may be added before `precompute` and `advance`
//   add_run(chunk, row, end)    a quicker `add` for those, which moves `row` on over the ones that it takes
//   revise(watermark, ...)      takes a late row, whose revisions are due after `note_advance()`
//   after_turn(number)          hears that a key's turn is over; the key's state comes last
//   expiry_of(silence)          puts off a key's expiry
//
// A result stays until `take` has returned, so one that a sink refuses is offered again. Its value depends
// on the rows alone: never on when `advance` is called, or how often.
#pragma once

#include <cstdint>
#include <oriel/core/time.hpp>

namespace oriel::detail {

inline constexpr tick_range no_times{last_tick, first_tick};

/// What is known of the rows still to come for one key.
struct progress {
  ticks watermark = first_tick;   // none is before this time
  bool finished = false;          // there are none
  ticks advanced = first_tick;    // as far as `advance_to` has said so
  tick_range waiting = no_times;  // the first and last of those that have come, and wait for the watermark

  [[nodiscard]] bool settles(ticks time) const { return time < watermark || finished; }
  [[nodiscard]] bool has_waiting() const { return waiting.from != last_tick; }
  /// For rows that a stage passes on, of which none is known to wait.
  [[nodiscard]] progress held_at(ticks time) const {
    return {lesser(watermark, time), finished, lesser(advanced, time)};
  }
};

/// Where a key stands once it has been advanced.
struct key_status {
  enum class kind : std::uint8_t {
    waiting,  // it has more to do once the watermark passes `time`
    ready,    // it has a final result that ends at `time`, which is not in `ends`
    idle,  // a new state would do as well once the watermark passes `time`, or at once if that is the first
  };

  kind is = kind::waiting;
  ticks time = last_tick;
  ticks advance = last_tick;   // it also has more to do once `advance_to` passes this
  bool wants_rows = true;      // its next row may bring a result before `time`
  bool wants_waiting = false;  // so may one that still waits for the watermark
};

/// What `expire_after` goes by.
struct silence {
  ticks heard;    // see `reordering::state`
  ticks latest;   // the same, or the key's clock if that is later
  ticks longest;  // that is allowed
  ticks lateness;

  [[nodiscard]] ticks end() const { return saturating_add(heard, longest); }
};

/// What becomes of a key if no row of it comes.
struct expiry {
  ticks time;     // it owes empty windows up to this,
  ticks closing;  // and is closed once the shared clock passes this
};

/// Where the window whose result is being given begins.
struct window_origin {
  ticks from = last_tick;                            // its first time; of a frame, the time of its row
  std::uint64_t first_row = highest<std::uint64_t>;  // of a frame: its first row,
  std::uint64_t own_row = 0;                         // and the one that it is for
};

}  // namespace oriel::detail
