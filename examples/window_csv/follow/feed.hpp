#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "follow/landmark.hpp"
#include "input/row_reader.hpp"
#include "options.hpp"

namespace window_csv {

struct feed_row {
  std::string key;
  wall_time time;
  std::vector<double> values;
  std::size_t line = 0;

  void serialize(auto& archive) { archive(key, time.first, time.again_after, values, line); }
};

/// How far the last input that was a file has been read.
struct bookmark {
  landmark first_row;
  landmark last_row;
  std::size_t next_line = 0;
  row_reader::lessons learnt;
  /// A last line with no line end. It counts once a row of another input shows that it will not grow.
  std::optional<feed_row> unfinished;

  void serialize(auto& archive) { archive(first_row, last_row, next_line, learnt, unfinished); }
};

/// The rows that no earlier run has taken. None can wait for a later one to settle what it means.
class feed {
 public:
  /// Reads the header.
  feed(const options& chosen, input_file::read_hook before_read);

  std::vector<std::string> value_names() const;

  /// Goes on from the bookmark if this is its file, and else from the start.
  void resume(const std::optional<bookmark>& last);

  /// Null at the end. The row lasts until the next call.
  const feed_row* next();

  /// Moves the bookmark past the row that `next` gave.
  void mark_taken();
  std::size_t last_line() const { return last_line_; }

  void update(std::optional<bookmark>& last) const;

 private:
  const feed_row* next_of_input();
  const feed_row* read_row();
  void hold_unfinished();

  const options* chosen_;
  row_reader reader_;
  feed_row row_;
  const feed_row* own_ = nullptr;      // that row, until it is taken
  std::optional<feed_row> left_over_;  // from the last input, until it is taken
  std::optional<feed_row> unfinished_;
  std::uint64_t first_end_ = 0;  // of the first row; 0 until that is taken
  text_place next_;
  std::optional<row_reader::lessons> learnt_;  // before the unfinished line, which teaches nothing
  bool has_ended_ = false;
  std::size_t last_line_ = 0;
};

}  // namespace window_csv
