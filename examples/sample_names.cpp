// 400 names with bell-shaped frequencies, in sorted order, sampled at 1% in three ways.
//
//     sample_names [ROWS]    400000 by default; try 40000000
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <oriel/oriel.hpp>
#include <string>
#include <vector>

using namespace oriel;

constexpr std::size_t name_count = 400;
using Name = std::uint16_t;                     // its place in the alphabetical list
using Shares = std::array<double, name_count>;  // the percentage of rows that has each name

std::vector<Name> sorted_names(std::size_t rows) {
  const auto bell_below = [](double name) { return std::erf((name - 200) / 90) - std::erf(-200.0 / 90); };
  std::vector<Name> names;
  names.reserve(rows);
  for (Name name = 0; name < name_count; ++name) {
    const double through = bell_below(name + 1) / bell_below(name_count) * static_cast<double>(rows);
    names.resize(static_cast<std::size_t>(std::llround(through)), name);
  }
  return names;
}

Shares estimate(const std::vector<Name>& names, const sample_result& picked) {
  Shares shares{};
  const double each = 100 * picked.weight / static_cast<double>(names.size());
  for (const std::size_t row : picked.indices) shares[names[row]] += each;
  return shares;
}

/// The percentage of rows that an estimate gives to the wrong name.
double misplaced(const Shares& estimated, const Shares& truth) {
  double total = 0;
  for (std::size_t name = 0; name < name_count; ++name) total += std::abs(estimated[name] - truth[name]);
  return total / 2;
}

int main(int argc, char** argv) {
  const std::string text = argc > 1 ? argv[1] : "400000";
  std::size_t rows = 0;
  const char* end = text.data() + text.size();
  if (argc > 2 || std::from_chars(text.data(), end, rows).ptr != end || rows < 100 || rows > 1'000'000'000) {
    fmt::print(stderr, "usage: sample_names [ROWS], with ROWS from 100 to 1000000000\n");
    return 2;
  }

  const std::vector<Name> names = sorted_names(rows);
  Shares truth{};
  for (const Name name : names) truth[name] += 100 / static_cast<double>(rows);

  const Shares head = estimate(names, sample(names, sampling::head(rows / 100)));
  const Shares modulus = estimate(names, sample(names, sampling::modulus(100)));
  const Shares uniform = estimate(names, sample(names, sampling::uniform(0.01, /*seed=*/1)));

  constexpr std::size_t group = 25;
  fmt::print("names     % of rows    head  modulus  uniform\n");
  for (std::size_t first = 0; first < name_count; first += group) {
    const auto total = [&](const Shares& shares) {
      return std::accumulate(shares.data() + first, shares.data() + first + group, 0.0);
    };
    fmt::print("{:03}-{:03} {:11.1f} {:7.1f} {:8.1f} {:8.1f}\n", first, first + group - 1, total(truth),
               total(head), total(modulus), total(uniform));
  }
  fmt::print("% given the wrong name {:4.1f} {:8.2f} {:8.2f}\n", misplaced(head, truth),
             misplaced(modulus, truth), misplaced(uniform, truth));
}
