// error: name at least one aggregator or interpolation, such as avg()
#include <oriel/batch/rolling.hpp>
#include <oriel/window/rows.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<double>& values) { return rolling(values, rows::trailing(5)); }
