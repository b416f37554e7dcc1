// error: an interpolation is no aggregator; use resample, or wrap it as value_at_start(linear)
#include <oriel/aggregator/value_at.hpp>
#include <oriel/batch/aggregate.hpp>
#include <oriel/input/series.hpp>
#include <oriel/window/hopping.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times, const std::vector<double>& values) {
  return aggregate(series{times, values}, tumbling(5), linear);
}
