// More threads, and more rows.
#include <oriel/parallel.hpp>
#include <span>

#include "harness.hpp"

namespace bench {
namespace {

using namespace oriel;

std::string on_threads(int threads) {
  const std::string name = "threads/" + std::to_string(threads);
  measure(name, [=](const readings& data) {
    return rolling(parallel(threads), data.values, rows::trailing(1001), median());
  });
  return name;
}

/// Takes 16 bytes a row.
std::string over_millions(const std::string& what, std::size_t millions, auto aggregator) {
  const std::string name = "millions/" + what + "/" + std::to_string(millions);
  const std::size_t size = millions * 1'000'000;
  add(name, size, [=](benchmark::State& state) {
    std::vector<double> values(size);
    for (std::size_t row = 0; row < size; ++row) values[row] = input().values[row % default_rows];
    for ([[maybe_unused]] auto turn : state)
      benchmark::DoNotOptimize(rolling(values, rows::trailing(1001), aggregator));
  });
  return name;
}

}  // namespace

void add_scaling() {
  const std::string alone = on_threads(1);
  compare(on_threads(2), alone);
  const std::string fewer_medians = over_millions("median", 10, median());
  compare(over_millions("median", 100, median()), fewer_medians);
  const std::string fewer_averages = over_millions("avg", 10, avg());
  compare(over_millions("avg", 100, avg()), fewer_averages);
}

}  // namespace bench
