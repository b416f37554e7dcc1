#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/protocol/cursor.hpp>
#include <oriel/protocol/schedule.hpp>
#include <oriel/window/search.hpp>
#include <span>
#include <utility>

namespace oriel {

/// The cursor of any schedule. It gives the windows that hold rows, and on request the empty ones. An empty
/// stretch that is not reported is crossed in one step.
template <window_schedule Windows>
class scheduled_cursor {
 public:
  /// A signal has a value in empty windows too, and a grid's points hold no rows.
  template <class Time>
  constexpr scheduled_cursor(Windows windows, time_scale<Time> scale, schedule_options options = {})
      : windows_(std::move(windows)),
        options_(options),
        reportable_(options.fixed ? tick_range{} : windows_.reportable()),
        started_(options.fixed) {
    options_.keep_empty = options.keep_empty || options.fixed || scale.reads_signal || Windows::points;
    options_.last = detail::lesser(options.last, windows_.size());
    if (options_.first >= options_.last) options_.first = options_.last = 0;
    number_ = options_.first;
  }

  [[nodiscard]] constexpr scheduled_windows<Windows> schedule() const { return {windows_, options_}; }

  template <timeline Rows>
  ORIEL_DETAIL_INLINE std::optional<frame> next(const Rows& rows) {
    while (started_ || find_start(rows)) {
      if (number_ >= options_.last) [[unlikely]] {
        first_ = rows.size();
        break;
      }
      placement window = windows_[number_];
      if constexpr (!Windows::points) {
        first_ = detail::first_from(rows, first_, window.held.from);
        if (!options_.keep_empty && (first_ == rows.size() || rows[first_] > window.held.through)) {
          started_ = false;
          continue;
        }
      }
      if (!rows.settled(window.held.through)) break;
      last_ = rows.first_after(detail::larger(first_, last_), window.held.through);
      if constexpr (Windows::points) first_ = last_;
      if (first_ == last_ && number_ >= owed_) [[unlikely]] {
        owed_ = options_.fixed ? options_.last : begun_by_later_row(rows);
        if (number_ >= owed_) break;
      }
      ++number_;
      return frame{first_, last_, window.start, window.end};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::size_t oldest() const { return first_; }

  template <timeline Rows>
  std::size_t list_windows(const Rows& rows, std::span<frame> out)
    requires Windows::points
  {
    if (number_ >= owed_ || !rows.finished()) return 0;
    out = out.first(static_cast<std::size_t>(detail::lesser<std::uint64_t>(out.size(), owed_ - number_)));
    const auto time_of = [points = windows_, from = number_](std::size_t number) {
      return points[from + number].start;
    };
    if (out.empty() || !detail::search_each<&frame::first>(rows, first_, out, time_of)) return 0;
    for (std::size_t number = 0; frame & point : out) {
      point.last = point.first;
      point.start = point.end = time_of(number++);
    }
    first_ = last_ = out.back().first;
    number_ += out.size();
    return out.size();
  }

  void skip_to(const timeline auto& rows, std::size_t row) {
    const std::uint64_t ended = windows_.ended_before(row < rows.size() ? rows[row] : rows.horizon());
    number_ = detail::larger(number_, detail::lesser(options_.last, ended));
  }

  [[nodiscard]] bool keeps_key() const { return options_.keep_empty; }
  [[nodiscard]] constexpr tick_range reportable() const { return reportable_; }

  template <timeline Rows>
  [[nodiscard]] window_count count_windows(const Rows& rows, bool must_be_exact) const {
    if (options_.fixed) return {options_.last - number_, true, options_.limit};
    std::size_t row = 0;
    std::size_t last = rows.size();
    while (row < last && !in_a_window(rows[row])) ++row;
    while (row < last && !in_a_window(rows[last - 1])) --last;
    if (row == last) return {0, true, options_.limit};
    std::uint64_t counted = detail::larger(windows_.ended_before(rows[row]), number_);
    if (options_.keep_empty || !must_be_exact)
      return {detail::larger(begun_by(rows[last - 1]), counted) - counted, options_.keep_empty,
              options_.limit};
    std::uint64_t total = 0;
    while (row < last) {
      const std::uint64_t from = detail::larger(counted, windows_.ended_before(rows[row]));
      counted = detail::larger(from, begun_by(rows[row]));
      total += counted - from;
      if (counted >= options_.last) break;
      row = detail::first_from(rows, row + 1, windows_[counted].held.from);
    }
    return {total, true, options_.limit};
  }

  /// For a cursor of the user's that holds this one.
  template <class Archive>
  void serialize(Archive& archive) {
    std::uint64_t empty_owed = 0;
    archive(started_, number_, empty_owed, first_, last_);
    archive.expect(number_ <= windows_.size());
  }

 private:
  [[nodiscard]] std::uint64_t begun_by(ticks time) const {
    return detail::lesser(windows_.begun_by(time), options_.last);
  }

  /// Rows between hopping windows that lie apart are in none.
  [[nodiscard]] bool in_a_window(ticks time) const {
    return Windows::points || windows_.ended_before(time) < windows_.begun_by(time);
  }

  /// Moves to the first window that holds a row.
  template <timeline Rows>
  bool find_start(const Rows& rows) {
    for (; first_ < rows.size(); first_ = rows.first_after(first_ + 1, rows[first_])) {
      const ticks time = rows[first_];
      if (!reportable_.holds(time) || !reportable_.holds(rows.latest())) detail::fail_bound_overflow();
      number_ = detail::larger(number_, windows_.ended_before(time));
      if (Windows::points || (number_ < options_.last && windows_[number_].held.from <= time))
        return started_ = true;
    }
    return false;
  }

  /// How many windows have begun by a later row that is in one; 0 if there is none.
  template <timeline Rows>
  [[nodiscard]] ORIEL_DETAIL_NOINLINE std::uint64_t begun_by_later_row(const Rows& rows) const {
    if (rows.size() == 0) return 0;
    if (in_a_window(rows.latest())) return begun_by(rows.latest());
    for (std::size_t row = last_; row < rows.size(); row = rows.first_after(row + 1, rows[row])) {
      if (in_a_window(rows[row])) return begun_by(rows[row]);
    }
    return 0;
  }

  Windows windows_;
  schedule_options options_;
  tick_range reportable_;
  bool started_;
  std::uint64_t number_ = 0;  // the next window
  std::uint64_t owed_ = 0;    // empty windows before this one are reported
  std::size_t first_ = 0;
  std::size_t last_ = 0;
};

}  // namespace oriel
