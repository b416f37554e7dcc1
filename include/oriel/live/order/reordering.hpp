#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/live/order/clock.hpp>
#include <oriel/live/order/in_order.hpp>
#include <oriel/live/order/waiting_rows.hpp>
#include <utility>

namespace oriel::detail {

/// The ordering of a stream with a lateness. It judges each row by its key's watermark, and holds those that
/// it keeps until that watermark reaches them.
///
/// A key's watermark is the later of its own clock and the shared one, less the lateness.
template <class Layout, bool Unique>
class reordering : public gate {
  using cells = typename Layout::cells;

 public:
  static constexpr bool reorders = true;

  struct state {
    key_clock clock;
    ticks watermark = first_tick;  // from its own clock and its own `advance_to`
    ticks heard = first_tick;      // its last row's time, or the shared clock when that came if later
    ticks turn_after = last_tick;  // from the windower's last status
    bool wants_rows = true;        // the same
    bool wants_waiting = true;     // the same
    bool is_known = false;         // a row of it has been kept, or it has been advanced
    ticks advanced = first_tick;
    waiting_rows<cells> waiting;
  };

  reordering(const tolerance& allowed, tick_range reportable_times, bool keyed)
      : gate{reportable_times},
        allowed_(allowed),
        plain_(allowed.max_ahead || allowed.max_lead ? no_times : reportable_times),
        lateness_(!allowed.is_given  ? 0
                  : allowed.lateness ? static_cast<std::uint64_t>(*allowed.lateness)
                                     : highest<std::uint64_t>),
        reach_(lateness_ == 0 || lateness_ > highest<std::uint64_t> / 10 ? highest<std::uint64_t>
                                                                         : 10 * lateness_),
        has_rounds_(keyed && (lateness_ > 0 || allowed.per_key)) {
    allowed_.per_key = keyed && allowed.per_key;
    if (!keyed) allowed_.expire_after.reset();
  }

  [[nodiscard]] reordering blank() const {
    reordering fresh = *this;
    static_cast<gate&>(fresh) = {reportable};
    fresh.shared_clock_ = first_tick;
    return fresh;
  }

  [[nodiscard]] const tolerance& allowed() const { return allowed_; }
  [[nodiscard]] bool is_unique() const { return Unique && allowed_.unique; }
  /// If not, the shared clock follows every row: there is one key, or a lateness of 0 asks for that.
  [[nodiscard]] bool has_rounds() const { return has_rounds_; }
  [[nodiscard]] ticks shared_clock() const { return larger(shared_clock_, shared.advanced); }

  /// What keys expire by. With no bound on the lateness, only `advance_to` tells that a key cannot be
  /// revised.
  [[nodiscard]] ORIEL_DETAIL_INLINE ticks expiry_clock() const {
    const bool awaits_advance = allowed_.revise_for && !allowed_.lateness && !allowed_.per_key;
    return awaits_advance ? shared.advanced : shared_clock();
  }

  /// Under `expire_after`.
  [[nodiscard]] ORIEL_DETAIL_INLINE silence silence_of(const state& key) const {
    return {key.heard, larger(key.heard, key.clock.time), *allowed_.expire_after,
            allowed_.lateness.value_or(0)};
  }

  /// A key that has been silent since this time holds no row from before it.
  [[nodiscard]] ticks released_until() const {
    if (!allowed_.per_key || !allowed_.expire_after) return shared.watermark;
    return larger(shared.watermark, saturating_add(behind(shared_clock()), -*allowed_.expire_after));
  }

  ORIEL_DETAIL_INLINE void raise_shared_clock(ticks time) {
    if (time == first_tick) return;
    shared_clock_ = larger(shared_clock_, time);
    if (!allowed_.per_key) shared.watermark = larger(shared.watermark, behind(time));
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE progress progress_of(const state& key) const {
    return {larger(key.watermark, shared.watermark), shared.finished, larger(key.advanced, shared.advanced)};
  }

  /// Throws for a row that is an error, before anything has changed.
  ORIEL_DETAIL_INLINE void require_fit(ticks time) const {
    require_open();
    if (time < shared.watermark && !allowed_.is_given) [[unlikely]]
      detail::fail_unsorted<typename Layout::time_type>(time, shared.watermark);
  }

  /// Says what becomes of a row. It counts nothing.
  [[nodiscard]] ORIEL_DETAIL_INLINE arrival judge(const state& key, ticks time) const {
    const bool is_plain = time >= progress_of(key).watermark && plain_.holds(time);
    return is_plain ? arrival::accepted : judge_in_full(key, time);
  }

  /// Moves the clocks for a row that is not behind its watermark.
  ORIEL_DETAIL_INLINE void see(state& key, ticks time) {
    key.clock.see(time, reach_);
    follow_clock(key, time);
  }

  /// Holds such a row, and gives whether it has replaced another.
  ORIEL_DETAIL_INLINE bool hold(state& key, ticks time, cells row) const {
    if constexpr (Unique) {
      if (is_unique()) return key.waiting.add_or_replace(time, std::move(row));
    }
    key.waiting.add(time, std::move(row));
    return false;
  }

  /// No result that the key's waiting rows bring will end before this time.
  [[nodiscard]] ticks earliest_result(const state& key) const {
    const ticks wanted_from =
        key.wants_rows ? first_tick : lesser(key.turn_after, progress_of(key).watermark);
    return larger(key.waiting.times().from, wanted_from);
  }

  /// Passes `add` the rows that need wait no longer, and with them any for which `may_follow` gives true.
  ORIEL_DETAIL_INLINE void release(state& key, const progress& now, auto may_follow, auto add) const {
    // A row on the watermark may still be replaced.
    const auto is_over = [&](ticks time) ORIEL_DETAIL_INLINE_LAMBDA {
      return is_unique() ? now.settles(time) : time <= now.watermark || now.finished;
    };
    if (!is_over(key.waiting.times().from) || key.waiting.empty()) return;
    key.waiting.take_while(
        [&](ticks time) ORIEL_DETAIL_INLINE_LAMBDA { return is_over(time) || may_follow(time); }, add);
    if (has_rounds_) key.waiting.shrink();  // a stream without keys keeps what it has reserved
  }

  /// The key's first waiting row is released once the watermark passes this time.
  [[nodiscard]] ORIEL_DETAIL_INLINE ticks release_time(const state& key) const {
    const ticks time = key.waiting.times().from;
    return is_unique() ? time : larger(time, first_tick + 1) - 1;
  }

  /// Adds what the key's waiting rows and its own watermark call for to the status of its windows.
  ORIEL_DETAIL_INLINE key_status amend(state& key, key_status status) const {
    const bool is_idle = status.is == key_status::kind::idle;
    key.turn_after = is_idle ? last_tick : status.time;
    key.wants_rows = status.wants_rows;
    key.wants_waiting = status.wants_waiting;
    if (status.is == key_status::kind::ready) return status;
    if (!key.waiting.empty()) {
      status.is = key_status::kind::waiting;
      status.time = status.wants_rows ? lesser(key.turn_after, release_time(key)) : key.turn_after;
    } else if (is_idle && status.time == last_tick) {
      if (has_rounds_) key.waiting = {};  // it may be kept for good, only for the sake of a sample
    } else if (is_idle && key.watermark > shared.watermark) {
      status.time = larger(status.time, key.watermark - 1);  // or its windows could come again
    }
    return status;
  }

  void advance_key(state& key, ticks time) const {
    key.advanced = larger(key.advanced, time);
    key.watermark = larger(key.watermark, time);
    if (!std::exchange(key.is_known, true)) key.heard = larger(time, shared_clock());
  }

  /// The times with which a sorted run is sure to be accepted, and to come after every row that waits.
  [[nodiscard]] tick_range run_times(const state& key) const {
    if (is_unique() || shared.finished) return no_times;
    return {larger(larger(progress_of(key).watermark, key.waiting.times().through), plain_.from),
            plain_.through};
  }

  /// The watermark that a row at this time brings, once it is believed.
  [[nodiscard]] ORIEL_DETAIL_INLINE ticks behind(ticks time) const {
    return step_forward(larger(time, step_forward(first_tick, lateness_)), 0 - lateness_);
  }

  /// For `count` rows of such a run, up to `time`, which later rows of it will bring the watermark to.
  void accept_run(state& key, ticks time, std::size_t count) {
    key.clock = {larger(key.clock.time, time)};
    key.watermark = larger(key.watermark, time);
    follow_clock(key, time);
    counters.accepted += count;
  }

  /// For a row that is kept and moves no clock: a late one, or one of another feed.
  void note_heard(state& key) const {
    key.is_known = true;
    key.heard = larger(key.heard, shared_clock());
  }

  void transfer_clock(auto& archive) { archive.time(shared_clock_); }

  template <class Archive>
  void transfer(const typename Layout::plans& all, state& key, Archive& archive) const {
    archive(key.is_known);
    for (ticks* const time : {&key.clock.time, &key.clock.suspect, &key.watermark, &key.advanced, &key.heard})
      archive.time(*time);
    // It may have been saved with a longer lateness.
    if constexpr (Archive::loading) key.watermark = larger(key.watermark, behind(key.clock.time));
    key.waiting.template transfer<Layout>(all, archive);
  }

 private:
  ORIEL_DETAIL_INLINE void follow_clock(state& key, ticks time) {
    key.is_known = true;
    key.watermark = larger(key.watermark, behind(key.clock.time));
    if (!has_rounds_) raise_shared_clock(key.clock.time);
    if (allowed_.expire_after) key.heard = larger(time, shared_clock());
  }

  /// A row whose window would have a bound past an end of the time type is dropped too.
  [[nodiscard]] ORIEL_DETAIL_NOINLINE arrival judge_in_full(const state& key, ticks time) const {
    const ticks watermark = progress_of(key).watermark;
    if (time < watermark) {
      if (allowed_.revise_for && time >= saturating_add(watermark, -*allowed_.revise_for) &&
          reportable.holds(time))
        return arrival::revised;
      return allowed_.adjusts && reportable.holds(watermark) ? arrival::adjusted : arrival::late;
    }
    if (time < reportable.from) return arrival::late;
    const auto leads = [&](ticks base, const std::optional<ticks>& most) {
      return most && base != first_tick && time > saturating_add(base, *most);
    };
    const bool is_early =
        time > reportable.through || leads(watermark, allowed_.max_ahead) ||
        (shared_clock() != first_tick && leads(larger(shared_clock(), key.clock.time), allowed_.max_lead));
    return is_early ? arrival::too_early : arrival::accepted;
  }

  tolerance allowed_;
  tick_range plain_;  // the times at which a row that is not late is sure to be accepted
  std::uint64_t lateness_;
  std::uint64_t reach_;  // a row further than this past its key's clock is not believed at once
  bool has_rounds_;
  ticks shared_clock_ = first_tick;
};

}  // namespace oriel::detail
