#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "../../examples/indicators.hpp"
#include "support/catch.hpp"
#include "support/expect.hpp"
#include "support/refusals.hpp"

#include <oriel/checkpoint.hpp>
#include <oriel/pipeline.hpp>

namespace {

using namespace oriel;
using trial::close_to;
using trial::none;
using trial::numbers;
using trial::times;

/// Keeps each row's last time, and its last cell.
struct recorder {
  times ends;
  numbers cells;

  void operator()(int /*key*/, ticks /*start*/, ticks end, double /*mean*/, double rank, auto... /*more*/) {
    (*this)(0, end, 0, rank);
  }
  void operator()(int /*key*/, ticks time, double /*left*/, double right) {
    ends.push_back(time);
    cells.push_back(right);
  }
};

// Most tests share these two types, which keeps the file quick to compile.
auto quoted(ticks gap = 1'000'000) {
  return pipeline<ticks, double, double>().asof_join(fill_forward.max_gap(gap));
}

double unless_negative(double value) { return value < 0 ? throw std::domain_error("negative") : value; }

auto ranked(const decltype(tumbling(10))& window = tumbling(10)) {
  return pipeline<ticks, double>()
      .transform(&unless_negative)
      .aggregate(window, avg())
      .transform(&unless_negative)
      .rank_across_keys();
}

TEST_CASE("run gives what the separate batch calls give") {
  std::mt19937_64 random(5);
  times left;
  times right;
  numbers values;
  for (ticks row = 0; row < 3000; ++row) {
    left.push_back(3 * row + static_cast<ticks>(random() % 4));
    right.push_back(3 * row + static_cast<ticks>(random() % 4));
    values.push_back(random() % 9 == 0 ? none : 1 + static_cast<double>(random() % 1000) / 7);
  }
  const series trades{left, values};
  const series quotes{right, values};
  const auto table = pipeline<ticks, double, double>()
                         .asof_join(linear)
                         .window_join(range::between(-9, 20), avg())
                         .transform([](double own, double line, double mean) { return own + line + mean; })
                         .aggregate(hopping(40, 20), avg())
                         .rolling(rows::centered(5), median())
                         .run(trades, quotes);

  numbers totals = asof_join(trades, quotes, linear);
  const numbers means = window_join(trades, quotes, range::between(-9, 20), avg());
  for (std::size_t row = 0; row < totals.size(); ++row) totals[row] += values[row] + means[row];
  const auto windows = aggregate(series{left, totals}, hopping(40, 20), avg());
  CHECK(table.starts == windows.starts);
  CHECK(table.ends == windows.ends);
  CHECK(table.column<0>() == close_to(windows.values));
  CHECK(table.column<1>() == close_to(rolling(windows.values, rows::centered(5), median())));
}

TEST_CASE("a window's row lies one tick before its end, or at its last row") {
  const times at{5, 10, 15, 25};
  const numbers values{1, none, 4, 8};
  const auto totals = [&](side closed) {
    return pipeline<ticks, double>()
        .aggregate(tumbling(10).closed(closed), sum())
        .aggregate(tumbling(10), sum())
        .run(series{at, values});
  };
  CHECK(totals(side::left).starts == times{0, 10, 20});
  CHECK(totals(side::left).values == close_to{1, 4, 8});
  CHECK(totals(side::right).starts == times{10, 20});
  CHECK(totals(side::right).values == close_to{5, 8});
}

TEST_CASE("stages across keys read one time's rows in order of key") {
  const std::vector<std::string> keys{"c", "b", "a", "d", "c"};
  const auto table = pipeline<ticks, double>()
                         .across_keys(first_value(), avg())
                         .rank_across_keys([](double value) { return -value; })
                         .run(partition_by(keys, times{1, 1, 1, 1, 2}, numbers{7, 7, 4, none, 5}));
  CHECK(table.keys == std::vector<std::string>{"c", "c", "b", "a", "d"});
  CHECK(table.column<1>() == close_to{4, 5, 4, 4, 4});
  CHECK(table.column<2>() == close_to{6, 5, 6, 6, 6});
  CHECK(table.column<3>() == close_to{1.5, 1, 1.5, 3, none});
}

TEST_CASE("a rank comes as soon as its window closes") {
  recorder sink;
  auto live = ranked().make_keyed_stream<int>();
  live.push(2, 3, 1, sink);
  live.push(1, 9, 5, sink);
  CHECK(sink.ends.empty());
  live.push(2, 10, 1, sink);
  CHECK(sink.cells == numbers{2, 1});
  live.advance_to(20, sink);
  CHECK(sink.ends == times{10, 10, 20});

  SECTION("and windows that hold their end are ranked together") {
    auto closed = ranked(tumbling(10).closed(side::right)).make_keyed_stream<int>();
    closed.push(1, 9, 5, sink = {});
    closed.push(2, 10, 1, sink);
    CHECK(sink.ends.empty());
    closed.advance_to(11, sink);
    CHECK(sink.cells == numbers{2, 1});
  }
}

TEST_CASE("a function that throws loses only its own row") {
  recorder sink;
  auto live = ranked().make_keyed_stream<int>();
  live.push(1, 1, 2, sink);
  CHECK_THROWS_AS(live.push(1, 2, -9, sink), std::domain_error);
  live.push(2, 3, 1, sink);
  live.flush(sink);
  CHECK(sink.cells == numbers{2, 1});

  SECTION("also when a later row releases it") {
    auto late = ranked().make_keyed_stream<int>(lateness(5));
    for (const ticks time : {0, 1}) late.push(1, time, 1, sink = {});
    late.push(1, 2, -9, sink);
    CHECK_THROWS_AS(late.push(1, 12, 2, sink), std::domain_error);
    late.flush(sink);
    CHECK(sink.ends == times{10, 20});
  }
  SECTION("also after a window, and before a frame whose aggregator throws") {
    std::vector<ticks> totals;
    const auto keep = [&](ticks /*start*/, ticks /*end*/, ticks /*value*/, std::optional<ticks> total) {
      totals.push_back(*total);
    };
    const auto whole = [](double value) {
      return value > 100 ? std::numeric_limits<ticks>::max() : static_cast<ticks>(unless_negative(value));
    };
    auto sums = pipeline<ticks, double>()
                    .aggregate(tumbling(10), avg())
                    .transform(whole)
                    .rolling(rows::trailing(2), sum())
                    .make_stream();
    std::size_t failures = 0;
    ticks time = 0;
    for (const double value : {1, -1, 2, 999, 0, 5, 6}) {
      try {
        sums.push(time += 10, value, keep);
      } catch (const std::exception&) {
        ++failures;
      }
      restore(sums, save(sums));
    }
    sums.flush(keep);
    CHECK(failures == 2);
    CHECK(totals == std::vector<ticks>{1, 3, std::numeric_limits<ticks>::max(), 5, 11});
  }
}

TEST_CASE("a pipeline gives the same rows in the same order, whichever call a sink throws in") {
  CHECK(first_fault(trial::refusing{quoted().make_keyed_stream<int>(lateness(3)), 5}, 60) == "");
  CHECK(first_fault(trial::refusing{ranked().make_keyed_stream<int>(), 0}, 60) == "");
}

TEST_CASE("a joined row comes as soon as neither feed could change it") {
  recorder sink;
  auto live = quoted().make_keyed_stream<int>();
  live.push_right(1, 4, 40, sink);
  live.push(1, 5, 0, sink);
  live.push_right(1, 5, 50, sink);
  CHECK(sink.cells.empty());
  live.push_right(2, 6, 60, sink);
  CHECK(sink.cells == numbers{50});

  SECTION("each feed has its own order") {
    live.push_right(1, 100, 70, sink);
    live.push(2, 7, 0, sink);
    CHECK(sink.cells == numbers{50, 60});
    CHECK_REFUSED(unsorted, live.push_right(1, 99, 0, sink));
    CHECK_REFUSED(unsorted, live.push(1, 6, 0, sink));
    CHECK(live.counters().accepted == 6);
  }
  SECTION("advance_to releases a feed from one that has stalled") {
    live.push(1, 30, 0, sink);
    live.advance_to(31, sink);
    CHECK(sink.ends == times{5, 30});
    live.flush(sink);
    CHECK_REFUSED(invalid_argument, live.push_right(1, 40, 0, sink));
  }
}

TEST_CASE("each feed has its own lateness, and each key its own clock") {
  recorder sink;
  auto live = quoted().make_keyed_stream<int>(lateness(0), lateness(10));
  live.push(1, 50, 0, sink);
  for (const ticks time : {55, 48, 60}) live.push_right(1, time, static_cast<double>(time), sink);
  CHECK(sink.cells.empty());
  live.push_right(1, 61, 0, sink);
  CHECK(sink.cells == numbers{48});
  CHECK(live.push_right(1, 50, 0, sink) == arrival::late);
  CHECK(live.push(1, 49, 0, sink) == arrival::late);
  CHECK(live.counters() == stream_counters{.accepted = 5, .late = 2});
}

TEST_CASE("keys that only the right feed has do not stop the left one's clock") {
  recorder sink;
  auto live = quoted().make_keyed_stream<int>(lateness(5), lateness(0));
  for (int key = 0; key < 30; ++key) live.push_right(key, 1000, 1, sink);
  live.push(0, 1, 0, sink);
  restore(live, save(live));
  for (ticks time = 10; time < 20; ++time) live.push(1 + static_cast<int>(time % 2), time, 0, sink);
  CHECK(std::ranges::count(sink.ends, 1) == 1);
}

TEST_CASE("a stream holds no more after a long feed") {
  const auto size_after = [](auto live, ticks rows, auto key_at) {
    recorder sink;
    for (ticks time = 1'000'000; time < 1'000'000 + rows; ++time) {
      live.push_right(key_at(time), time, 1, sink);
      if (time % 3 == 0) live.push(key_at(time) / 2 * 2, time, 1, sink);  // odd keys have only right rows
    }
    return save(live).size();
  };
  const auto stays_flat = [&](const auto& live, auto key_at) {
    return size_after(live, 20'000, key_at) < size_after(live, 1000, key_at) * 3 / 2;
  };
  const auto few = +[](ticks time) { return static_cast<int>(time % 10); };
  const auto passing = +[](ticks time) { return static_cast<int>(time / 20 + time % 4); };
  CHECK(stays_flat(quoted().make_keyed_stream<int>(), few));
  CHECK(stays_flat(quoted(30).make_keyed_stream<int>(), passing));
  CHECK(stays_flat(quoted(30).make_keyed_stream<int>(lateness(5), lateness(5)), passing));
  CHECK(stays_flat(quoted().make_keyed_stream<int>(lateness(5).expire_after(50), lateness(5)), passing));
}

TEST_CASE("only the same pipeline restores a checkpoint") {
  const auto bytes = save(quoted(30).make_keyed_stream<int>(lateness(5), lateness(5)));
  auto other_gap = quoted(31).make_keyed_stream<int>(lateness(5), lateness(5));
  auto other_lateness = quoted(30).make_keyed_stream<int>(lateness(5), lateness(6));
  CHECK_THAT(trial::message_of(ERROR_OF(restore(other_gap, bytes))), ContainsSubstring("other stages"));
  CHECK_THAT(trial::message_of(ERROR_OF(restore(other_lateness, bytes))),
             ContainsSubstring("another lateness"));
}

TEST_CASE("run refuses a run of empty windows that a stream would skip") {
  const auto plan = ranked(tumbling(10).keep_empty().limit(5));
  CHECK_REFUSED(too_many_windows, plan.run(partition_by(std::vector{1, 1}, times{0, 1000}, numbers{1, 2})));
  recorder sink;
  auto live = plan.make_keyed_stream<int>();
  live.push_all(std::vector{1, 1}, times{0, 1000}, numbers{1, 2}, sink);
  live.flush(sink);
  CHECK(live.counters().skipped_windows == 99);
}

TEST_CASE("a key expires only once both feeds have left its last row behind") {
  auto stream = quoted().make_keyed_stream<int>(lateness(0).expire_after(50), lateness(0));
  recorder got;
  SECTION("a quote before any trade") {
    stream.push_right(1, 100, 7, got);
    stream.advance_to(101, got);
    stream.push(1, 102, 1, got);
  }
  SECTION("a right feed that is ahead") {
    stream.push(1, 0, 1, got);
    stream.push_right(1, 100, 7, got);
    stream.push(2, 60, 1, got);
    stream.push(1, 102, 1, got);
  }
  SECTION("a right feed that is behind") {
    stream.push(1, 10, 1, got);
    stream.push(2, 70, 1, got);
    stream.push_right(1, 5, 7, got);
  }
  stream.flush(got);
  CHECK(std::ranges::count(got.cells, 7) == 1);
}

TEST_CASE("a right row expires the keys that waited only for its feed") {
  auto stream = quoted().make_keyed_stream<int>(lateness(0).expire_after(50), lateness(0));
  recorder got;
  stream.push_right(1, 0, 7, got);
  stream.push(1, 1, 1, got);
  stream.push(2, 100, 1, got);
  stream.push_right(3, 60, 8, got);
  stream.push(1, 100, 1, got);
  stream.flush(got);
  CHECK(std::ranges::count(got.cells, 7) == 1);
}

TEST_CASE("a key does not expire while the right feed holds back a row of it") {
  auto stream = quoted().make_keyed_stream<int>(lateness(5).per_key().expire_after(50));
  recorder got;
  stream.push_right(1, 0, 7, got);
  stream.push(1, 1, 1, got);
  stream.push_right(1, 3, 8, got);
  for (ticks time = 4; time < 200; ++time) {
    stream.push_right(2 + static_cast<int>(time % 2), time, 0, got);
    stream.push(2 + static_cast<int>(time % 2), time, 0, got);
  }
  CHECK(std::ranges::count(got.cells, 7) == 1);
}

TEST_CASE("nor does it when a row that is not yet believed keeps its right key alive") {
  auto stream = quoted().make_keyed_stream<int>(lateness(5).per_key().expire_after(3600));
  recorder got;
  stream.push_right(1, 90, 6, got);
  stream.push_right(1, 100, 7, got);
  stream.push(1, 101, 0, got);
  for (const int key : {1, 2}) stream.push_right(key, 50'000, 8, got);
  for (const int key : {2, 3, 2}) stream.push(key, 50'001, 0, got);
  stream.flush(got);
  CHECK(got.cells.at(0) == 7);
}

TEST_CASE("a frame that only grows holds no right rows of a key that has no left ones") {
  const auto strictly_before = range::between(unbounded, 0).closed(side::left);
  auto stream =
      pipeline<ticks, double, double>().window_join(strictly_before, sum()).make_keyed_stream<int>();
  recorder got;
  for (ticks time = 0; time < 1000; ++time) {
    stream.push_right(1, time, 1, got);
    stream.advance_to(time, got);
  }
  CHECK(save(stream).size() < 1000);
  stream.push(1, 999, 0, got);
  stream.flush(got);
  CHECK(got.cells == numbers{999});
}

TEST_CASE("an open session does not hold up a stage across keys") {
  auto stream = pipeline<ticks, double>()
                    .aggregate(session(3), sum())
                    .across_keys(sum())
                    .make_keyed_stream<int>(lateness(3));
  recorder got;
  for (ticks time = 0; time < 30; ++time) {
    stream.push(1, time, 1, got);
    if (time == 5) stream.push(2, time, 1, got);
    stream.advance_to(time - 3, got);
  }
  CHECK(got.ends == times{8});
}

TEST_CASE("a key that waits to skip rows does not hold up a stage across keys") {
  auto stream =
      pipeline<ticks, double>().aggregate(by_count(1, 2), sum()).across_keys(sum()).make_keyed_stream<int>();
  recorder got;
  stream.push(1, 0, 1, got);
  stream.push(2, 5, 1, got);
  stream.advance_to(6, got);
  CHECK(got.ends == times{0, 5});
}

void check_restarts(const auto& fresh) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    auto stream = fresh;
    auto restarted = fresh;
    recorder wanted;
    recorder got;
    for (ticks now = 0; now < 100; now += 2) {
      const int key = static_cast<int>(random() % 3);
      const ticks time = now - static_cast<ticks>(random() % 8);
      restore(restarted, save(restarted));
      stream.push(key, time, 1, wanted);
      restarted.push(key, time, 1, got);
      REQUIRE(got.ends == wanted.ends);
    }
  }
}

TEST_CASE("a restart does not change the call in which a stage across keys gives a row") {
  const auto rows = pipeline<ticks, double>();
  check_restarts(rows.aggregate(session(3), sum()).across_keys(sum()).make_keyed_stream<int>(lateness(3)));
  check_restarts(rows.aggregate(hopping(8, 5).closed(side::right), sum())
                     .across_keys(sum())
                     .rolling(range::between(-2, 1), sum())
                     .make_keyed_stream<int>(lateness(7).unique()));
}

TEST_CASE("the desk's indicators are TA-Lib's") {
  times days;
  std::vector<Bar> bars;
  for (int day = 0; day < 60; ++day) {
    const double close = 100 + (day * day * 7 % 31) / 4.0 + day / 8.0;
    days.push_back(day);
    bars.push_back({close + (day % 5) / 4.0, close - (day % 3) / 2.0, close});
  }
  const auto table = with_indicators(pipeline<ticks, Bar>()).run(series{days, bars});
  const auto of_day = [&](std::size_t day) {
    const Bar& bar = table.values[day];
    return numbers{bar.signal, bar.rsi, bar.atr, bar.lower, bar.upper};
  };
  // From TA-Lib 0.6.4: MACD, RSI, ATR, and BBANDS over 20 bars. It shows no MACD before there is a signal.
  CHECK(of_day(13) == close_to{none, none, none, none, none});
  CHECK(of_day(14) == close_to{none, 55.10204081633, 3.116071428571, none, none});
  CHECK(of_day(18) == close_to{none, 52.74566277339, 3.006585565166, none, none});
  CHECK(of_day(19) == close_to{none, 56.54736268893, 3.068615167654, 99.57874474505, 108.7962552549});
  CHECK(of_day(32) == close_to{none, 51.82860526175, 3.183569031915, 101.5396214115, 109.8603785885});
  CHECK(of_day(33) ==
        close_to{1.049410073406, 58.18015998449, 3.393671243921, 101.5388663242, 110.6861336758});
  CHECK(of_day(59) ==
        close_to{0.8357065227792, 48.48894557384, 2.952785760788, 105.6051290737, 112.8198709263});
  CHECK(numbers{table.values[33].macd, table.values[59].macd} == close_to{1.091128301506, 0.7209823761745});
}

}  // namespace
