#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <oriel/container/storage.hpp>
#include <oriel/engine/merged.hpp>
#include <utility>

namespace oriel::detail {

/// Slides a frame of `Width` rows over anything that merges. A row costs at most four merges, and only a
/// quarter of the rows have a state.
///
/// The ring of rows is cut in four. The frame is what is left of the quarter being overwritten, the three
/// whole quarters after it, and the rows written so far:
///
///     | recent  | suffixes |       whole        |       whole        |       whole        |
///              newest       end      built
///
/// Each row also adds one suffix of the next quarter, from its end. The two quarters' suffixes are two stacks
/// at the two ends of one array, and one shrinks as the other grows. A missing row has none.
template <class Plan, std::size_t Width>
class quarter_stacks {
  using merged_type = merged<Plan>;
  using state_type = typename merged_type::state_type;

 public:
  constexpr explicit quarter_stacks(const Plan& /*plan*/) {}

  ORIEL_DETAIL_INLINE void step(const Plan& plan, const auto& rows) {
    now_.take(plan, rows);
    if (now_.built > now_.end + 1) [[likely]] {
      --now_.built;
      if (rows.is_real(now_.built)) add_suffix(plan, rows.time(now_.built), rows.cell(now_.built));
    }
  }

  template <class Result>
  ORIEL_DETAIL_INLINE Result result(const Plan& plan, const auto& /*rows*/, const frame& window) {
    return result_at<Result>(plan, now_, window);
  }

  /// Gives the result after a `step`, and changes nothing. The suffix that a step adds is not yet read.
  template <class Result>
  Result peek(const Plan& plan, const auto& rows, const frame& window) const {
    totals next = now_;
    next.take(plan, rows);
    return result_at<Result>(plan, next, window);
  }

  /// The first suffix is made when three quarters are full.
  constexpr void reserve(std::size_t rows, std::size_t width) {
    if (2 * rows >= width) suffixes_.grow_to(longest_quarter(width));
  }

 private:
  struct stack {
    std::int32_t top = 0;
    std::uint32_t depth = 0;
  };

  static constexpr std::size_t longest_quarter(std::size_t width) {
    return width == on_heap ? on_heap : (width + 3) / 4;
  }

  /// All but the suffixes.
  struct totals {
    merged_type recent{};
    std::array<merged_type, 3> whole{};  // of the last one, two and three quarters
    stack read;
    stack written;
    std::int32_t direction = 1;  // in which both tops move
    std::uint32_t quarter = 0;   // the next one, counted without end
    std::uint32_t end = 0;
    std::uint32_t built = 0;

    ORIEL_DETAIL_INLINE void take(const Plan& plan, const auto& rows) {
      if (rows.newest == end) [[unlikely]] {
        turn(plan, rows.width, rows.held);
      } else if (rows.loses_value()) [[likely]] {
        --read.depth;
        read.top += direction;
      }
      if (rows.is_real(rows.newest)) recent.append(plan, rows.entering_time(), rows.entering());
    }

    /// The row that starts a quarter merges neither into `recent` nor into a suffix, which pays for these
    /// two.
    void turn(const Plan& plan, std::uint32_t width, std::uint32_t held) {
      const auto end_of = [width](std::uint32_t number) { return width * (number % 4 + 1) / 4; };
      const std::uint32_t start = end;
      do {
        whole[2] = merged_type::merge(plan, whole[1], recent);
        whole[1] = merged_type::merge(plan, whole[0], recent);
        whole[0] = std::move(recent);
        recent.count = 0;
        end = end_of(quarter++);
      } while (end == start);  // under four rows, some quarters are empty
      if (end == width) end = 0;
      built = end_of(quarter) <= held ? end_of(quarter) : 0;
      read = written;
      direction = -direction;
      written = {direction > 0 ? -1 : static_cast<std::int32_t>(longest_quarter(width)), 0};
    }
  };

  template <class Result>
  ORIEL_DETAIL_INLINE Result result_at(const Plan& plan, const totals& sums, const frame& window) const {
    merged_type total = merged_type::merge(plan, sums.whole[2], sums.recent);
    if (sums.read.depth > 0) [[likely]]
      total = merged_type::merge(plan, {sums.read.depth, suffixes_.data()[sums.read.top]}, total);
    if (!plan.answers(total.count)) [[unlikely]]
      return plan.template unanswered<Result>();
    return detail::lower(*plan.aggregator, std::move(*total.state), window);
  }

  ORIEL_DETAIL_INLINE void add_suffix(const Plan& plan, typename Plan::time_type time,
                                      const typename Plan::cell_type& cell) {
    if (detail::is_missing(cell)) [[unlikely]]
      return;
    holder<state_type>* const added = suffixes_.data() + (now_.written.top += now_.direction);
    if (now_.written.depth++ == 0) [[unlikely]] {
      added->held = detail::lift(plan, time, cell);
    } else {
      added->held =
          detail::combine(plan, detail::lift(plan, time, cell), *std::as_const(added[-now_.direction]));
    }
  }

  totals now_;
  storage<holder<state_type>, longest_quarter(Width)> suffixes_;
};

}  // namespace oriel::detail
