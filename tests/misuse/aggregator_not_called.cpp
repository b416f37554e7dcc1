// error: this is a function; call it, as in avg(), or wrap it in whole_window
#include <oriel/aggregator/sum.hpp>
#include <oriel/batch/rolling.hpp>
#include <oriel/window/rows.hpp>
#include <vector>

using namespace oriel;

auto misuse(const std::vector<double>& values) { return rolling(values, rows::trailing(5), avg); }
