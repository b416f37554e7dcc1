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
#include <oriel/live/core.hpp>
#include <oriel/live/slots.hpp>
#include <oriel/window/rows.hpp>
#include <tuple>
#include <utility>

namespace oriel::detail {

/// Whether its result is the same however the rows are numbered.
template <class Plan>
concept ignores_bounds = Plan::form == aggregator_form::rank || Plan::form == aggregator_form::incremental ||
                         (Plan::form == aggregator_form::mergeable &&
                          lowers_state<typename Plan::aggregator_type, typename merged<Plan>::state_type>);

template <class Core, std::size_t Width, class Plans = typename Core::plans_type>
class last_rows;

/// The rows of `rows::trailing`, in a ring, and their engines. Unless `Width` is `on_heap`, all of it lies in
/// this object.
template <class Core, std::size_t Width, class... Shapes, class... Leaves>
class last_rows<Core, Width, plan_set<pack<Shapes...>, Leaves...>> {
  using layout = typename Core::layout;
  using slot = row_slot<layout>;
  using places = std::index_sequence_for<Leaves...>;

 public:
  using core_type = Core;
  using lent_engines = nothing<0>;
  static constexpr std::size_t widest = (std::min)({detail::widest_stepped<Leaves>()...});

  ORIEL_DETAIL_INLINE constexpr last_rows(const typename Core::plans_type& plans, std::size_t width)
      : shapes_(plans.shapes),
        steppers_(steppers_for(plans, places{})),
        width_(static_cast<std::uint32_t>(width)) {
    if constexpr (Width != on_heap) make_room(Width);
  }

  [[nodiscard]] Core core() const { return {rows::trailing(width()), plans()}; }
  [[nodiscard]] last_rows blank() const { return {plans(), width()}; }
  [[nodiscard]] std::uint64_t size() const { return taken_; }
  [[nodiscard]] ticks latest() const { return taken_ == 0 ? first_tick : slot::tick_of(latest_); }
  void reserve(integer auto rows) { make_room(lesser<std::size_t>(count_of(rows, "reserve"), width())); }

  /// If an aggregator throws, the row stays in later frames.
  ORIEL_DETAIL_INLINE typename Core::results answer(ticks time, const typename Core::row_type& value) {
    slot entering = steppers_.apply([&](const auto&... each) ORIEL_DETAIL_INLINE_LAMBDA {
      return slot::of(time, layout::project(pack<const Leaves&...>(each.plan()...), no_reader{}, value));
    });
    if (!steady_) [[unlikely]]
      return answer_unsteadily(std::move(entering));
    const std::uint32_t at = next_;
    const slot leaving = exchange(std::move(entering));
    step({slots_.data(), &leaving, true, at, width(), width()});
    return results_at(at, width());
  }

  /// The ends of a block are pushed one by one, so it must be many times as long as the frame.
  [[nodiscard]] std::size_t block_rows() const {
    return larger<std::size_t>(16'384, std::size_t{64} * width());
  }

  /// Has the batch engines compute the frames that lie wholly in the block. False if it took no row.
  bool take_block(lent_engines& /*engines*/, const auto& chunk, std::size_t row, std::size_t end,
                  const auto& out, auto take_singly) {
    if constexpr ((ignores_bounds<Leaves> && ...)) {
      const std::size_t edge = width() - 1;
      if (end - row < 4 * edge + 256) return false;
      const auto compute = [&] {
        const row_frames frames{{-static_cast<std::int64_t>(edge), 0}, row + edge, end - row - edge, end};
        call_engines<row_frames, typename Core::plans_type>(plans()).fill(
            chunk.first(end), frames, false,
            std::apply([&](auto*... each) { return std::tuple{each + edge...}; }, out));
      };
      if (!detail::succeeds(compute)) return false;
      take_singly(row + edge);
      make_room(width());
      taken_ += end - row - edge - width();  // `append` counts the others
      held_ = next_ = 0;
      for (std::size_t next = end - width(); next < end; ++next)
        append(slot::of(chunk.tick(next), layout::project(leaves(), no_reader{}, chunk.value(next))));
      replay();
      return true;
    } else {
      return false;
    }
  }

  /// The bytes are those of `transfer_state`: the rows that the next frame keeps, and none that waits.
  template <class Archive>
  void transfer(Archive& archive) {
    const std::uint32_t kept = lesser(held_, width() - 1);
    ticks last = latest();
    std::uint64_t first = taken_ - kept;
    archive(last, first);
    const std::size_t count = archive.length(kept);
    archive.expect(first < highest<std::uint64_t> / 8 && count <= width() &&
                   (first == 0 || count + 1 >= width()));
    for (std::size_t number = 0; number < count; ++number) {
      auto [time, cells] =
          (Archive::loading ? slot{} : slots_.data()[(next_ + width() - kept + number) % width()]).saved();
      archive.element(time, cells);
      if constexpr (Archive::loading) {
        const slot read = slot::of(slot::tick_of(time), *cells);
        archive.expect((number == 0 || slot::tick_of(latest_) <= read.tick()) && read.tick() <= last &&
                       slot::is_time(read.tick()));
        append(read);
      }
    }
    if constexpr (Archive::loading) {
      taken_ = first + count;
      latest_ = slot::kept(last);
      detail::succeeds([&] { replay(); });
    }
    ticks advanced = first_tick;
    std::uint64_t answered = taken_;
    std::uint64_t cursor = taken_;
    archive.expect(archive.length(0) == 0);
    archive(advanced, answered, cursor);
    archive.expect(archive.length(0) == 0);
    archive.expect(answered == taken_ && cursor == taken_);
  }

 private:
  template <std::size_t... I>
  ORIEL_DETAIL_INLINE static constexpr auto steppers_for(const auto& plans,
                                                         std::index_sequence<I...> /*places*/) {
    return pack<stepper_t<Leaves, Width>...>(stepper_t<Leaves, Width>(detail::get<I>(plans.leaves))...);
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE constexpr std::uint32_t width() const {
    return Width == on_heap ? width_ : static_cast<std::uint32_t>(Width);
  }

  [[nodiscard]] auto leaves() const {
    return steppers_.apply([](const auto&... each) { return pack<Leaves...>(each.plan()...); });
  }
  [[nodiscard]] typename Core::plans_type plans() const { return {shapes_, leaves()}; }

  constexpr void make_room(std::size_t rows) {
    steppers_.apply([&](auto&... each) { (each.reserve(rows, width()), ...); });
    slots_.grow_to(rows);
  }

  /// Gives the row that was in the next slot.
  ORIEL_DETAIL_INLINE slot exchange(slot entering) {
    const std::uint32_t at = next_;
    next_ = at + 1 == width() ? 0 : at + 1;
    ++taken_;
    latest_ = entering.time;
    return std::exchange(slots_.data()[at], std::move(entering));
  }

  /// Stores a row, and does not tell the engines.
  void append(slot row) {
    if (Width == on_heap && held_ == slots_.size()) make_room(lesser(larger(2 * held_, 16), width()));
    exchange(std::move(row));
    held_ = lesser(held_ + 1, width());
  }

  ORIEL_DETAIL_NOINLINE typename Core::results answer_unsteadily(slot entering) {
    append(std::move(entering));
    if (throws_exceptions && stale_) {
      replay();
    } else {
      step({slots_.data(), nullptr, false, held_ - 1, held_, width()});
      steady_ = held_ == width();
    }
    return results_at(held_ - 1, held_);
  }

  ORIEL_DETAIL_INLINE void step(const slot_ring<layout>& ring) {
    const auto step_all = [&]<std::size_t... I>(std::index_sequence<I...>) ORIEL_DETAIL_INLINE_LAMBDA {
      (get<I>(steppers_).step(slot_source<layout, I>{ring}), ...);
    };
    detail::mending([&]() ORIEL_DETAIL_INLINE_LAMBDA { step_all(places{}); }, [this] { mark_stale(); });
  }

  ORIEL_DETAIL_INLINE typename Core::results results_at(std::uint32_t at, std::uint32_t held) {
    const slot_ring<layout> ring{slots_.data(), nullptr, false, at, held, width()};
    const auto first = static_cast<ticks>(taken_ - held);
    const frame window{static_cast<std::size_t>(first), static_cast<std::size_t>(taken_), first, first};
    auto found = [&]<std::size_t... I>(std::index_sequence<I...>) ORIEL_DETAIL_INLINE_LAMBDA {
      return std::tuple<result_t<Leaves>...>{
          get<I>(steppers_).template result<result_t<Leaves>>(slot_source<layout, I>{ring}, window)...};
    }(places{});
    return detail::assemble<0>(shapes_, found);
  }

  void mark_stale() {
    stale_ = true;
    steady_ = false;
  }

  /// Starts the engines afresh, from the rows held.
  ORIEL_DETAIL_COLD void replay() {
    mark_stale();
    std::reverse(slots_.data(), slots_.data() + next_);
    std::reverse(slots_.data() + next_, slots_.data() + held_);
    std::reverse(slots_.data(), slots_.data() + held_);
    next_ = held_ % width();
    steppers_.apply([](auto&... each) { (each.restart(), ...); });
    if (slots_.size() > 0) make_room(slots_.size());
    for (std::uint32_t at = 0; at < held_; ++at) step({slots_.data(), nullptr, false, at, at + 1, width()});
    stale_ = false;
    steady_ = held_ == width();
  }

  [[no_unique_address]] pack<Shapes...> shapes_;
  pack<stepper_t<Leaves, Width>...> steppers_;
  std::uint64_t taken_ = 0;
  [[no_unique_address]] typename slot::kept_time latest_{};
  std::uint32_t width_;
  std::uint32_t held_ = 0;
  std::uint32_t next_ = 0;
  bool stale_ = false;   // the engines have missed a row
  bool steady_ = false;  // they have not, and the ring is full
  storage<slot, Width> slots_;
};

}  // namespace oriel::detail
