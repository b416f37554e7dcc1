#include "output/write_report.hpp"

#include <cerrno>
#include <system_error>

#include "failure.hpp"
#include "output/cell_text.hpp"
#include "progress.hpp"

namespace window_csv {
namespace {

constexpr std::size_t bytes_per_write = 65'536;

int digits_needed(std::optional<instant> time) { return time ? fraction_digits(*time) : 0; }

// All times get the same digits, since readers of CSV take a column's format from its first row.
int most_fraction_digits(const report& result) {
  int most = 0;
  const auto widen = [&]<class Cell>(const std::vector<Cell>& values) {
    if constexpr (!std::is_arithmetic_v<Cell>) {
      for (const Cell& time : values) most = std::max(most, digits_needed(time));
    }
  };
  for (const column& each : result.columns) std::visit(widen, each.values);
  return most;
}

class csv_writer {
 public:
  explicit csv_writer(time_style style) : style_(style) {}

  template <class Cell>
  void write(const Cell& cell) {
    if (row_started_) pending_.push_back(',');
    row_started_ = true;
    add(cell);
  }

  void end_row() {
    pending_.push_back('\n');
    row_started_ = false;
    if (pending_.size() >= bytes_per_write) flush();
  }

  void flush() {
    if (std::fwrite(pending_.data(), 1, pending_.size(), stdout) != pending_.size() ||
        std::fflush(stdout) != 0) {
      throw failure("cannot write the output: {}", std::generic_category().message(errno));
    }
    pending_.clear();
  }

 private:
  void add(const std::string& field) { pending_.append(field); }
  void add(double number) { append_number(pending_, number); }
  void add(std::size_t count) { fmt::format_to(fmt::appender{pending_}, "{}", count); }
  void add(std::optional<instant> time) {
    if (time) append_time(pending_, *time, style_);
  }

  time_style style_;
  fmt::memory_buffer pending_;
  bool row_started_ = false;
};

}  // namespace

void write_report(const report& result, std::string_view key_column,
                  const std::vector<std::string>& key_names, const date::time_zone* zone) {
  csv_writer out{{zone, most_fraction_digits(result)}};
  const bool has_keys = !key_column.empty();
  if (has_keys) out.write(text_field(key_column));
  for (const column& each : result.columns) out.write(text_field(each.name));
  out.end_row();

  std::vector<std::string> key_fields(key_names.size());
  std::ranges::transform(key_names, key_fields.begin(), text_field);
  // Rows that go to the terminal are their own sign of progress.
  const bool show_progress = isatty(STDOUT_FILENO) == 0;
  progress status;
  for (std::size_t row = 0; row < result.keys.size(); ++row) {
    if (has_keys) out.write(key_fields[result.keys[row]]);
    for (const column& each : result.columns) {
      std::visit([&](const auto& values) { out.write(values[row]); }, each.values);
    }
    out.end_row();
    if (show_progress) status.count("writing", row);
  }
  out.flush();
}

}  // namespace window_csv
