// Frames for `rolling` that reach a length of time from each row. Rows of equal time share a frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/core/length.hpp>
#include <oriel/protocol/cursor.hpp>
#include <oriel/window/options.hpp>
#include <oriel/window/search.hpp>
#include <span>
#include <utility>

namespace oriel {
namespace detail {

class range_cursor {
 public:
  /// An absent offset is unbounded.
  range_cursor(std::optional<ticks> low, std::optional<ticks> high, side closed, tick_range time)
      : low_(low.value_or(first_tick)),
        high_(high.value_or(last_tick)),
        before_(closed == side::left || closed == side::both ? saturating_add(low_, -1) : low_),
        through_(closed == side::right || closed == side::both ? high_ : saturating_add(high_, -1)),
        from_the_start_(!low),
        to_the_end_(!high),
        time_(time) {
    const ticks back = lesser(lesser(before_, through_), 0);
    const ticks ahead = larger(high_, 0);
    plain_ = {time.from - larger(back, -last_tick), time.through - ahead};
    if (!low || !high || back == first_tick) plain_ = {last_tick, first_tick};
  }

  template <timeline Rows>
  ORIEL_DETAIL_INLINE std::optional<frame> next(const Rows& rows) {
    if (row_ >= rows.size()) [[unlikely]]
      let_go(rows);
    return next_around(rows, rows);
  }

  /// The frames lie around the times of `anchors`, which in a join are those of the other side.
  template <timeline Anchors, timeline Rows>
  ORIEL_DETAIL_INLINE std::optional<frame> next_around(const Anchors& anchors, const Rows& rows) {
    if (row_ >= anchors.size()) [[unlikely]]
      return std::nullopt;
    const ticks time = anchors[row_];
    if (!plain_.holds(time)) [[unlikely]]
      return next_cut_short(rows, time);
    if (!rows.settled(time + through_)) return std::nullopt;
    first_ = rows.first_after(first_, time + before_);
    last_ = larger(first_, rows.first_after(last_, time + through_));
    ++row_;
    return frame{first_, last_, time + low_, time + high_};
  }

  template <timeline Rows>
  std::size_t list_windows(const Rows rows, std::span<frame> out) {
    return list_around<true>(rows, rows, out);
  }

  template <bool OwnRows = false, timeline Anchors, timeline Rows>
  std::size_t list_around(const Anchors anchors, const Rows rows, std::span<frame> out) {
    if (row_ >= anchors.size() || !plain_.holds(anchors[row_])) return 0;
    const std::size_t complete = rows.finished()
                                     ? anchors.size()
                                     : first_from(anchors, row_, saturating_add(rows.horizon(), -through_));
    out = out.first(lesser(out.size(), complete - row_));
    if (out.empty() || !plain_.holds(anchors[row_ + out.size() - 1])) return 0;
    const auto shifted = [&](ticks offset) {
      return [anchors, from = row_, offset](std::size_t number) {
        return step_forward(anchors[from + number], static_cast<std::uint64_t>(offset));
      };
    };
    if (!detail::search_each<&frame::first>(rows, first_, out, shifted(before_))) return 0;
    const bool ends_at_row = OwnRows && through_ == 0;
    if (!ends_at_row && !detail::search_each<&frame::last>(rows, last_, out, shifted(through_))) return 0;
    // Going backwards, rows that share a time take their end from the last of them.
    const auto start_of = shifted(low_);
    const auto length = distance(low_, high_);
    const std::size_t from = row_;
    ticks later = start_of(out.size() - 1);
    std::size_t last =
        ends_at_row ? rows.first_after(larger(last_, from + out.size()), rows[from + out.size() - 1]) : 0;
    for (std::size_t number = out.size(); number-- > 0;) {
      const ticks start = start_of(number);
      last = std::exchange(later, start) == start ? last : from + number + 1;
      out[number].last = larger(ends_at_row ? last : out[number].last, out[number].first);
      out[number].start = start;
      out[number].end = step_forward(start, length);
    }
    if (out.front().last < last_) return 0;  // the rows are out of order
    first_ = out.back().first;
    last_ = out.back().last;
    row_ += out.size();
    return out.size();
  }

  [[nodiscard]] std::size_t oldest() const { return lesser(row_, from_the_start_ ? last_ : first_); }
  [[nodiscard]] bool looks_ahead() const { return high_ > 0; }
  [[nodiscard]] bool only_grows() const { return from_the_start_; }
  [[nodiscard]] ticks reach_back() const { return -larger(low_, -last_tick); }
  void serialize(auto& archive) { archive(row_, first_, last_); }

 private:
  /// The same as `next`, for a frame that reaches past an end of time.
  template <timeline Rows>
  std::optional<frame> next_cut_short(const Rows rows, ticks time) {
    const ticks through = to_the_end_ ? last_tick : saturating_add(time, through_);
    if (!rows.settled(through)) return std::nullopt;
    const auto after = [&](std::size_t row, ticks offset) {
      return offset < 0 && !sum_fits(time, offset) ? row
                                                   : rows.first_after(row, saturating_add(time, offset));
    };
    if (!from_the_start_) first_ = after(first_, before_);
    last_ = larger(first_, to_the_end_ ? rows.size() : after(last_, through_));
    ++row_;
    const auto cut = [&](ticks bound) { return larger(lesser(bound, time_.through), time_.from); };
    return frame{first_, last_, cut(from_the_start_ ? first_tick : saturating_add(time, low_)),
                 cut(to_the_end_ ? last_tick : saturating_add(time, high_))};
  }

  /// Once no later frame can reach back to the newest row, nothing need be held.
  template <timeline Rows>
  void let_go(const Rows& rows) {
    if (!from_the_start_ && first_ < row_ && rows.settled(saturating_add(rows[row_ - 1], -1 - before_)))
      first_ = last_ = row_;
  }

  ticks low_;
  ticks high_;
  ticks before_;  // the frame holds the times in (t + before_, t + through_]
  ticks through_;
  bool from_the_start_;
  bool to_the_end_;
  tick_range time_;
  tick_range plain_;  // where no offset reaches past an end of time
  std::size_t row_ = 0;
  std::size_t first_ = 0;
  std::size_t last_ = 0;
};

template <bool Bounded, family... Family>
class range_frame {
 public:
  static constexpr policy_kind kind = policy_kind::frame;
  static constexpr bool bounded_in_time = Bounded;

  /// With `halved`, the offsets are halved once they are in ticks.
  constexpr range_frame(std::optional<quantity> low, std::optional<quantity> high, side closed,
                        bool halved = false)
      : low_(low), high_(high), closed_(closed), halved_(halved) {}

  /// Which ends of the frame hold the rows that lie exactly on them.
  [[nodiscard]] constexpr range_frame closed(side ends) const { return {low_, high_, ends, halved_}; }

  template <class Time>
  [[nodiscard]] range_cursor start(time_scale<Time> /*scale*/) const {
    (require_family<family_of<Time>, Family>(), ...);
    const auto offset = [&](const std::optional<quantity>& given) -> std::optional<ticks> {
      if (!given) return std::nullopt;
      return clamped_ticks<Time>(*given) / (halved_ ? 2 : 1);
    };
    const auto low = offset(low_);
    const auto high = offset(high_);
    if (low && high) {
      require(*low <= *high, "a frame's lower offset (", *low, " ticks) is above its upper one (", *high,
              ")");
    }
    return {low, high, closed_, range_of<Time>};
  }

  void describe(auto& words) const {
    words(halved_ ? "range halved" : "range", closed_);
    for (const auto& offset : {low_, high_}) offset ? words(*offset) : words("unbounded");
  }

 private:
  std::optional<quantity> low_;
  std::optional<quantity> high_;
  side closed_;
  bool halved_;
};

template <class Length>
constexpr quantity backwards(Length size) {
  quantity back = length_of(size);
  require_positive(back, "a frame's length");
  back.count = -back.count;
  return back;
}

}  // namespace detail

namespace range {

/// Times in [t + low, t + high], as SQL's RANGE. Either offset may be `unbounded`.
template <class Low, class High>
[[nodiscard]] constexpr auto between([[maybe_unused]] Low low, [[maybe_unused]] High high) {
  using namespace detail;
  if constexpr (std::same_as<Low, unbounded_t> && std::same_as<High, unbounded_t>) {
    return range_frame<false>{std::nullopt, std::nullopt, side::both};
  } else if constexpr (std::same_as<Low, unbounded_t>) {
    return range_frame<false, family_of<High>>{std::nullopt, length_of(high), side::both};
  } else if constexpr (std::same_as<High, unbounded_t>) {
    return range_frame<false, family_of<Low>>{length_of(low), std::nullopt, side::both};
  } else {
    require_family<family_of<Low>, family_of<High>>();
    return range_frame<true, family_of<Low>>{length_of(low), length_of(high), side::both};
  }
}

/// Times in (t - size, t].
template <class Length>
[[nodiscard]] constexpr detail::range_frame<true, detail::family_of<Length>> trailing(Length size) {
  return {detail::backwards(size), detail::length_of(Length{}), side::right};
}

/// Times in [t - size / 2, t + size / 2], with the half floored to whole ticks.
template <class Length>
[[nodiscard]] constexpr detail::range_frame<true, detail::family_of<Length>> centered(Length size) {
  return {detail::backwards(size), detail::length_of(size), side::both, true};
}

}  // namespace range
}  // namespace oriel
