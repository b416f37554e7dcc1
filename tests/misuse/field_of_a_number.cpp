// error: this projection does not take the values of the input; pass whole rows
#include <oriel/aggregator/count.hpp>
#include <oriel/batch/rolling.hpp>
#include <oriel/core/projection.hpp>
#include <oriel/window/rows.hpp>
#include <vector>

using namespace oriel;

struct trade {
  int time;
  double price;
};

auto misuse(const std::vector<double>& values) {
  return rolling(values, rows::trailing(5), on(&trade::price, count()));
}
