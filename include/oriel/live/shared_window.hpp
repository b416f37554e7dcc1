#pragma once

#include <optional>
#include <oriel/live/gate.hpp>
#include <oriel/protocol/cursor.hpp>

namespace oriel::detail {

/// Keys then open and close windows with no cursor of their own. A signal reaches from one window to the
/// next.
template <class Core>
concept shares_windows = !Core::per_row && !Core::reads_signal && Core::cursor_type::has_sole_windows;

/// Asks a cursor for its `sole_window`, and remembers the last answer.
class shared_window {
 public:
  /// Null if the time is in no sole window. It is valid until the next call.
  ORIEL_DETAIL_INLINE const placement* around(const auto& cursor, ticks time) {
    if (place_.held.holds(time)) [[likely]]
      return &place_;
    return ask(cursor, time);
  }

  /// The same, if no further row can be in that window.
  const placement* ended_around(const auto& cursor, ticks time, const outlook& ahead) {
    const placement* const found = around(cursor, time);
    return found != nullptr && (ahead.finished || found->held.through < ahead.watermark) ? found : nullptr;
  }

 private:
  ORIEL_DETAIL_NOINLINE const placement* ask(const auto& cursor, ticks time) {
    const std::optional<placement> found = cursor.sole_window(time);
    if (!found || !found->held.holds(time)) return nullptr;
    place_ = *found;
    return &place_;
  }

  placement place_{0, 0, {last_tick, first_tick}};
};

}  // namespace oriel::detail
