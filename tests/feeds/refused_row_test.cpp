// A row on which an aggregator throws stops neither the stream nor a restart.

#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>
#include <oriel/pipeline.hpp>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <utility>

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

TEST_CASE("no aggregator of a window counts a row that another has refused") {
  numbers totals;
  const auto sink = [&](ticks, ticks, std::size_t rows, double total) {
    totals = {static_cast<double>(rows), total};
  };
  auto bins = make_stream<ticks, double>(tumbling(10), count(), bounded_sum{});
  bins.push(1, 3, sink);
  CHECK_THROWS_AS(bins.push(2, -1, sink), std::domain_error);
  CHECK_THROWS_AS(bins.push(2, 99, sink), std::range_error);
  restore(bins, save(bins));
  bins.push(3, 4, sink);
  bins.flush(sink);
  CHECK(totals == numbers{2, 7});
}

/// Its state is moved into `combine`, which may throw.
struct bounded_list {
  static numbers lift(double value) { return {bounded_sum::lift(value)}; }
  static numbers combine(numbers a, const numbers& b) {
    a.insert(a.end(), b.begin(), b.end());
    return lower(a) > 100 ? throw std::range_error("large") : a;
  }
  static double lower(const numbers& all) { return std::accumulate(all.begin(), all.end(), 0.0); }
};

TEST_CASE("a window whose state went with an exception is lost, and the next one comes") {
  numbers totals;
  const auto sink = [&](ticks, ticks, double total) { totals.push_back(total); };
  auto bins = make_stream<ticks, double>(tumbling(10), bounded_list{});
  bins.push(1, 60, sink);
  CHECK_THROWS_AS(bins.push(2, -1, sink), std::domain_error);
  bins.push(11, 60, sink);
  CHECK_THROWS_AS(bins.push(12, 50, sink), std::range_error);
  restore(bins, save(bins));
  bins.push(13, 1, sink);
  CHECK_THROWS_AS(bins.push(21, 5, sink), error);
  bins.flush(sink);
  CHECK(totals == numbers{60, 5});
}

TEST_CASE("no frame comes without the rows of a state that went with an exception") {
  const auto results_of = [](auto recent) {
    numbers totals;
    ticks time = 0;
    for (const double value : {1, 1, 1, 1, 1, 1, 60, 50, 1, 1, 1, 1, 1}) {
      try {
        totals.push_back(recent.push(time++, value));
      } catch (const std::runtime_error&) {
        totals.push_back(-1);
      }
    }
    return totals;
  };
  CHECK(results_of(make_moving<ticks, double>(range::trailing(5), bounded_list{})) ==
        numbers{1, 2, 3, 4, 5, 5, 64, -1, -1, -1, -1, 54, 5});
  CHECK(results_of(make_moving<ticks, double>(rows::expanding(), bounded_list{})) ==
        numbers{1, 2, 3, 4, 5, 6, 66, -1, -1, -1, -1, -1, -1});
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

TEST_CASE("a wide frame whose sections cannot be combined gives no total, and is restored") {
  auto recent = make_moving<ticks, double>(range::trailing(5000), bounded_sum{});
  for (ticks time = 0; time < 500; ++time) recent.push(time, time == 100 ? 60 : 0);
  for (ticks time = 500; time < 1500; ++time)
    CHECK_THROWS_AS(recent.push(time, time == 500 ? 60 : 0), std::range_error);
  restore(recent, save(recent));
  CHECK(recent.push(5100, 1) == 61);
}

/// The same as `bounded_list`, over the signal.
struct bounded_samples {
  using sample = signal_sample<double>;
  struct state {
    sample first, last;
    numbers values;
  };
  static state lift(sample one) { return {one, one, bounded_list::lift(one.value)}; }
  static state combine(state a, const state& b) {
    return {a.first, b.last, bounded_list::combine(std::move(a.values), b.values)};
  }
  static double lower(const sample* /*before*/, const state* held, const sample* /*after*/,
                      const frame& /*window*/) {
    return held == nullptr ? 0 : bounded_list::lower(held->values);
  }
  static bool keeps_missing() { return false; }
  static ticks waits_until(const sample* /*last*/, const frame& window) { return window.start; }
  static ticks matters_until(sample last) { return last.time; }
};

TEST_CASE("an aggregator of the signal keeps its state when it refuses a row") {
  numbers totals;
  const auto sink = [&](ticks, ticks, double total) { totals.push_back(total); };
  auto bins = make_stream<ticks, double>(tumbling(10), bounded_samples{});
  bins.push(1, 60, sink);
  CHECK_THROWS_AS(bins.push(2, 50, sink), std::range_error);
  bins.push(3, 1, sink);
  bins.flush(sink);
  CHECK(totals == numbers{61});
}

/// It cannot say how long a window waits whose last sample is 13.
struct unlucky_samples : bounded_samples {
  static ticks waits_until(const sample* last, const frame& window) {
    return last != nullptr && last->value == 13 ? throw std::domain_error("13") : window.start;
  }
};

TEST_CASE("a window that throws while it looks for its samples is lost alone") {
  numbers totals;
  const auto sink = [&](ticks, ticks, double total) { totals.push_back(total); };
  auto bins = make_stream<ticks, double>(tumbling(10), unlucky_samples{});
  bins.push(1, 13, sink);
  CHECK_THROWS_AS(bins.advance_to(10, sink), std::domain_error);
  bins.advance_to(11, sink);
  bins.push(12, 5, sink);
  bins.flush(sink);
  CHECK(totals == numbers{5});
}

TEST_CASE("so is a joined row") {
  numbers totals;
  const auto sink = [&](ticks, double, double total) { totals.push_back(total); };
  auto joined =
      pipeline<ticks, double, double>().window_join(range::trailing(4), unlucky_samples{}).make_stream();
  joined.push_right(1, 13, sink);
  joined.push(2, 0, sink);
  CHECK_THROWS_AS(joined.advance_to(3, sink), std::domain_error);
  joined.push_right(10, 5, sink);
  joined.push(11, 0, sink);
  joined.flush(sink);
  CHECK(totals == numbers{5});
}

TEST_CASE("a key whose last sample is refused does not hold up the others") {
  numbers totals;
  const auto sink = [&](int, ticks, double total) { totals.push_back(total); };
  auto recent = make_keyed_stream<int, ticks, double>(range::trailing(4), bounded_samples{});
  recent.push(1, 0, -1, sink);
  CHECK_THROWS_AS(recent.push(2, 1, 5, sink), std::domain_error);
  recent.push(2, 2, 6, sink);
  recent.flush(sink);
  CHECK(totals == numbers{5, 11});
}

/// It refuses -1 as that enters, and -2 as that leaves.
struct fussy_total {
  double total = 0;
  void insert(double value) { total += value == -1 ? throw std::domain_error("in") : value; }
  void erase(double value) { total -= value == -2 ? throw std::domain_error("out") : value; }
  [[nodiscard]] double result() const { return total; }
  void serialize(auto& archive) { archive(total); }
};

TEST_CASE("a row that an aggregator cannot erase loses no window") {
  numbers totals;
  const auto sink = [&](ticks, ticks, double total) { totals.push_back(total); };
  auto bins = make_stream<ticks, double>(hopping(2, 1), fussy_total{});
  bins.push(0, -2, sink);
  bins.push(1, 10, sink);
  CHECK_THROWS_AS(bins.push(2, 20, sink), std::domain_error);
  restore(bins, save(bins));
  bins.flush(sink);
  CHECK(totals == numbers{-2, 8, 30, 20});
}

TEST_CASE("a ring is restored that holds a row which an incremental aggregator refused") {
  auto recent = make_moving<double>(rows::trailing(2), fussy_total{});
  CHECK_THROWS_AS(recent.push(-1), std::domain_error);
  restore(recent, save(recent));
  CHECK_THROWS_AS(recent.push(3), std::domain_error);
  CHECK(recent.push(4) == 7);
}

}  // namespace refused_row_test
