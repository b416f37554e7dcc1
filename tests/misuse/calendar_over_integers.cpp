// error: a calendar needs dates; use std::chrono::sys_time as the time type
#include <chrono>
#include <oriel/aggregator/count.hpp>
#include <oriel/batch/aggregate.hpp>
#include <oriel/input/series.hpp>
#include <oriel/window/calendar.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times, const std::vector<double>& values) {
  return aggregate(series{times, values}, calendar(std::chrono::days{1}), count());
}
