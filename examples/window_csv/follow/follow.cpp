#include "follow/follow.hpp"

#include <poll.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <optional>
#include <oriel/checkpoint.hpp>
#include <utility>

#include "follow/checkpoint_file.hpp"
#include "follow/feed.hpp"
#include "follow/journal.hpp"
#include "follow/live_windows.hpp"
#include "text.hpp"

namespace window_csv {
namespace {

volatile std::sig_atomic_t asked_to_stop = 0;

struct stopped {};

void stop_at_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before{};
    if (sigaction(signal, nullptr, &before) == 0 && before.sa_handler == SIG_IGN) continue;  // as under nohup
    static_cast<void>(std::signal(signal, [](int /*signal*/) { asked_to_stop = 1; }));
  }
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // so that a closed pipe gets its message
}

class follower {
 public:
  explicit follower(const options& chosen)
      : chosen_(&chosen),
        asked_(chosen),
        zone_(zone_named(chosen.zone)),
        out_(time_writer{zone_.get(), asked_.most_fraction_digits()}),
        feed_(chosen, [this](int input) { wait_for(input); }),
        windows_(asked_, chosen, feed_.value_names(), out_) {}

  void run() {
    start();
    try {
      while (const feed_row* row = feed_.next()) take(*row);
    } catch (const stopped&) {
      remark("stopped after line {}", feed_.last_line());
    } catch (const failure&) {
      finish(false);  // so that the rows before a bad one are not lost
      throw;
    }
    finish(asked_to_stop == 0 && (!journal_ || chosen_->finish));
  }

 private:
  void start() {
    out_.write_headings(chosen_->key_column, asked_.headings(feed_.value_names()));
    is_started_ = true;
    if (chosen_->checkpoint.empty()) {
      open_output(*chosen_);
      cut_output(*chosen_, 0);
      return out_.flush();
    }
    lock_.emplace(chosen_->checkpoint);
    resume();
    run_.time_column = chosen_->time_column;
    run_.input_zone = chosen_->input_zone;
    journal_.emplace(*chosen_, run_, std::string{out_.text()});
    out_.clear();
    stop_at_signals();
    deliver();  // which finds a path that cannot be written before any row is taken
  }

  void resume() {
    const auto bytes = read_checkpoint(chosen_->checkpoint);
    if (!bytes) return;
    try {
      if (restores_run(*bytes)) {
        require_same_clock();
        windows_.migrate(run_.stream);
      } else {
        windows_.migrate_first_version(*bytes);
        run_.rows = windows_.rows_pushed();
      }
      feed_.resume(run_.input);
    } catch (const oriel::error& problem) {
      throw cannot_resume(explained(problem, *chosen_));
    } catch (const std::exception& problem) {
      throw cannot_resume(problem);
    }
    remark("{} holds {} {}", chosen_->checkpoint, run_.rows, run_.rows == 1 ? "row" : "rows");
  }

  /// A zone may be added, since an error asks for one at the first time that has no offset.
  void require_same_clock() const {
    if (run_.rows == 0) return;
    if (!equal_ignoring_case(run_.time_column, chosen_->time_column))
      throw failure("it was saved with --time {}", run_.time_column);
    if (!run_.input_zone.empty() && run_.input_zone != chosen_->input_zone)
      throw failure("it was saved with --input-zone {}", run_.input_zone);
  }

  failure cannot_resume(const std::exception& problem) const {
    return failure("cannot carry on from {}: {}", chosen_->checkpoint, problem.what());
  }

  bool restores_run(std::span<const std::byte> bytes) try {
    oriel::restore(run_, bytes);
    return true;
  } catch (const oriel::error&) {
    return false;
  }

  void take(const feed_row& row) {
    const instant time = run_.repeated_hour.settle(row.key, row.time, windows_.patience(), row.line);
    if (!windows_.push(row.key, time, row.values, row.line) && dropped_++ == 0)
      remark("line {} is dropped, as is any row that is later than {} allows", row.line, allowance());
    if (const auto line = run_.repeated_hour.take_doubt())
      remark(
          "line {} has a time that happened twice, and no row went back; that hour's rows were read as its "
          "first pass",
          *line);
    feed_.mark_taken();
    ++run_.rows;
    is_unsaved_ = true;
    if (journal_ && out_.text().size() > journal_->most_held()) deliver();
  }

  std::string allowance() const {
    return chosen_->revise_for.empty() ? "--lateness " + chosen_->lateness
                                       : "--revise-for " + chosen_->revise_for;
  }

  /// Before each read: all that came before has been answered.
  void wait_for(int input) {
    if (!is_started_) return;
    if (!journal_) return deliver();
    using namespace std::chrono;
    constexpr milliseconds patience{200};  // a signal may come just before `poll`
    pollfd watched{input, POLLIN, 0};
    for (bool ready = false; !ready;) {
      const auto left = [&] { return journal_->next_commit(!out_.text().empty()) - journal::clock::now(); };
      if (is_unsaved_ && left().count() <= 0) deliver();
      const auto wait = is_unsaved_ ? std::clamp(ceil<milliseconds>(left()), 0ms, patience) : patience;
      ready = poll(&watched, 1, static_cast<int>(wait.count())) > 0;
      if (asked_to_stop != 0) throw stopped{};
    }
  }

  void deliver() {
    windows_.remark_on_skipped();
    if (!journal_) return out_.flush();
    run_.stream = windows_.save();
    feed_.update(run_.input);
    // The checkpoint holds these results until the next save, which therefore must come.
    is_unsaved_ = !out_.text().empty() || !run_.unwritten.empty();
    const std::string results{out_.text()};
    out_.clear();
    journal_->commit(results);
  }

  void finish(bool ends_windows) {
    if (ends_windows) windows_.finish();
    deliver();
    if (journal_) journal_->close(ends_windows);
    if (dropped_ > 1) remark("{} rows were dropped", dropped_);
  }

  const options* chosen_;
  question asked_;
  std::shared_ptr<const zone> zone_;
  csv_text out_;
  bool is_started_ = false;  // before `feed_`, which waits for the header as it is made
  feed feed_;
  live_windows windows_;
  std::optional<checkpoint_lock> lock_;
  saved_run run_;
  std::optional<journal> journal_;
  std::size_t dropped_ = 0;
  bool is_unsaved_ = false;
};

}  // namespace

void follow(const options& chosen) { follower{chosen}.run(); }

}  // namespace window_csv
