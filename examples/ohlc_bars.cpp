// One-minute open, high, low and close bars for each symbol, from ticks that arrive out of order.
#include <fmt/chrono.h>

#include <chrono>
#include <oriel/oriel.hpp>
#include <string>
#include <vector>

using namespace oriel;
using namespace std::chrono_literals;
using Time = std::chrono::seconds;

struct Tick {
  std::string symbol;
  Time time;
  double price;
};

void print_bar(const std::string& symbol, Time start, Time /*end*/, double open, double high, double low,
               double close) {
  fmt::print("{} {:%R}  open {}  high {}  low {}  close {}\n", symbol, start, open, high, low, close);
}

int main() {
  const Time bell = 9h + 30min;
  const std::vector<Tick> feed{
      {"AAA", bell + 1s, 100},  {"BBB", bell + 4s, 50},  {"AAA", bell + 20s, 103}, {"BBB", bell + 41s, 48},
      {"AAA", bell + 61s, 102}, {"AAA", bell + 59s, 99},  // 2 s behind: it still closes the first bar
      {"BBB", bell + 70s, 49},  {"BBB", bell + 58s, 51},  // 12 s behind: its bar has gone out
      {"AAA", bell + 95s, 104}, {"BBB", bell + 110s, 47}};

  auto bars = make_keyed_stream<std::string, Time, double>(lateness(5s), tumbling(1min), first_value(),
                                                           maximum(), minimum(), last_value());
  for (const Tick& tick : feed) {
    if (bars.push(tick.symbol, tick.time, tick.price, print_bar) == arrival::late) {
      fmt::print("{} {:%T} came too late\n", tick.symbol, tick.time);
    }
  }
  bars.flush(print_bar);
  fmt::print("{} ticks accepted, {} late\n", bars.counters().accepted, bars.counters().late);
}
