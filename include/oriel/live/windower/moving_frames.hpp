// The three ways in which a moving window holds its frame. Each has `project`, `answer`, `peek`, `take_run`
// and `reserve` as `last_rows` does, and is stored as the state of a cursor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/container/box.hpp>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/saved/ring.hpp>
#include <oriel/live/windower/cursor_windower.hpp>
#include <utility>

namespace oriel::detail {

/// Any frame. Its cursor is asked about each row as if that were the last.
template <class Definition>
class cursor_frame {
  using cells = typename Definition::cells;
  using results = typename Definition::results;
  using store_type = typename cursor_state<Definition>::store_type;

 public:
  using definition_type = Definition;

  explicit cursor_frame(Definition given) : definition_(std::move(given)), key_(definition_) {
    require(!key_.cursor.looks_ahead(),
            "a moving window answers at once, so its frame cannot reach past the row; use a trailing frame, "
            "or make_stream");
  }

  [[nodiscard]] const Definition& definition() const { return definition_; }
  [[nodiscard]] std::uint64_t size() const { return key_.store.size(); }
  [[nodiscard]] cells project(const typename Definition::row_type& value) const {
    return definition_.project(value);
  }
  void reserve(std::size_t rows) { key_.reserve(lesser(rows, highest<std::size_t> / 4) + 2); }

  /// If an aggregator throws, the row stays in later frames.
  ORIEL_DETAIL_INLINE results answer(ticks time, cells row) {
    key_.store.append(time, std::move(row));
    return answer_next(time);
  }

  [[nodiscard]] results peek(ticks time, cells row) const {
    if constexpr (Definition::layout::all_fold && !Definition::reads_signal) {
      const with_next_row rows{&key_.store, time, &row};
      auto cursor = key_.cursor;
      const frame window = detail::frame_of_last(cursor, rows, rows.size(), time);
      return definition_.results_of([&](auto leaf) {
        const row_source<typename Definition::layout, leaf, with_next_row> source{&rows,
                                                                                  key_.store.only_grows};
        return detail::get<leaf>(key_.store.engines)
            .peek(detail::get<leaf>(definition_.leaves()), source, window);
      });
    } else {
      return cursor_frame(*this).answer(time, std::move(row));
    }
  }

  [[nodiscard]] std::size_t run_length() const { return ahead_.run_length(key_.store.held()); }

  /// An aggregator of the signal would read the later rows of the run.
  bool take_run(const auto& chunk, std::size_t row, std::size_t end, const auto& out, auto /*take_singly*/) {
    if constexpr (decltype(ahead_)::is_used && !Definition::reads_signal) {
      if (!ahead_.repays(end - row, key_.store.held()) || key_.store.only_grows) return false;
      key_.store.append_run(definition_, chunk, row, end);
      detail::on_failure(
          [&] {
            precompute(end - row);
            for (std::size_t next = row; next < end; ++next) {
              std::apply(
                  [&](auto*... each) { std::tie(each[next - row]...) = answer_next(chunk.tick(next)); }, out);
            }
          },
          [&] {
            key_.store.take_back(key_.answered);
            ahead_.forget();  // other rows will have those numbers
          });
      return true;
    } else {
      return false;
    }
  }

  [[nodiscard]] cursor_state<Definition> unpacked(ticks /*latest*/) const { return key_; }
  [[nodiscard]] cursor_frame packed(cursor_state<Definition> key) const {
    cursor_frame made(definition_);
    made.key_ = std::move(key);
    return made;
  }

 private:
  /// The rows held, and one that is not.
  struct with_next_row {
    const store_type* held;
    ticks time;
    const cells* next;

    [[nodiscard]] std::size_t size() const { return held->size() + 1; }
    [[nodiscard]] std::size_t oldest() const { return held->oldest(); }
    [[nodiscard]] ticks latest() const { return time; }
    [[nodiscard]] ticks time_of(std::size_t row) const {
      return row < held->size() ? held->time_of(row) : time;
    }
    [[nodiscard]] const cells& cells_of(std::size_t row) const {
      return row < held->size() ? held->cells_of(row) : *next;
    }
    [[nodiscard]] const auto& value_read(std::size_t row) const { return detail::get<1>(cells_of(row)); }
    [[nodiscard]] std::size_t first_after(std::size_t row, ticks after, std::size_t count) const {
      return time <= after || row >= count ? count : held->first_after(row, after, held->size());
    }
  };

  ORIEL_DETAIL_INLINE results answer_next(ticks time) {
    const frame window = detail::frame_of_last(key_.cursor, key_.store, ++key_.answered, time);
    results found = ahead_.evaluate(definition_, key_.store, window);
    key_.drop_passed(definition_);
    return found;
  }

  /// Of rows that share a time each sees only those before it, so their frames are left to the engines.
  void precompute(std::size_t rows) {
    key_status awaited;
    std::uint64_t skipped = 0;
    const live_timeline<store_type> all{
        {{}, {key_.store.latest(), true}, &awaited}, &key_.store, key_.store.size(), &skipped};
    ahead_.compute(
        definition_, key_.store, rows + 1,
        [&](std::span<frame> out) { return detail::list_next_windows(key_.cursor, all, out); },
        key_.answered);
  }

  Definition definition_;
  cursor_state<Definition> key_;
  precomputed<Definition, false> ahead_;
};

/// A frame of rows whose width is in its type.
template <class Definition, std::size_t Width>
class fixed_frame : public last_rows<Definition, Width> {
 public:
  using definition_type = Definition;

  ORIEL_DETAIL_INLINE constexpr explicit fixed_frame(const typename Definition::plans_type& plans)
      : last_rows<Definition, Width>(plans, Width) {}

  [[nodiscard]] Definition definition() const { return {rows::trailing(Width), this->plans()}; }

  [[nodiscard]] cursor_state<Definition> unpacked(ticks latest) const {
    return detail::unpack_ring(*this, definition(), latest);
  }
  [[nodiscard]] fixed_frame packed(const cursor_state<Definition>& key) const {
    fixed_frame made(this->plans());
    detail::pack_ring(made, key);
    return made;
  }
};

/// A frame that counts rows: a ring if that will do, and else a `cursor_frame`.
template <may_fit_ring Definition>
class counted_frame {
  using cells = typename Definition::cells;
  using results = typename Definition::results;

 public:
  using definition_type = Definition;

  explicit counted_frame(Definition given)
      : definition_(std::move(given)),
        ring_(definition_.plans(), detail::fits_ring(definition_) ? definition_.reach().width() : 1) {
    if (!detail::fits_ring(definition_)) other_ = box(cursor_frame<Definition>(definition_));
  }

  [[nodiscard]] const Definition& definition() const { return definition_; }
  [[nodiscard]] std::uint64_t size() const { return other_ ? other_->size() : ring_.size(); }
  [[nodiscard]] std::size_t run_length() const { return other_ ? other_->run_length() : ring_.run_length(); }
  [[nodiscard]] cells project(const typename Definition::row_type& value) const {
    return definition_.project(value);
  }
  void reserve(std::size_t rows) { other_ ? other_->reserve(rows) : ring_.reserve(rows); }

  ORIEL_DETAIL_INLINE results answer(ticks time, const cells& row) {
    return other_ ? answer_other(*other_, time, row) : ring_.answer(time, row);
  }
  [[nodiscard]] results peek(ticks time, const cells& row) const {
    return other_ ? other_->peek(time, row) : ring_.peek(time, row);
  }
  bool take_run(const auto&... run) { return other_ ? other_->take_run(run...) : ring_.take_run(run...); }

  [[nodiscard]] cursor_state<Definition> unpacked(ticks latest) const {
    return other_ ? other_->unpacked(latest) : detail::unpack_ring(ring_, definition_, latest);
  }
  [[nodiscard]] counted_frame packed(cursor_state<Definition> key) const {
    counted_frame made(definition_);
    other_ ? void(*made.other_ = other_->packed(std::move(key))) : detail::pack_ring(made.ring_, key);
    return made;
  }

 private:
  static results answer_other(cursor_frame<Definition>& rows, ticks time, cells row) {
    return rows.answer(time, std::move(row));
  }

  Definition definition_;
  last_rows<Definition, on_heap> ring_;
  box<cursor_frame<Definition>> other_;
};

}  // namespace oriel::detail
