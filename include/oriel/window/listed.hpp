// Windows and grid points that the user lists.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <oriel/core/length.hpp>
#include <oriel/window/min_rows.hpp>
#include <oriel/window/schedule.hpp>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

namespace oriel {
namespace detail {

/// The listed times, or the windows between them. The cursors of all keys share one list.
template <bool Points>
class listed_schedule {
 public:
  static constexpr bool points = Points;
  static constexpr bool overlaps = false;

  explicit listed_schedule(std::shared_ptr<const std::vector<ticks>> times)
      : owner_(std::move(times)), times_(*owner_) {}

  [[nodiscard]] std::uint64_t size() const { return larger(times_.size(), extra) - extra; }

  placement operator[](std::uint64_t number) const {
    detail::prefetch(times_.data(), static_cast<std::size_t>(number) + times_ahead);
    const ticks start = times_[static_cast<std::size_t>(number)];
    const ticks end = times_[static_cast<std::size_t>(number) + extra];
    return {start, end, {start, Points ? end : end - 1}};
  }

  [[nodiscard]] std::uint64_t ended_before(ticks time) const {
    if constexpr (Points) return time == first_tick ? 0 : up_to(time - 1);
    return larger(up_to(time), extra) - extra;
  }
  [[nodiscard]] std::uint64_t begun_by(ticks time) const { return lesser(up_to(time), size()); }
  [[nodiscard]] static tick_range reportable() { return {}; }

 private:
  static constexpr std::size_t extra = Points ? 0 : 1;  // n windows have n + 1 edges
  static constexpr std::size_t times_ahead = 512;

  [[nodiscard]] std::uint64_t up_to(ticks time) const {
    return static_cast<std::uint64_t>(std::upper_bound(times_.begin(), times_.end(), time) - times_.begin());
  }

  std::shared_ptr<const std::vector<ticks>> owner_;
  std::span<const ticks> times_;
};

template <class Given, bool Points>
class time_list {
 public:
  template <class Range>
  explicit time_list(const Range& times) {
    require_time<Given>();
    std::vector<ticks> listed;
    if constexpr (std::ranges::sized_range<const Range>) listed.reserve(std::ranges::size(times));
    for (ticks previous = first_tick; const Given time : times) {
      const ticks next = to_ticks(time);
      if (Points ? next < previous : next <= previous && !listed.empty())
        refuse(listed.size(), next, previous);
      listed.push_back(previous = next);
    }
    times_ = std::make_shared<const std::vector<ticks>>(std::move(listed));
  }

  template <class Time>
  [[nodiscard]] scheduled_cursor<listed_schedule<Points>> cursor(time_scale<Time> scale) const {
    auto times = times_;
    if constexpr (!std::same_as<Given, Time>) {
      std::vector<ticks> converted = *times_;
      for (ticks& time : converted) time = scale.instant(from_ticks<Given>(time));
      times = std::make_shared<const std::vector<ticks>>(std::move(converted));
    }
    return {listed_schedule<Points>(std::move(times)), scale, {.fixed = true}};
  }

  /// The list may be long, so a digest stands for it.
  void describe(auto& words) const {
    std::uint64_t digest = 0;
    for (const ticks time : *times_)
      digest = digest * 0x100'0000'01b3U + static_cast<std::uint64_t>(count_at(time));
    words(times_->size(), digest, tick_of<Given>);
  }

 private:
  static auto count_at(ticks time) { return time_traits<Given>::count(from_ticks<Given>(time)); }

  [[noreturn]] ORIEL_DETAIL_COLD static void refuse(std::size_t number, ticks time, ticks previous) {
    fail(Points ? error_kind::unsorted : error_kind::invalid_argument, Points ? "grid time " : "edge ",
         number, " is ", count_at(time), " after ", count_at(previous),
         Points ? "; sort the times" : "; the edges must increase");
  }

  std::shared_ptr<const std::vector<ticks>> times_;
};

template <class Given>
class listed_window : public with_min_rows<listed_window<Given>> {
 public:
  explicit listed_window(time_list<Given, false> edges) : edges_(std::move(edges)) {}

  [[nodiscard]] auto start(auto scale) const { return this->filtered(edges_.cursor(scale)); }

  void describe(auto& words) const {
    words("boundaries", edges_);
    this->describe_min_rows(words);
  }

 private:
  time_list<Given, false> edges_;
};

template <class Given>
class listed_grid {
 public:
  static constexpr policy_kind kind = policy_kind::grid;

  explicit listed_grid(time_list<Given, true> times) : times_(std::move(times)) {}

  [[nodiscard]] auto start(auto scale) const { return times_.cursor(scale); }
  void describe(auto& words) const { words("at", times_); }

 private:
  time_list<Given, true> times_;
};

}  // namespace detail

/// The windows [edges[k], edges[k + 1]), with rows or without: shifts, batches, trading days.
template <std::ranges::input_range Edges>
[[nodiscard]] auto boundaries(const Edges& edges) {
  return detail::listed_window(detail::time_list<std::ranges::range_value_t<Edges>, false>(edges));
}

template <class Time>
[[nodiscard]] auto boundaries(std::initializer_list<Time> edges) {
  return detail::listed_window(detail::time_list<Time, false>(edges));
}

/// A grid for `resample` at the given sorted times, which every key shares.
template <std::ranges::input_range Times>
[[nodiscard]] auto at(const Times& times) {
  return detail::listed_grid(detail::time_list<std::ranges::range_value_t<Times>, true>(times));
}

template <class Time>
[[nodiscard]] auto at(std::initializer_list<Time> times) {
  return detail::listed_grid(detail::time_list<Time, true>(times));
}

}  // namespace oriel
