#pragma once

#include <cstddef>
#include <optional>
#include <oriel/core/length.hpp>
#include <oriel/protocol/cursor.hpp>
#include <oriel/window/min_rows.hpp>
#include <span>

namespace oriel {
namespace detail {

/// Merges two ordered runs of instants: each row's time, when it enters, and that time plus the size,
/// when it leaves. The window always holds the rows that have entered and not left.
class sliding_cursor {
 public:
  sliding_cursor(ticks size, bool keep_empty, bool anchored, tick_range time)
      : size_(size),
        reportable_{time.from + size, time.through - size},
        keep_empty_(keep_empty),
        anchored_(anchored) {}

  template <timeline Rows>
  ORIEL_DETAIL_INLINE std::optional<frame> next(const Rows& rows) {
    while (left_ < rows.size()) {
      const ticks oldest_time = rows[left_];
      const bool enters =
          entered_ < rows.size() &&
          (left_ == entered_ || distance(oldest_time, rows[entered_]) < static_cast<std::uint64_t>(size_));
      const ticks end = enters ? rows[entered_] : saturating_add(oldest_time, size_);
      // An anchored window that starts at a row is [t, t + size): it neither holds nor waits for its end.
      const bool starts_at_row = anchored_ && !enters;
      if (!rows.settled(starts_at_row ? end - 1 : end)) break;

      const std::size_t first_before = left_;
      if (!starts_at_row) entered_ = rows.first_after(entered_, end);
      if (!enters) left_ = rows.first_after(left_ + 1, oldest_time);
      const std::size_t first = starts_at_row ? first_before : left_;
      if (anchored_ ? first == reported_.first && entered_ == reported_.last
                    : first >= entered_ && !keep_empty_)
        continue;

      const ticks start = enters ? bound_at(end, -size_) : oldest_time;
      entered_ = larger(entered_, left_);
      reported_ = {first, entered_};
      return frame{first, entered_, start, bound_at(start, size_)};
    }
    return std::nullopt;
  }

  /// Whether a row enters or leaves next is as good as random, so this takes no branch on it. Its windows end
  /// before a row that has come, so they are complete.
  template <timeline Rows>
  std::size_t list_windows(const Rows rows, std::span<frame> out) {
    if (anchored_ || entered_ >= rows.size() || !reportable_.holds(rows[left_])) return 0;
    const std::size_t stop = lesser(entered_ + out.size(), rows.size() - 1);
    const auto size = static_cast<std::uint64_t>(size_);
    const ticks latest = reportable_.through;
    const std::size_t fewest = keep_empty_ ? 0 : 1;
    std::size_t entered = entered_;
    std::size_t left = left_;
    std::size_t count = 0;
    ticks entry = rows[entered];
    ticks exit = step_forward(rows[left], size);
    while (entered < stop && count < out.size() && entry <= latest) {
      const ticks end = lesser(entry, exit);
      entered += std::size_t{entry <= exit};
      left += std::size_t{exit <= entry};
      entry = rows[entered];
      exit = step_forward(rows[left], size);
      if (entry == end || exit == end) [[unlikely]]
        continue;
      rows.prefetch_ahead(entered);
      out[count] = {left, entered, step_forward(end, 0 - size), end};
      count += std::size_t{entered - left >= fewest};
      entered_ = entered;
      left_ = left;
    }
    if (count > 0) reported_ = {out[count - 1].first, out[count - 1].last};
    return count;
  }

  [[nodiscard]] std::size_t oldest() const { return left_; }

  [[nodiscard]] tick_range reportable() const { return reportable_; }
  [[nodiscard]] ticks reach_back() const { return size_; }

  void serialize(auto& archive) {
    archive(entered_, left_, reported_.first, reported_.last);
    archive.expect(left_ <= entered_);
  }

 private:
  ticks size_;
  tick_range reportable_;
  bool keep_empty_;
  bool anchored_;
  std::size_t entered_ = 0;
  std::size_t left_ = 0;
  struct {
    std::size_t first = 0;
    std::size_t last = 0;
  } reported_;  // the rows of the last window
};

template <family Family>
class sliding_window : public with_min_rows<sliding_window<Family>> {
 public:
  constexpr explicit sliding_window(length<Family> size) : size_(size) {
    require_positive(size, "a window's size");
  }

  /// Also reports each instant at which the window empties, so that an alert can clear.
  [[nodiscard]] constexpr sliding_window keep_empty() const {
    sliding_window changed = *this;
    changed.keep_empty_ = true;
    return changed;
  }

  /// Takes two windows for each row, (t - size, t] and [t, t + size), and drops one that has the
  /// same rows as the one before.
  [[nodiscard]] constexpr sliding_window anchored() const {
    sliding_window changed = *this;
    changed.anchored_ = true;
    return changed;
  }

  template <class Time>
  [[nodiscard]] auto start(time_scale<Time> /*scale*/) const {
    require_family<family_of<Time>, Family>();
    return this->filtered(sliding_cursor(exact_ticks<Time>(size_), keep_empty_, anchored_, range_of<Time>));
  }

  void describe(auto& words) const {
    words(anchored_ ? "sliding anchored" : "sliding", size_);
    if (keep_empty_) words("keep_empty");
    this->describe_min_rows(words);
  }

 private:
  length<Family> size_;
  bool keep_empty_ = false;
  bool anchored_ = false;
};

}  // namespace detail

/// The window (e - size, e] at each instant e at which a row enters or leaves it.
///
///     aggregate(orders, sliding(10min).min_rows(3), count())
template <class Size>
[[nodiscard]] constexpr auto sliding(Size size) {
  return detail::sliding_window<detail::family_of<Size>>(size);
}

}  // namespace oriel
