#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <oriel/container/pack.hpp>
#include <oriel/container/storage.hpp>
#include <oriel/core/exceptions.hpp>
#include <oriel/engine/call_engines.hpp>
#include <oriel/engine/stepping.hpp>
#include <oriel/live/definition.hpp>
#include <oriel/live/store/slots.hpp>
#include <tuple>
#include <utility>

namespace oriel::detail {

/// Whether its result is the same however the rows are numbered.
template <class Plan>
concept ignores_bounds = Plan::form == aggregator_form::rank || Plan::form == aggregator_form::incremental ||
                         (Plan::form == aggregator_form::mergeable &&
                          lowers_state<typename Plan::aggregator_type, typename merged<Plan>::state_type>);

/// The widest ring on the heap that suits these aggregators.
template <class Plans>
inline constexpr std::size_t widest_for = 0;
template <class... Plans>
inline constexpr std::size_t widest_for<pack<Plans...>> = (std::min)({detail::widest_stepped<Plans>()...});

/// Frames that count rows have one type, so only `fits_ring` can tell, at run time.
template <class Definition>
concept may_fit_ring = counts_rows<typename Definition::policy_type> && Definition::per_row &&
                       !Definition::reads_signal && widest_for<typename Definition::layout::plans> > 0;

template <may_fit_ring Definition>
bool fits_ring(const Definition& definition) {
  return definition.reach().high == 0 &&
         definition.reach().width() <= widest_for<typename Definition::layout::plans>;
}

template <class Definition, std::size_t Width, class Plans = typename Definition::plans_type>
class last_rows;

/// The rows of a trailing frame of a fixed number of rows, and their engines. Row n lies in slot n modulo the
/// width, which fixes the order of additions. Unless `Width` is `on_heap`, all of it lies in this object.
template <class Definition, std::size_t Width, class... Shapes, class... Leaves>
class last_rows<Definition, Width, plan_set<pack<Shapes...>, Leaves...>> {
  using layout = typename Definition::layout;
  using cells = typename Definition::cells;
  using results = typename Definition::results;
  using slot = row_slot<layout>;
  using places = std::index_sequence_for<Leaves...>;

  template <class Plan>
  static constexpr bool can_peek =
      requires(const stepper_t<Plan, Width>& stepper, slot_source<layout, 0> rows) {
        stepper.engine().template peek<int>(stepper.running_plan(), rows, frame{});
      };

 public:
  ORIEL_DETAIL_INLINE constexpr last_rows(const typename Definition::plans_type& plans, std::size_t width)
      : shapes_(plans.shapes),
        steppers_(steppers_for(plans, places{})),
        width_(static_cast<std::uint32_t>(width)) {
    if constexpr (Width != on_heap) make_room(Width);
  }

  [[nodiscard]] typename Definition::plans_type plans() const { return {shapes_, leaves()}; }
  [[nodiscard]] std::uint64_t size() const { return taken_; }
  [[nodiscard]] ORIEL_DETAIL_INLINE constexpr std::uint32_t width() const {
    return Width == on_heap ? width_ : static_cast<std::uint32_t>(Width);
  }
  [[nodiscard]] bool is_stale() const { return stale_; }
  void reserve(std::size_t rows) { make_room(lesser<std::size_t>(rows, width())); }

  [[nodiscard]] ORIEL_DETAIL_INLINE cells project(const typename Definition::row_type& value) const {
    return steppers_.apply([&](const auto&... each) ORIEL_DETAIL_INLINE_LAMBDA {
      return layout::project(pack<const Leaves&...>(each.plan()...), no_reader{}, value);
    });
  }

  /// If an aggregator throws, the row stays in later frames.
  ORIEL_DETAIL_INLINE results answer(ticks time, const cells& row) {
    if (!steady_) [[unlikely]]
      return answer_unsteadily(slot::of(time, row));
    const slot entering = slot::of(time, row);
    const std::uint32_t at = next_;
    const slot leaving = exchange(entering);
    step({slots_.data(), &entering, &leaving, true, at, width(), width()});
    return results_at(at, width());
  }

  /// The last answer again.
  results last_answer() {
    if (stale_) replay();
    return results_at((next_ + width() - 1) % width(), held_);
  }

  /// In place of `answer`, for a caller that reads the slots itself: takes a row, and does not tell the
  /// engines.
  ORIEL_DETAIL_INLINE void enter(ticks time, const cells& row) {
    if (held_ < width()) [[unlikely]] {
      if (held_ == slots_.size()) slots_.grow_to(next_room());
      ++held_;
    }
    exchange(slot::of(time, row));
  }

  /// The rows of the last frame, in no order.
  [[nodiscard]] ORIEL_DETAIL_INLINE const slot* slots() const { return slots_.data(); }
  [[nodiscard]] ORIEL_DETAIL_INLINE frame last_frame() const { return frame_of(taken_, held_); }

  /// What `answer` would give.
  [[nodiscard]] results peek(ticks time, const cells& row) const {
    if constexpr ((can_peek<Leaves> && ...)) {
      if (!stale_) {
        const slot entering = slot::of(time, row);
        const std::uint32_t held = lesser(held_ + 1, width());
        const slot_ring<layout> ring{slots_.data(), &entering, slots_.data() + next_, steady_, next_,
                                     held,          width()};
        return joined([&]<std::size_t I>(std::integral_constant<std::size_t, I>) {
          const auto& stepper = get<I>(steppers_);
          return stepper.engine().template peek<result_at<I>>(
              stepper.running_plan(), slot_source<layout, I>{ring}, frame_of(taken_ + 1, held));
        });
      }
    }
    return last_rows(*this).answer(time, row);
  }

  /// The ends of a run are pushed one by one, so it must be many times as long as the frame.
  [[nodiscard]] std::size_t run_length() const {
    return larger<std::size_t>(16'384, std::size_t{64} * width());
  }

  /// Has the batch engines compute the frames that lie wholly in a sorted run. `take_singly(end)` pushes its
  /// first rows. Gives false, and takes no row, if that would not repay.
  bool take_run(const auto& chunk, std::size_t row, std::size_t end, const auto& out, auto take_singly) {
    const std::size_t edge = width() - 1;
    if constexpr ((ignores_bounds<Leaves> && ...)) {
      if (end - row < 4 * edge + 256) return false;
      take_singly(row + edge);
      const row_frames frames{{-static_cast<std::int64_t>(edge), 0}, row + edge, end - row - edge, end};
      call_engines<row_frames, typename Definition::plans_type>(plans()).fill(
          chunk.first(end), frames, false,
          std::apply([&](auto*... each) { return std::tuple{each + edge...}; }, out));
      const std::uint64_t taken = taken_ + frames.count;
      refill(taken - width(), taken, [&](std::size_t number) {
        return slot::of(chunk.tick(end - width() + number), project(chunk.value(end - width() + number)));
      });
      replay();
      return true;
    } else {
      return false;
    }
  }

  /// For one that is new and one row wide: its next row will have this number.
  void start_at(std::uint64_t number) { taken_ = number; }

  /// Holds the rows numbered `[first, end)`, and does not tell the engines. If the row before them is due to
  /// leave next, a copy of the first stands in for it.
  void refill(std::uint64_t first, std::uint64_t end, auto row_at) {
    mark_stale();
    const auto held = static_cast<std::uint32_t>(lesser<std::uint64_t>(end, width()));
    make_room(held);
    for (std::uint64_t row = end - held; row < end; ++row)
      slots_.data()[row % width()] = row_at(static_cast<std::size_t>(larger(row, first) - first));
    taken_ = end;
    held_ = held;
    next_ = static_cast<std::uint32_t>(end % width());
  }

  /// Starts the engines afresh. They go once round the slots, and then on to the newest, so that they end as
  /// they would have been. On the first round, the newest rows stand in for those that they have replaced.
  ORIEL_DETAIL_COLD void replay() {
    steppers_.apply([](auto&... each) { (each.restart(), ...); });
    make_room(slots_.size());
    const slot* const all = slots_.data();
    const std::uint32_t stand_ins = held_ == width() ? next_ : 0;
    for (std::uint32_t at = 0; at < held_; ++at)
      step({all, all + at, nullptr, false, at, at + 1, width(), stand_ins});
    for (std::uint32_t at = 0; at < stand_ins; ++at)
      step({all, all + at, all + at, true, at, width(), width(), stand_ins});
    stale_ = false;
    steady_ = held_ == width();
  }

  /// Calls `visit` with the place and the engine of each aggregator whose state does not follow from the
  /// rows.
  static void each_incremental(auto& self, auto visit) {
    layout::each([&]([[maybe_unused]] auto leaf) {
      using plan = std::tuple_element_t<leaf, pack<Leaves...>>;
      if constexpr (plan::form == aggregator_form::incremental && !binds_width<plan, Width>)
        visit(leaf, detail::get<leaf>(self.steppers_).engine());
    });
  }

 private:
  template <std::size_t I>
  using result_at = result_t<std::tuple_element_t<I, pack<Leaves...>>>;

  template <std::size_t... I>
  ORIEL_DETAIL_INLINE static constexpr auto steppers_for(const auto& plans,
                                                         std::index_sequence<I...> /*places*/) {
    return pack<stepper_t<Leaves, Width>...>(stepper_t<Leaves, Width>(detail::get<I>(plans.leaves))...);
  }

  ORIEL_DETAIL_INLINE static frame frame_of(std::uint64_t taken, std::uint32_t held) {
    const auto first = static_cast<ticks>(taken - held);
    return {static_cast<std::size_t>(first), static_cast<std::size_t>(taken), first, first};
  }

  [[nodiscard]] auto leaves() const {
    return steppers_.apply([](const auto&... each) { return pack<Leaves...>(each.plan()...); });
  }

  [[nodiscard]] std::uint32_t next_room() const { return lesser(larger(2 * held_, 16), width()); }

  constexpr void make_room(std::size_t rows) {
    steppers_.apply([&](auto&... each) { (each.reserve(rows, width()), ...); });
    slots_.grow_to(rows);
  }

  /// Gives the row that was in the next slot.
  ORIEL_DETAIL_INLINE slot exchange(slot entering) {
    const std::uint32_t at = next_;
    next_ = at + 1 == width() ? 0 : at + 1;
    ++taken_;
    return std::exchange(slots_.data()[at], std::move(entering));
  }

  ORIEL_DETAIL_NOINLINE results answer_unsteadily(slot entering) {
    if (Width == on_heap && held_ == slots_.size()) make_room(next_room());
    exchange(std::move(entering));
    held_ = lesser(held_ + 1, width());
    if (throws_exceptions && stale_) return last_answer();
    step({slots_.data(), slots_.data() + held_ - 1, nullptr, false, held_ - 1, held_, width()});
    steady_ = held_ == width();
    return results_at(held_ - 1, held_);
  }

  ORIEL_DETAIL_INLINE void step(const slot_ring<layout>& ring) {
    const auto step_all = [&]<std::size_t... I>(std::index_sequence<I...>) ORIEL_DETAIL_INLINE_LAMBDA {
      (get<I>(steppers_).step(slot_source<layout, I>{ring}), ...);
    };
    detail::on_failure([&]() ORIEL_DETAIL_INLINE_LAMBDA { step_all(places{}); }, [this] { mark_stale(); });
  }

  /// Joins what `of_leaf` gives for the place of each aggregator.
  ORIEL_DETAIL_INLINE results joined(auto of_leaf) const {
    auto found = [&]<std::size_t... I>(std::index_sequence<I...>) ORIEL_DETAIL_INLINE_LAMBDA {
      return std::tuple<result_t<Leaves>...>{of_leaf(std::integral_constant<std::size_t, I>{})...};
    }(places{});
    return detail::assemble<0>(shapes_, found);
  }

  ORIEL_DETAIL_INLINE results results_at(std::uint32_t at, std::uint32_t held) {
    const slot_ring<layout> ring{slots_.data(), nullptr, nullptr, false, at, held, width()};
    return joined([&]<std::size_t I>(std::integral_constant<std::size_t, I>) ORIEL_DETAIL_INLINE_LAMBDA {
      return get<I>(steppers_).template result<result_at<I>>(slot_source<layout, I>{ring},
                                                             frame_of(taken_, held));
    });
  }

  void mark_stale() {
    stale_ = true;
    steady_ = false;
  }

  [[no_unique_address]] pack<Shapes...> shapes_;
  pack<stepper_t<Leaves, Width>...> steppers_;
  std::uint64_t taken_ = 0;
  std::uint32_t width_;
  std::uint32_t held_ = 0;
  std::uint32_t next_ = 0;
  bool stale_ = false;   // the engines have missed a row
  bool steady_ = false;  // they have not, and the ring is full
  storage<slot, Width> slots_;
};

}  // namespace oriel::detail
