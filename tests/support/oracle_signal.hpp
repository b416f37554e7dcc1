#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "oracle_numbers.hpp"

namespace oracle {

enum class rule : std::uint8_t { forward, backward, nearest, linear, larger };
enum class ends : std::uint8_t { hold_last, hold, undefined };

struct signal_options {
  std::optional<ticks> max_gap;
  ends outside = ends::hold_last;
  bool break_at_missing = false;
};

/// A value, and the size of the samples behind it, which bounds its rounding error.
struct reading {
  double value = 0;
  double scale = 0;
};

struct area {
  double total = 0;
  double scale = 0;
  wide defined = 0;
  bool may_overflow = false;
};

/// The function of time that an interpolation makes of a series. It counts in half ticks, so that
/// it can be read in the middle of any stretch.
class signal {
 public:
  signal(const samples& rows, rule method, const signal_options& options)
      : method_(method),
        outside_(options.outside),
        gap_(options.max_gap ? 2 * wide{*options.max_gap} : forever) {
    for (std::size_t row = 0; row < rows.times.size(); ++row) {
      if (options.break_at_missing || !std::isnan(rows.values[row])) {
        times_.push_back(2 * wide{rows.times[row]});
        values_.push_back(rows.values[row]);
      }
    }
  }

  [[nodiscard]] answer at(wide time) const {
    const auto found = read(2 * time);
    return found ? about(found->value, 8 * epsilon * found->scale) : answer{};
  }

  /// The signal is straight between the cuts, so a stretch's middle is its average.
  [[nodiscard]] area integrate(wide start, wide end) const {
    area sum;
    for (wide from = 2 * start; from < 2 * end;) {
      const wide to = std::min(2 * end, next_cut(from));
      if (const auto middle = read((from + to) / 2)) {
        const wide width = (to - from) / 2;
        const double size = std::max(middle->scale, std::abs(middle->value));
        sum.total += middle->value * static_cast<double>(width);
        sum.scale += size * static_cast<double>(width);
        sum.defined += width;
        sum.may_overflow = sum.may_overflow || (std::isfinite(size) && size > vast);
      }
      from = to;
    }
    return sum;
  }

 private:
  [[nodiscard]] std::size_t first_after(wide time) const {
    return static_cast<std::size_t>(std::upper_bound(times_.begin(), times_.end(), time) - times_.begin());
  }

  [[nodiscard]] wide next_cut(wide from) const {
    wide next = forever;
    for (const wide reach : {wide{0}, gap_}) {
      if (const std::size_t row = first_after(from - reach); row < times_.size()) {
        next = std::min(next, times_[row] + reach);
      }
    }
    return next;
  }

  [[nodiscard]] std::optional<reading> copied(std::size_t row, wide time) const {
    const bool reaches = time - times_[row] <= gap_ && times_[row] - time <= gap_;
    return reaches && !std::isnan(values_[row]) ? std::optional{reading{values_[row]}} : std::nullopt;
  }

  [[nodiscard]] std::optional<reading> read(wide time) const {
    if (times_.empty()) {
      return std::nullopt;
    }
    const std::size_t after = first_after(time);
    const bool always_reaches = gap_ == forever || method_ == rule::nearest;
    if (after == 0) {
      const bool held = outside_ == ends::hold && (always_reaches || method_ == rule::backward);
      return held ? copied(0, time) : std::nullopt;
    }
    if (times_[after - 1] == time) {
      return copied(after - 1, time);
    }
    if (after == times_.size()) {
      const bool held = outside_ != ends::undefined && (always_reaches || method_ == rule::forward);
      return held ? copied(after - 1, time) : std::nullopt;
    }
    return between(after - 1, after, time);
  }

  [[nodiscard]] std::optional<reading> between(std::size_t before, std::size_t after, wide time) const {
    const wide since = time - times_[before];
    const wide until = times_[after] - time;
    if (method_ == rule::forward || (method_ == rule::nearest && since <= until)) {
      return copied(before, time);
    }
    if (method_ == rule::backward || method_ == rule::nearest) {
      return copied(after, time);
    }
    const double a = values_[before];
    const double b = values_[after];
    if (since + until > gap_ || std::isnan(a) || std::isnan(b)) {
      return std::nullopt;
    }
    if (method_ == rule::larger) {
      return reading{std::max(a, b)};
    }
    const double share = static_cast<double>(since) / static_cast<double>(since + until);
    return reading{blend(a, b, share), a == b ? 0 : std::max(std::abs(a), std::abs(b))};
  }

  rule method_;
  ends outside_;
  wide gap_;
  std::vector<wide> times_;
  std::vector<double> values_;
};

}  // namespace oracle
