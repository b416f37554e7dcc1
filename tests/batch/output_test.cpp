#include <oriel/oriel.hpp>

#include <ranges>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/expect.hpp"

namespace output_test {

using namespace oriel;
using namespace trial;

const times instants{1, 2, 11, 25};
const numbers values{1, 2, 4, 8};

TEST_CASE("rolling_into fills the caller's memory") {
  numbers totals(4);
  counts sizes(4);
  rolling_into(std::span{totals}, series{instants, values}, rows::trailing(2), sum());
  CHECK(totals == numbers{1, 3, 6, 12});

  rolling_into(std::tuple{std::span{totals}, std::span{sizes}}, series{instants, values}, range::trailing(10),
               sum(), count());
  CHECK(totals == numbers{1, 3, 6, 8});
  CHECK(sizes == counts{1, 2, 2, 1});
}

TEST_CASE("rolling_into writes nothing when it refuses") {
  numbers totals(4, -1);
  counts too_few(3);
  const series input{instants, values};
  CHECK_REFUSED(length_mismatch, rolling_into(std::span{totals}.first(3), input, rows::trailing(2), sum()));
  CHECK_REFUSED(invalid_argument, rolling_into(std::span{totals}, input, rows::trailing(0), sum()));
  CHECK_REFUSED(length_mismatch, rolling_into(std::tuple{std::span{totals}, std::span{too_few}}, input,
                                              range::trailing(10), sum(), count()));
  CHECK_REFUSED(invalid_argument,
                rolling_into(std::span{totals}, nullable(totals, {}), rows::trailing(2), sum()));
  CHECK_REFUSED(invalid_argument,
                rolling_into(std::span{totals}, zip(values, totals), rows::trailing(2), on(field<1>, sum())));
  CHECK(totals == numbers(4, -1));
}

TEST_CASE("a table of windows is a random-access range of rows") {
  auto bins = aggregate(series{instants, values}, tumbling(10), sum(), count());
  STATIC_REQUIRE(std::ranges::random_access_range<decltype(bins)>);
  STATIC_REQUIRE(std::is_same_v<decltype(bins.values), std::tuple<numbers, counts>>);
  STATIC_REQUIRE(std::is_same_v<decltype(std::declval<decltype(bins)>().column<0>()), numbers>);

  std::vector<std::tuple<ticks, ticks, double, std::size_t>> visited;
  for (const auto [start, end, total, size] : bins) {
    visited.emplace_back(start, end, total, size);
  }
  CHECK(visited == decltype(visited){{0, 10, 3, 2}, {10, 20, 4, 1}, {20, 30, 8, 1}});
  CHECK(std::ranges::size(bins) == 3);
  CHECK(std::get<2>(bins.begin()[1]) == 4);
  CHECK(std::get<2>(*(bins.end() - 1)) == 8);
  const counts sizes = std::move(bins).column<1>();
  CHECK(sizes == counts{2, 1, 1});
}

TEST_CASE("the rows of a keyed table start with the key") {
  const auto grid =
      resample(partition_by(std::vector{7, 3, 7, 3}, instants, values), every(10), fill_forward);
  std::vector<std::tuple<int, ticks, double>> visited;
  for (const auto [key, time, value] : grid) {
    visited.emplace_back(key, time, value);
  }
  CHECK(visited == decltype(visited){{7, 10, 1}, {3, 10, 2}, {3, 20, 2}});
}

}  // namespace output_test
