// Takes the rows of a chunk that come in order a run at a time, with the results of pushing each in turn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/bulk.hpp>
#include <oriel/live/bulk_results.hpp>
#include <oriel/live/chunk.hpp>
#include <oriel/live/gate.hpp>
#include <oriel/live/progress.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// The end of the rows from `row` on that the gate is sure to accept, and that need no sorting.
template <class Chunk>
std::size_t accepted_run(const gate& door, ticks latest, const Chunk& rows, std::size_t row, std::size_t end,
                         ticks through) {
  const ticks previous = larger(latest, door.shared.time);
  const std::uint64_t lead = lesser(door.allowed.max_ahead, door.allowed.max_lead);
  const auto lateness = static_cast<std::uint64_t>(door.allowed.lateness);
  if (door.flushed || previous < door.reportable.from || lead < lateness) return row;
  return rows.end_of_run(row, end, previous, lesser(through, door.reportable.through),
                         lead == highest<std::uint64_t> ? lead : lead - lateness);
}

/// Merges each run into the newest pane, as a batch call merges a window's rows.
template <class Core>
class pane_feeder {
 public:
  explicit pane_feeder(const Core& core) : core_(&core) {}

  /// Gives the end of the rows that it took, and of those that are to be pushed one by one after them.
  template <class Chunk>
  std::pair<std::size_t, std::size_t> take(gate& door, typename Core::state& key, const Chunk& rows,
                                           std::size_t row, const auto& /*deliver*/) const {
    if (key.hints.absorbs_before == first_tick) return {row, row};
    const std::size_t end =
        detail::accepted_run(door, key.latest(), rows, row, rows.size, key.hints.absorbs_before - 1);
    if (end - row < 4) return {row, end};
    const ticks mark = larger(door.shared.time, door.behind(rows.tick(end - 1)));
    std::size_t settled = rows.end_of_settled(row, end, mark);
    if (settled == row || mark >= key.hints.wakes_at) return {row, end};

    const progress work(*core_, key);
    work.absorb_waiting(mark);
    // A pane that has just been opened by the row before is made again as one run, which spares a join.
    const bool remakes = door.allowed.lateness == 0 && row > 0 && rows.tick(row - 1) == door.shared.time &&
                         key.store.newest_is_one_row() && key.store.latest() == door.shared.time;
    if (!detail::succeeds([&] { merge(key.store.newest(), rows, row, settled, remakes); })) return {row, end};
    door.shared.raise(mark);
    door.counters.accepted += settled - row;
    for (; settled < end; ++settled) {
      ++door.counters.accepted;
      work.accept(rows.tick(settled), core_->project(rows.value(settled)), mark);
    }
    return {end, end};
  }

 private:
  /// The pane changes only if nothing throws.
  template <class Chunk>
  void merge(pane<typename Core::layout>& newest, const Chunk& rows, std::size_t first, std::size_t last,
             bool remakes) const {
    auto parts = remakes ? decltype(newest.parts)() : newest.parts;
    const std::size_t from = remakes ? first - 1 : first;
    Core::layout::each([&](auto leaf) {
      const auto& plan = detail::get<leaf>(core_->leaves());
      const chunk_source<Chunk, std::remove_cvref_t<decltype(plan)>> source{rows, &plan};
      detail::append_rows(detail::get<leaf>(parts).all, plan, source, from, last);
      if constexpr (requires { detail::get<leaf>(parts).values; }) {
        for (std::size_t row = from; row < last; ++row) detail::get<leaf>(parts).count(source.cell(row));
      }
    });
    newest.parts = std::move(parts);
    newest.last = rows.tick(last - 1);
    newest.end += last - first;
  }

  const Core* core_;
};

/// Stores a block of rows, and has the batch engines compute the windows that it completes.
template <class Core>
class block_feeder {
  using state = typename Core::state;

 public:
  explicit block_feeder(const Core& core) : core_(&core) {}

  template <class Chunk>
  std::pair<std::size_t, std::size_t> take(gate& door, state& key, const Chunk& rows, std::size_t row,
                                           const auto& deliver) {
    const std::size_t block = lesser(bulk_frames<Core>::block_rows(key), rows.size - row);
    const std::size_t end = detail::accepted_run(door, key.latest(), rows, row, row + block, last_tick);
    // With a lateness, which runs of empty windows are too long depends on each step of the watermark.
    const bool steps_matter = door.allowed.lateness > 0 && !Core::per_row && key.cursor.keeps_key(0);
    if (!bulk_frames<Core>::repays(key, end - row) || !key.found.empty() || steps_matter) return {row, end};

    key.hints = {};
    if (!store(door, key, rows, row, end)) return {row, end};
    if (!bulk_) bulk_.emplace(*core_);
    const auto keep_the_rest = [&] {
      for (const frame& window : bulk_->frames().subspan(delivered_)) key.found.push(window);
    };
    for (bool more = true; more && key.found.empty();) {
      bulk_->clear();
      delivered_ = 0;
      detail::mending([&] { more = answer(door, key, larger<std::size_t>(end - row, 4096) + 1, deliver); },
                      keep_the_rest);
      keep_the_rest();
    }
    return {end, end};
  }

 private:
  /// Gives false, and takes no row, if a projection throws.
  template <class Chunk>
  bool store(gate& door, state& key, const Chunk& rows, std::size_t row, std::size_t end) const {
    const ticks mark = larger(door.shared.time, door.behind(rows.tick(end - 1)));
    const std::size_t settled = rows.end_of_settled(row, end, mark);
    if (settled == row) return false;
    // Those that wait are no later than the block, so they are all settled now.
    auto waiting = key.waiting;
    const std::size_t size = key.store.size();
    const ticks latest = key.store.latest();
    const auto add_all = [&] {
      while (!waiting.empty()) {
        auto next = waiting.take();
        key.store.append(core_->leaves(), next.time, std::move(*next.row));
      }
      key.store.append_all(*core_, rows, row, settled);
      for (std::size_t next = settled; next < end; ++next)
        waiting.push({rows.tick(next), {core_->project(rows.value(next))}});
    };
    if (!detail::succeeds(add_all)) {
      key.store.take_back(size, latest);
      return false;
    }
    key.waiting = std::move(waiting);
    door.counters.accepted += end - row;
    door.shared.raise(mark);
    return true;
  }

  /// If an aggregator throws, it delivers nothing, and the stream finds out which window is lost.
  bool answer(gate& door, state& key, std::size_t most, const auto& deliver) {
    awaited unused;
    const outlook ahead{door.shared.time, door.advanced, false};
    const bool more = bulk_->list(
        key, progress(*core_, key).timeline_of(ahead, unused, door.counters.skipped_windows), most);
    const std::span<const frame> frames = bulk_->frames();
    if (frames.empty()) return more;
    const auto compute = [&] {
      detail::require_reportable<Core>(frames.front());
      detail::require_reportable<Core>(frames.back());
      bulk_->compute(key, results_.room_for(frames.size()));
    };
    if (!detail::succeeds(compute)) return more;
    for (const frame& window : frames) {
      const ticks time = Core::per_row ? key.store.time_of(key.answered) : window.end;
      results_.give(delivered_, window.start, time, deliver);
      ++delivered_;
      ++key.answered;
    }
    return more;
  }

  const Core* core_;
  std::optional<bulk_frames<Core>> bulk_;
  bulk_results<typename Core::results> results_;
  std::size_t delivered_ = 0;
};

}  // namespace oriel::detail
