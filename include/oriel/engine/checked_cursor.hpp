// A policy as the drivers see it. This is the one place that asks which optional members a cursor has.
#pragma once

#include <cstddef>
#include <optional>
#include <oriel/container/assignable.hpp>
#include <oriel/core/error.hpp>
#include <oriel/core/integer.hpp>
#include <oriel/core/invoke.hpp>
#include <oriel/core/projection.hpp>
#include <oriel/protocol/cursor.hpp>
#include <oriel/protocol/schedule.hpp>
#include <span>
#include <utility>

namespace oriel::detail {

/// Holds a cursor to the rules that the engines rely on, and answers for the members that it lacks.
template <window_cursor Cursor, policy_kind Kind>
class checked_cursor {
 public:
  static constexpr policy_kind kind = Kind;
  static constexpr bool merges_by_time = provides::merges_through<Cursor>;
  static constexpr bool merges_rows = merges_by_time || provides::merges_newest<Cursor>;
  static constexpr bool has_schedule = provides::schedule<Cursor>;

  constexpr explicit checked_cursor(Cursor cursor) : cursor_(std::move(cursor)) {}

  ORIEL_DETAIL_INLINE std::optional<frame> next(const timeline auto& rows) {
    std::optional<frame> found = cursor_.next(rows);  // GCC keeps a const struct out of registers
    if (found) {
      follow(*found, rows.size());
      note_oldest(rows.size());
    } else if (Kind == policy_kind::frame && rows.finished() && given_ != rows.size()) {
      refuse_count(rows.size());
    }
    return found;
  }

  std::size_t list_windows([[maybe_unused]] const timeline auto& rows,
                           [[maybe_unused]] std::span<frame> out) {
    if constexpr (provides::list_windows<Cursor>) {
      const std::size_t count = cursor_.list_windows(rows, out);
      if (count > 0) previous_ = out[count - 1];
      given_ += count;
      return count;
    } else {
      return 0;
    }
  }

  /// Checks the next window, and takes note of it.
  ORIEL_DETAIL_INLINE void follow(const frame& window, std::size_t rows) {
    const bool starts_well =
        only_grows() ? window.first == 0 : window.first >= larger(oldest_, previous_.first);
    if (!starts_well || window.last < larger(window.first, previous_.last) || window.last > rows ||
        window.start < previous_.start || window.end < larger(window.start, previous_.end)) [[unlikely]]
      refuse(window, previous_, oldest_, rows);
    if (Kind == policy_kind::frame && given_++ >= rows) [[unlikely]]
      refuse_count(rows);
    previous_ = {window.first, window.last, window.start, window.end};
  }

  /// No later window may start before the row that this gives.
  ORIEL_DETAIL_INLINE std::size_t note_oldest(std::size_t rows) {
    oldest_ = larger(oldest_, lesser<std::size_t>(cursor_.oldest(), rows));
    return larger(oldest_, previous_.first);
  }
  /// No window so far holds this row or a later one.
  [[nodiscard]] std::size_t first_unreported() const { return previous_.last; }

  [[nodiscard]] ticks merges_through([[maybe_unused]] const timeline auto& rows) const {
    if constexpr (provides::merges_through<Cursor>)
      return cursor_.merges_through(rows);
    else
      return first_tick;
  }
  [[nodiscard]] bool merges_newest([[maybe_unused]] const timeline auto& rows) const {
    if constexpr (provides::merges_newest<Cursor>)
      return cursor_.merges_newest(rows);
    else
      return false;
  }
  [[nodiscard]] constexpr auto schedule() const { return cursor_.schedule(); }
  [[nodiscard]] bool keeps_key() const {
    if constexpr (provides::keeps_key<Cursor>)
      return cursor_.keeps_key();
    else
      return false;
  }
  /// Whether it means to skip rows that are still to come.
  [[nodiscard]] bool skips_past(std::size_t rows) const { return cursor_.oldest() > rows; }
  [[nodiscard]] bool only_grows() const {
    if constexpr (provides::only_grows<Cursor>)
      return cursor_.only_grows();
    else
      return false;
  }
  [[nodiscard]] bool looks_ahead() const {
    if constexpr (provides::looks_ahead<Cursor>)
      return cursor_.looks_ahead();
    else
      return false;
  }
  [[nodiscard]] constexpr tick_range reportable() const {
    if constexpr (provides::reportable<Cursor>)
      return cursor_.reportable();
    else
      return {};
  }
  [[nodiscard]] ticks reach_back() const {
    if constexpr (provides::reach_back<Cursor>)
      return larger(cursor_.reach_back(), 0);
    else
      return last_tick;
  }
  [[nodiscard]] window_count count_windows([[maybe_unused]] const timeline auto& rows,
                                           [[maybe_unused]] bool must_be_exact) const {
    if constexpr (provides::count_windows<Cursor>)
      return cursor_.count_windows(rows, must_be_exact);
    else
      return {};
  }

  void serialize(auto& archive) { archive(cursor_); }

  /// After `serialize`: rows before `oldest` are gone, and `given` frames have been given.
  void resume(std::size_t oldest, std::size_t given) {
    oldest_ = oldest;
    given_ = given;
  }
  /// The same for `first_unreported`.
  void resume_reported(std::size_t last) { previous_.last = larger(previous_.last, last); }

 private:
  [[noreturn]] ORIEL_DETAIL_COLD static void refuse(frame window, frame previous, std::size_t oldest,
                                                    std::size_t rows) {
    fail(error_kind::invalid_argument, "a window policy gave rows [", window.first, ", ", window.last,
         ") of ", rows, " from ", window.start, " to ", window.end, ", after rows [",
         larger(previous.first, oldest), ", ", previous.last,
         "); rows and bounds must be in order, and only move forward");
  }

  [[noreturn]] ORIEL_DETAIL_COLD static void refuse_count(std::size_t rows) {
    fail(error_kind::invalid_argument, "a frame policy must give one frame for each of its ", rows,
         " rows, once that row has come");
  }

  Cursor cursor_;
  frame previous_{0, 0, first_tick, first_tick};
  std::size_t oldest_ = 0;
  std::size_t given_ = 0;
};

struct no_reader {};

/// Gives what a cursor reads of a row: a `std::optional`, which is empty if that is missing.
template <class Projection>
struct value_reader {
  assignable<Projection> projection;

  template <class Row>
  ORIEL_DETAIL_INLINE auto operator()(const Row& row) const {
    // Filled in place, since GCC packs an optional that is copied, at several cycles a row.
    std::optional<value_t<projection_result_t<Projection, Row>>> value;
    if (!detail::is_missing(row)) [[likely]] {
      const auto& cell = detail::invoke(*projection, detail::value_of(row));
      if (!detail::is_missing(cell)) [[likely]]
        value.emplace(detail::value_of(cell));
    }
    return value;
  }
};

namespace no_adl {
template <class Policy>
constexpr auto reader_of([[maybe_unused]] const Policy& policy) {
  if constexpr (provides::projection<Policy>) {
    return value_reader<std::decay_t<decltype(policy.projection())>>{assignable(policy.projection())};
  } else {
    return no_reader{};
  }
}
}  // namespace no_adl

template <class Time, class Row, class Policy>
constexpr auto scale_for(time_scale<Time> scale) {
  if constexpr (provides::projection<Policy>) {
    using projection = std::decay_t<decltype(std::declval<const Policy&>().projection())>;
    static_assert(
        std::invocable<const projection&, const value_t<Row>&>,
        "oriel: this window's projection does not take the values of the input; pass whole rows, as "
        "series{rows, &Row::time}");
    return value_scale<Time, value_t<projection_result_t<projection, Row>>>{scale};
  } else {
    return scale;
  }
}

template <bool ReadsSignal, class Policy>
constexpr auto require_timed_bounds() {
  static_assert(!ReadsSignal || timed_bounds<Policy>,
                "oriel: time weighting needs bounds in time; use a bounded range:: frame or a window");
}

template <class Time, class Row, bool ReadsSignal, class Policy>
constexpr auto start_cursor(const Policy& policy, bool live = false) {
  static_assert(
      !std::same_as<Time, no_time> || provides::offsets<Policy>,
      "oriel: only rows:: frames work without times; pass series{times, values}, or live name the time type");
  const auto scale = detail::scale_for<Time, Row, Policy>({.live = live, .reads_signal = ReadsSignal});
  static_assert(
      requires { policy.start(scale); },
      "oriel: this is no window; wrap a length, as in tumbling(1h), range::trailing(1h) or "
      "rows::trailing(11)");
  require_timed_bounds<ReadsSignal, Policy>();
  using cursor = decltype(policy.start(scale));
  static_assert(window_cursor<cursor>,
                "oriel: a window policy's start(scale) must give a cursor with next(rows) and oldest()");
  return checked_cursor<cursor, kind_of<Policy>>(policy.start(scale));
}

}  // namespace oriel::detail
