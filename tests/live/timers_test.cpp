#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <oriel/live/timers.hpp>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/choices.hpp"

namespace timers_test {

using oriel::detail::first_tick;
using oriel::detail::key_number;
using oriel::detail::last_tick;
using oriel::detail::timers;
using ticks = std::int64_t;

/// Takes up to `most` of the timers before `limit`, and gives whether they were the model's earliest.
bool take(timers& real, std::vector<ticks>& model, ticks limit, std::size_t most) {
  for (; most > 0; --most) {
    const ticks earliest = std::ranges::min(model);
    if (real.first() > earliest || real.any_before(limit) != (earliest < limit)) return false;
    if (earliest >= limit) break;
    if (real.first() != earliest || std::exchange(model.at(real.take()), last_tick) != earliest) return false;
  }
  return true;
}

TEST_CASE("timers fire in order, once, at their time, and never once cancelled") {
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    trial::choices draw(seed);
    std::vector<ticks> model(draw.among<std::size_t>({1, 3, 40}), last_tick);
    const auto spread = draw.among<ticks>({1, 50, 100'000, ticks{1} << 50});
    ticks now = draw.among<ticks>({first_tick, -20 * spread, last_tick - 602 * spread});
    timers real;
    for (int step = 0; step < 600; ++step) {
      const auto key = static_cast<key_number>(draw.below(model.size()));
      const ticks time = draw.one_in(10) ? last_tick : now + draw.between(0, spread);
      if (draw.one_in(4)) {
        now += draw.between(0, 1 + spread / 4);
        if (!take(real, model, now, draw.below(8))) FAIL("seed " << seed << ", step " << step);
      } else if (draw.one_in(3)) {
        real.lower(key, time);
        model[key] = std::min(model[key], time);
      } else {
        real.set(key, time);
        model[key] = time;
      }
      if (step % 100 == 0) real = timers(real);
    }
    REQUIRE(take(real, model, last_tick, model.size() + 1));
    CHECK(real.first() == last_tick);
  }
}

}  // namespace timers_test
