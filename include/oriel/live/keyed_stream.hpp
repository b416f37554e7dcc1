#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/core/key.hpp>
#include <oriel/live/agenda.hpp>
#include <oriel/live/gate.hpp>
#include <oriel/live/key_table.hpp>
#include <oriel/live/lane.hpp>
#include <oriel/live/lateness.hpp>
#include <utility>

namespace oriel {
namespace detail {

/// A call visits only the keys that it gives work: agendas say which key waits for which time.
template <class Key, class Lane>
class keyed_stream {
  using time_type = typename Lane::time_type;

 public:
  keyed_stream(tolerance allowed, Lane fresh)
      : gate_{allowed, fresh.reportable(), {}},
        strict_(allowed.lateness == 0 && !allowed.per_key && allowed.max_ahead == tolerance{}.max_ahead),
        fresh_(std::move(fresh)) {}

  /// Takes one row, and gives the sink each result, of any key, that is now final.
  template <class Sink>
  ORIEL_DETAIL_INLINE arrival push(key_view_t<Key> key, time_type time, const typename Lane::row_type& value,
                                   Sink&& sink) {
    detail::require_comparable(key);
    entry* const known = keys_.find(key);
    const ticks tick = to_ticks(time);
    if constexpr (Lane::paned) {
      if (known != nullptr && shared_.time <= tick &&
          tick < lesser(known->state.rows.merges_before(), calm_before_) && strict_) [[likely]] {
        shared_.time = tick;
        ++gate_.counters.accepted;
        known->state.rows.merge(tick, value);
        return arrival::accepted;
      }
    }
    return take(key, known, tick, value, sink);
  }

  /// Promises, for every key, that no row before `time` will come.
  template <class Sink>
  void advance_to(time_type time, Sink&& sink) {
    if (!gate_.flushed) {
      gate_.advanced = larger(gate_.advanced, to_ticks(time));
      shared_.raise(gate_.advanced);
    }
    drain(sink);
  }

  /// Promises that no more rows will come.
  template <class Sink>
  void flush(Sink&& sink) {
    gate_.flushed = true;
    keys_.for_each([&](entry& each) { make_due(each, first_tick); });
    drain(sink);
  }

  /// Flushes one key, and forgets it.
  template <class Sink>
  void erase(key_view_t<Key> key, Sink&& sink) {
    if (entry* known = keys_.find(key)) {
      keys_.unlist(*known);
      make_due(*known, first_tick);
    }
    drain(sink);
  }

  /// The keys whose state is held.
  [[nodiscard]] std::size_t key_count() const { return keys_.key_count(); }
  [[nodiscard]] stream_counters counters() const { return gate_.counters; }

 private:
  struct key_state {
    Lane rows;
    ticks due;  // its time in `by_watermark_`
    watermark own;
    std::uint64_t appearance;
  };
  using entry = typename key_table<Key, key_state>::entry;

  template <class Sink>
  ORIEL_DETAIL_NOINLINE arrival take(key_view_t<Key> key, entry* known, ticks tick,
                                     const typename Lane::row_type& value, Sink& sink) {
    watermark mark = known == nullptr ? shared_ : mark_of(*known);
    const arrival outcome = gate_.admit(tick, mark);
    if (!gate::keeps(outcome)) [[unlikely]]
      return outcome;
    if (known == nullptr) [[unlikely]]
      known = &add(key);
    (gate_.allowed.per_key ? known->state.own : shared_) = mark;

    Lane& rows = known->state.rows;
    rows.accept(tick, value, mark.time);
    if (mark.time >= rows.quiet_before() || rows.quiet_before() < known->state.due) {
      if (touched_) make_due(keys_[*touched_], first_tick);
      touched_ = known->slot;
      calm_before_ = first_tick;
    }
    if (shared_.time >= calm_before_) drain(sink);
    return outcome;
  }

  ORIEL_DETAIL_NOINLINE entry& add(key_view_t<Key> key) {
    return keys_.add(key, [&] { return key_state{fresh_, last_tick, {}, appearances_++}; });
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE watermark mark_of(const entry& known) const {
    return gate_.allowed.per_key ? watermark{larger(known.state.own.time, shared_.time), true} : shared_;
  }

  ORIEL_DETAIL_NOINLINE void make_due(entry& known, ticks time) {
    known.state.due = time;
    by_watermark_.set(known.slot, time);
    calm_before_ = lesser(calm_before_, time);
  }

  /// Does a key's work, and files it under what it waits for next, or frees it. If an aggregator throws, the
  /// key stays where it was filed, so the next call comes back to it.
  void look_at(entry& known) {
    Lane& rows = known.state.rows;
    const horizon ahead{mark_of(known).time, gate_.advanced, gate_.flushed || !known.listed};
    const bool has_result = rows.peek(ahead, gate_.counters.skipped_windows);
    by_advance_.cancel(known.slot);
    if (has_result) {
      by_watermark_.cancel(known.slot);
      return ready_.set(known.slot, rows.result_time(), known.state.appearance);
    }
    ready_.cancel(known.slot);

    std::optional<ticks> idle_from = rows.idle_from();
    // A key's own watermark still turns rows away until the shared one passes it.
    if (idle_from) idle_from = larger(*idle_from, known.state.own.time);
    if (ahead.finished || (idle_from && *idle_from <= shared_.time)) {
      by_watermark_.cancel(known.slot);
      return keys_.free(known);
    }
    if (const auto advance = rows.awaited_advance()) by_advance_.set(known.slot, *advance);
    // At the very end of time, what is not due now never will be.
    if (shared_.time == last_tick) return by_watermark_.cancel(known.slot);
    make_due(known, idle_from.value_or(rows.quiet_before()));
  }

  template <class Sink>
  ORIEL_DETAIL_NOINLINE void drain(Sink& sink) {
    calm_before_ = first_tick;
    if (touched_) look_at(keys_[*touched_]);
    touched_.reset();
    while (by_watermark_.due_by(shared_.time)) look_at(keys_[by_watermark_.first()]);
    while (gate_.advanced != first_tick && by_advance_.due_by(gate_.advanced - 1))
      look_at(keys_[by_advance_.first()]);
    while (!ready_.empty()) {
      entry& next = keys_[ready_.first()];
      if (next.state.rows.has_result()) next.state.rows.emit(sink, next.key);
      look_at(next);
    }
    calm_before_ = by_watermark_.empty() ? last_tick : keys_[by_watermark_.first()].state.due;
  }

  gate gate_;
  bool strict_;                    // each row in order is accepted, and sets the watermark
  watermark shared_;               // with `per_key`, raised by `advance_to` alone
  ticks calm_before_ = last_tick;  // `drain` has nothing to do while the shared watermark is before this
  key_table<Key, key_state> keys_;
  std::optional<std::size_t> touched_;  // the slot of a key that has work and is not yet filed as due
  agenda by_watermark_;
  agenda by_advance_;
  agenda ready_;  // by the result's end, then by the key's first appearance
  std::uint64_t appearances_ = 0;
  Lane fresh_;
};

template <class Key, class Lane>
keyed_stream<owned_key_t<Key>, Lane> keyed(tolerance allowed, Lane fresh) {
  return {allowed, std::move(fresh)};
}

}  // namespace detail

/// A stream for each key, under one watermark. A key's state is freed once it can affect no later result.
///
///     auto visits = make_keyed_stream<std::string, Time, double>(lateness(2s), session(30s), count());
///     visits.push(user, t, v, [](const std::string& key, Time start, Time end, std::size_t n) {});
template <class Key, class Time, class Value, detail::family Family, class Policy, class... Aggregators>
[[nodiscard]] auto make_keyed_stream(const detail::lateness_rule<Family>& allowed, const Policy& policy,
                                     const Aggregators&... aggregators) {
  return detail::keyed<Key>(tolerance_of(allowed, time_scale<Time>{}),
                            detail::make_lane<Time, Value>(policy, aggregators...));
}

/// With no lateness: a row that goes back in time is dropped.
template <class Key, class Time, class Value, detail::stream_policy Policy, class... Aggregators>
[[nodiscard]] auto make_keyed_stream(const Policy& policy, const Aggregators&... aggregators) {
  return detail::keyed<Key>({}, detail::make_lane<Time, Value>(policy, aggregators...));
}

}  // namespace oriel
