#pragma once

#include <cstddef>
#include <oriel/container/box.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/query/subtotals.hpp>
#include <span>
#include <vector>

namespace oriel::detail {

template <class Held>
concept shows_panes = requires(const Held& held) { held.pane(0); };

/// The engine of a query for one key of a stream. It runs each statistic's own engine over each column, be it
/// held as rows or as panes. Rows are copied, so that those engines are compiled once, whatever the stream.
class set_engine {
 public:
  explicit set_engine(const statistic_slots& slots) : slots_(&slots) {}

  /// The results last until the next call.
  template <class Held>
  ORIEL_DETAIL_INLINE std::span<double> evaluate(const Held& held, const frame& window) {
    const bool is_known = !shows_panes<Held> && ahead_ && ahead_->is_next(window);
    if (!is_known) compute(held, window);
    return slots_->shown(results_.data() + (is_known ? slots_->all.size() * ahead_->taken++ : 0));
  }

  /// Computes many windows, one statistic at a time. An exact one takes the batch code. Any other takes a
  /// copy of its engine, and so has the bits that it would have had one window at a time.
  void prepare(const auto& rows, std::size_t most, auto list) {
    if (set().reads_signal) return;
    held_column column = follow(rows);
    box<run_ahead> run({std::vector<frame>(most), engines_});
    run->windows.resize(list(std::span(run->windows)));
    results_.grow_to(run->windows.size() * engines_.size());
    for (std::size_t slot = 0; slot < engines_.size() && !run->windows.empty(); ++slot) {
      const statistic& of = *slots_->all[slot].of;
      of.is_exact ? detail::evaluate_in_batch(of, aimed(column, slot), run->windows,
                                              {&results_[slot], engines_.size()})
                  : run->engines[slot]->evaluate(aimed(column, slot), run->windows,
                                                 {&results_[slot], engines_.size()});
    }
    ahead_ = std::move(run);
  }

  template <class Held>
  ORIEL_DETAIL_INLINE bool ready(const Held& held, const frame& window, const timeline auto& times) {
    if (!set().reads_signal) return true;
    held_column column = follow(held);
    for (std::size_t slot = 0; slot < engines_.size(); ++slot) {
      if (!engines_[slot]->ready(aimed(column, slot), window, settling_timeline(&times))) return false;
    }
    return true;
  }

  template <class Held>
  void release(const Held& held, std::size_t end) {
    if (!set().releases && !ahead_) return;
    held_column column = follow(held);
    for (std::size_t slot = 0; slot < engines_.size(); ++slot)
      engines_[slot]->release(aimed(column, slot), end);
  }

  [[nodiscard]] ticks matters_until() const {
    ticks time = first_tick;
    for (const owned_engine& each : engines_) time = larger(time, each->matters_until());
    return time;
  }

  [[nodiscard]] std::size_t taken() const {
    if (columns_.empty()) return 0;
    std::size_t row = highest<std::size_t>;
    for (const owned_engine& each : engines_) row = came_too_late(*each) ? row : lesser(row, each->taken());
    return row == highest<std::size_t> ? columns_.front().last() : row;
  }

  void reserve(std::size_t rows) {
    start();
    for (ring<query_row>& each : columns_) each.reserve(rows);
    for (owned_engine& each : engines_) each->reserve(rows);
  }

  template <class Held>
  void serialize(const Held& held, auto& archive) {
    held_column column = follow(held);
    for (std::size_t slot = 0; slot < engines_.size(); ++slot)
      archive.part_of(slot, [&] { engines_[slot]->transfer(aimed(column, slot), archive); });
    archive.end_parts();
  }

  live_engine& of_slot(std::size_t slot) {
    start();
    return *engines_[slot];
  }

 private:
  struct run_ahead {
    std::vector<frame> windows;
    std::vector<owned_engine> engines;  // as they will be after the last window
    std::size_t taken = 0;

    [[nodiscard]] bool is_next(const frame& window) const {
      return taken < windows.size() && windows[taken].first == window.first &&
             windows[taken].last == window.last;
    }
  };

  [[nodiscard]] const statistic_set& set() const { return *slots_->set; }

  /// For a frame that only grows: whether `migrate` added its statistic after the first rows had gone.
  [[nodiscard]] bool came_too_late(const live_engine& engine) const {
    return !columns_.empty() && engine.taken() < columns_.front().first();
  }

  template <class Held>
  void compute(const Held& held, const frame& window) {
    results_.grow_to(slots_->all.size());
    double* out = results_.data();
    if constexpr (shows_panes<Held>) {
      // Most keys never have a window of two panes, and so need no engines.
      if (window.last - window.first <= 1 && set().merges && !set().reads_signal) {
        for (std::size_t slot = 0; const statistic_slots::slot& each : slots_->all)
          *out++ = each.of->finish(
              window.first == window.last ? nullptr : held.pane(window.first).find(slot++), window);
        return;
      }
    }
    held_column column = follow(held);
    for (std::size_t slot = 0; owned_engine & each : engines_) {
      out[slot] = missing<double>();
      if (!column.only_grows || !came_too_late(*each))
        each->evaluate(aimed(column, slot), {&window, 1}, {out + slot, 1});
      ++slot;
    }
  }

  ORIEL_DETAIL_INLINE const held_column& aimed(held_column& column, std::size_t slot) const {
    column.slot = slot;
    if (!columns_.empty()) column.rows = &columns_[slots_->all[slot].column];
    return column;
  }

  template <shows_panes Panes>
  ORIEL_DETAIL_INLINE held_column follow(const Panes& panes) {
    start();
    const auto find = [](const void* held, std::size_t place, std::size_t slot) {
      return static_cast<const Panes*>(held)->pane(place).find(slot);
    };
    return {.first = panes.oldest(), .last = panes.size(), .panes = &panes, .find = find};
  }

  template <class Rows>
  ORIEL_DETAIL_INLINE held_column follow(const Rows& rows) {
    start();
    if (ahead_) [[unlikely]]
      catch_up();
    for (std::size_t column = 0; ring<query_row> & copy : columns_) {
      copy.drop_before(rows.oldest());
      copy.push_each(rows.size() - copy.last(), [&, first = copy.last()](std::size_t number) {
        return query_row{to_ticks(rows.time(first + number)), rows.cell(first + number)[column]};
      });
      copy.prefetch(copy.last() + 3);
      ++column;
    }
    return {rows.oldest(), rows.size(), rows.only_grows()};
  }

  /// Brings the engines to the last prepared window that was taken. A sink that throws leaves some.
  ORIEL_DETAIL_NOINLINE void catch_up() {
    box<run_ahead> run = std::move(ahead_);
    if (run->taken == run->windows.size()) return engines_.swap(run->engines);
    held_column column{columns_.front().first(), columns_.front().last()};
    double unused = 0;
    for (std::size_t slot = 0; slot < engines_.size(); ++slot)
      engines_[slot]->evaluate(aimed(column, slot), std::span(run->windows).first(run->taken), {&unused, 0});
  }

  ORIEL_DETAIL_INLINE void start() {
    if (engines_.empty()) [[unlikely]]
      engines_ = make_engines();
  }

  ORIEL_DETAIL_NOINLINE std::vector<owned_engine> make_engines() {
    if (slots_->use != engine_use::panes) columns_.resize(slots_->width);
    std::vector<owned_engine> made(slots_->all.size());
    for (std::size_t slot = 0; slot < made.size(); ++slot)
      made[slot] = slots_->all[slot].of->make_live_engine(slots_->use);
    return made;
  }

  const statistic_slots* slots_;
  std::vector<owned_engine> engines_;
  std::vector<ring<query_row>> columns_;
  heap_array<double> results_;  // one for each slot, of each window in turn
  box<run_ahead> ahead_;
};

}  // namespace oriel::detail
