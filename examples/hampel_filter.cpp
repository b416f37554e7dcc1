// The Hampel filter: a value too far from the median of its neighbours is replaced by that median.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <oriel/oriel.hpp>
#include <queue>
#include <vector>

using namespace oriel;

constexpr auto neighbours = rows::centered(7);

double despike(double value, double middle, double deviation) {
  constexpr double to_sigma = 1.4826;  // for normal noise
  // On a flat stretch the deviation is 0, and without a floor the least change would be a spike.
  constexpr double least_sigma = 0.5;
  return std::abs(value - middle) > 3 * std::max(to_sigma * deviation, least_sigma) ? middle : value;
}

std::vector<double> in_batch(std::vector<double> values) {
  const auto [middles, deviations] = rolling(values, neighbours, median(), mad());
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] = despike(values[row], middles[row], deviations[row]);
  }
  return values;
}

// A centred frame looks ahead, so each value waits for three more.
std::vector<double> live(const std::vector<double>& feed) {
  std::vector<double> cleaned;
  std::queue<double> waiting;
  const auto emit = [&](int /*time*/, double middle, double deviation) {
    cleaned.push_back(despike(waiting.front(), middle, deviation));
    waiting.pop();
  };

  auto filter = make_stream<int, double>(neighbours, median(), mad());
  for (int time = 0; const double value : feed) {
    waiting.push(value);
    filter.push(time++, value, emit);
  }
  filter.flush(emit);
  return cleaned;
}

int main() {
  const std::vector<double> raw{20, 20, 20, 21, 20, 20, 95, 20, 22, 24, 26, 3, 30, 32, 33, 33};
  fmt::print("raw    {:2}\n", fmt::join(raw, " "));
  fmt::print("batch  {:2}\n", fmt::join(in_batch(raw), " "));
  fmt::print("live   {:2}\n", fmt::join(live(raw), " "));
}
