// The cursor for windows and grid points whose places do not depend on the rows.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/protocol/cursor.hpp>
#include <oriel/window/search.hpp>
#include <span>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Windows numbered from 0 in order, all with bounds that the time type can hold. A schedule of
/// `points` has windows of no length, which hold no row.
template <class Schedule>
concept schedule = requires(const Schedule& windows, std::uint64_t number, ticks time) {
  { Schedule::points } -> std::convertible_to<bool>;
  { windows.size() } -> std::same_as<std::uint64_t>;
  { windows[number] } -> std::same_as<placement>;
  { windows.ended_before(time) } -> std::same_as<std::uint64_t>;  // how many hold only earlier times
  { windows.begun_by(time) } -> std::same_as<std::uint64_t>;      // how many hold this time or earlier ones
  { windows.reportable() } -> std::same_as<tick_range>;           // times in no window past either end
};

/// Reports the windows that hold rows, and on request the empty ones. An empty stretch that is not
/// reported is crossed in one step.
template <schedule Schedule>
class scheduled_cursor {
 public:
  /// A signal has a value in empty windows too.
  template <class Time>
  scheduled_cursor(Schedule windows, time_scale<Time> scale, bool keep_empty,
                   std::optional<std::uint64_t> limit = {})
      : windows_(std::move(windows)),
        reportable_(windows_.reportable()),
        stop_(windows_.size()),
        limit_(limit.value_or(default_empty_run)),
        has_limit_(limit.has_value()),
        live_(scale.live),
        keep_empty_(keep_empty || scale.reads_signal) {}

  /// Reports exactly the windows numbered `[from, to)`, whatever the rows.
  void fix(std::uint64_t from, std::uint64_t to) {
    number_ = from < to ? from : 0;  // an empty range may lie past the last window
    stop_ = from < to ? to : 0;
    fixed_ = started_ = keep_empty_ = true;
    reportable_ = {};
  }

  template <timeline Rows>
  ORIEL_DETAIL_INLINE std::optional<frame> next(const Rows& rows) {
    while (started_ || find_start(rows)) {
      if (number_ >= stop_) [[unlikely]] {
        first_ = rows.size();
        break;
      }
      placement window = windows_[number_];
      if constexpr (!Schedule::points) {
        first_ = first_from(rows, first_, window.held.from);
        if (!keep_empty_ && (first_ == rows.size() || rows[first_] > window.held.through)) {
          started_ = false;
          continue;
        }
      }
      if (!rows.settled(window.held.through)) break;
      last_ = rows.first_after(larger(first_, last_), window.held.through);
      // A point on a row is no part of an empty run, nor is a window among merged rows that have no value.
      if (live_ && last_ > first_ && rows[last_ - 1] >= window.end) [[unlikely]]
        clear_through(rows[last_ - 1]);
      if constexpr (Schedule::points) first_ = last_;
      if (first_ == last_ && number_ >= cleared_) [[unlikely]] {
        if (!clear_empty_run(rows, window)) break;
        continue;
      }
      ++number_;
      return frame{first_, last_, window.start, window.end};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::size_t oldest() const { return first_; }

  template <timeline Rows>
  std::size_t list_windows(const Rows& rows, std::span<frame> out)
    requires Schedule::points
  {
    if (number_ >= cleared_ || live_) return 0;
    out = out.first(static_cast<std::size_t>(lesser<std::uint64_t>(out.size(), cleared_ - number_)));
    const auto time_of = [points = windows_, from = number_](std::size_t number) {
      return points[from + number].start;
    };
    const auto place = [](frame& point, std::size_t /*number*/, std::size_t row, ticks time) {
      point = {row, row, time, time};
    };
    if (out.empty() || !detail::search_each(rows, first_, out, time_of, place)) return 0;
    first_ = last_ = out.back().first;
    number_ += out.size();
    return out.size();
  }

  void skip_to(const timeline auto& rows, std::size_t row) {
    number_ =
        larger(number_, lesser(stop_, windows_.ended_before(row < rows.size() ? rows[row] : rows.horizon())));
  }

  /// Up to where the next window starts or ends.
  [[nodiscard]] ticks merges_through(const timeline auto& rows) const {
    if (exhausted()) return last_tick;
    const ticks time = rows[rows.size() - 1];
    // Where windows do not overlap, the newest row is most often in the one that is open, which spares a
    // division.
    const bool in_open = started_ && number_ + 1 < stop_ && windows_[number_].held.holds(time) &&
                         windows_[number_ + 1].held.from > time &&
                         (number_ == 0 || windows_[number_ - 1].held.through < time);
    const std::uint64_t ending = in_open ? number_ : windows_.ended_before(time);
    const std::uint64_t starting = in_open ? number_ + 1 : windows_.begun_by(time);
    const ticks through = ending < windows_.size() ? windows_[ending].held.through : last_tick;
    if (Schedule::points || starting >= windows_.size()) return through;
    return lesser(through, windows_[starting].held.from - 1);
  }

  /// As far as the windows between would be reported if the rows stayed apart.
  [[nodiscard]] ticks merges_missing_through(const timeline auto& rows) const {
    const std::uint64_t number = windows_.ended_before(rows[rows.size() - 1]);
    if (!keep_empty_ || number >= windows_.size()) return first_tick;
    const bool has_gaps = !Schedule::points && number + 1 < windows_.size() &&
                          windows_[number + 1].held.from - 1 > windows_[number].held.through;
    if (has_gaps) return first_tick;
    return windows_[lesser(saturating_add(number, limit_), windows_.size() - 1)].held.through;
  }

  [[nodiscard]] std::optional<placement> sole_window(ticks time) const
    requires(!Schedule::points)
  {
    const std::uint64_t number = keep_empty_ ? stop_ : windows_.ended_before(time);
    if (stop_ - lesser(number, stop_) < 2) return std::nullopt;
    const placement window = windows_[number];
    const bool is_sole = window.held.holds(time) && windows_[number + 1].held.from > window.held.through &&
                         (number == 0 || windows_[number - 1].held.through < window.held.from);
    return is_sole ? std::optional(window) : std::nullopt;
  }

  [[nodiscard]] bool keeps_key() const { return keep_empty_; }
  [[nodiscard]] bool exhausted() const { return started_ && number_ >= stop_; }
  [[nodiscard]] tick_range reportable() const { return reportable_; }

  template <timeline Rows>
  [[nodiscard]] window_count count_windows(const Rows& rows, bool must_be_exact) const {
    const auto limit = has_limit_ ? std::optional(limit_) : std::nullopt;
    if (fixed_) return {stop_ - number_, true, limit};
    std::size_t row = 0;
    std::size_t last = rows.size();
    while (row < last && !in_a_window(rows[row])) ++row;
    while (row < last && !in_a_window(rows[last - 1])) --last;
    if (row == last) return {0, true, limit};
    std::uint64_t counted = windows_.ended_before(rows[row]);
    if (keep_empty_ || !must_be_exact)
      return {larger(windows_.begun_by(rows[last - 1]), counted) - counted, keep_empty_, limit};
    std::uint64_t total = 0;
    while (row < last) {
      const std::uint64_t from = larger(counted, windows_.ended_before(rows[row]));
      counted = larger(from, windows_.begun_by(rows[row]));
      total += counted - from;
      if (counted == stop_) break;
      row = first_from(rows, row + 1, windows_[counted].held.from);
    }
    return {total, true, limit};
  }

  void serialize(auto& archive) {
    std::uint64_t empty_owed = larger(cleared_, number_) - number_;
    archive(started_, number_, empty_owed, first_, last_);
    if constexpr (std::remove_cvref_t<decltype(archive)>::loading)
      cleared_ = saturating_add(number_, empty_owed);
    archive.expect(number_ <= windows_.size() && cleared_ <= most_cleared() && (started_ || !fixed_));
  }

 private:
  static constexpr std::uint64_t default_empty_run = 1'000'000;

  /// Rows between hopping windows that lie apart are in none.
  [[nodiscard]] bool in_a_window(ticks time) const {
    return Schedule::points || windows_.ended_before(time) < windows_.begun_by(time);
  }

  /// Moves to the first window that holds a row.
  template <timeline Rows>
  bool find_start(const Rows& rows) {
    for (; first_ < rows.size(); first_ = rows.first_after(first_ + 1, rows[first_])) {
      const ticks time = rows[first_];
      if (!reportable_.holds(time) || !reportable_.holds(rows.latest())) fail_bound_overflow();
      number_ = larger(number_, windows_.ended_before(time));
      if (Schedule::points || (number_ < stop_ && windows_[number_].held.from <= time))
        return started_ = true;
    }
    return false;
  }

  /// Each row accounts for at most one run of empty windows.
  [[nodiscard]] std::uint64_t most_cleared() const {
    const std::uint64_t runs = saturating_add(std::uint64_t{last_}, std::uint64_t{1});
    const std::uint64_t each = saturating_add(limit_, std::uint64_t{1});
    return saturating_add(number_,
                          runs > highest<std::uint64_t> / each ? highest<std::uint64_t> : runs * each);
  }

  ORIEL_DETAIL_NOINLINE void clear_through(ticks time) {
    cleared_ = larger(cleared_, lesser(windows_.begun_by(time), most_cleared()));
  }

  /// Decides, once for a whole run of empty windows, how many of them are reported.
  template <timeline Rows>
  ORIEL_DETAIL_NOINLINE bool clear_empty_run(const Rows& rows, const placement& window) {
    std::uint64_t reach = fixed_ ? stop_ : larger(owed(rows), windows_.ended_before(rows.advanced()));
    if (reach <= number_) {
      rows.await_advance(window.held.through);
      return false;
    }
    if (live_) {
      if (last_ < rows.size() || !rows.finished()) {
        const std::uint64_t ended = windows_.ended_before(last_ < rows.size() ? rows[last_] : rows.horizon());
        reach = lesser(reach, larger(ended, number_ + 1));
      }
      if (reach - number_ > limit_) {
        rows.count_skipped(reach - number_);
        number_ = reach;
      }
    }
    cleared_ = reach;
    return true;
  }

  /// How many windows have begun by a later row that is in one; 0 if there is none.
  template <timeline Rows>
  [[nodiscard]] std::uint64_t owed(const Rows& rows) const {
    if (rows.size() == 0) return 0;
    if (in_a_window(rows.latest())) return windows_.begun_by(rows.latest());
    for (std::size_t row = last_; row < rows.size(); row = rows.first_after(row + 1, rows[row])) {
      if (in_a_window(rows[row])) return windows_.begun_by(rows[row]);
    }
    return 0;
  }

  Schedule windows_;
  tick_range reportable_;
  std::uint64_t stop_;  // the first window that is never reported
  std::uint64_t limit_;
  bool has_limit_;
  bool live_;
  bool keep_empty_;
  bool fixed_ = false;

  bool started_ = false;
  std::uint64_t number_ = 0;   // the next window
  std::uint64_t cleared_ = 0;  // empty windows before this one are reported
  std::size_t first_ = 0;
  std::size_t last_ = 0;
};

}  // namespace oriel::detail
