// error: resample takes every(step) or at(times); for a window, use aggregate
#include <oriel/aggregator/value_at.hpp>
#include <oriel/batch/resample.hpp>
#include <oriel/input/series.hpp>
#include <oriel/window/hopping.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times, const std::vector<double>& values) {
  return resample(series{times, values}, tumbling(5), linear);
}
