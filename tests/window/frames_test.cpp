#include <oriel/oriel.hpp>

#include <chrono>
#include <cstdint>
#include <vector>

#include "support/batch_trial.hpp"
#include "support/expect.hpp"

namespace frames_test {

using namespace oriel;
using namespace trial;
using namespace std::chrono_literals;

// Each row has a bit of its own, so a sum names the rows of its frame.
const numbers bits{1, 2, 4, 8, 16, 32};

template <class Time, class Frame>
numbers sums(const std::vector<Time>& at_times, const numbers& values, Frame frame) {
  return rolling(series{at_times, values}, frame, sum());
}

TEST_CASE("row frames give PostgreSQL's answers") {
  const numbers values{4, 2, 1, 6, 9, 8, 5, 3, 7, 0};
  CHECK(rolling(values, rows::between(-2, 2), sum()) == close_to{7, 13, 22, 26, 29, 31, 32, 23, 15, 10});
  CHECK(rolling(values, rows::between(-2, -1), sum()) == close_to{none, 4, 6, 3, 7, 15, 17, 13, 8, 10});
}

TEST_CASE("each named row frame holds its rows") {
  CHECK(rolling(bits, rows::trailing(1), sum()) == bits);
  CHECK(rolling(bits, rows::trailing(3), sum()) == close_to{1, 3, 7, 14, 28, 56});
  CHECK(rolling(bits, rows::centered(3), sum()) == close_to{3, 7, 14, 28, 56, 48});
  CHECK(rolling(bits, rows::centered(4), sum()) == close_to{3, 7, 15, 30, 60, 56});
  CHECK(rolling(bits, rows::centered(1'000'001), sum()) == numbers(6, 63));
  CHECK(rolling(bits, rows::expanding(), sum()) == close_to{1, 3, 7, 15, 31, 63});
  CHECK(rolling(bits, rows::between(0, unbounded), sum()) == close_to{63, 62, 60, 56, 48, 32});
  CHECK(rolling(bits, rows::between(-2, -2), sum()) == close_to{none, none, 1, 2, 4, 8});
  CHECK(rolling(numbers{}, rows::centered(3), sum()).empty());
}

TEST_CASE("rows of equal time share one range frame") {
  const times tied{0, 5, 5, 5, 9};
  const numbers values{1, 2, 4, 8, 16};
  CHECK(sums(tied, values, range::trailing(ticks{6})) == close_to{1, 15, 15, 15, 30});
  CHECK(sums(tied, values, range::trailing(ticks{6}).closed(side::left)) == close_to{none, 1, 1, 1, 14});
}

TEST_CASE("each named range frame holds its times") {
  const times each{0, 1, 2, 3, 4, 5};
  CHECK(sums(each, bits, range::trailing(ticks{2})) == close_to{1, 3, 6, 12, 24, 48});
  CHECK(sums(each, bits, range::centered(ticks{2})) == close_to{3, 7, 14, 28, 56, 48});
  CHECK(sums(each, bits, range::centered(ticks{3})) == close_to{3, 7, 14, 28, 56, 48});
  CHECK(sums(each, bits, range::between(unbounded, ticks{-1})) == close_to{none, 1, 3, 7, 15, 31});
  CHECK(sums(each, bits, range::between(ticks{1}, unbounded).closed(side::none)) ==
        close_to{60, 56, 48, 32, none, none});
}

TEST_CASE("a frame is cut at the ends of the time type") {
  using oracle::earliest;
  using oracle::latest;
  CHECK(sums(times{earliest, earliest + 2, earliest + 3}, {1, 2, 4}, range::trailing(ticks{10})) ==
        close_to{1, 3, 7});
  CHECK(sums(times{earliest, -latest, 0, latest}, {1, 2, 4, 8}, range::between(-latest, latest)) ==
        close_to{3, 7, 14, 12});
}

TEST_CASE("chrono lengths are converted to the series' ticks, or refused") {
  std::vector<std::chrono::sys_time<std::chrono::nanoseconds>> instants;
  for (const auto since : {100ns, 400ns, 1700ns, 2600ns}) {
    instants.emplace_back(1'750'000'000s + since);
  }
  CHECK(sums(instants, {1, 2, 4, 8}, range::between(-1us, 0us)) == close_to{1, 3, 4, 12});
  CHECK_REFUSED(invalid_argument, sums(std::vector{0s, 1s}, {1, 2}, range::trailing(1500ms)));
  CHECK(sums(std::vector{0s, 1s, 2s}, {1, 2, 4}, range::trailing(2000ms)) == close_to{1, 3, 6});
}

TEST_CASE("a frame closed on both sides gives Kusto's rolling average") {
  const std::vector minutes{0min, 1min, 5min, 40min, 60min, 61min, 110min};
  const numbers values{1, 2, 3, 4, 5, 6, 7};
  CHECK(rolling(series{minutes, values}, range::trailing(10min).closed(side::both), avg()) ==
        close_to{1, 1.5, 2, 4, 5, 5.5, 7});
}

TEST_CASE("frames that make no sense are refused") {
  CHECK_REFUSED(invalid_argument, rolling(bits, rows::trailing(0), sum()));
  CHECK_REFUSED(invalid_argument, rolling(bits, rows::trailing(-3), sum()));
  CHECK_REFUSED(invalid_argument, rolling(bits, rows::centered(0), sum()));
  CHECK_REFUSED(invalid_argument, rolling(bits, rows::between(2, 1), sum()));
  CHECK_REFUSED(invalid_argument, sums(times{}, {}, range::trailing(ticks{0})));
  CHECK_REFUSED(invalid_argument, sums(times{}, {}, range::centered(ticks{-2})));
  CHECK_REFUSED(invalid_argument, sums(times{}, {}, range::between(ticks{1}, ticks{-1})));
}

TEST_CASE("random frames agree with the oracle on every engine") {
  CHECK(first_fault(over_series<shape::rows, engine_panel>(), 300) == "");
  CHECK(first_fault(over_series<shape::range, engine_panel>(), 300) == "");
  CHECK(first_fault(over_partitions<shape::rows, engine_panel>(), 100) == "");
  CHECK(first_fault(over_partitions<shape::range, engine_panel>(), 100) == "");
}

}  // namespace frames_test
