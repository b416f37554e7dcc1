#include "input/repeated_hour.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace window_csv {
namespace {

bool are_within(duration length, instant one, instant other) {
  return one < other + length && other < one + length;
}

/// One key's rows, as far as they have been passed.
class key_order {
 public:
  explicit key_order(std::vector<instant>& times) : times_(&times) {}

  /// Each of these gives a row that cannot be settled, if it finds one.
  std::optional<std::size_t> pass(std::size_t row) {
    const auto unsettled = close(time_of(row));
    before_ = time_of(row);
    return unsettled;
  }

  std::optional<std::size_t> pass(const repeated_row& next) {
    const auto is_same_hour = [&](instant other) {
      return are_within(next.again_after, time_of(next.row), other);
    };
    if (!run_.empty() && !is_same_hour(time_of(run_.front()))) {
      if (const auto unsettled = close(time_of(next.row))) return unsettled;
    }
    if (std::ranges::any_of(settled_, is_same_hour)) return next.row;
    run_.push_back(next.row);
    again_after_ = next.again_after;
    return std::nullopt;
  }

  std::optional<std::size_t> close(std::optional<instant> after) {
    if (run_.empty()) return std::nullopt;
    const instant hour = time_of(run_.front());
    std::vector<std::size_t> falls;
    std::vector<std::size_t> rises;
    for (std::size_t i = 1; i < run_.size(); ++i) {
      if (time_of(run_[i]) < time_of(run_[i - 1])) falls.push_back(i);
      if (time_of(run_[i]) > time_of(run_[i - 1])) rises.push_back(i);
    }
    const bool oldest_first = (!before_ || *before_ < hour) && (!after || *after > hour) && falls.size() < 2;
    const bool newest_first = (!before_ || *before_ > hour) && (!after || *after < hour) && rises.size() < 2;
    // Two rows with one time are an hour apart only if their neighbours are about that far away too.
    const auto is_far = [&](std::optional<instant> other) {
      return !other || !are_within(again_after_, *other, hour + again_after_ / 2);
    };
    const bool is_hourly =
        run_.size() == 2 && falls.empty() && rises.empty() && is_far(before_) && is_far(after);
    const std::vector<std::size_t> turns = is_hourly      ? std::vector<std::size_t>{1}
                                           : oldest_first ? falls
                                                          : rises;
    const bool has_direction = is_hourly ? oldest_first || newest_first : oldest_first != newest_first;
    if (!has_direction || turns.empty()) return run_.front();

    const std::span<const std::size_t> run = run_;
    for (const std::size_t row : oldest_first ? run.subspan(turns.front()) : run.first(turns.front()))
      (*times_)[row] += again_after_;
    settled_.push_back(hour);
    before_ = hour;
    run_.clear();
    return std::nullopt;
  }

 private:
  instant time_of(std::size_t row) const { return (*times_)[row]; }

  std::vector<instant>* times_;
  std::optional<instant> before_;
  std::vector<std::size_t> run_;  // the rows in the hour so far
  duration again_after_{};
  std::vector<instant> settled_;  // a time in each hour that is done
};

}  // namespace

std::optional<std::size_t> settle_repeated_hours(table& rows, std::span<const repeated_row> repeated) {
  if (repeated.empty()) return std::nullopt;
  std::vector<key_order> keys(rows.key_names.size(), key_order{rows.times});
  auto next = repeated.begin();
  for (std::size_t row = 0; row < rows.keys.size(); ++row) {
    key_order& key = keys[rows.keys[row]];
    const bool is_repeated = next != repeated.end() && next->row == row;
    if (const auto unsettled = is_repeated ? key.pass(*next++) : key.pass(row)) return unsettled;
  }
  for (key_order& key : keys) {
    if (const auto unsettled = key.close(std::nullopt)) return unsettled;
  }
  return std::nullopt;
}

instant repeated_hour_feed::settle(std::string_view key, wall_time time, duration lateness,
                                   std::size_t line) {
  const auto [first, again_after] = time;
  if (again_after == duration::zero()) return before_.emplace(first);

  if (last_of_key_.empty() || !are_within(2 * again_after, first, latest_)) {
    last_of_key_.clear();
    latest_ = first;
    hour_ends_ = first + again_after;
    doubted_line_ = line;
  }
  const auto [entry, is_new] = last_of_key_.try_emplace(std::string(key), first);
  instant& last = entry->second;
  // A row may be late, but one that is back by half of the hour is nearer to the second pass.
  const bool goes_back = latest_ - first > lateness || last - first > std::min(lateness, again_after / 2);
  // Where rows come once an hour, the second pass repeats a time and does not go back.
  const bool follows_empty_hour =
      first + again_after == hour_ends_ && before_ && *before_ <= first - again_after;
  const bool is_hourly = follows_empty_hour && !is_new && last == first;
  if (goes_back || is_hourly) doubted_line_ = 0;
  const instant settled = goes_back || is_hourly ? first + again_after : first;
  last = std::max(last, settled);
  latest_ = std::max(latest_, settled);
  return settled;
}

std::optional<std::size_t> repeated_hour_feed::take_doubt() {
  if (doubted_line_ == 0 || !before_ || *before_ < hour_ends_) return std::nullopt;
  return std::exchange(doubted_line_, 0);
}

}  // namespace window_csv
