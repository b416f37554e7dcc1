#include "input/read_table.hpp"

#include <unordered_map>

#include "failure.hpp"
#include "input/csv_reader.hpp"
#include "input/number_reader.hpp"
#include "input/time_reader.hpp"
#include "progress.hpp"

namespace window_csv {
namespace {

constexpr std::size_t time_index = 0;
constexpr std::size_t value_index = 1;
constexpr std::size_t key_index = 2;

failure bad_cell(std::size_t line, std::string_view column, std::string_view text, std::string_view problem) {
  return failure(R"(line {}, column "{}": "{:.200}" {})", line, column, text, problem);
}

/// Numbers the keys in order of first appearance.
class key_numbering {
 public:
  key_id id_of(std::string_view name) {
    const auto [entry, is_new] = ids_.try_emplace(std::string{name}, static_cast<key_id>(names_.size()));
    if (is_new) names_.emplace_back(name);
    return entry->second;
  }

  std::vector<std::string> names() && { return std::move(names_); }

 private:
  std::unordered_map<std::string, key_id> ids_;
  std::vector<std::string> names_;
};

table read_rows(const options& chosen, time_reader& times) {
  const bool has_keys = !chosen.key_column.empty();
  std::vector<std::string> names{chosen.time_column, chosen.value_column};
  if (has_keys) names.push_back(chosen.key_column);

  csv_reader csv{chosen.file, names};
  const auto read_cell = [&](std::size_t index, auto read) {
    try {
      return read(trim(csv.cell(index)));
    } catch (const failure& problem) {
      throw bad_cell(csv.line(), names[index], csv.cell(index), problem.what());
    }
  };

  number_reader numbers{chosen.decimal_mark, csv.separator()};
  key_numbering keys;
  progress status;
  table rows;
  while (csv.next_row()) {
    rows.times.push_back(read_cell(time_index, [&](auto text) { return times.read(text); }));
    rows.values.push_back(read_cell(value_index, [&](auto text) { return numbers.read(text, csv.line()); }));
    rows.keys.push_back(has_keys ? keys.id_of(csv.cell(key_index)) : 0);
    status.count("reading", rows.times.size());
  }
  if (const auto cell = numbers.ambiguous_cell()) {
    throw bad_cell(cell->line, chosen.value_column, cell->text,
                   "may have a decimal mark or a thousands mark; give --decimal point or --decimal comma");
  }
  rows.key_names = std::move(keys).names();
  return rows;
}

}  // namespace

table read_table(const options& chosen) {
  time_reader times{chosen};
  table rows = read_rows(chosen, times);
  if (times.assumed_utc() && !chosen.zone.empty() && chosen.zone != "UTC") {
    fmt::print(stderr,
               "window_csv: times with no offset were read as UTC; --input-zone {} makes them local\n",
               chosen.zone);
  }
  return rows;
}

}  // namespace window_csv
