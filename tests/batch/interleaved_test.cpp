#include <cstddef>
#include <cstring>
#include <optional>
#include <oriel/parallel.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "support/expect.hpp"
#include "support/long_trial.hpp"

namespace interleaved_test {

using namespace oriel;
using namespace trial;

bool same_bits(const numbers& a, const numbers& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(double)) == 0);
}

numbers column_at(const numbers& table, std::size_t column, std::size_t columns) {
  numbers cells;
  for (std::size_t at = column; at < table.size(); at += columns) cells.push_back(table[at]);
  return cells;
}

TEST_CASE("each column of a table gives what it gives alone, and the same bits on any number of threads") {
  choices draw(1);
  for (const auto& [length, columns] :
       {std::pair<std::size_t, std::size_t>{0, 3}, {1, 9}, {300, 1}, {203, 3}, {16, 21}, {45, 70}}) {
    const numbers table = long_series(draw, texture::holes, length * columns);
    CAPTURE(length, columns);
    for (const auto& frame : {rows::between(-9, 0), rows::between(2, 5), rows::between(-7, -3)}) {
      const auto [means, medians] = rolling(interleaved(table, columns), frame, avg(), median());
      for (std::size_t column = 0; column < columns; ++column) {
        const auto [mean, middle] = rolling(column_at(table, column, columns), frame, avg(), median());
        CHECK((same_bits(column_at(means, column, columns), mean) &&
               same_bits(column_at(medians, column, columns), middle)));
      }
      numbers shared(table.size());
      rolling_into(parallel(3), std::span(shared), interleaved(table, columns), frame, avg());
      CHECK(same_bits(shared, rolling(interleaved(table, columns), frame, avg())));
    }
  }
}

/// Puts a long case in the last column of a table whose other columns hold noise.
template <class Real, std::size_t Columns>
long_subject totals_of_a_column() {
  long_subject subject = long_series_of<shape::rows, total_panel, Real>();
  subject.call = [](const long_case& given, const oracle::layout& plan, const oracle::samples& rows) {
    choices draw(2);
    numbers table = long_series(draw, texture::holes, rows.values.size() * Columns);
    for (std::size_t row = 0; row < rows.values.size(); ++row)
      table[(row + 1) * Columns - 1] = rows.values[row];
    const std::vector<Real> cells = as_cells<Real>(table);
    number_columns found = as_columns(rolling(interleaved(cells, Columns), policy<shape::rows>(plan), sum(),
                                              min_count(given.fewest, avg())));
    for (numbers& each : found) each = column_at(each, Columns - 1, Columns);
    return found;
  };
  return subject;
}

TEST_CASE("the totals of a table's column agree with the oracle") {
  CHECK(first_fault(totals_of_a_column<double, 13>(), 60) == "");
  CHECK(first_fault(totals_of_a_column<float, 4>(), 30) == "");
}

TEST_CASE("the average of a column's equal values is that value, among holes too") {
  numbers table(400, 0.1);
  for (std::size_t at = 8; at < table.size(); at += 7) table[at] = oracle::missing;
  CHECK(on_each_instruction_set([&] {
          return rolling(interleaved(table, 8), rows::trailing(7), avg()) == numbers(400, 0.1) ? ""
                                                                                               : "differs";
        }) == "");
}

TEST_CASE("a table may hold any values, and its frames may only grow") {
  const std::vector<std::string> words{"m", "b", "z", "a", "c", "x"};
  CHECK(rolling(interleaved(words, 2), rows::expanding(), maximum()) ==
        std::vector<std::optional<std::string>>{"m", "b", "z", "b", "z", "x"});
  const std::vector<bool> flags{true, false, true, true};
  CHECK(rolling(interleaved(flags, 2), rows::trailing(2), avg()) == numbers{1, 0, 1, 0.5});
}

TEST_CASE("a table needs whole rows, and an output of its own") {
  numbers table(12);
  CHECK_REFUSED(length_mismatch, interleaved(table, 5));
  CHECK_REFUSED(invalid_argument, interleaved(table, 0));
  CHECK_REFUSED(invalid_argument, interleaved(table, -3));
  CHECK_REFUSED(invalid_argument,
                rolling_into(std::span(table), interleaved(table, 3), rows::trailing(2), avg()));
  numbers one_column(4);
  CHECK_REFUSED(length_mismatch,
                rolling_into(std::span(one_column), interleaved(table, 3), rows::trailing(2), avg()));
}

}  // namespace interleaved_test
