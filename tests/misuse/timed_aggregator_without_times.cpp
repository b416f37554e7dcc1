// error: this aggregator needs times; pass series{times, values}
#include <oriel/aggregator/ewma.hpp>
#include <oriel/batch/rolling.hpp>
#include <oriel/window/rows.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<double>& values) { return rolling(values, rows::trailing(5), ewma(3)); }
