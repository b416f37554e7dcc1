// error: rolling takes a rows:: or range:: frame, such as rows::trailing(11)
#include <oriel/aggregator/count.hpp>
#include <oriel/batch/rolling.hpp>
#include <oriel/input/series.hpp>
#include <oriel/window/hopping.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times, const std::vector<double>& values) {
  return rolling(series{times, values}, tumbling(5), count());
}
