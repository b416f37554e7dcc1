// error: this aggregator needs values with an order; pick a field with on(&Row::field, ...)
#include <oriel/aggregator/extreme.hpp>
#include <oriel/batch/rolling.hpp>
#include <oriel/window/rows.hpp>
#include <vector>

using namespace oriel;

struct trade {
  int time;
  double price;
};

auto misuse(const std::vector<trade>& trades) { return rolling(trades, rows::trailing(5), maximum()); }
