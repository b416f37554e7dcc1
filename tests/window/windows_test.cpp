#include <oriel/oriel.hpp>

#include <chrono>
#include <string>
#include <vector>

#include "support/batch_trial.hpp"
#include "support/expect.hpp"

namespace windows_test {

using namespace oriel;
using namespace trial;
using namespace std::chrono_literals;

template <class Time, class Window>
auto counted(const std::vector<Time>& events, const Window& window) {
  const numbers ones(events.size(), 1);
  return aggregate(series{events, ones}, window, count());
}

constexpr ticks far_away = 100'000'000'000'000'000;

TEST_CASE("sliding reports when a row enters and when one leaves, as Azure does") {
  const times events{10, 12, 15, 15, 27};
  const auto all = counted(events, sliding(10));
  CHECK(all.ends == times{10, 12, 15, 20, 22, 27});
  CHECK(all.values == counts{1, 2, 4, 3, 2, 1});

  const auto busy = counted(events, sliding(10).min_rows(3));
  CHECK(busy.starts == times{5, 10});
  CHECK(busy.ends == times{15, 20});
  CHECK(busy.values == counts{4, 3});

  const auto clearing = counted(events, sliding(10).keep_empty());
  CHECK(clearing.ends == times{10, 12, 15, 20, 22, 25, 27, 37});
  CHECK(clearing.values == counts{1, 2, 4, 3, 2, 0, 1, 0});
}

TEST_CASE("anchored sliding drops a candidate with the rows of the one before") {
  const auto found = counted(times{10, 12, 30}, sliding(5).anchored());
  CHECK(found.ends == times{10, 12, 17, 30});
  CHECK(found.values == counts{1, 2, 1, 1});
}

TEST_CASE("a session's max_duration is checked on a grid, and its hard_limit exactly") {
  const times events{1, 4, 13, 15, 20, 24, 27, 34};
  const auto azure = counted(events, session(5).max_duration(10));
  CHECK(azure.starts == times{1, 13, 34});
  CHECK(azure.ends == times{9, 30, 39});
  CHECK(azure.values == counts{2, 5, 1});

  const auto exact = counted(events, session(5).hard_limit(10));
  CHECK(exact.starts == times{1, 13, 24, 34});
  CHECK(exact.ends == times{9, 23, 32, 39});

  CHECK(counted(events, session(5).hard_limit(3).max_duration(10)).ends == azure.ends);
  CHECK(counted(events, session(5).max_duration(3).hard_limit(10)).ends == exact.ends);

  const auto trill =
      counted(times{11, 12, 21, 25, 31, 32, 41, 45, 51, 62, 71, 75}, session(10).max_duration(20));
  CHECK(trill.ends == times{40, 60, 85});
  CHECK(trill.values == counts{6, 3, 3});
}

TEST_CASE("sessions by key give Spark's answer") {
  const std::vector<std::string> users{"a", "b", "a", "b", "b"};
  const auto found =
      aggregate(partition_by(users, times{34, 39, 40, 45, 27}, numbers{1, 1, 2, 2, 4}), session(10), sum());
  CHECK(found.keys == std::vector<std::string>{"a", "b", "b"});
  CHECK(found.starts == times{34, 27, 39});
  CHECK(found.ends == times{50, 37, 55});
  CHECK(found.values == numbers{3, 4, 3});
}

TEST_CASE("snapshot has one window for each distinct time") {
  const auto found = counted(times{4, 4, 4, 4, 10, 10, 13, 22, 22}, snapshot());
  CHECK(found.starts == times{4, 10, 13, 22});
  CHECK(found.ends == found.starts);
  CHECK(found.values == counts{4, 2, 1, 2});
}

TEST_CASE("right-closed tumbling gives Polars' answer") {
  const auto found = counted(std::vector{0s, 300s, 600s, 2100s}, tumbling(10min).closed(side::right));
  CHECK(found.ends == std::vector{0s, 600s, 2400s});
  CHECK(found.values == counts{1, 2, 1});
}

TEST_CASE("the grid is floored before time zero") {
  CHECK(counted(std::vector{-25s, -11s, -1s, 4s}, tumbling(10s).offset(3s)).starts ==
        std::vector{-27s, -17s, -7s, 3s});
}

TEST_CASE("hopping includes the windows that start before the first row") {
  const auto found = counted(times{21, 26, 33}, hopping(15, 5));
  CHECK(found.starts == times{10, 15, 20, 25, 30});
  CHECK(found.values == counts{1, 2, 3, 2, 1});
}

TEST_CASE("an empty stretch costs nothing") {
  const auto found = counted(times{0, far_away}, hopping(2, 1));
  CHECK(found.starts == times{-1, 0, far_away - 1, far_away});
  CHECK(found.values == counts(4, 1));
}

TEST_CASE("within and boundaries give their windows even for no rows") {
  CHECK(counted(times{}, tumbling(10)).values.empty());
  CHECK(counted(times{}, tumbling(10).within(-5, 21)).starts == times{0, 10, 20});
  CHECK(counted(times{}, boundaries(times{1, 5, 6})).values == counts{0, 0});
}

TEST_CASE("too many windows are refused with their number and the mend") {
  CHECK_REFUSED(too_many_windows, counted(times{0, far_away}, tumbling(1).keep_empty()));
  CHECK_REFUSED(too_many_windows, counted(times{0, 1, 2}, tumbling(1).limit(2)));
  CHECK(counted(times{0, 1, 2}, tumbling(1).limit(3)).values.size() == 3);

  const auto refusal = ERROR_OF(counted(times{0}, hopping(ticks{720} * 3'600'000, ticks{1})));
  CHECK(is_kind(refusal, error_kind::too_many_windows));
  CHECK_THAT(message_of(refusal), ContainsSubstring("2592000000") && ContainsSubstring("limit"));
}

TEST_CASE("a bound that the time type cannot hold is an overflow") {
  CHECK_REFUSED(overflow, counted(times{oracle::latest - 1}, tumbling(10)));
  CHECK_REFUSED(overflow, counted(times{oracle::latest}, tumbling(1)));
  CHECK_REFUSED(overflow, counted(times{oracle::earliest}, sliding(10)));
  CHECK_REFUSED(overflow, counted(times{oracle::latest - 1}, session(10)));
}

TEST_CASE("windows that make no sense are refused") {
  const times one{1};
  CHECK_REFUSED(invalid_argument, counted(one, hopping(10, 0)));
  CHECK_REFUSED(invalid_argument, counted(one, tumbling(-1)));
  CHECK_REFUSED(invalid_argument, counted(one, tumbling(10).closed(side::both)));
  CHECK_REFUSED(invalid_argument, counted(one, tumbling(10).closed(side::none)));
  CHECK_REFUSED(invalid_argument, counted(one, sliding(0)));
  CHECK_REFUSED(invalid_argument, counted(one, session(0)));
  CHECK_REFUSED(invalid_argument, counted(one, session(5).max_duration(0)));
  CHECK_REFUSED(invalid_argument, counted(one, session(5).hard_limit(-1)));
  CHECK_REFUSED(invalid_argument, counted(one, boundaries(times{1, 1})));
  CHECK_REFUSED(invalid_argument, counted(std::vector{1s}, tumbling(10s).offset(500ms)));
}

TEST_CASE("random windows agree with the oracle on every engine") {
  CHECK(first_fault(over_series<shape::hopping, engine_panel>(), 400) == "");
  CHECK(first_fault(over_series<shape::sliding, engine_panel>(), 200) == "");
  CHECK(first_fault(over_series<shape::session, engine_panel>(), 300) == "");
  CHECK(first_fault(over_series<shape::snapshot, engine_panel>(), 50) == "");
  CHECK(first_fault(over_series<shape::boundaries, engine_panel>(), 100) == "");
}

TEST_CASE("random windows over partitions agree with the oracle") {
  CHECK(first_fault(over_partitions<shape::hopping, merging_panel>(), 200) == "");
  CHECK(first_fault(over_partitions<shape::session, merging_panel>(), 100) == "");
  CHECK(first_fault(over_partitions<shape::boundaries, merging_panel>(), 50) == "");
}

}  // namespace windows_test
