#pragma once

#include <cstddef>
#include <optional>
#include <oriel/core/integer.hpp>
#include <oriel/protocol/cursor.hpp>
#include <oriel/window/min_rows.hpp>

namespace oriel {
namespace detail {

class count_cursor {
 public:
  count_cursor(std::size_t size, std::size_t hop) : size_(size), hop_(hop) {}

  std::optional<frame> next(const timeline auto& rows) {
    if (first_ >= rows.size() || (rows.size() - first_ < size_ && !rows.finished())) return std::nullopt;
    const std::size_t last = first_ + lesser(size_, rows.size() - first_);
    const frame window{first_, last, rows[first_], rows[last - 1]};
    first_ += lesser(hop_, highest<std::size_t> - first_);
    return window;
  }

  [[nodiscard]] std::size_t oldest() const { return first_; }
  [[nodiscard]] static ticks reach_back() { return 0; }

  /// Unless a window starts at it. One that ends before it has been given already.
  [[nodiscard]] bool merges_newest(const timeline auto& rows) const {
    const std::size_t row = rows.size() - 1;
    return row % hop_ != 0 && (row < size_ || (row - size_) % hop_ != 0);
  }

  void serialize(auto& archive) { archive(first_); }

 private:
  std::size_t size_;
  std::size_t hop_;
  std::size_t first_ = 0;
};

class count_window : public with_min_rows<count_window> {
 public:
  constexpr count_window(integer auto size, integer auto hop)
      : size_(saturate_to<std::size_t>(size)), hop_(saturate_to<std::size_t>(hop)) {
    require(size > 0, "a window must hold at least one row, not ", size);
    require(hop > 0, "a window's hop must be at least one row, not ", hop);
  }

  [[nodiscard]] auto start(auto /*scale*/) const { return filtered(count_cursor(size_, hop_)); }

  void describe(auto& words) const {
    words("by_count", size_, hop_);
    describe_min_rows(words);
  }

 private:
  std::size_t size_;
  std::size_t hop_;
};

}  // namespace detail

/// `size` rows from every multiple of `hop`, from the first row's time to the last's. Those at the end may
/// be short.
///
///     aggregate(trades, by_count(100), first_value(), last_value())
[[nodiscard]] constexpr detail::count_window by_count(detail::integer auto size, detail::integer auto hop) {
  return {size, hop};
}

[[nodiscard]] constexpr detail::count_window by_count(detail::integer auto size) { return {size, size}; }

}  // namespace oriel
