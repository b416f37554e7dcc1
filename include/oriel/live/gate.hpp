// Decides which rows a stream keeps, and counts them all.
#pragma once

#include <oriel/core/time.hpp>
#include <oriel/live/lateness.hpp>

namespace oriel::detail {

/// No row before `time` is accepted.
struct watermark {
  ticks time = first_tick;
  bool exists = false;

  ORIEL_DETAIL_INLINE void raise(ticks to) {
    time = larger(time, to);
    exists = true;
  }
};

/// What is known of the rows still to come for one key.
struct horizon {
  ticks watermark = first_tick;
  ticks advanced = first_tick;  // by `advance_to` alone
  bool finished = false;
};

struct gate {
  tolerance allowed;
  tick_range reportable;
  stream_counters counters;
  ticks advanced = first_tick;
  bool flushed = false;

  /// Counts the row. If it is kept, moves `time` where it belongs and raises the watermark.
  ORIEL_DETAIL_INLINE arrival admit(ticks& time, watermark& mark) {
    if (flushed || time < mark.time || !reportable.holds(time)) [[unlikely]]
      return admit_stray(time, mark);
    if (distance(mark.time, time) > allowed.max_ahead && mark.exists) [[unlikely]] {
      ++counters.too_early;
      return arrival::too_early;
    }
    mark.raise(time < first_tick + allowed.lateness ? first_tick : time - allowed.lateness);
    ++counters.accepted;
    return arrival::accepted;
  }

  static bool keeps(arrival outcome) { return outcome == arrival::accepted || outcome == arrival::adjusted; }

 private:
  /// A row whose window would have a bound past an end of the time type is dropped too.
  ORIEL_DETAIL_INLINE arrival admit_stray(ticks& time, const watermark& mark) {
    const bool behind = time < mark.time;
    if (!flushed && behind && allowed.adjusts && reportable.holds(mark.time)) {
      time = mark.time;
      ++counters.adjusted;
      return arrival::adjusted;
    }
    const bool early = !flushed && !behind && time > reportable.through;
    ++(early ? counters.too_early : counters.late);
    return early ? arrival::too_early : arrival::late;
  }
};

}  // namespace oriel::detail
