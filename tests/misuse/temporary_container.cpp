// error: a series only views its columns, so it cannot take a temporary container
#include <oriel/input/series.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<int>& times) { return series{times, std::vector<double>(times.size())}; }
