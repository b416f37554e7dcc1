// error: this is no window; wrap a length, as in tumbling(1h)
#include <oriel/aggregator/count.hpp>
#include <oriel/batch/aggregate.hpp>
#include <oriel/input/series.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times, const std::vector<double>& values) {
  return aggregate(series{times, values}, 5, count());
}
