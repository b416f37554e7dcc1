// error: there is no such column; they are numbered from 0, one for each aggregator
#include <oriel/aggregator/count.hpp>
#include <oriel/batch/aggregate.hpp>
#include <oriel/input/series.hpp>
#include <oriel/window/snapshot.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times, const std::vector<double>& values) {
  return aggregate(series{times, values}, snapshot(), count()).column<1>();
}
