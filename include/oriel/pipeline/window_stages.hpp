// The stages that run a stream's windower: `aggregate`, `resample` and `rolling`.
#pragma once

#include <cstddef>
#include <oriel/live/make_operator.hpp>
#include <oriel/live/saved/described.hpp>
#include <oriel/live/saved/slices.hpp>
#include <oriel/pipeline/stage.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Spells a stage's window and aggregators, with the types that they store, and that of the rows that it
/// holds.
template <class Held>
void describe_stage(description& words, const char* name, const auto& definition) {
  const signature parts = detail::signature_of_definition<true>(definition);
  words(name, parts.window, parts.cursor, parts.row, parts.derived,
        detail::layout_of_type<true, false, Held>());
  for (const aggregator_signature& each : parts.aggregators) words(each.words, each.layout);
}

/// What these stages share.
template <class Definition>
class windowed : public stage_defaults {
 public:
  static constexpr bool holds_rows = true;
  /// Such a stage takes a cursor even where a ring would do, since only that can use the tuned code.
  static constexpr bool precomputes = precomputed<Definition, false>::is_used;

 protected:
  using windower_type = decltype(detail::windower_for<!precomputes, false>(std::declval<Definition>()));

  struct common_state {
    typename windower_type::state windows;
    std::size_t added = 0;    // since the last turn
    bool has_failed = false;  // a later stage threw on the result that the windower will offer again
  };

  explicit windowed(Definition given)
      : windower_(detail::windower_for<!precomputes, false>(std::move(given))) {}

  ORIEL_DETAIL_INLINE bool add_to(common_state& key, const auto& row) {
    if constexpr (precomputes) ++key.added;
    return windower_.add(key.windows, row.time, windower_.definition().project(row.first()));
  }

  /// Calls `take` exactly once with each final result.
  ORIEL_DETAIL_INLINE key_status take_results(common_state& key, turn& pass, auto take) {
    if constexpr (precomputes) windower_.precompute(key.windows, pass.now, std::exchange(key.added, 0));
    bool is_repeat = std::exchange(key.has_failed, false);
    auto take_once = [&](ticks start, ticks end, auto& results) ORIEL_DETAIL_INLINE_LAMBDA {
      if (std::exchange(is_repeat, false)) return;
      detail::on_failure([&]() ORIEL_DETAIL_INLINE_LAMBDA { take(start, end, results); },
                         [&] { key.has_failed = true; });
    };
    return windower_.advance(key.windows, pass.now, {}, take_once);
  }

  windower_type windower_;
};

/// Appends a frame's results to each row.
template <class Row, class Definition>
class rolling_stage : public windowed<Definition> {
  using base = windowed<Definition>;

 public:
  using output = extended_t<Row, typename Definition::results>;

  struct state : base::common_state {
    row_queue<Row> rows{};  // whose results are still to come
  };

  explicit rolling_stage(Definition given) : base(std::move(given)) {}

  [[nodiscard]] state start(bool /*keyed*/) const { return {{this->windower_.start()}}; }

  ORIEL_DETAIL_INLINE bool add(state& key, Row&& row, [[maybe_unused]] auto& emit) {
    if constexpr (may_answer) {
      if (this->windower_.answers_at_once()) return answer(key, row, emit);
    }
    this->add_to(key, row);
    key.rows.push(std::move(row));
    return true;
  }

  ORIEL_DETAIL_INLINE void advance(state& key, turn& pass, auto& emit) {
    if (counts_rows<typename Definition::policy_type> && key.rows.empty()) return pass.wait_for({});
    const auto take = [&](ticks /*start*/, ticks /*end*/, const auto& results) ORIEL_DETAIL_INLINE_LAMBDA {
      output row = key.rows.front().with_more(results);
      key.rows.pop();
      emit(std::move(row));
    };
    const auto drop_lost_row = [&] {
      if (key.rows.size() > unanswered(key.windows)) key.rows.pop();
    };
    pass.wait_for(detail::on_failure(
        [&]() ORIEL_DETAIL_INLINE_LAMBDA { return this->take_results(key, pass, take); }, drop_lost_row));
    pass.hold_at(key.rows.first_time());
  }

  void transfer(state& key, auto& archive) {
    detail::transfer_windows(this->windower_, key.windows, archive);
    key.rows.transfer(archive);
    archive(key.has_failed);
    archive.expect(key.rows.size() + (key.has_failed ? 1 : 0) == unanswered(key.windows));
  }

  void describe(description& words) const {
    detail::describe_stage<Row>(words, "rolling", this->windower_.definition());
  }

 private:
  static constexpr bool may_answer = answers_rows<typename base::windower_type> && !base::precomputes;

  ORIEL_DETAIL_NOINLINE bool answer(state& key, const Row& row, auto& emit) {
    auto cells = this->windower_.definition().project(row.first());
    return emit(row.with_more(this->windower_.answer(key.windows, row.time, std::move(cells), [](auto&) {})));
  }

  static std::size_t unanswered(const auto& windows) {
    if constexpr (requires { windows.ring; }) {
      return windows.other ? unanswered(*windows.other) : windows.unanswered.size();
    } else {
      return windows.store.size() - windows.answered;
    }
  }
};

/// The time of a window's last row. As its own path, it sees even the rows whose value is missing.
struct last_row_time {
  bool operator()(const auto& /*row*/) const { return true; }
  static ticks lift(auto time, bool /*cell*/) { return detail::to_ticks(time); }
  static ticks combine(ticks /*earlier*/, ticks later) { return later; }
  static ticks lower(ticks time) { return time; }
  static ticks empty_result() { return first_tick; }
  static void describe(auto& words) { words("last_row_time"); }
};

/// A definition whose last result is `last_row_time`.
template <class Time, class Cell, class Window, class... Given>
auto define_placed(const Window& window, const Given&... given) {
  using leaf = plan<Time, bool, last_row_time, last_row_time, false>;
  auto own = detail::make_plans<Time, Cell, policy_kind::window>(given...);
  auto plans = detail::plan_set_of(detail::joined(own.shapes, pack<leaf_shape>()),
                                   detail::joined(own.leaves, pack<leaf>({assignable(last_row_time{}), {}})));
  return live_definition<Time, Cell, Window, decltype(plans)>(window, std::move(plans));
}

/// Makes a row of the results of each window, or of each point of a grid.
template <class Row, class Definition>
class window_stage : public windowed<Definition> {
  using base = windowed<Definition>;
  using base::windower_;
  using results = typename Definition::results;
  static constexpr bool is_grid = Definition::kind == policy_kind::grid;
  static constexpr bool has_schedule = Definition::cursor_type::has_schedule;
  using span_type = std::conditional_t<is_grid, no_span, window_span>;
  using shown = std::make_index_sequence<std::tuple_size_v<results> - (is_grid ? 0 : 1)>;

  template <std::size_t... I>
  ORIEL_DETAIL_INLINE static auto row_of(ticks time, span_type span, results& all,
                                         std::index_sequence<I...> /*shown*/) {
    return staged_row<typename Row::time_type, span_type, std::tuple_element_t<I, results>...>{
        time, span, {std::move(std::get<I>(all))...}};
  }

 public:
  static constexpr bool merges_rows = !has_schedule && Definition::cursor_type::merges_rows;
  using output = decltype(row_of(0, {}, std::declval<results&>(), shown{}));

  struct state : base::common_state {
    ticks promised = first_tick;  // no later row is placed before this
    ticks expects_until = first_tick;
    bool has_begun = false;  // a key that has only right rows, or none that pass a filter, has no windows
  };

  explicit window_stage(Definition given)
      : base(std::move(given)), reportable_(windower_.definition().fresh_cursor().reportable()) {}

  [[nodiscard]] state start(bool keyed) const {
    return {{windower_.start()}, first_tick, first_tick, !keyed};
  }

  ORIEL_DETAIL_INLINE bool add(state& key, Row&& row, auto& /*emit*/) {
    if (!reportable_.holds(row.time)) [[unlikely]]
      fail_bound_overflow();
    const bool wakes = this->add_to(key, row);
    return !std::exchange(key.has_begun, true) || (wakes && row.time >= key.expects_until);
  }

  ORIEL_DETAIL_INLINE void advance(state& key, turn& pass, auto& emit) {
    const auto take = [&]([[maybe_unused]] ticks start, ticks end, results& all) ORIEL_DETAIL_INLINE_LAMBDA {
      expect_next(key, pass.now);
      if constexpr (is_grid) {
        emit(row_of(end, {}, all, shown{}));
      } else {
        key.promised = larger(key.promised, larger(place_of(end), std::get<shown::size()>(all)));
        emit(row_of(key.promised, {start, end, holds_end(key)}, all, shown{}));
      }
    };
    key_status status{key_status::kind::idle, first_tick};
    if (key.has_begun) status = this->take_results(key, pass, take);
    pass.skipped_windows += std::exchange(windower_.skipped_windows, 0);
    if (pass.now.finished) return;

    ticks end = windower_.earliest_result(key.windows);
    if (status.is == key_status::kind::idle && pass.now.watermark < key.expects_until) {
      status = {.time = key.expects_until - 1, .wants_rows = false};
      end = open_window(pass.now).end;
    }
    pass.wait_for(status);
    if (end != last_tick) {
      pass.hold_at(larger(key.promised, earliest_place(key, end)));
    } else if (!has_schedule && status.is != key_status::kind::idle &&
               lesser(status.time, status.advance) != last_tick) {
      pass.hold_at(key.promised);  // a cursor that holds no row, and yet waits, may give empty windows
    }
    key.promised = larger(key.promised, pass.now.watermark);
  }

  void transfer(state& key, auto& archive) {
    detail::transfer_windows(windower_, key.windows, archive);
    archive(key.has_failed, key.promised, key.expects_until, key.has_begun);
  }

  void describe(description& words) const {
    detail::describe_stage<nothing<0>>(words, is_grid ? "resample" : "aggregate", windower_.definition());
  }

 private:
  /// A key that has given a window most likely has rows in the next, so it waits for that one's end at once.
  /// This spares its first row a turn, and keeps the keys' timers in the order in which they give results.
  ORIEL_DETAIL_INLINE void expect_next([[maybe_unused]] state& key, [[maybe_unused]] const progress& now) {
    if constexpr (has_schedule && !Definition::reads_signal) {
      const ticks last = open_window(now).held.through;
      if (last < last_tick - 1) key.expects_until = last + 1;
    }
  }

  /// The first window of a schedule that has not closed. If there is none, it lies at the last tick.
  ORIEL_DETAIL_INLINE placement open_window([[maybe_unused]] const progress& now) {
    if constexpr (has_schedule) {
      const std::uint64_t number = windower_.slice_around(now.watermark).first_window;
      if (number < windower_.schedule().options().last) return windower_.schedule()[number];
    }
    return {last_tick, last_tick, {last_tick, last_tick}};
  }

  /// Of the window that is being given.
  ORIEL_DETAIL_INLINE bool holds_end([[maybe_unused]] const state& key) const {
    if constexpr (has_schedule) {
      const placement place = windower_.schedule()[key.windows.next];
      return place.held.through == place.end;
    }
    return false;
  }

  static ticks place_of(ticks end) {
    return is_grid ? end : larger(end, range_of<typename Row::time_type>.from + 1) - 1;
  }

  static ticks last_of_oldest_pane([[maybe_unused]] const auto& store) {
    if constexpr (merges_rows) return store.empty() ? first_tick : store[store.first_place()].last;
    return first_tick;
  }

  /// A window that its cursor has yet to find is not placed before the first row or pane that is held.
  static ticks earliest_place([[maybe_unused]] const state& key, ticks end) {
    if constexpr (!has_schedule) {
      if (key.windows.found.empty()) return larger(end, last_of_oldest_pane(key.windows.store));
    }
    return place_of(end);
  }

  tick_range reportable_;
};

}  // namespace oriel::detail
