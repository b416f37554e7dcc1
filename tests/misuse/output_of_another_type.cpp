// error: rolling_into needs one writable span for each aggregator, of the type that rolling would give
#include <oriel/aggregator/count.hpp>
#include <oriel/batch/rolling.hpp>
#include <oriel/window/rows.hpp>
#include <span>
#include <vector>

using namespace oriel;

void misuse(std::span<double> out, const std::vector<double>& values) {
  rolling_into(out, values, rows::trailing(5), count());
}
