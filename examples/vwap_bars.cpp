// Volume-weighted price bars for each symbol, from a range of structs, in one call.
#include <fmt/chrono.h>

#include <chrono>
#include <oriel/oriel.hpp>
#include <string>
#include <vector>

using namespace oriel;
using namespace std::chrono_literals;

struct Trade {
  std::string symbol;
  std::chrono::seconds time;
  double price;
  double volume;
};

int main() {
  const std::chrono::seconds bell = 9h + 30min;
  const std::vector<Trade> trades{{"AAA", bell + 2s, 100, 900},  {"BBB", bell + 9s, 50, 200},
                                  {"AAA", bell + 31s, 110, 100}, {"BBB", bell + 44s, 52, 600},
                                  {"AAA", bell + 65s, 104, 300}, {"AAA", bell + 118s, 101, 600}};

  const auto bars = aggregate(partition_by(trades, &Trade::symbol, &Trade::time), tumbling(1min),
                              weighted_avg(&Trade::price, &Trade::volume), on(&Trade::volume, sum()));

  fmt::print("symbol  minute    vwap  volume\n");
  for (auto [symbol, start, end, vwap, volume] : bars) {
    fmt::print("{:7} {:%R} {:8.2f} {:7}\n", symbol, start, vwap, volume);
  }
}
