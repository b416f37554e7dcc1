// A meter that reports only on change. The plain average counts each report once, however long it held.
#include <fmt/chrono.h>

#include <chrono>
#include <oriel/oriel.hpp>
#include <vector>

using namespace oriel;
using namespace std::chrono_literals;

int main() {
  const std::vector times{0min, 45min, 75min};
  const std::vector watts{100.0, 300.0, 200.0};

  const auto hours = aggregate(series{times, watts}, tumbling(1h), avg(), time_weighted_avg(fill_forward),
                               time_weighted_avg(linear), value_at_end(linear));

  fmt::print("hour            plain  fill_forward  linear  linear at end\n");
  for (auto [start, end, plain, held, sloped, at_end] : hours) {
    fmt::print("{:%R} to {:%R} {:6} {:13} {:7} {:14}\n", start, end, plain, held, sloped, at_end);
  }
}
