// error: a grid takes interpolations such as linear; for aggregators use a window
#include <oriel/aggregator/count.hpp>
#include <oriel/batch/resample.hpp>
#include <oriel/input/series.hpp>
#include <oriel/window/every.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times, const std::vector<double>& values) {
  return resample(series{times, values}, every(5), count());
}
