// error: time weighting needs bounds in time; use a bounded range:: frame or a window
#include <oriel/aggregator/time_weighted.hpp>
#include <oriel/batch/rolling.hpp>
#include <oriel/input/series.hpp>
#include <oriel/window/rows.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times, const std::vector<double>& values) {
  return rolling(series{times, values}, rows::trailing(5), time_weighted_avg(linear));
}
