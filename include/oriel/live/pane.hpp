// A pane is a run of rows that no window will tell apart. It holds their merged states in place of them.
#pragma once

#include <cstddef>
#include <oriel/engine/merged.hpp>
#include <oriel/live/cells.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

template <class Plan>
concept folds_into_panes = Plan::form == aggregator_form::mergeable ||
                           Plan::form == aggregator_form::interval || Plan::form == aggregator_form::point;

/// One aggregator's share of a pane.
template <class Plan, bool CountsValues = Plan::gated && Plan::reads_signal>
struct pane_part {
  merged<Plan> all;

  static void count(const auto& /*cell*/) {}
  static void count_all(const pane_part& /*later*/) {}
  void serialize(auto& archive) { archive(all); }
};

/// `min_count` counts values, where a signal may take missing ones too.
template <class Plan>
struct pane_part<Plan, true> {
  merged<Plan> all;
  std::size_t values = 0;

  void count(const auto& cell) { values += detail::is_missing(cell) ? 0U : 1U; }
  void count_all(const pane_part& later) { values += later.values; }
  void serialize(auto& archive) { archive(all, values); }
};

template <class Layout, class Plans = typename Layout::plans>
struct pane;

template <class Layout, class... Plans>
struct pane<Layout, pack<Plans...>> {
  using plans = pack<Plans...>;

  ticks first = first_tick;  // the times of its first and last rows
  ticks last = first_tick;
  std::size_t end = 0;  // the number of the row after it
  pack<pane_part<Plans>...> parts;
  [[no_unique_address]] typename Layout::read_type read{};  // of its first row

  ORIEL_DETAIL_INLINE void add(const plans& all, ticks time, const typename Layout::cells& row) {
    add_through(all, time, row, Layout::commutes ? larger(last, time) : time);
  }

  /// `latest` is the latest of all its times, with this row's.
  ORIEL_DETAIL_INLINE void add_through(const plans& all, ticks time, const typename Layout::cells& row,
                                       ticks latest) {
    last = latest;
    ++end;
    Layout::each([&](auto place) ORIEL_DETAIL_INLINE_LAMBDA {
      const auto& cell = Layout::template cell<place>(row);
      detail::get<place>(parts).all.append(detail::get<place>(all), time_at<typename Layout::time_type>(time),
                                           cell);
      detail::get<place>(parts).count(cell);
    });
  }

  void add(const plans& all, const pane& later) {
    last = later.last;
    end = later.end;
    Layout::each([&](auto place) {
      auto& part = detail::get<place>(parts);
      part.all =
          decltype(part.all)::merge(detail::get<place>(all), part.all, detail::get<place>(later.parts).all);
      part.count_all(detail::get<place>(later.parts));
    });
  }

  [[nodiscard]] bool is_blank() const {
    return parts.apply([](const auto&... each) { return ((each.all.count == 0) && ...); });
  }

  /// `begin` is the number of its first row, and `floor` the time of the row before.
  void transfer(const plans& all, auto& archive, std::size_t begin, ticks floor) {
    std::uint64_t length = distance(first, last);
    std::size_t rows = end - begin;
    archive(first, length, rows, parts, read);
    archive.expect(floor <= first && length <= distance(first, last_tick) && rows > 0 &&
                   rows < highest<std::size_t> / 4 - begin);
    if constexpr (std::remove_cvref_t<decltype(archive)>::loading) {
      last = step_forward(first, length);
      end = begin + rows;
      Layout::each([&](auto place) {
        const auto& held = detail::get<place>(parts).all;
        archive.expect(held.count <= rows && held.is_sound(detail::get<place>(all)));
      });
    }
  }
};

}  // namespace oriel::detail
