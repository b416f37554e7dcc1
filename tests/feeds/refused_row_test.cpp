// A row on which an aggregator throws stops neither the stream nor a restart.

#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>

#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "support/expect.hpp"

namespace refused_row_test {

using namespace oriel;
using namespace trial;

struct bounded_sum {
  static double lift(double value) { return value < 0 ? throw std::domain_error("negative") : value; }
  static double combine(double a, double b) { return a + b > 100 ? throw std::range_error("large") : a + b; }
  static double lower(double total) { return total; }
};

TEST_CASE("a frame that holds a refused row is restored, and goes on once that row has left") {
  auto recent = make_moving<ticks, double>(range::trailing(3), bounded_sum{});
  CHECK_THROWS_AS(recent.push(0, -1), std::domain_error);
  for (const ticks time : {1, 2}) {
    restore(recent, save(recent));
    CHECK_THROWS_AS(recent.push(time, 2), std::domain_error);
  }
  restore(recent, save(recent));
  CHECK(recent.push(3, 5) == 9);
}

TEST_CASE("a window is restored in which only one aggregator has refused a row") {
  numbers totals;
  const auto sink = [&](ticks, ticks, std::size_t, double total) { totals.push_back(total); };
  auto bins = make_stream<ticks, double>(tumbling(10), count(), bounded_sum{});
  bins.push(1, 3, sink);
  CHECK_THROWS_AS(bins.push(2, -1, sink), std::domain_error);
  restore(bins, save(bins));
  bins.push(3, 4, sink);
  bins.flush(sink);
  CHECK(totals == numbers{7});
}

TEST_CASE("a window is revised without the rows that its aggregator refuses") {
  numbers totals;
  const auto sink = [&](ticks, ticks end, double total, std::uint32_t) {
    if (end == 10) totals.push_back(total);
  };
  auto bins = make_stream<ticks, double>(lateness(0).revise_for(100).unique(), tumbling(10), bounded_sum{});
  bins.push(1, 60, sink);

  SECTION("one that was on time") {
    bins.push(2, -1, sink);
    CHECK_THROWS_AS(bins.push(3, 0, sink), std::domain_error);
  }
  bins.push(15, 0, sink);
  SECTION("a late one, which replaces nothing") {
    CHECK_THROWS_AS(bins.push(1, -1, sink), std::domain_error);
  }
  SECTION("a late one that is refused only beside the others") {
    bins.push(4, 50, sink);
    CHECK_THROWS_AS(bins.advance_to(15, sink), std::range_error);
    bins.advance_to(15, sink);
  }
  bins.push(5, 7, sink);
  bins.flush(sink);
  CHECK(totals.front() == 60);
  CHECK(totals.back() == 67);
}

}  // namespace refused_row_test
