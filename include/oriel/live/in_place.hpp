// Where windows are short, keeping track of each would cost more than computing it. So those that lie inside
// a chunk are listed and computed where their rows are, as a batch call does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/core/exceptions.hpp>
#include <oriel/engine/call_engines.hpp>
#include <oriel/live/bulk_results.hpp>
#include <oriel/live/chunk.hpp>
#include <oriel/live/gate.hpp>
#include <oriel/live/sink.hpp>
#include <oriel/live/timeline.hpp>
#include <oriel/window/search.hpp>
#include <span>
#include <utility>
#include <vector>

namespace oriel::detail {

template <class Core>
concept computes_in_place = !Core::per_row && !Core::layout::cursor_reads;

template <class Core, class Chunk>
class in_place_feeder {
  using state = typename Core::state;

 public:
  static constexpr std::size_t most_held = 256;
  static constexpr std::size_t block = 4096;

  in_place_feeder(const Core& core, const Chunk& rows) : core_(&core), rows_(rows) {}

  /// Whether all that `key` holds can be read again in the chunk, whose rows `[from, row)` it took in order.
  [[nodiscard]] bool can_start(const state& key, std::size_t from, std::size_t row) const {
    const std::size_t held = key.store.size() - key.store.oldest();
    return held < lesser(row - from, most_held) && key.found.empty() && key.waiting.empty() &&
           !key.cursor.only_grows() && is_sample(row - held - 1);
  }

  /// Takes rows from `row` on, up to `end`, and gives the end of those taken. If anything but the sink
  /// throws, it takes none.
  std::size_t take(gate& door, state& key, std::size_t row, std::size_t end, const auto& deliver) {
    shift_ = key.store.size() - row;
    auto cursor = key.cursor;
    std::uint64_t skipped = door.counters.skipped_windows;
    std::size_t complete = 0;
    typename Core::store_type rest;
    const auto compute = [&] {
      while (end > row && !is_sample(end - 1)) --end;  // so that each window has its next sample
      if (end == row) return;
      complete = list(cursor, end, door.advanced, skipped);
      if (!engines_) engines_.emplace(core_->plans());
      engines_->forget();
      if (complete > 0)
        engines_->fill(rows_.first(end), std::span<const frame>(frames_).first(complete), false,
                       results_.room_for(complete));
      rest = stored(key, first_needed(cursor, complete), end);
    };
    if (!detail::succeeds(compute) || end == row) return row;

    std::size_t given = 0;
    const auto commit = [&] {
      if (given < complete) rest = stored(key, first_needed(cursor, given), end);
      key.found.reserve(frames_.size() - given);
      for (const frame& window : std::span(frames_).subspan(given))
        key.found.push({window.first + shift_, window.last + shift_, window.start, window.end});
      key.store = std::move(rest);
      key.cursor = cursor;
      key.answered += given;
      core_->restart_engines(key);
      door.counters.accepted += end - row;
      door.counters.skipped_windows = skipped;
      door.shared.raise(rows_.tick(end - 1));
    };
    const auto deliver_all = [&] {
      for (; given < complete; ++given)
        results_.give(given, frames_[given].start, frames_[given].end, deliver);
    };
    detail::mending(deliver_all, commit);
    commit();
    return end;
  }

 private:
  /// The chunk's times, under the numbers that the cursor knows its rows by.
  struct numbered_times {
    Chunk rows;
    std::size_t shift;
    std::size_t count;

    [[nodiscard]] std::size_t size() const { return count; }
    ticks operator[](std::size_t row) const { return time_of(row); }
    [[nodiscard]] ticks time_of(std::size_t row) const { return rows.tick(row - shift); }
    /// This block's times were read when their order was checked, so it asks for the next one's.
    void prefetch_ahead(std::size_t row) const { detail::prefetch_ahead(rows.times, row - shift + block); }
    [[nodiscard]] std::size_t first_after(std::size_t row, ticks time, std::size_t /*count*/) const {
      return detail::search_after(*this, lesser(row, count), time);
    }
  };

  /// For every aggregator of the signal.
  [[nodiscard]] bool is_sample([[maybe_unused]] std::size_t row) const {
    bool all = true;
    Core::layout::each([&](auto leaf) {
      [[maybe_unused]] const auto& plan = detail::get<leaf>(core_->leaves());
      if constexpr (std::remove_cvref_t<decltype(plan)>::reads_signal)
        all = all && detail::takes(plan, plan.path(rows_.value(row)));
    });
    return all;
  }

  /// Lists windows by their rows in the chunk, and counts those that no later sample can change.
  std::size_t list(typename Core::cursor_type& cursor, std::size_t end, ticks advanced,
                   std::uint64_t& skipped) {
    const ticks latest = rows_.tick(end - 1);
    const numbered_times times{rows_, shift_, end + shift_};
    awaited unused;
    const live_timeline<numbered_times> timeline{&times,   times.count, latest,  false,
                                                 advanced, latest,      &unused, &skipped};
    frames_.clear();
    frames_.reserve(most_held);
    while (frames_.size() <= block) {
      std::optional<frame> found = cursor.next(timeline);
      if (!found) break;
      detail::require_reportable<Core>(*found);
      frames_.push_back({found->first - shift_, found->last - shift_, found->start, found->end});
      if (Core::reads_signal && (found->end >= latest || found->last == times.count))
        return frames_.size() - 1;
    }
    return frames_.size();
  }

  /// Once `given` windows have been delivered.
  [[nodiscard]] std::size_t first_needed(const typename Core::cursor_type& cursor, std::size_t given) const {
    return given < frames_.size() ? frames_[given].first : cursor.oldest() - shift_;
  }

  /// A store of the chunk's rows `[first, end)`, each of which is a pane if it has panes.
  [[nodiscard]] typename Core::store_type stored(const state& key, std::size_t first, std::size_t end) const {
    typename Core::store_type store;
    store.reserve(larger(larger(key.store.capacity(), end - first), 1));
    store.restart(rows_.tick(first - 1), first + shift_);
    Core::layout::each([&](auto leaf) {
      using plan_type = std::tuple_element_t<leaf, typename Core::layout::plans>;
      if constexpr (plan_type::reads_signal) {
        const plan_type& plan = detail::get<leaf>(core_->leaves());
        auto& sample = detail::get<leaf>(store.dropped).emplace();
        std::size_t row = first - 1;
        while (!detail::read_sample<true>(plan, chunk_source<Chunk, plan_type>{rows_, &plan}, row, sample))
          --row;
      }
    });
    for (std::size_t row = first; row < end; ++row)
      store.append(core_->leaves(), rows_.tick(row), core_->project(rows_.value(row)));
    return store;
  }

  const Core* core_;
  Chunk rows_;
  std::size_t shift_ = 0;  // a row's number less its place in the chunk, modulo the range of the type
  std::vector<frame> frames_;
  std::optional<call_engines<listed_frames, typename Core::plans_type>> engines_;
  bulk_results<typename Core::results> results_;
};

}  // namespace oriel::detail
