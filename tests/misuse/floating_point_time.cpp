// error: time must be an integer, or a std::chrono type with an integer count
#include <oriel/input/series.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<double>& times, const std::vector<double>& values) {
  return series{times, values};
}
