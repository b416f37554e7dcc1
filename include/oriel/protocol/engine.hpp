// The form of aggregator that brings its own engine, and so reads the rows themselves.
#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/core/time.hpp>
#include <oriel/protocol/aggregator.hpp>
#include <oriel/protocol/saving.hpp>
#include <oriel/protocol/window.hpp>
#include <span>
#include <utility>

namespace oriel {
namespace detail {

/// Stands for the rows that an engine is shown: those numbered from `oldest()` up to `size()`.
template <class Cell, class Time>
struct any_rows {
  [[nodiscard]] std::size_t size() const { return cells.size(); }
  [[nodiscard]] std::size_t oldest() const { return 0; }
  [[nodiscard]] Time time(std::size_t /*row*/) const { return {}; }
  /// It may be missing.
  [[nodiscard]] const Cell& cell(std::size_t row) const { return cells[row]; }
  /// Whether every frame starts at row 0.
  [[nodiscard]] bool only_grows() const { return false; }
  std::span<const Cell> cells;
};

template <class Aggregator>
using made_engine_t = decltype(std::declval<const Aggregator&>().make_engine());

template <class Aggregator, class Cell, class Time>
concept makes_engine = std::copyable<made_engine_t<Aggregator>> &&
                       requires(made_engine_t<Aggregator> engine, const any_rows<Cell, Time>& rows,
                                const frame& window) { engine.evaluate(rows, window); };

}  // namespace detail

/// `make_engine` gives an object for each key, whose `evaluate(rows, frame)` is called for each window in
/// turn.
template <class Aggregator, class Value, class Time = ticks>
concept engine_aggregator = detail::makes_engine<detail::bound_t<Aggregator, Value, Time>, Value, Time>;

namespace provides {

// Of an engine.

/// Computes a run of frames of a batch call, in place of `evaluate`.
template <class Engine, class Rows, class Frames, class Result>
concept evaluate_all = requires(Engine engine, const Rows& rows, const Frames& frames, Result* results) {
  engine.evaluate_all(rows, frames, results);
};

/// Whether no row still to come can change the window's result. It makes the aggregator time-weighted.
template <class Engine, class Rows>
concept ready = requires(Engine engine, const Rows& rows, const frame& window, detail::any_timeline times) {
  { engine.ready(rows, window, times) } -> std::same_as<bool>;
};

/// `push_all` has added many rows. `list(frames)` writes the next windows in a span, and counts them.
template <class Engine, class Rows>
concept prepare = requires(Engine engine, const Rows& rows, std::size_t (*list)(std::span<frame>)) {
  engine.prepare(rows, std::size_t{}, list);
};

/// A stream is about to drop the rows before this one.
template <class Engine, class Rows>
concept release = requires(Engine engine, const Rows& rows, std::size_t end) { engine.release(rows, end); };

/// Where frames only grow: the first row that it will read again.
template <class Engine>
concept taken = requires(const Engine& engine) {
  { engine.taken() } -> std::same_as<std::size_t>;
};

/// The last time at which it matters that there were the rows that it has been told to `release`.
template <class Engine>
concept matters_until = requires(const Engine& engine) {
  { engine.matters_until() } -> std::same_as<ticks>;
};

// Of the aggregator.

/// What it keeps of a pane. Where a stream holds panes, its engine is shown those in place of rows.
template <class Aggregator, class Rows>
concept pane = std::semiregular<typename Aggregator::pane> &&
               requires(const Aggregator& aggregator, typename Aggregator::pane& kept, const Rows& rows,
                        std::size_t row) {
                 aggregator.add(kept, rows, row, row);
                 aggregator.merge(kept, std::as_const(kept));
               };

/// Whether a row would change no pane.
template <class Aggregator, class Cell>
concept ignores = requires(const Aggregator& aggregator, const Cell& cell) {
  { aggregator.ignores(cell) } -> std::same_as<bool>;
};

/// Whether `ready` may ever be false, for one that learns that only at run time.
template <class Aggregator>
concept waits = requires(const Aggregator& aggregator) {
  { aggregator.waits() } -> std::same_as<bool>;
};

/// Whether no window looks past this row for a sample: of one part, or of any if there is no such part. By
/// default that is so of any row that is not ignored.
template <class Aggregator, class Cell>
concept is_sample = requires(const Aggregator& aggregator, const Cell& cell, std::size_t part) {
  { aggregator.is_sample(cell, part) } -> std::same_as<bool>;
};

/// It is made of parts that `migrate` can add and remove, and has `hide(result, part)` too.
template <class Aggregator>
concept describe_parts =
    requires(const Aggregator& aggregator) { aggregator.describe_parts(detail::any_archive{}); };

}  // namespace provides
}  // namespace oriel
