// error: only rows:: frames work without times; pass series{times, values}
#include <oriel/aggregator/count.hpp>
#include <oriel/batch/rolling.hpp>
#include <oriel/window/range.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<double>& values) { return rolling(values, range::trailing(5), count()); }
