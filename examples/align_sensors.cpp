// Machines report when they like. This puts them all on one 15-minute grid, with a rule for each column.
#include <fmt/chrono.h>

#include <chrono>
#include <oriel/oriel.hpp>
#include <string>
#include <vector>

using namespace oriel;
using namespace std::chrono_literals;

struct Reading {
  std::string machine;
  std::chrono::minutes time;
  double temperature;
  double throughput;
  int failures;
};

int main() {
  const std::vector<Reading> readings{{"press", 7h + 55min, 60, 400, 0}, {"kiln", 7h + 58min, 900, 52, 0},
                                      {"press", 8h + 20min, 70, 450, 0}, {"press", 8h + 35min, 85, 150, 3},
                                      {"press", 8h + 50min, 64, 390, 1}, {"kiln", 8h + 48min, 950, 42, 2}};

  // A count has no value halfway between 0 and 3, so it takes the worse of its neighbours.
  const auto grid = resample(partition_by(readings, &Reading::machine, &Reading::time),
                             every(15min).within(8h, 9h), on(&Reading::temperature, linear),
                             on(&Reading::throughput, linear), on(&Reading::failures, max_neighbor));

  fmt::print("machine  time   temperature  throughput  failures\n");
  for (auto [machine, time, temperature, throughput, failures] : grid) {
    fmt::print("{:8} {:%R} {:12.1f} {:11.1f} {:9}\n", machine, time, temperature, throughput,
               failures.value());
  }
}
