// What each engine costs a row, counted in calls to the user's code.

#include <cstddef>
#include <numeric>
#include <oriel/oriel.hpp>

#include "support/expect.hpp"

namespace cost_test {

using namespace oriel;
using namespace trial;

constexpr std::size_t size = 4000;

times every_tick() {
  times instants(size);
  std::iota(instants.begin(), instants.end(), 0);
  return instants;
}

struct counted_sum {
  std::size_t* combined;
  static double lift(double value) { return value; }
  [[nodiscard]] double combine(double a, double b) const {
    ++*combined;
    return a + b;
  }
  static double lower(double total) { return total; }
};

TEST_CASE("what merges costs a few combinations a row, however many windows hold the row") {
  const times instants = every_tick();
  const numbers ones(size, 1);
  std::size_t combined = 0;
  const counted_sum total{&combined};

  CHECK(aggregate(series{instants, ones}, hopping(1000, 1), total).values.at(2000) == 1000);
  CHECK(combined < 5 * size);

  combined = 0;
  auto recent = make_moving<double>(rows::trailing(1000), total);
  for (std::size_t row = 1; row < size; ++row) recent.push(1);
  CHECK(recent.push(1) == 1000);
  CHECK(combined < 4 * size);
}

struct counted_value {
  ticks value = 0;
  std::size_t* compared = nullptr;

  friend bool operator<(const counted_value& a, const counted_value& b) {
    ++*a.compared;
    return a.value < b.value;
  }
};

TEST_CASE("a percentile of any ordered type costs a logarithm of the width a row") {
  std::size_t compared = 0;
  auto recent = make_moving<counted_value>(rows::trailing(1001), percentile_disc(0.5));
  // On a ramp every value crosses both heaps.
  for (const ticks value : every_tick()) recent.push({value, &compared});
  CHECK(recent.push({size, &compared})->value == size - 500);
  CHECK(compared < 60 * size);
}

}  // namespace cost_test
