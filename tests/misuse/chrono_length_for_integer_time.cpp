// error: give integer lengths for integer time, and std::chrono lengths for std::chrono time
#include <chrono>
#include <oriel/aggregator/count.hpp>
#include <oriel/batch/aggregate.hpp>
#include <oriel/input/series.hpp>
#include <oriel/window/hopping.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times, const std::vector<double>& values) {
  return aggregate(series{times, values}, tumbling(std::chrono::hours{1}), count());
}
