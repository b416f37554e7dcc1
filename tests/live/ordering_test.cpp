// Which rows a stream takes, and when its watermarks move.

#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "support/choices.hpp"
#include "support/expect.hpp"
#include "support/lines.hpp"

namespace ordering_test {

using namespace oriel;
using namespace trial;

auto sorted_counts() { return make_stream<ticks, double>(tumbling(10), count()); }

TEST_CASE("with no lateness, a row that goes back is an error that names lateness, and changes nothing") {
  recorder sink;
  auto bins = make_keyed_stream<int, ticks, double>(tumbling(10), count());
  bins.push(1, 17, 1, sink);
  const auto before = save(bins);
  const auto thrown = ERROR_OF(bins.push(2, 15, 1, sink));
  CHECK(is_kind(thrown, error_kind::unsorted));
  CHECK_THAT(message_of(thrown), ContainsSubstring("15 after 17") && ContainsSubstring("lateness"));
  CHECK(save(bins) == before);
  bins.push(2, 17, 1, sink);
  bins.advance_to(30, sink);
  CHECK_REFUSED(unsorted, bins.push(1, 29, 1, sink));
  CHECK(drain(sink) == lines{{1, 10, 20, 1}, {2, 10, 20, 1}});
}

TEST_CASE("push_all takes the rows before one that goes back, and gives their results") {
  for (const ticks sorted : {2, 11, 25}) {
    times instants(40);
    std::iota(instants.begin(), instants.end(), 0);
    instants[static_cast<std::size_t>(sorted)] = 0;
    recorder sink;
    auto bins = sorted_counts();
    CHECK_REFUSED(unsorted, bins.push_all(instants, numbers(40, 1), sink));
    CHECK(std::cmp_equal(bins.counters().accepted, sorted));
    CHECK(std::cmp_equal(sink.records.size(), sorted / 10));
  }
}

TEST_CASE("a push after flush is an error that says so, also after a restart") {
  const auto check = [](auto bins) {
    recorder sink;
    auto again = bins;
    bins.push(1, 1, sink);
    bins.flush(sink);
    restore(again, save(bins));
    for (auto* flushed : {&bins, &again}) {
      const auto thrown = ERROR_OF(flushed->push(20, 1, sink));
      CHECK(is_kind(thrown, error_kind::invalid_argument));
      CHECK_THAT(message_of(thrown), ContainsSubstring("flushed"));
      CHECK_REFUSED(invalid_argument, flushed->push_all(times{20, 21, 22, 23}, numbers(4), sink));
      flushed->flush(sink);
      CHECK(flushed->counters() == stream_counters{.accepted = 1});
    }
    CHECK(drain(sink) == lines{{0, 10, 1}});
  };
  check(sorted_counts());
  check(counting({.lateness = 5}, tumbling(10)));
}

TEST_CASE("a row far ahead is kept, but believed only if the next is as far") {
  recorder sink;
  auto bins = counting({.lateness = 2}, tumbling(10));
  for (const ticks time : {9000, 1, 3, 500, 4, 600}) CHECK(bins.push(time, 1, sink) == arrival::accepted);
  CHECK(drain(sink).empty());
  bins.push(700, 1, sink);
  CHECK(drain(sink) == lines{{0, 10, 3}, {500, 510, 1}});
  CHECK(bins.push(597, 1, sink) == arrival::late);
  CHECK(bins.push(598, 1, sink) == arrival::accepted);
  bins.flush(sink);
  CHECK(drain(sink) == lines{{590, 600, 1}, {600, 610, 1}, {700, 710, 1}, {9000, 9010, 1}});
}

TEST_CASE("a key far ahead gets its own results, and the crowd closes a silent key's window") {
  recorder sink;
  auto bins = counting_by_key({.lateness = 2}, tumbling(10));
  for (const int key : {1, 2, 3}) bins.push(key, 5, 1, sink);
  for (const ticks time : {9000, 9001, 9012}) bins.push(4, time, 1, sink);
  CHECK(drain(sink) == lines{{4, 9000, 9010, 2}});
  for (int round = 0; round < 2; ++round) {
    for (const int key : {2, 3, 4}) CHECK(bins.push(key, key == 4 ? 9013 : 12, 1, sink) == arrival::accepted);
  }
  CHECK(drain(sink) == lines{{2, 0, 10, 1}, {3, 0, 10, 1}, {1, 0, 10, 1}});
}

TEST_CASE("a key that was due to be freed when the sink threw comes back as a new one") {
  const auto later_results = [](bool throws) {
    recorder sink;
    auto bins = make_keyed_stream<int, ticks, double>(tumbling(10), count());
    for (const int key : {1, 2}) bins.push(key, 5, 1, sink);
    if (throws) {
      sink.fails_at = 0;
      CHECK_THROWS_AS(bins.push(3, 11, 1, sink), sink_failure);
      sink.fails_at.reset();
    } else {
      bins.push(3, 11, 1, sink);
    }
    bins.push(2, 12, 1, sink);
    bins.flush(sink);
    return drain(sink);
  };
  CHECK(later_results(false) == lines{{1, 0, 10, 1}, {2, 0, 10, 1}, {3, 10, 20, 1}, {2, 10, 20, 1}});
  CHECK(later_results(true) == later_results(false));
}

TEST_CASE("a key that expires has no empty window past its expiry, however far the stream is advanced") {
  for (const ticks step : {1, 7, 1000}) {
    recorder sink;
    auto bins = counting_by_key({.expire_after = 35}, tumbling(10).keep_empty());
    bins.push(1, 5, 1, sink);
    for (ticks time = 5 + step; time < 1010; time += step) bins.advance_to(time, sink);
    CHECK(drain(sink) == lines{{1, 0, 10, 1}, {1, 10, 20, 0}, {1, 20, 30, 0}, {1, 30, 40, 0}});
    CHECK(bins.key_count() == 0);
  }
}

TEST_CASE("a key that is closed owes the same empty windows if the sink throws") {
  recorder sink;
  sink.fails_at = 0;
  SECTION("erased") {
    auto bins = make_keyed_stream<int, ticks, double>(tumbling(10).keep_empty(), count());
    bins.push(1, 5, 1, sink);
    CHECK_THROWS_AS(bins.erase(1, sink), sink_failure);
    sink.fails_at.reset();
    bins.advance_to(1000, sink);
    CHECK(drain(sink) == lines{{1, 0, 10, 1}});
  }
  SECTION("erased, and it throws again, with a restart between") {
    const auto fresh = make_keyed_stream<int, ticks, double>(tumbling(10).keep_empty(), count());
    auto bins = fresh;
    bins.push(1, 5, 1, sink);
    CHECK_THROWS_AS(bins.erase(1, sink), sink_failure);
    sink.fails_at = 0;
    CHECK_THROWS_AS(bins.advance_to(500, sink), sink_failure);
    sink.fails_at.reset();
    auto again = fresh;
    restore(again, save(bins));
    for (auto* each : {&bins, &again}) {
      each->advance_to(1000, sink);
      CHECK(drain(sink) == lines{{1, 0, 10, 1}});
    }
  }
  SECTION("expired after it was advanced") {
    auto bins = counting_by_key({.per_key = true, .expire_after = 11}, tumbling(10).keep_empty());
    bins.push(1, 5, 1, sink);
    CHECK_THROWS_AS(bins.advance_to(1, 30, sink), sink_failure);
    sink.fails_at = 0;
    CHECK_THROWS_AS(bins.advance_to(60, sink), sink_failure);
    sink.fails_at.reset();
    bins.flush(sink);
    CHECK(drain(sink) == lines{{1, 0, 10, 1}, {1, 10, 20, 0}, {1, 20, 30, 0}});
  }
}

TEST_CASE("a first row is not believed at once, even near the first time that its type has") {
  auto bins = make_stream<std::uint64_t, double>(lateness(5), tumbling(10), count());
  const auto ignore = [](const auto&... /*result*/) {};
  bins.push(40U, 1, ignore);
  CHECK(bins.push(20U, 1, ignore) == arrival::accepted);
}

TEST_CASE("keys that tie at the first time that its type has come in order of appearance") {
  std::vector<int> order;
  const auto sink = [&](int key, std::uint64_t, std::size_t) { order.push_back(key); };
  auto frames = make_keyed_stream<int, std::uint64_t, double>(lateness(5), range::trailing(10), count());
  for (const int key : {1, 2, 3, 2, 1}) frames.push(key, 0U, 1, sink);
  frames.advance_to(100U, sink);
  CHECK(order == std::vector{1, 1, 2, 2, 3});
}

TEST_CASE("a row at the first time that its type has comes first, though a later one of its key waits") {
  std::vector<std::uint64_t> given;
  const auto sink = [&](int, std::uint64_t time, std::size_t) { given.push_back(time); };
  auto frames = make_keyed_stream<int, std::uint64_t, double>(lateness(100), range::trailing(10), count());
  frames.push(1, 5U, 1, sink);
  frames.push(1, 0U, 1, sink);
  frames.push(2, 1U, 1, sink);
  frames.advance_to(3U, sink);
  CHECK(given == std::vector<std::uint64_t>{0, 1});
}

TEST_CASE("empty windows that were owed when the sink threw do not join a later run that is skipped") {
  const auto check = [](auto fresh, auto... key) {
    for (const bool by_row : {false, true}) {
      recorder sink;
      auto bins = fresh;
      bins.push(key..., 5, 1, sink);
      sink.fails_at = 0;
      CHECK_THROWS_AS(bins.advance_to(40, sink), sink_failure);
      sink.fails_at.reset();
      by_row ? void(bins.push(key..., 1000, 1, sink)) : bins.advance_to(1000, sink);
      CHECK(drain(sink) == lines{{0, 10, 1}, {10, 20, 0}, {20, 30, 0}, {30, 40, 0}});
    }
  };
  check(make_stream<ticks, double>(tumbling(10).keep_empty().limit(5), count()));
  check(make_keyed_stream<int, ticks, double>(tumbling(10).keep_empty().limit(5), count()), 0);
}

TEST_CASE("a row that still waits shows that the points and empty windows before it are owed") {
  const auto given_by_push = [](auto stream) {
    lines given;
    for (const ticks time : {0, 1, 2, 40, 41, 50}) {
      numbers& firsts = given.emplace_back();
      stream.push(time, 1, [&](ticks first, const auto&... /*rest*/) {
        firsts.push_back(static_cast<double>(first));
      });
    }
    return given;
  };
  CHECK(given_by_push(make_stream<ticks, double>(lateness(15), every(10), fill_forward)) ==
        lines{{}, {}, {}, {0, 10, 20}, {}, {30}});
  CHECK(given_by_push(counting({.lateness = 15}, tumbling(10).keep_empty())) ==
        lines{{}, {}, {}, {0, 10}, {}, {20}});
}

TEST_CASE("fixed windows of one tick that reach the end of time come once") {
  constexpr ticks end = std::numeric_limits<ticks>::max();
  times ends;
  const auto sink = [&](int, ticks, ticks window_end, std::size_t) { ends.push_back(window_end); };
  auto bins = make_keyed_stream<int, ticks, double>(tumbling(1).within(end - 2, end), count());
  bins.push(1, end - 2, 1, sink);
  bins.advance_to(end, sink);
  CHECK(bins.key_count() == 1);
  bins.flush(sink);
  CHECK(ends == times{end - 1, end});
}

TEST_CASE("with an unbounded lateness, only advance_to moves the watermark") {
  recorder sink;
  auto bins = make_keyed_stream<int, ticks, double>(lateness(unbounded), tumbling(10), count());
  for (const ticks time : times{1'000'000'000'000, 1'000'000'000'001, 25, -1'000'000'000'000, 3}) {
    for (const int key : {1, 2}) CHECK(bins.push(key, time, 1, sink) == arrival::accepted);
  }
  CHECK(drain(sink).empty());
  bins.advance_to(-10, sink);
  CHECK(drain(sink).size() == 2);
  bins.advance_to(20, sink);
  CHECK(drain(sink) == lines{{1, 0, 10, 1}, {2, 0, 10, 1}});
  CHECK(bins.push(1, 19, 1, sink) == arrival::late);
  CHECK(bins.push(1, 20, 1, sink) == arrival::accepted);
  bins.advance_to(30, sink);
  CHECK(drain(sink) == lines{{1, 20, 30, 2}, {2, 20, 30, 1}});
}

auto unique_sums(ticks allowed) {
  return make_keyed_stream<int, ticks, double>(lateness(allowed).unique(), tumbling(10), count(), sum());
}

TEST_CASE("under unique, a row replaces or withdraws the one of its key and time, also after a restart") {
  recorder sink;
  auto bins = unique_sums(5);
  for (const ticks time : {1, 2, 3}) CHECK(bins.push(1, time, 1, sink) == arrival::accepted);
  CHECK(bins.push(2, 2, 7, sink) == arrival::accepted);
  CHECK(bins.push(1, 2, 10, sink) == arrival::duplicate);
  const auto saved = save(std::exchange(bins, unique_sums(5)));
  restore(bins, saved);
  CHECK(bins.push(1, 2, 100, sink) == arrival::duplicate);
  CHECK(bins.push(1, 3, none, sink) == arrival::duplicate);
  bins.flush(sink);
  CHECK(drain(sink) == lines{{1, 0, 10, 2, 101}, {2, 0, 10, 1, 7}});
  CHECK(bins.counters() == stream_counters{.accepted = 4, .duplicate = 3});
}

TEST_CASE("under unique, a row on the watermark is still replaced, and one behind it is late") {
  recorder sink;
  auto bins = unique_sums(0);
  bins.push(1, 4, 1, sink);
  CHECK(bins.push(1, 4, 2, sink) == arrival::duplicate);
  bins.push(1, 5, 8, sink);
  CHECK(bins.push(1, 4, 4, sink) == arrival::late);
  bins.flush(sink);
  CHECK(drain(sink) == lines{{1, 0, 10, 2, 10}});
}

TEST_CASE("under unique, a feed that is sent twice and out of order counts once") {
  choices draw(1);
  recorder sink;
  auto bins = unique_sums(100);
  for (ticks start = 0; start < 1000; start += 100) {
    times twice(200);
    for (std::size_t row = 0; row < twice.size(); ++row) twice[row] = start + static_cast<ticks>(row / 2);
    draw.shuffle(twice);
    bins.push_all(std::vector(twice.size(), 0), twice, numbers(twice.size(), 2), sink);
  }
  bins.flush(sink);
  lines wanted;
  for (int start = 0; start < 1000; start += 10) wanted.push_back({as_number(start), start + 10.0, 10, 20});
  CHECK(drain(sink) == wanted);
  CHECK(bins.counters() == stream_counters{.accepted = 1000, .duplicate = 1000});
}

TEST_CASE("unique is refused beside adjust") {
  CHECK_REFUSED(invalid_argument, make_keyed_stream<int, ticks, double>(lateness(5).adjust().unique(),
                                                                        tumbling(10), count(), sum()));
}

TEST_CASE("the output watermark follows the input's, but waits for a result that is held back") {
  recorder sink;
  auto grid = make_stream<ticks, double>(every(10), linear);
  CHECK(grid.output_watermark() == oracle::earliest);
  grid.push(0, 0, sink);
  grid.advance_to(35, sink);
  CHECK(grid.output_watermark() == 10);
  grid.push(45, 1, sink);
  CHECK(grid.output_watermark() == 45);

  auto bins = counting_by_key({.lateness = 2}, tumbling(10));
  bins.push(1, 5, 1, sink);
  sink.fails_at = sink.records.size();
  CHECK_THROWS_AS(bins.advance_to(50, sink), sink_failure);
  CHECK(bins.output_watermark() == 10);
  bins.advance_to(50, sink);
  CHECK(bins.output_watermark() == 50);
  bins.flush(sink);
  CHECK(bins.output_watermark() == oracle::latest);
}

TEST_CASE("the output watermark does not wait for rows that only join an open window") {
  auto middles = make_stream<ticks, double>(lateness(5), tumbling(100), median());
  recorder sink;
  middles.push(0, 1, sink);
  for (ticks time = 2; time < 100; time += 2) {
    middles.push(time, 1, sink);
    CHECK(middles.output_watermark() == time - 5);
  }
  auto by_key = make_keyed_stream<int, ticks, double>(lateness(5), tumbling(100), median());
  for (const ticks time : {0, 2, 20}) by_key.push(1, time, 1, sink);
  by_key.advance_to(50, sink);
  CHECK(by_key.output_watermark() == 50);
}

TEST_CASE("the output watermark allows for a new key, which has all of a fixed range's windows") {
  recorder sink;
  auto bins = counting_by_key({}, tumbling(10).within(0, 100));
  bins.push(1, 55, 1, sink);
  CHECK(bins.output_watermark() == 10);
  CHECK(drain(sink).size() == 5);
  bins.push(2, 55, 1, sink);
  CHECK(drain(sink).at(0) == numbers{2, 0, 10, 0});
}

}  // namespace ordering_test
