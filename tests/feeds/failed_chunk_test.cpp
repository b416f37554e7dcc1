// A `push_all` that ends in an exception leaves what pushing its rows in turn would have.

#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>
#include <oriel/pipeline.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "support/expect.hpp"

namespace failed_chunk_test {

using namespace oriel;
using namespace trial;

const auto checked = [](double value) { return value < 0 ? throw std::domain_error("negative") : value; };

struct checked_sum {
  static double lift(double value) { return checked(value); }
  static double combine(double a, double b) { return a + b; }
  static double lower(double total) { return total; }
};

times counting(std::size_t count) {
  times all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

void check_like_pushes(const auto& fresh) {
  const times at = counting(40);
  for (std::size_t bad = 1; bad < at.size(); ++bad) {
    CAPTURE(bad);
    numbers values(at.size(), 1);
    values[bad] = -1000;
    const auto results_of = [&](auto push_rest) {
      numbers results;
      const auto sink = [&](ticks, ticks, auto... each) {
        (results.push_back(static_cast<double>(each)), ...);
      };
      auto stream = fresh;
      stream.push(-1, 1, sink);
      CHECK_THROWS_AS(push_rest(stream, sink), std::domain_error);
      restore(stream, save(stream));
      stream.push(50, 1, sink);
      stream.flush(sink);
      results.push_back(static_cast<double>(stream.counters().accepted));
      return results;
    };
    CHECK(results_of([&](auto& stream, auto& sink) { stream.push_all(at, values, sink); }) ==
          results_of([&](auto& stream, auto& sink) {
            for (std::size_t row = 0; row < at.size(); ++row) stream.push(at[row], values[row], sink);
          }));
  }
}

TEST_CASE("a chunk is taken up to the row on which an aggregator or a projection throws") {
  const auto middle = on(checked, median());
  check_like_pushes(make_stream<ticks, double>(tumbling(25).offset(-5), count(), checked_sum{}));
  check_like_pushes(make_stream<ticks, double>(tumbling(25).offset(-5), count(), middle));
  check_like_pushes(make_stream<ticks, double>(session(100), count(), middle));
}

TEST_CASE("a row on which a pipeline's function throws is counted, with a lateness too") {
  auto stream = pipeline<ticks, double>().transform(checked).make_stream(lateness(0));
  CHECK_THROWS_AS(stream.push_all(times{0, 1, 2}, numbers{1, -1, 1}, [](ticks, double) {}),
                  std::domain_error);
  CHECK(stream.counters().accepted == 2);
}

TEST_CASE("a moving window forgets the results of rows that it did not take") {
  auto recent = make_moving<ticks, std::int64_t>(range::trailing(3), sum(), maximum());
  std::vector<std::int64_t> values(200, 1);
  values[100] = std::numeric_limits<std::int64_t>::max();
  CHECK_THROWS_AS(recent.push_all(counting(200), values), error);
  REQUIRE(recent.counters().accepted == 101);
  for (const ticks time : {101, 102}) CHECK_THROWS_AS(recent.push(time, 7), error);
  CHECK(std::get<1>(recent.push(103, 7)) == 7);
}

}  // namespace failed_chunk_test
