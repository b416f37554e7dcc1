#include <oriel/oriel.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <oriel/checkpoint.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memory/heap.hpp"
#include "support/expect.hpp"
#include "support/long_series.hpp"

using namespace oriel;
using namespace trial;

namespace {

/// Pushes one row a tick, each pair of rows swapped.
template <class Stream>
heap_use feed(Stream& stream, ticks size) {
  return use_of([&] {
    for (ticks row = 0; row < size; ++row) {
      stream.push(row % 2 == 0 ? row + 1 : row - 1, static_cast<double>(row * 7919 % 101), discard{});
    }
  });
}

template <class Stream>
std::size_t allocations_after_reserve(Stream stream) {
  stream.reserve(64);
  return feed(stream, 2000).allocations + use_of([&] { stream.flush(discard{}); }).allocations;
}

template <class Stream>
std::size_t peak_of(Stream stream) {
  return feed(stream, 50'000).peak;
}

}  // namespace

TEST_CASE("a moving window does not allocate after reserve") {
  auto by_rows = make_moving<double>(rows::trailing(64), median(), mad(), maximum());
  auto by_time = make_moving<ticks, double>(range::trailing(64), percentile_disc(0.9), stddev());
  CHECK(use_of([&] { by_rows.reserve(64); }).allocations + use_of([&] { by_time.reserve(64); }).allocations >
        0);
  const heap_use use = use_of([&] {
    for (ticks row = 0; row < 2000; ++row) {
      by_rows.push(static_cast<double>(row % 500));
      by_time.push(row, static_cast<double>(-row % 500));
    }
  });
  CHECK(use.allocations == 0);
}

TEST_CASE("a moving average of 64 doubles holds at most 1,200 bytes") {
  std::optional<decltype(make_moving<double>(rows::trailing(64), avg()))> recent;
  const heap_use use = use_of([&] {
    recent.emplace(make_moving<double>(rows::trailing(64), avg()));
    for (int row = 0; row < 1000; ++row) recent->push(row);
  });
  CAPTURE(use.held, sizeof(*recent));
  CHECK(use.held + sizeof(*recent) <= 1200);
}

TEST_CASE("a wide frame of rows takes memory only as rows come") {
  CHECK(use_of([] { make_moving<double>(rows::trailing(100'000'000), avg()).push(1); }).peak < 1000);
}

TEST_CASE("a stream does not allocate after reserve") {
  const auto slack = lateness(4);
  CHECK(allocations_after_reserve(make_stream<ticks, double>(slack, hopping(40, 3), avg())) == 0);
  CHECK(allocations_after_reserve(make_stream<ticks, double>(slack, sliding(40), median(), mad())) == 0);
  CHECK(allocations_after_reserve(
            make_stream<ticks, double>(slack, range::centered(40), time_weighted_avg(linear))) == 0);
  CHECK(allocations_after_reserve(make_stream<ticks, double>(slack, every(3), linear)) == 0);
}

TEST_CASE("a stream holds partial results, not rows, where its aggregators merge") {
  const auto slack = lateness(4);
  CHECK(peak_of(make_stream<ticks, double>(slack, tumbling(20'000), avg())) < 2048);
  CHECK(peak_of(make_stream<ticks, double>(slack, hopping(20'000, 3000), avg())) < 8192);
  CHECK(peak_of(make_stream<ticks, double>(slack, session(5), avg())) < 2048);
  CHECK(peak_of(make_stream<ticks, double>(slack, by_total(1'000'000), avg(), time_weighted_avg(linear))) <
        4096);

  auto total = make_moving<double>(rows::expanding(), sum());
  const heap_use use = use_of([&] {
    for (int row = 0; row < 50'000; ++row) {
      total.push(1);
    }
  });
  CHECK(use.peak < 2048);
}

TEST_CASE("a stream of sketches of latencies from a microsecond to 100 seconds stays under 32 kB") {
  auto stream = make_stream<ticks, double>(tumbling(20'000), approx_percentile(0.99));
  double found = 0;
  const auto sink = [&](ticks /*start*/, ticks /*end*/, double percentile) { found = percentile; };
  const heap_use use = use_of([&] {
    for (ticks row = 0; row < 60'000; ++row)
      stream.push(row, 1e-6 * std::pow(1e8, static_cast<double>(row * 7919 % 20'000) / 19'999), sink);
    stream.flush(sink);
  });
  CHECK(use.peak < 32'000);
  CHECK(found == Approx(1e-6 * std::pow(1e8, 0.99)).epsilon(0.01));
}

TEST_CASE("a chunk of such latencies takes at most two more sketches for a moment") {
  auto stream = make_stream<ticks, double>(tumbling(1'000'000), approx_percentile(0.99));
  times instants(20'000);
  numbers latencies;
  for (ticks row = 0; row < 20'000; ++row)
    latencies.push_back(1e-6 * std::pow(1e8, static_cast<double>(row * 7919 % 20'000) / 19'999));
  const heap_use use = use_of([&] {
    for (int chunk = 0; chunk < 3; ++chunk) stream.push_all(instants, latencies, discard{});
  });
  CHECK(use.held < 20'000);
  CHECK(use.peak < 64'000);
}

TEST_CASE("a keyed stream's memory follows its open keys, and a known key costs no string") {
  auto visits = make_keyed_stream<std::string, ticks, double>(session(10), count());
  const heap_use passing = use_of([&] {
    for (ticks time = 0; time < 20'000; ++time) {
      visits.push(std::to_string(time), time, 1, discard{});
    }
  });
  CHECK(passing.peak < 32'768);

  constexpr std::string_view name = "a name too long to be stored inside a string";
  const auto visit_often = [&] {
    for (int visit = 0; visit < 1000; ++visit) {
      visits.push(name, 30'000, 1, discard{});
    }
  };
  visit_often();
  CHECK(use_of(visit_often).allocations == 0);
}

TEST_CASE("after any allocation of a push has failed, a stream can be restored, and leaks nothing") {
  const auto fresh =
      make_keyed_stream<std::string, ticks, double>(lateness(60), hopping(20, 10), avg(), median());
  const std::vector<std::byte> empty = save(fresh);
  const std::vector<std::string> names{"a", "b", "a name too long to be stored inside a string"};
  const auto total_of = [&](auto& stream) {
    double total = 0;
    const auto sink = [&](const std::string&, ticks, ticks, double mean, double middle) {
      total += mean + middle;
    };
    for (ticks row = 0; row < 400; ++row)
      stream.push(names[static_cast<std::size_t>(row % 7 / 3)], row / 2 - row * 37 % 60,
                  static_cast<double>(row), sink);
    stream.flush(sink);
    return total;
  };
  auto whole = fresh;
  double wanted = 0;
  const std::size_t allocations = use_of([&] { wanted = total_of(whole); }).allocations;
  REQUIRE(allocations > 20);
  for (std::size_t failing = 1; failing <= allocations; ++failing) {
    CAPTURE(failing);
    bool has_failed = false;
    double total = 0;
    const heap_use use = use_of([&] {
      auto stream = fresh;
      heap().fails_at = heap().allocations + failing;
      try {
        total_of(stream);
      } catch (const std::bad_alloc&) {
        has_failed = true;
      }
      restore(stream, empty);
      total = total_of(stream);
    });
    REQUIRE(has_failed);
    REQUIRE(total == wanted);
    REQUIRE(use.held == 0);
  }
}

TEST_CASE("rows that commute stop waiting once the watermark is in their window") {
  constexpr std::size_t keys = 256;
  auto means = make_keyed_stream<std::size_t, ticks, double>(lateness(100), tumbling(1000), avg());
  const heap_use use = use_of([&] {
    for (ticks time = 0; time < 400; ++time) {
      for (std::size_t key = 0; key < keys; ++key) means.push(key, time, 1, discard{});
    }
  });
  CHECK(use.held < 300 * keys);
}

TEST_CASE("rolling's working memory grows with the window, not with the series") {
  choices draw(1);
  const numbers values = long_series(draw, texture::holes, 160'000);
  const times instants = long_clock(draw, values.size());
  numbers out(values.size());
  const auto growth = [&](const auto& frame, const auto& aggregator) {
    const auto peak = [&](std::size_t size) {
      const series input{std::span{instants}.first(size), std::span{values}.first(size)};
      return use_of([&] { rolling_into(std::span{out}.first(size), input, frame, aggregator); }).peak;
    };
    const std::size_t of_half = peak(values.size() / 2);
    return std::max(peak(values.size()), of_half) - of_half;
  };
  CHECK(growth(rows::centered(11), median()) < 8192);
  CHECK(growth(rows::centered(101), avg()) < 8192);
  CHECK(growth(range::trailing(20), median()) < 8192);
  CHECK(growth(range::trailing(20), avg()) < 8192);
}

TEST_CASE("partition_by needs at most 32 bytes a row") {
  choices draw(1);
  const numbers values = long_series(draw, texture::noise, 50'000);
  times instants = long_clock(draw, values.size());
  for (const bool shuffled : {false, true}) {
    if (shuffled) {
      draw.shuffle(instants);
    }
    for (const ticks distinct_keys : {1, 100}) {
      times keys(values.size());
      std::generate(keys.begin(), keys.end(), [&] { return draw.between(1, distinct_keys); });
      CAPTURE(shuffled, distinct_keys);
      CHECK(use_of([&] { static_cast<void>(partition_by(keys, instants, values)); }).peak <=
            32 * values.size());
    }
  }
}

TEST_CASE("uniform and modulus use memory for the picked rows only") {
  const std::vector<char> values(400'000);
  const std::size_t picked_bytes = values.size() / 100 * sizeof(std::size_t);
  CHECK(use_of([&] { static_cast<void>(sample(values, sampling::uniform(0.01, 1))); }).peak <
        3 * picked_bytes);
  CHECK(use_of([&] { static_cast<void>(sample(values, sampling::modulus(100))); }).peak < 3 * picked_bytes);
}
