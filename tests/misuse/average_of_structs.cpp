// error: this aggregator needs numbers; pick a field with on(&Row::field, ...)
#include <oriel/aggregator/sum.hpp>
#include <oriel/batch/rolling.hpp>
#include <oriel/window/rows.hpp>
#include <vector>

using namespace oriel;

struct trade {
  int time;
  double price;
};

auto misuse(const std::vector<trade>& trades) { return rolling(trades, rows::trailing(5), avg()); }
