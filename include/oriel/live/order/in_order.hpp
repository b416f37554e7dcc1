// The ordering of a stream with no lateness, and what every ordering keeps.
#pragma once

#include <cstddef>
#include <oriel/core/error.hpp>
#include <oriel/live/arrival.hpp>
#include <oriel/live/lateness.hpp>
#include <oriel/live/progress.hpp>

namespace oriel::detail {

/// What is known of the rows to come for all keys, and what became of those so far.
struct gate {
  tick_range reportable;  // the times whose windows have bounds that the time type can hold
  progress shared{};
  stream_counters counters{};

  void advance_to(ticks time) {
    if (shared.finished) return;
    shared.advanced = larger(shared.advanced, time);
    shared.watermark = larger(shared.watermark, time);
  }

  void require_open() const {
    require(!shared.finished,
            "this stream was flushed, so it takes no more rows; to see open windows and go on, use peek");
  }

  ORIEL_DETAIL_INLINE arrival count(arrival outcome) {
    switch (outcome) {
      case arrival::accepted: ++counters.accepted; break;
      case arrival::adjusted: ++counters.adjusted; break;
      case arrival::late: ++counters.late; break;
      case arrival::too_early: ++counters.too_early; break;
      case arrival::revised: ++counters.revised; break;
      case arrival::duplicate: ++counters.duplicate; break;
    }
    return outcome;
  }

  void transfer(auto& archive) {
    archive(counters.accepted, counters.adjusted, counters.late, counters.too_early, counters.revised,
            counters.duplicate, shared.finished);
    archive.time(shared.advanced);
    archive.time(shared.watermark);
    archive.expect(shared.advanced <= shared.watermark);
  }
};

/// Rows must come in time order, so each goes straight to its windower, and its time is the watermark.
template <class Time>
struct in_order : gate {
  static constexpr bool reorders = false;

  /// It holds nothing for a key.
  struct state {};

  [[nodiscard]] ORIEL_DETAIL_INLINE bool admits(ticks time) const {
    return shared.watermark <= time && reportable.holds(time) && !shared.finished;
  }

  ORIEL_DETAIL_INLINE void accept(ticks time) {
    shared.watermark = time;
    ++counters.accepted;
  }

  /// The times with which a sorted run is sure to be accepted.
  [[nodiscard]] tick_range run_times(const state& /*key*/) const {
    return shared.finished ? no_times
                           : tick_range{larger(shared.watermark, reportable.from), reportable.through};
  }

  /// For `count` such rows, of which the last is at `time`.
  void accept_run(state& /*key*/, ticks time, std::size_t count) {
    shared.watermark = time;
    counters.accepted += count;
  }

  /// Throws for a row that is an error.
  void require_fit(ticks time) const {
    require_open();
    if (time < shared.watermark) detail::fail_unsorted<Time>(time, shared.watermark);
  }

  /// For a row that it does not admit.
  ORIEL_DETAIL_COLD arrival refuse(ticks time) {
    require_fit(time);
    return count(time < reportable.from ? arrival::late : arrival::too_early);
  }

  [[nodiscard]] in_order blank() const { return {{reportable}}; }
  [[nodiscard]] static ticks earliest_result(const state& /*key*/) { return last_tick; }
  [[nodiscard]] static tolerance allowed() { return {}; }
  [[nodiscard]] progress progress_of(const state& /*key*/) const {
    return {shared.watermark, shared.finished, shared.advanced};
  }
};

}  // namespace oriel::detail
