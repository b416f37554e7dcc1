#include "follow/feed.hpp"

#include <utility>

#include "failure.hpp"

namespace window_csv {

feed::feed(const options& chosen, input_file::read_hook before_read)
    : chosen_(&chosen), reader_(chosen, std::move(before_read)), next_(reader_.next_place()) {}

std::vector<std::string> feed::value_names() const {
  std::vector<std::string> names;
  for (const named_column& each : reader_.columns().values) names.push_back(each.name);
  return names;
}

void feed::resume(const std::optional<bookmark>& last) {
  if (!last) return;
  const int file = reader_.file().descriptor();
  if (!reader_.is_resumable() || !last->first_row.is_in(file)) {
    if (reader_.is_resumable())
      remark("{} is another file than the one that was read up to line {}, so all of it is read",
             chosen_->file, last->next_line - 1);
    left_over_ = last->unfinished;
    return;
  }
  if (!last->last_row.is_in(file)) {
    throw failure(
        "{} has been cut or changed before line {}, where the last run stopped; give the rows that are new "
        "in a file of their own",
        chosen_->file, last->next_line);
  }
  first_end_ = last->first_row.offset;
  next_ = {last->last_row.offset, last->next_line};
  last_line_ = next_.line - 1;
  reader_.resume_at(next_, last->last_row.before.ends_with('\r'), last->learnt);
}

const feed_row* feed::next() {
  if (own_ == nullptr) own_ = next_of_input();
  if (!left_over_ || (own_ == nullptr && !unfinished_ && !chosen_->finish)) return own_;
  remark("line {} of the last input had no line end, and is taken as it was", left_over_->line);
  return &*left_over_;
}

const feed_row* feed::next_of_input() {
  if (reader_.next()) return read_row();
  if (!reader_.is_resumable() || std::exchange(has_ended_, true)) return nullptr;
  if (chosen_->finish) return reader_.next_unfinished() ? read_row() : nullptr;
  hold_unfinished();
  return nullptr;
}

const feed_row* feed::read_row() {
  row_.time = reader_.time() ? *reader_.time() : reader_.settled_time(reader_.time_cell());
  reader_.require_certain_values();
  row_.key = reader_.key();
  row_.values.assign(reader_.values().begin(), reader_.values().end());
  row_.line = reader_.line();
  return &row_;
}

void feed::hold_unfinished() {
  learnt_ = reader_.learnt();
  const std::size_t line = reader_.line();
  try {
    if (!reader_.next_unfinished()) return;
    unfinished_ = *read_row();
    if (first_end_ == 0) first_end_ = reader_.next_place().offset;
  } catch (const failure&) {
    unfinished_.reset();  // half of a row need not make sense
  }
  remark("line {} has no line end yet, so it is left for the next run", line);
}

void feed::mark_taken() {
  if (left_over_) return left_over_.reset();
  own_ = nullptr;
  next_ = reader_.next_place();
  if (first_end_ == 0) first_end_ = next_.offset;
  last_line_ = row_.line;
}

void feed::update(std::optional<bookmark>& last) const {
  const int file = reader_.file().descriptor();
  if (reader_.is_resumable() && first_end_ > 0) {
    last = {landmark::in(file, first_end_), landmark::in(file, next_.offset), next_.line,
            learnt_.value_or(reader_.learnt()), unfinished_};
  } else if (last) {
    last->unfinished = left_over_;
  }
}

}  // namespace window_csv
