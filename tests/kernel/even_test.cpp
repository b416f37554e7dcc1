#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <oriel/oriel.hpp>
#include <vector>

#include "support/choices.hpp"
#include "support/expect.hpp"
#include "support/long_trial.hpp"

namespace even_test {

using namespace oriel;
using namespace trial;

/// A hash of the rows in order, so that one which is lost, repeated or out of turn shows.
struct fingerprint {
  struct state {
    std::uint64_t hash;
    std::uint64_t power;
  };

  static state lift(ticks time, double value) {
    return {static_cast<std::uint64_t>(time) * 1000 + static_cast<std::uint64_t>(value), 1'000'003};
  }
  static state combine(state a, state b) { return {a.hash * b.power + b.hash, a.power * b.power}; }
  static std::uint64_t lower(state all) { return all.hash; }
};

std::optional<std::uint64_t> afresh(const times& instants, const numbers& values, ticks from, ticks through) {
  std::optional<fingerprint::state> all;
  for (auto row = static_cast<std::size_t>(std::max<ticks>(from, 0));
       static_cast<ticks>(row) <= through && row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    const auto one = fingerprint::lift(instants[row], values[row]);
    all = all ? fingerprint::combine(*all, one) : one;
  }
  return all ? std::optional(all->hash) : std::nullopt;
}

TEST_CASE("a user's aggregator merges each row frame in order, however many values are missing") {
  choices draw(1);
  for (const ticks width : {1, 2, 3, 11, 64}) {
    for (const ticks rows_a_hole : {ticks{1'000'000}, 20 * width, 2 * width, ticks{2}}) {
      const std::size_t size = frames_per_piece(static_cast<std::size_t>(width), fingerprint{}) + 100;
      const ticks high = draw.among({ticks{0}, width / 2, -width, 2 * width});
      times instants(size);
      numbers values(size);
      for (std::size_t row = 0; row < size; ++row) {
        instants[row] = static_cast<ticks>(3 * row);
        values[row] = draw.between(1, rows_a_hole) == 1 ? std::numeric_limits<double>::quiet_NaN()
                                                        : static_cast<double>(draw.between(0, 999));
      }
      std::vector<std::optional<std::uint64_t>> wanted;
      for (ticks row = 0; row < static_cast<ticks>(size); ++row)
        wanted.push_back(afresh(instants, values, row + high - width + 1, row + high));
      CAPTURE(width, rows_a_hole, high);
      CHECK((rolling(series{instants, values}, rows::between(high - width + 1, high), fingerprint{}) ==
             wanted));
    }
  }
}

}  // namespace even_test
