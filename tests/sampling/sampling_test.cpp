#include <oriel/oriel.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <numeric>
#include <string>
#include <vector>

#include "support/expect.hpp"

namespace sampling_test {

using namespace oriel;
using namespace trial;

numbers numbered(std::size_t size) {
  numbers values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

bool is_binomial(std::size_t successes, std::size_t attempts, double p) {
  const double mean = static_cast<double>(attempts) * p;
  return std::abs(static_cast<double>(successes) - mean) <= 4.5 * std::sqrt(mean * (1 - p));
}

bool ascends(const counts& indices) {
  return std::adjacent_find(indices.begin(), indices.end(), std::greater_equal{}) == indices.end();
}

std::size_t in_common(const counts& one, const counts& other) {
  counts both;
  std::set_intersection(one.begin(), one.end(), other.begin(), other.end(), std::back_inserter(both));
  return both.size();
}

TEST_CASE("modulus picks every n-th row, missing or not") {
  const auto picked = sample(numbers(10, none), sampling::modulus(3));
  CHECK(picked.indices == counts{2, 5, 8});
  CHECK(picked.weight == 3);
  CHECK(sample(numbers(2), sampling::modulus(3)).indices.empty());
}

TEST_CASE("head and reservoir pick min(n, rows), weighted by rows over picked") {
  CHECK(sample(numbers(10), sampling::head(4)).indices == counts{0, 1, 2, 3});
  CHECK(sample(numbers(10), sampling::head(4)).weight == 2.5);
  CHECK(sample(numbers(2), sampling::head(4)).weight == 1);
  CHECK(sample(numbers(3), sampling::reservoir(5, 1)).indices == counts{0, 1, 2});
  CHECK(sample(numbers{}, sampling::reservoir(5, 1)).indices.empty());

  const auto picked = sample(numbers(1000), sampling::reservoir(400, 1));
  CHECK(picked.indices.size() == 400);
  CHECK(picked.weight == 2.5);
  CHECK(ascends(picked.indices));
}

TEST_CASE("uniform and universe pick their share, and neighbouring seeds are unrelated") {
  const numbers values = numbered(20'000);
  const auto check_shares = [&](auto make) {
    for (const double p : {0.0, 0.01, 0.5, 0.97, 1.0}) {
      const counts one = sample(values, make(p, 7U)).indices;
      const counts next = sample(values, make(p, 8U)).indices;
      CAPTURE(p, one.size());
      CHECK(ascends(one));
      CHECK(is_binomial(one.size(), values.size(), p));
      CHECK(is_binomial(in_common(one, next), values.size(), p * p));
    }
    CHECK(sample(values, make(0.25, 1U)).weight == 4);
  };
  check_shares([](double p, std::uint64_t seed) { return sampling::uniform(p, seed); });
  check_shares([](double p, std::uint64_t seed) { return sampling::universe(p, seed); });
}

TEST_CASE("uniform picks a row whatever it did with the row before, and however many follow") {
  const counts picked = sample(numbers(20'000), sampling::uniform(0.3, 5)).indices;
  counts shifted = picked;
  std::transform(picked.begin(), picked.end(), shifted.begin(), [](std::size_t row) { return row + 1; });
  CHECK(is_binomial(in_common(picked, shifted), picked.size(), 0.3));

  const counts prefix(picked.begin(), std::lower_bound(picked.begin(), picked.end(), 777U));
  CHECK(sample(numbered(777), sampling::uniform(0.3, 5)).indices == prefix);
}

TEST_CASE("a reservoir picks every position, and every pair, equally often") {
  constexpr std::size_t seeds = 5000;
  const numbers five(5);
  counts singles(5);
  counts pairs(25);
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    ++singles.at(sample(five, sampling::reservoir(1, seed)).indices.at(0));
    const counts two = sample(five, sampling::reservoir(2, seed)).indices;
    ++pairs.at((5 * two.at(0)) + two.at(1));
  }
  for (std::size_t first = 0; first < 5; ++first) {
    CHECK(is_binomial(singles[first], seeds, 0.2));
    for (std::size_t second = first + 1; second < 5; ++second) {
      CHECK(is_binomial(pairs[(5 * first) + second], seeds, 0.1));
    }
  }
}

TEST_CASE("universe keeps all of a key's rows or none") {
  struct visit {
    std::string user;
    int page;
  };
  std::vector<visit> visits;
  visits.reserve(600);
  for (int row = 0; row < 600; ++row) {
    visits.push_back({"user" + std::to_string(row % 200), row});
  }
  counts rows_of(200);
  for (const std::size_t row : sample(visits, on(&visit::user, sampling::universe(0.3, 1))).indices) {
    ++rows_of[row % 200];
  }
  const auto whole = static_cast<std::size_t>(std::count(rows_of.begin(), rows_of.end(), 3U));
  CHECK(is_binomial(whole, 200, 0.3));
  CHECK(std::accumulate(rows_of.begin(), rows_of.end(), std::size_t{0}) == 3 * whole);
}

TEST_CASE("universe takes the two zeros for one value") {
  counts sizes;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    sizes.push_back(sample(numbers{0.0, -0.0}, sampling::universe(0.5, seed)).indices.size());
  }
  CHECK(std::count(sizes.begin(), sizes.end(), 1U) == 0);
}

TEST_CASE("samplers that make no sense are refused") {
  const numbers values(3);
  CHECK_REFUSED(invalid_argument, sample(values, sampling::modulus(0)));
  CHECK_REFUSED(invalid_argument, sample(values, sampling::uniform(1.5, 1)));
  CHECK_REFUSED(invalid_argument, sample(values, sampling::uniform(none, 1)));
  CHECK_REFUSED(invalid_argument, sample(values, sampling::universe(-0.1, 1)));
}

TEST_CASE("sampled gives each window's picks, and none for an empty window") {
  const times instants{0, 1, 2, 3, 4, 25};
  const numbers values{1, none, 2, 3, 4, 5};
  CHECK(
      aggregate(series{instants, values}, tumbling(10).keep_empty(), sampled(sampling::modulus(2))).values ==
      std::vector<numbers>{{2, 4}, {}, {}});
  CHECK(rolling(values, rows::between(-1, 0), sampled(sampling::head(1))) ==
        std::vector<numbers>{{1}, {1}, {2}, {2}, {3}, {4}});
}

TEST_CASE("sampled draws afresh in each window, and the same live as in batch") {
  times instants(4000);
  std::iota(instants.begin(), instants.end(), 0);
  const numbers values = numbered(instants.size());
  const auto one_of_each = sampled(sampling::reservoir(1, 9));
  const auto batch = aggregate(series{instants, values}, tumbling(4), one_of_each).values;
  counts by_position(4);
  for (const numbers& picked : batch) {
    ++by_position.at(static_cast<std::size_t>(picked.at(0)) % 4);
  }
  for (const std::size_t picks : by_position) {
    CHECK(is_binomial(picks, 1000, 0.25));
  }

  std::vector<numbers> live;
  const auto sink = [&](ticks /*start*/, ticks /*end*/, const numbers& picked) { live.push_back(picked); };
  auto stream = make_stream<ticks, double>(tumbling(4), one_of_each);
  for (std::size_t row = 0; row < values.size(); ++row) {
    stream.push(instants[row], values[row], sink);
  }
  stream.flush(sink);
  CHECK((live == batch));
}

// These picks are part of the interface, and were computed apart from the library.
TEST_CASE("a seed picks the same rows on every platform and in every release") {
  CHECK(sample(numbers(200), sampling::uniform(0.05, 42)).indices ==
        counts{8, 20, 29, 44, 69, 91, 155, 187, 193, 194});
  CHECK(sample(numbers(1000), sampling::reservoir(5, 42)).indices == counts{37, 106, 323, 558, 975});
  CHECK(sample(numbers(10), sampling::reservoir(7, 42)).indices == counts{0, 1, 2, 4, 7, 8, 9});

  times instants(30);
  std::iota(instants.begin(), instants.end(), -10);
  const numbers values = numbered(30);
  CHECK(aggregate(series{instants, values}, tumbling(10), sampled(sampling::reservoir(2, 42))).values ==
        std::vector<numbers>{{2, 9}, {13, 15}, {22, 25}});
}

TEST_CASE("a value hashes the same on every platform and in every release") {
  std::vector<int> integers;
  std::vector<std::string> names;
  for (int row = 0; row < 20; ++row) {
    integers.push_back(row - 10);
    names.push_back("\xc3\xa9" +
                    std::to_string(row));  // bytes whose sign as a char differs between platforms
  }
  const auto share = sampling::universe(0.3, 42);
  CHECK(sample(integers, share).indices == counts{4, 11, 14, 16, 19});
  CHECK(sample(numbered(20), share).indices == counts{2, 3, 5, 10, 12, 13, 15, 16});
  CHECK(sample(names, share).indices == counts{1, 4, 9, 13, 14, 17});
}

}  // namespace sampling_test
