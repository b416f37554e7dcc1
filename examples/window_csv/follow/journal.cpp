#include "follow/journal.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <oriel/checkpoint.hpp>
#include <utility>

#include "failure.hpp"
#include "follow/checkpoint_file.hpp"
#include "output/output_file.hpp"

namespace window_csv {
namespace {

/// After --finish, the output may hold results of inputs that are long gone.
void set_output_aside(const options& chosen) {
  std::string copy = chosen.output + ".old";
  for (int number = 2; std::filesystem::exists(copy); ++number)
    copy = fmt::format("{}.old{}", chosen.output, number);
  std::filesystem::copy_file(chosen.output, copy);
  remark("there is no checkpoint {}, so {} starts anew; what it held is in {}", chosen.checkpoint,
         chosen.output, copy);
  cut_output(chosen, 0);
}

}  // namespace

journal::journal(const options& chosen, saved_run& run, const std::string& header)
    : chosen_(&chosen), run_(&run) {
  if (!run.unwritten.empty() && run.header != header) {
    throw failure(
        "{} holds results with other columns that may not have been written; run once more with the last "
        "run's options",
        chosen.checkpoint);
  }
  open_output(chosen);
  if (!chosen.output.empty()) {
    resume_output(header);
    sync_folder_of(chosen.output);
  }
  run.header = header;
  run.is_running = true;
}

void journal::resume_output(const std::string& header) {
  const bool is_first_run = run_->header.empty() && run_->rows == 0;
  const std::uint64_t size = output_size();
  const auto& end = run_->output;
  const bool was_cut_off_writing = run_->is_running && end && end->offset > 0;
  if (size == 0 && !was_cut_off_writing) return;
  if (is_first_run) return set_output_aside(*chosen_);

  if (!end || !end->is_in(STDOUT_FILENO) || (!run_->is_running && size != end->offset)) {
    throw failure("{} is not the output as {} left it; put that file back, or {}", chosen_->output,
                  chosen_->checkpoint,
                  was_cut_off_writing ? "leave out --output for one run" : "name a new one");
  }
  lacks_header_ = end->offset == 0;
  if (!lacks_header_ && run_->header != header)
    throw failure("{} has other columns than this run gives; name a new --output", chosen_->output);
  cut_output(*chosen_, end->offset);
}

void journal::commit(std::string_view results) {
  const auto started = clock::now();
  run_->unwritten += results;
  save();
  last_commit_ = clock::now();
  cost_ = last_commit_ - started;

  if (std::exchange(lacks_header_, false)) write_whole_lines(run_->header);
  write_whole_lines(run_->unwritten);
  run_->unwritten.clear();
}

void journal::close(bool is_finished) {
  run_->is_running = false;
  if (!is_finished) return save();
  sync_output();
  remove_checkpoint(chosen_->checkpoint);
}

journal::clock::time_point journal::next_commit(bool has_results) const {
  return last_commit_ + std::max<clock::duration>(10 * cost_, std::chrono::seconds{has_results ? 0 : 1});
}

void journal::save() {
  sync_output();  // which has the results that the last checkpoint holds, and this one does not
  run_->output.reset();
  if (!chosen_->output.empty()) run_->output = landmark::in(STDOUT_FILENO, output_size());
  write_checkpoint(chosen_->checkpoint, oriel::save(*run_));
  most_held_ = std::max<std::size_t>(run_->stream.size(), 4'000'000);
}

}  // namespace window_csv
