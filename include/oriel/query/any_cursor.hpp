// A cursor, and a schedule, that are chosen at run time.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/protocol/cursor.hpp>
#include <oriel/protocol/schedule.hpp>
#include <span>
#include <utility>
#include <variant>

namespace oriel::detail {

/// Unlike `std::visit`, this is inlined, so a frame stays in registers.
template <std::size_t Index = 0, class Variant>
ORIEL_DETAIL_INLINE auto visit_held(Variant& held, auto ask) {
  if constexpr (Index + 1 < std::variant_size_v<Variant>) {
    if (held.index() != Index) return detail::visit_held<Index + 1>(held, ask);
  }
  return ask(*std::get_if<Index>(&held));
}

template <window_schedule... Schedules>
struct one_of_schedules {
  static constexpr bool overlaps = true;
  bool points;
  std::variant<Schedules...> held;

  [[nodiscard]] std::uint64_t size() const {
    return detail::visit_held(held, [](const auto& each) { return each.size(); });
  }
  ORIEL_DETAIL_NOINLINE placement operator[](std::uint64_t number) const {
    return detail::visit_held(held, [&](const auto& each) { return each[number]; });
  }
  [[nodiscard]] ORIEL_DETAIL_NOINLINE std::uint64_t ended_before(ticks time) const {
    return detail::visit_held(held, [&](const auto& each) { return each.ended_before(time); });
  }
  [[nodiscard]] ORIEL_DETAIL_NOINLINE std::uint64_t begun_by(ticks time) const {
    return detail::visit_held(held, [&](const auto& each) { return each.begun_by(time); });
  }
  [[nodiscard]] tick_range reportable() const {
    return detail::visit_held(held, [](const auto& each) { return each.reportable(); });
  }
};

/// Holds any one of the cursors, and answers for the members that it lacks.
template <window_cursor... Cursors>
class one_of_cursors {
 public:
  template <class Cursor>
  static constexpr bool holds = (std::same_as<Cursor, Cursors> || ...);

  template <class Cursor>
    requires holds<Cursor>
  explicit one_of_cursors(Cursor cursor) : cursor_(std::move(cursor)) {}

  /// The same cursor as one of fewer, if it is among them.
  template <class Fewer>
  [[nodiscard]] std::optional<Fewer> as() const {
    const auto narrow = [&]<class Cursor>([[maybe_unused]] const Cursor& cursor) -> std::optional<Fewer> {
      if constexpr (Fewer::template holds<Cursor>) return Fewer(cursor);
      return std::nullopt;
    };
    return detail::visit_held(cursor_, narrow);
  }

  ORIEL_DETAIL_INLINE std::optional<frame> next(const timeline auto& rows) {
    return detail::visit_held(cursor_,
                              [&](auto& cursor) ORIEL_DETAIL_INLINE_LAMBDA { return cursor.next(rows); });
  }
  [[nodiscard]] std::size_t oldest() const {
    return detail::visit_held(cursor_, [](const auto& cursor) { return cursor.oldest(); });
  }

  [[nodiscard]] auto schedule() const
    requires(provides::schedule<Cursors> && ...)
  {
    using any = one_of_schedules<decltype(std::declval<const Cursors&>().schedule().windows)...>;
    const auto widen = [](const auto& cursor) {
      const auto own = cursor.schedule();
      return scheduled_windows<any>{{own.windows.points, own.windows}, own.options};
    };
    return detail::visit_held(cursor_, widen);
  }

  [[nodiscard]] ticks merges_through(const timeline auto& rows) const
    requires(provides::merges_through<Cursors> && ...)
  {
    return detail::visit_held(cursor_, [&](const auto& cursor) { return cursor.merges_through(rows); });
  }
  [[nodiscard]] bool keeps_key() const {
    return ask(cursor_, false, [](const provides::keeps_key auto& c) { return c.keeps_key(); });
  }
  [[nodiscard]] bool only_grows() const {
    return ask(cursor_, false, [](const provides::only_grows auto& c) { return c.only_grows(); });
  }
  [[nodiscard]] tick_range reportable() const {
    return ask(cursor_, tick_range{}, [](const provides::reportable auto& c) { return c.reportable(); });
  }
  [[nodiscard]] ticks reach_back() const {
    return ask(cursor_, last_tick, [](const provides::reach_back auto& c) { return c.reach_back(); });
  }
  [[nodiscard]] window_count count_windows(const timeline auto& rows, bool exact) const {
    return ask(cursor_, window_count{},
               [&](const provides::count_windows auto& c) { return c.count_windows(rows, exact); });
  }

  std::size_t list_windows(const timeline auto& rows, std::span<frame> out) {
    return ask(cursor_, std::size_t{0},
               [&](provides::list_windows auto& c) { return c.list_windows(rows, out); });
  }

  void serialize(auto& archive) {
    detail::visit_held(cursor_, [&](auto& cursor) { archive(cursor); });
  }

 private:
  template <class Answer, class Question>
  ORIEL_DETAIL_INLINE static Answer ask(auto& held, Answer otherwise, Question question) {
    return detail::visit_held(held, [&]<class Cursor>([[maybe_unused]] Cursor& cursor) -> Answer {
      if constexpr (std::invocable<Question, Cursor&>) return question(cursor);
      return otherwise;
    });
  }

  std::variant<Cursors...> cursor_;
};

}  // namespace oriel::detail
