// Cuts a call's frames into pieces that are computed independently. The cuts depend on the input
// alone, so the results do not depend on the number of threads.
#pragma once

#include <cstddef>
#include <optional>
#include <oriel/batch/input.hpp>
#include <oriel/container/heap_stack.hpp>
#include <oriel/container/unfilled_vector.hpp>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/tuned.hpp>
#include <span>
#include <utility>

namespace oriel::detail {

/// `count` consecutive frames of one key.
struct piece {
  std::size_t key = 0;
  std::size_t from = 0;  // a row for row frames, else a place in the task's list
  std::size_t count = 0;
};

/// What a thread takes at a time: one long piece, or the pieces of several short keys.
struct task {
  heap_stack<piece> pieces;
  unfilled_vector<frame> frames;
  std::size_t count = 0;  // of frames, in all pieces
};

template <class View, class... Plans>
class row_cutter {
 public:
  using frames_type = row_frames;

  row_cutter(const View& input, row_reach reach) : input_(&input), reach_(reach) {}

  [[nodiscard]] row_reach reach() const { return reach_; }
  [[nodiscard]] bool only_grows() const { return reach_.only_grows(); }

  /// How many pieces go into a task changes no result.
  void cut(task& next, std::size_t enough) {
    while (next.count < enough && key_ < input_->key_count()) {
      const std::size_t rows = input_->rows_of(key_).size;
      const std::size_t width = only_grows() ? 1 : reach_.within(rows).width();
      std::size_t count = rows - row_;
      if (count > shortest_cut)
        count = lesser(count, tuned::paths<row_frames, Plans...>::frames_per_piece(width));
      if (count > 0) next.pieces.push({key_, row_, count});
      next.count += count;
      row_ += count;
      if (row_ == rows) {
        ++key_;
        row_ = 0;
      }
    }
  }

  [[nodiscard]] row_frames frames_of(const task& /*whole*/, const piece& part) const {
    const std::size_t rows = input_->rows_of(part.key).size;
    return {reach_.within(rows), part.from, part.count, rows};
  }

 private:
  static constexpr std::size_t shortest_cut = 1024;  // a short series is spared the divisions

  const View* input_;
  row_reach reach_;
  std::size_t key_ = 0;
  std::size_t row_ = 0;
};

template <class View, class Cursor, class Reader>
class cursor_cutter {
 public:
  using frames_type = listed_frames;

  cursor_cutter(const View& input, Cursor fresh, Reader read)
      : input_(&input), fresh_(fresh), cursor_(std::move(fresh)), read_(std::move(read)) {}

  [[nodiscard]] bool only_grows() const { return fresh_.only_grows(); }

  void cut(task& next, std::size_t /*enough*/) {
    for (std::size_t work = 0; (work < run_frames || next.count == 0) && key_ < input_->key_count();) {
      const auto rows = timeline_for(*input_, key_, read_);
      const std::size_t from = next.count;
      bool more = list_run(rows, next);
      while (more && !repays_restart(next, from)) more = list_run(rows, next);
      if (next.count > from) next.pieces.push({key_, from, next.count - from});
      if (more) return;
      work += rows.size() + next.count - from;
      ++key_;
      cursor_ = fresh_;
      row_limit_ = run_rows;
    }
  }

  [[nodiscard]] static listed_frames frames_of(const task& whole, const piece& part) {
    return {whole.frames.data() + part.from, part.count};
  }

 private:
  static constexpr std::size_t run_frames = 1024;
  static constexpr std::size_t run_rows = 16'384;

  /// Lists a cache's worth of frames, and gives false once the key has no more.
  template <timeline Rows>
  bool list_run(const Rows rows, task& next) {
    next.frames.resize(larger(next.frames.size(), next.count + run_frames));
    // Locals, since the compiler must assume that a store to a frame changes any member.
    Cursor cursor = std::move(cursor_);
    const std::size_t row_limit = row_limit_;
    frame* listed = next.frames.data() + next.count;
    const frame* const end = listed + run_frames;
    listed += cursor.list_windows(rows, std::span(listed, run_frames - 1));
    bool more = false;
    while (std::optional<frame> found = cursor.next(rows)) {
      *listed++ = {found->first, found->last, found->start, found->end};
      if (listed == end || found->last >= row_limit) {
        row_limit_ = found->last + run_rows;
        more = true;
        break;
      }
    }
    next.count = static_cast<std::size_t>(listed - next.frames.data());
    cursor_ = std::move(cursor);
    return more;
  }

  /// The next piece reads again the rows that its first frame shares with this one's last.
  [[nodiscard]] bool repays_restart(const task& next, std::size_t from) const {
    constexpr std::size_t work_per_shared_row = 16;
    if (next.count - from < 2) return false;
    const frame& last = next.frames[next.count - 1];
    const std::size_t shared = larger(next.frames[next.count - 2].last, last.first) - last.first;
    const std::size_t work = next.count - from + (last.last - next.frames[from].last);
    return only_grows() || work / work_per_shared_row >= shared;
  }

  const View* input_;
  Cursor fresh_;
  Cursor cursor_;
  [[no_unique_address]] Reader read_;
  std::size_t key_ = 0;
  std::size_t row_limit_ = run_rows;
};

}  // namespace oriel::detail
