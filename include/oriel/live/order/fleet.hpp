#pragma once

#include <optional>
#include <oriel/live/order/clock.hpp>
#include <oriel/live/scheduler.hpp>
#include <oriel/live/timers.hpp>
#include <utility>

namespace oriel::detail {

/// What the keys of a stream with a lateness have in common: the round of the shared clock, and their expiry.
///
/// A round tells keys apart by their numbers. So a key that has had a row in it is not freed until it is
/// over, or until `advance_to`, even if that row was dropped.
class key_fleet {
 public:
  clock_round round;

  /// Counts a row, and gives the time to which that raises the shared clock; the first tick if it does not.
  ORIEL_DETAIL_INLINE ticks count(key_number key, ticks time, scheduler& turns) {
    spares_idle_ = true;
    if (!round.count(key, time)) [[likely]]
      return first_tick;
    wake_idle(turns);
    return round.finish();
  }

  /// For `advance_to`: until the next row, every idle key may be freed.
  void stop_sparing(scheduler& turns) {
    spares_idle_ = false;
    wake_idle(turns);
  }

  /// Whether an idle key must stay for the sake of the round.
  bool spares(key_number key) {
    const bool stays = spares_idle_ && round.time_of(key).has_value();
    has_idle_ = has_idle_ || stays;
    return stays;
  }

  /// The key expires once the shared clock passes `time`, unless it is heard again.
  ORIEL_DETAIL_INLINE void watch(key_number key, ticks time) { expiry_.lower(key, time); }

  /// Gives a key whose time may have come, and stops watching it; `no_number` if there is none.
  ORIEL_DETAIL_INLINE key_number take_silent(ticks shared_clock) {
    return expiry_.any_before(shared_clock) ? expiry_.take() : no_number;
  }

  void forget(key_number key) {
    round.forget(key);
    expiry_.set(key, last_tick);
  }

  void transfer(auto& archive) {
    round.transfer_quorum(archive);
    archive(spares_idle_);
  }

 private:
  ORIEL_DETAIL_INLINE void wake_idle(scheduler& turns) {
    if (!std::exchange(has_idle_, false)) return;
    for (const key_number key : round.keys()) turns.wake(key);
  }

  timers expiry_;
  bool spares_idle_ = true;
  bool has_idle_ = false;
};

}  // namespace oriel::detail
