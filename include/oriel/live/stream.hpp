#pragma once

#include <oriel/live/gate.hpp>
#include <oriel/live/lane.hpp>
#include <oriel/live/lateness.hpp>
#include <utility>

namespace oriel {
namespace detail {

// NOLINTBEGIN(cppcoreguidelines-missing-std-forward): a sink is called many times, and never kept.
template <class Lane>
class stream {
  using time_type = typename Lane::time_type;

 public:
  stream(tolerance allowed, Lane fresh) : gate_{allowed, fresh.reportable(), {}}, lane_(std::move(fresh)) {}

  /// Takes one row, and gives the sink each result that is now final.
  template <class Sink>
  ORIEL_DETAIL_INLINE arrival push(time_type time, const typename Lane::row_type& value, Sink&& sink) {
    ticks tick = to_ticks(time);
    const arrival outcome = gate_.admit(tick, mark_);
    if (!gate::keeps(outcome)) [[unlikely]]
      return outcome;
    lane_.accept(tick, value, mark_.time);
    if (mark_.time >= lane_.quiet_before()) drain(sink);
    return outcome;
  }

  /// Promises that no row before `time` will come.
  template <class Sink>
  void advance_to(time_type time, Sink&& sink) {
    if (!gate_.flushed) {
      gate_.advanced = larger(gate_.advanced, to_ticks(time));
      mark_.raise(gate_.advanced);
    }
    drain(sink);
  }

  /// Promises that no more rows will come.
  template <class Sink>
  void flush(Sink&& sink) {
    gate_.flushed = true;
    drain(sink);
  }

  /// After this, built-in aggregators do not allocate while at most `rows` rows are held.
  void reserve(integer auto rows) { lane_.reserve(room_for(rows)); }

  [[nodiscard]] stream_counters counters() const { return gate_.counters; }

 private:
  template <class Sink>
  ORIEL_DETAIL_NOINLINE void drain(Sink& sink) {
    while (lane_.peek({mark_.time, gate_.advanced, gate_.flushed}, gate_.counters.skipped_windows))
      lane_.emit(sink);
  }

  gate gate_;
  watermark mark_;
  Lane lane_;
};
// NOLINTEND(cppcoreguidelines-missing-std-forward)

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
