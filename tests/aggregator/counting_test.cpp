#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "support/expect.hpp"
#include "support/merging.hpp"

namespace counting_test {

using namespace oriel;
using namespace trial;

numbers few_values(choices& draw) {
  numbers values(200);
  const auto kinds = draw.among<ticks>({1, 4, 60});
  for (double& value : values) value = draw.one_in(4) ? none : static_cast<double>(draw.between(0, kinds));
  return values;
}

double naive_distinct(std::span<const double> values) {
  std::map<double, int> seen;
  for (const double value : values) ++seen[value];
  return static_cast<double>(seen.size());
}

double naive_mode(std::span<const double> values) {
  std::map<double, int> seen;
  for (const double value : values) ++seen[value];
  auto best = seen.cbegin();
  for (auto each = best; each != seen.cend(); ++each) best = each->second > best->second ? each : best;
  return best->first;
}

double naive_seeded(std::span<const double> values) {
  if (values.size() < 4) return none;
  double average = (values[0] + values[1] + values[2] + values[3]) / 4;
  for (const double value : values.subspan(4)) average += 0.3 * (value - average);
  return average;
}

/// The results of a moving window that is saved and restored half way.
numbers pushed(const numbers& values, const auto& shape, const auto& aggregator) {
  auto live = make_moving<double>(shape, min_count(1, aggregator));
  numbers results;
  for (const double value : values) {
    if (results.size() == values.size() / 2) {
      const auto bytes = save(live);
      live = make_moving<double>(shape, min_count(1, aggregator));
      restore(live, bytes);
    }
    results.push_back(as_number(live.push(value)));
  }
  return results;
}

void check_against(double (*naive)(std::span<const double>), const auto& aggregator) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    choices draw(seed);
    const numbers values = few_values(draw);
    CAPTURE(seed);
    for (const auto& shape :
         {rows::trailing(2), rows::trailing(9), rows::between(-9, -1), rows::expanding()}) {
      const close_to wanted(rolling(values, shape, whole_window(naive)));
      CHECK(rolling(values, shape, min_count(1, aggregator)) == wanted);
      CHECK(pushed(values, shape, aggregator) == wanted);
    }
    CHECK(pushed(values, rows::trailing<9>(), aggregator) ==
          close_to(rolling(values, rows::trailing(9), whole_window(naive))));
  }
}

TEST_CASE("count_distinct agrees with plain recomputation") {
  check_against(naive_distinct, count_distinct());
}
TEST_CASE("mode agrees with plain recomputation") { check_against(naive_mode, mode()); }

TEST_CASE("approx_percentile gives its sketch's result over any frame, in batch and live") {
  check_against(
      [](std::span<const double> values) {
        return result_of(approx_percentile(0.7, 0.1), numbers(values.begin(), values.end()));
      },
      approx_percentile(0.7, 0.1));
}

TEST_CASE("a seeded ema agrees with plain recomputation") {
  check_against(naive_seeded, ema(0.3).seeded(4));
  CHECK(rolling(numbers{4, 8, none, 12, 2, 9}, rows::expanding(), ema(0.5).seeded(3)) ==
        close_to{none, none, none, 8, 5, 7});
  CHECK(result_of(ema(0.5).seeded(1), {4, 8, 2}) == result_of(ema(0.5), {4, 8, 2}));
  CHECK(result_of(ema(0.3).seeded(20), numbers(50, 64.73)) == 64.73);
  CHECK_REFUSED(invalid_argument, ema(0.5).seeded(0));
}

TEST_CASE("any key can be counted, and an empty window has no distinct values") {
  const std::string other = "idle";
  const std::vector<const char*> modes{"idle", "busy", other.c_str(), "busy"};
  const auto [kinds, commonest] = rolling(modes, rows::trailing(3), count_distinct(), mode());
  CHECK(kinds == counts{1, 2, 2, 2});
  CHECK((commonest == std::vector<std::optional<std::string>>{"idle", "busy", "idle", "busy"}));
  const std::vector<std::pair<int, bool>> pairs{{1, true}, {1, false}, {1, true}};
  CHECK(rolling(pairs, rows::expanding(), count_distinct()) == counts{1, 2, 2});
  CHECK(rolling(std::vector<bool>{true, false, true}, rows::trailing(2), count_distinct()) ==
        counts{1, 2, 2});
  CHECK(rolling(numbers{none, 0.0, -0.0}, rows::trailing(2), count_distinct()) == counts{0, 1, 1});
}

TEST_CASE("a histogram compares unsigned durations by their length, and text by its letters") {
  using namespace std::chrono_literals;
  const std::vector<std::chrono::duration<std::uint64_t, std::nano>> waits{5ns};
  CHECK(rolling(waits, rows::trailing(1), histogram({-1ms, 1ms}))[0] == counts{0, 1, 0});
  const char* const letters = "m\0a";
  const std::vector<std::string> words{"b"};
  CHECK(rolling(words, rows::trailing(1), histogram({letters + 2, letters}))[0] == counts{0, 1, 0});
}

TEST_CASE("a histogram counts below, between and from its edges, and rolls up") {
  const times instants{0, 1, 2, 3, 4, 5, 20, 21};
  const numbers values{-inf, 0, 0.5, none, 1, 7, inf, 2};
  const auto bins = histogram({0, 1, 5});
  const series input{instants, values};
  CHECK((aggregate(input, tumbling(10).keep_empty(), bins).values ==
         std::vector<counts>{{1, 2, 1, 1}, {0, 0, 0, 0}, {0, 0, 1, 1}}));
  CHECK(rolling(values, rows::trailing(2), bins)[4] == counts{0, 0, 1, 0});
  const auto fine = aggregate(input, tumbling(2), partial(bins));
  const series states{fine.starts, fine.values};
  CHECK(aggregate(states, tumbling(30), rollup(bins)).values[0] == counts{1, 2, 2, 2});
  CHECK_REFUSED(invalid_argument, aggregate(states, tumbling(30), rollup(histogram({0, 1}))));

  CHECK(result_of(histogram({-1, 3}), counts{0, 3}) == counts{0, 1, 1});
  CHECK(result_of(histogram(numbers{}), {1, 2}) == counts{2});
  using namespace std::chrono_literals;
  CHECK(result_of(histogram({1s, 2s}), std::vector{999ms, 1000ms}) == counts{1, 1, 0});
  CHECK_REFUSED(invalid_argument, histogram({1, 1}));
  CHECK_REFUSED(invalid_argument, histogram({none}));
}

}  // namespace counting_test
