// error: aggregate takes a window such as tumbling(1h); for a frame use rolling
#include <oriel/aggregator/count.hpp>
#include <oriel/batch/aggregate.hpp>
#include <oriel/input/series.hpp>
#include <oriel/window/range.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times, const std::vector<double>& values) {
  return aggregate(series{times, values}, range::trailing(5), count());
}
