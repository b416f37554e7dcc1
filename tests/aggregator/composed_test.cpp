#include <oriel/oriel.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

#include "support/expect.hpp"
#include "support/merging.hpp"

namespace composed_test {

using namespace oriel;
using namespace trial;

struct readings {
  times instants;
  numbers values;

  explicit readings(choices& draw) {
    for (ticks now = draw.between(-50, 50), left = draw.between(1, 80); left > 0; --left) {
      instants.push_back(now += draw.among<ticks>({0, 1, 2, 7, 45}));
      values.push_back(draw.one_in(6) ? none : static_cast<double>(draw.between(1, 99)));
    }
  }
};

/// A user's aggregator, which depends on order, reads times, and has a state with no default constructor.
struct time_from_first_to_last {
  struct state {
    state(ticks from, ticks to) : first(from), last(to) {}
    ticks first;
    ticks last;
  };
  static state lift(ticks time, double /*value*/) { return {time, time}; }
  static state combine(state a, state b) { return {a.first, b.last}; }
  static ticks lower(state all) { return all.last - all.first; }
};

/// The result for states of one value each, with empty ones among them, rolled up over two levels.
template <class Aggregator>
auto rolled(const Aggregator& aggregator, const numbers& values) {
  using state = partial_t<Aggregator, double>;
  const auto first_level = bound_to<double>(partial(aggregator));
  choices draw(1);
  std::vector<state> states(1);
  for (std::size_t row = 0; row < values.size(); ++row) {
    states.push_back(first_level.lower(state_of(first_level, values, row, row + 1, draw)));
    states.emplace_back();
  }
  const std::vector second_level{result_of(bound_to<state>(partial(rollup(aggregator))), states), state{}};
  return result_of(bound_to<state>(rollup(aggregator)), second_level);
}

TEST_CASE("a rollup gives what its aggregator gives, and an empty state adds nothing") {
  const numbers values{3, 9, 4, 4, 20};
  CHECK(rolled(stddev(), values) == Approx(result_of(stddev(), values)).epsilon(1e-14));
  CHECK(rolled(increase(), values) == 26);
  CHECK(rolled(approx_percentile(0.7), values) == result_of(approx_percentile(0.7), values));
  CHECK(rolled(time_from_first_to_last{}, values) == 4);
  CHECK(!rolled(time_from_first_to_last{}, {}));
  CHECK(rolled(count(), {}) == 0);
  static_assert(std::is_same_v<decltype(rolled(count(), {})), std::size_t>);
  CHECK(rolled(min_count(5, count()), values) == std::size_t{5});
  CHECK(!rolled(min_count(6, count()), values));
}

TEST_CASE("time-weighted states roll up to what the rows give, through on, min_count and derived") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    choices draw(seed);
    const readings rows(draw);
    auto method = linear.outside(draw.among({edge::hold_last, edge::hold, edge::missing}));
    if (draw.one_in(2)) method = method.max_gap(draw.between(0, 20));
    if (draw.one_in(2)) method = method.break_at_missing();
    const auto both = derived(std::plus{}, on(std::negate{}, time_weighted_avg(method)),
                              min_count(draw.among({0, 3}), increase(method)));

    const series input{rows.instants, rows.values};
    const auto fine = aggregate(input, tumbling(5), partial(both));
    static_assert(std::is_same_v<decltype(fine.values), std::vector<partial_t<decltype(both), double>>>);
    const auto coarse = aggregate(series{fine.starts, fine.values}, tumbling(30), rollup(both));
    const auto direct = aggregate(input, tumbling(30), both);
    CAPTURE(seed);
    REQUIRE(coarse.starts == direct.starts);
    for (std::size_t row = 0; row < direct.size(); ++row) {
      CHECK(oracle::about(direct.values[row], 1e-10).admits(coarse.values[row]));
    }
  }
}

TEST_CASE("a time-weighted rollup does not reach over samples that its states leave out") {
  const times instants{0, 30, 55, 70};
  const numbers values{1, 2, 4, 8};
  const auto area = time_integral(fill_forward, 1);
  const auto fine = aggregate(series{instants, values}, tumbling(10).within(40, 60), partial(area));
  CHECK(aggregate(series{fine.starts, fine.values}, tumbling(60), rollup(area)).values == numbers{50});
}

TEST_CASE("a state that crosses a bound of its rollup's window is refused") {
  const times instants{0, 25, 31, 45, 70, 110};
  const numbers values{1, 2, 3, 4, 5, 6};
  const auto check = [&](const auto& aggregator) {
    const auto fine = aggregate(series{instants, values}, tumbling(20), partial(aggregator));
    const series states{fine.starts, fine.values};
    CHECK_REFUSED(invalid_argument, aggregate(states, tumbling(60).offset(30), rollup(aggregator)));
    CHECK_REFUSED(invalid_argument, aggregate(states, tumbling(50), partial(rollup(aggregator))));
    CHECK(aggregate(states, by_count(9), rollup(aggregator)).size() == 1);
    CHECK(rolling(states, range::trailing(30), rollup(aggregator)).size() == fine.size());
    const auto coarse = aggregate(states, tumbling(60), partial(rollup(aggregator)));
    CHECK_REFUSED(invalid_argument,
                  aggregate(series{coarse.starts, coarse.values}, tumbling(80), rollup(aggregator)));
  };
  check(avg());
  check(time_weighted_avg(linear));
}

TEST_CASE("the bounds of states are compared across units of time") {
  using namespace std::chrono;
  const std::vector<seconds> instants{10s, 70s};
  const numbers values{1, 2};
  const auto fine = aggregate(series{instants, values}, tumbling(60s), partial(sum()));
  const std::vector<milliseconds> starts(fine.starts.begin(), fine.starts.end());
  CHECK(aggregate(series{starts, fine.values}, tumbling(120s), rollup(sum())).values == numbers{3});
  CHECK_REFUSED(invalid_argument, aggregate(series{starts, fine.values}, tumbling(119'999ms), rollup(sum())));
}

TEST_CASE("a frame that does not cover its states' time is taken to span them") {
  const auto average = time_weighted_avg(linear);
  const auto first_level = bound_to<double>(partial(average));
  const auto sample = first_level.lift({10, 4});
  const signal_sample<double> before{0, 0};
  const auto state = first_level.lower(&before, &sample, nullptr, {0, 1, 5, 15});
  const auto merger = bound_to<std::remove_const_t<decltype(state)>>(rollup(average));
  CHECK(merger.lower(state, {0, 1, 0, 5}) == 3.5);
  CHECK(merger.lower(state, {0, 1, 0, 20}) == 3);
}

TEST_CASE("derived unwraps results of any form, and is missing if one of them is") {
  const std::vector<std::optional<int>> values{4, {}, {}, 1, 9};
  const auto swing = derived(std::minus{}, maximum(), percentile_disc(0));
  const auto each =
      derived([](int whole, std::size_t rows) { return whole / static_cast<double>(rows); }, swing, count());
  const auto [swings, shares] = rolling(values, rows::trailing(2), swing, min_count(2, each));
  CHECK((swings == std::vector<std::optional<int>>{0, 0, {}, 0, 8}));
  CHECK(shares == close_to{none, none, none, none, 4});
}

}  // namespace composed_test
