#pragma once

#include <cstddef>
#include <oriel/live/backlog.hpp>
#include <oriel/live/gate.hpp>
#include <oriel/live/lane.hpp>
#include <oriel/live/lateness.hpp>
#include <utility>

namespace oriel {
namespace detail {

template <class Lane>
class stream {
  using time_type = typename Lane::time_type;
  using row_type = typename Lane::row_type;
  static constexpr std::size_t backlog_rows = Lane::merges_unseen ? 128 : 0;

 public:
  stream(tolerance allowed, Lane fresh) : gate_{allowed, fresh.reportable(), {}}, lane_(std::move(fresh)) {}

  /// Takes one row, and gives the sink each result that is now final.
  template <class Sink>
  ORIEL_DETAIL_INLINE arrival push(time_type time, const row_type& value, Sink&& sink) {
    const ticks tick = to_ticks(time);
    if constexpr (Lane::merges_unseen) {
      std::size_t held = backlog_.size();
      arrival outcome = arrival::accepted;
      if (held != backlog_rows && mark_.time <= tick && tick < backlog_before_) [[likely]] {
        backlog_.put(held++, time, value);
        mark_.time = tick;
      } else {
        outcome = take(tick, value, sink);
        held = backlog_.size();
      }
      backlog_.resize(held);  // on both paths, so that a caller's loop can keep the size in a register
      return outcome;
    } else {
      return take(tick, value, sink);
    }
  }

  /// Promises that no row before `time` will come.
  template <class Sink>
  void advance_to(time_type time, Sink&& sink) {
    catch_up();
    if (!gate_.flushed) {
      gate_.advanced = larger(gate_.advanced, to_ticks(time));
      mark_.raise(gate_.advanced);
    }
    drain(sink);
  }

  /// Promises that no more rows will come.
  template <class Sink>
  void flush(Sink&& sink) {
    catch_up();
    gate_.flushed = true;
    drain(sink);
  }

  /// After this, built-in aggregators do not allocate while at most `rows` rows are held.
  void reserve(integer auto rows) { lane_.reserve(room_for(rows)); }

  [[nodiscard]] stream_counters counters() const {
    stream_counters all = gate_.counters;
    all.accepted += backlog_.size();
    return all;
  }

 private:
  template <class Sink>
  ORIEL_DETAIL_NOINLINE arrival take(ticks time, const row_type& value, Sink& sink) {
    catch_up();
    const arrival outcome = gate_.admit(time, mark_);
    if (!gate::keeps(outcome)) [[unlikely]]
      return outcome;
    backlog_before_ = first_tick;
    lane_.accept(time, value, mark_.time);
    if (mark_.time >= lane_.quiet_before()) {
      drain(sink);
    } else {
      open_backlog();
    }
    return outcome;
  }

  /// Comes before the watermark moves, since that is the time of the backlog's last row.
  void catch_up() {
    if constexpr (Lane::merges_unseen) {
      if (backlog_.size() == 0) return;
      lane_.merge_run(mark_.time, backlog_);
      gate_.counters.accepted += backlog_.size();
      backlog_.resize(0);
    }
  }

  void open_backlog() {
    if (!Lane::merges_unseen || gate_.allowed.lateness > 0 || gate_.flushed) return;
    const ticks lead = saturate_to<ticks>(gate_.allowed.max_ahead);
    backlog_before_ = lesser(lane_.merges_before(), saturating_add(mark_.time, lead));
  }

  template <class Sink>
  void drain(Sink& sink) {
    backlog_before_ = first_tick;
    while (lane_.peek({mark_.time, gate_.advanced, gate_.flushed}, gate_.counters.skipped_windows))
      lane_.emit(sink);
    open_backlog();
  }

  gate gate_;
  watermark mark_;
  ticks backlog_before_ = first_tick;  // a row in order and before this time goes to the backlog
  backlog<time_type, row_type, backlog_rows, Lane::lifts_times> backlog_;
  Lane lane_;
};

}  // namespace detail

/// Any window, frame or grid, fed one row at a time. After `flush` it has given what the batch verb
/// gives for the rows that it kept. It is a copyable value, which reads no clock and keeps no callback.
///
///     auto bars = make_stream<Time, double>(lateness(2s), tumbling(1min), first_value(), last_value());
///     bars.push(t, price, [](Time start, Time end, double open, double close) {});
template <class Time, class Value, detail::family Family, class Policy, class... Aggregators>
[[nodiscard]] auto make_stream(const detail::lateness_rule<Family>& allowed, const Policy& policy,
                               const Aggregators&... aggregators) {
  return detail::stream(tolerance_of(allowed, time_scale<Time>{}),
                        detail::make_lane<Time, Value>(policy, aggregators...));
}

/// With no lateness: a row that goes back in time is dropped.
template <class Time, class Value, detail::stream_policy Policy, class... Aggregators>
[[nodiscard]] auto make_stream(const Policy& policy, const Aggregators&... aggregators) {
  return detail::stream(detail::tolerance{}, detail::make_lane<Time, Value>(policy, aggregators...));
}

}  // namespace oriel
