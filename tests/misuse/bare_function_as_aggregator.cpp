// error: this is no aggregator of these values; give it lift, combine and lower
#include <oriel/batch/rolling.hpp>
#include <oriel/window/rows.hpp>
#include <span>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<double>& values) {
  return rolling(values, rows::trailing(5), [](std::span<const double> window) { return window.back(); });
}
