// error: universe hashes numbers, enums, times and text; pick a field with on(&Row::field, ...)
#include <oriel/sampling/sample.hpp>
#include <oriel/sampling/universe.hpp>
#include <vector>

using namespace oriel;

struct trade {
  int time;
  double price;
};

auto misuse(const std::vector<trade>& trades) { return sample(trades, sampling::universe(0.5, 1)); }
