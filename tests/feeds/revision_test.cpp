#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>
#include <oriel/pipeline.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include "feed.hpp"

namespace revision_test {

using namespace oriel;
using namespace trial;

/// The last call for each key and first time, without its revision. Those must count up from 0.
std::map<numbers, numbers> last_revisions(const call_log& log) {
  std::map<numbers, numbers> last;
  std::map<numbers, double> given;
  for (const numbers& call : log.calls) {
    const numbers window{call[0], call[1]};
    REQUIRE(call.back() == given[window]++);
    last[window] = numbers(call.begin(), call.end() - 1);
  }
  return last;
}

template <class Policy>
auto batch(const auto& input, const Policy& policy, const auto&... aggregators) {
  if constexpr (detail::resampling_grid<Policy>) {
    return resample(input, policy, aggregators...);
  } else {
    return aggregate(input, policy, aggregators...);
  }
}

/// A signal reaches at most 30 back, so that with a `backlog` of 60 no window is too old to revise.
void check_against_batch(const auto& rule, ticks backlog, const auto& policy, const auto&... aggregators) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    auto stream = make_keyed_stream<int, ticks, double>(rule, policy, aggregators...);
    auto restarted = stream;
    const auto fresh = stream;
    call_log log;
    call_log restarted_log;
    std::map<int, std::multimap<ticks, double>> kept;
    choices chance(seed);
    for (const auto& [key, time, value] : feed_of(seed, 300, backlog)) {
      const arrival outcome = stream.push(key, time, value, log);
      REQUIRE(restarted.push(key, time, value, restarted_log) == outcome);
      const bool replaces = rule.options().unique && outcome != arrival::late && kept[key].erase(time) > 0;
      REQUIRE(replaces == (outcome == arrival::duplicate));
      if (outcome != arrival::late) kept[key].emplace(time, value);
      if (chance.one_in(40)) {
        stream.advance_to(time - 5, log);
        restarted.advance_to(time - 5, restarted_log);
      }
      if (chance.one_in(20)) restore(restarted, save(std::exchange(restarted, fresh)));
      REQUIRE(restarted_log.calls.size() == log.calls.size());
    }
    stream.flush(log);
    restarted.flush(restarted_log);
    CHECK(save(restarted_log.calls) == save(log.calls));
    CHECK(stream.counters().revised > 0);
    CHECK((backlog > 100 || stream.counters().late == 0));

    std::map<numbers, numbers> last = last_revisions(log);
    call_log wanted;
    for (const auto& [key, rows] : kept) {
      times at;
      numbers values;
      for (const auto& [time, value] : rows) {
        at.push_back(time);
        values.push_back(value);
      }
      for (const auto& row : batch(series{at, values}, policy, aggregators...))
        std::apply([&, name = key](const auto&... cells) { wanted(name, cells...); }, row);
    }
    // `advance_to` also calls for empty windows, or points, after the last that batch gives.
    std::map<double, double> final_start;
    for (const numbers& call : wanted.calls) final_start[call[0]] = call[1];
    std::erase_if(last, [&](const auto& each) { return each.first[1] > final_start[each.first[0]]; });
    CHECK(last.size() == wanted.calls.size());
    for (const numbers& call : wanted.calls) {
      const numbers& got = last[{call[0], call[1]}];
      CAPTURE(call, got);
      REQUIRE(std::ranges::equal(got, call, is_near));
    }
  }
}

TEST_CASE("each window's last revision is what batch gives for the rows that were kept") {
  const auto rule = lateness(ticks{3}).revise_for(ticks{100});
  SECTION("panes") {
    for (const ticks step : {10, 7, 45})
      check_against_batch(rule, 140, hopping(ticks{30}, step), avg(), count());
  }
  SECTION("empty windows") {
    check_against_batch(rule, 140, hopping(ticks{20}, ticks{10}).keep_empty(), avg(), count());
  }
  SECTION("duplicates") {
    check_against_batch(rule.unique(), 140, tumbling(ticks{10}), median(), last_value());
  }
  SECTION("boundaries") {
    check_against_batch(rule, 140, boundaries(times{-5, 20, 21, 90, 300, 310, 500}), first_value(), sum());
  }
  SECTION("a signal") {
    check_against_batch(rule.unique(), 60, tumbling(ticks{10}), time_weighted_avg(linear.max_gap(ticks{30})),
                        value_at_end(fill_forward));
  }
  SECTION("a signal with samples between its windows") {
    check_against_batch(rule.unique(), 60, hopping(ticks{10}, ticks{20}),
                        time_weighted_avg(linear.max_gap(ticks{30})), count());
  }
  SECTION("a counter, whose step to a window's first sample is that window's") {
    check_against_batch(rule, 60, tumbling(ticks{10}), increase(fill_forward.max_gap(ticks{30})));
  }
  SECTION("a signal in windows that hold their ends, or need several rows") {
    const auto level = time_weighted_avg(linear.max_gap(ticks{30}));
    check_against_batch(rule, 60, tumbling(ticks{10}).closed(side::right), level);
    check_against_batch(rule, 60, tumbling(ticks{10}).min_rows(2), level);
  }
  SECTION("a grid") {
    check_against_batch(rule, 60, every(ticks{7}), linear.max_gap(ticks{30}), fill_forward);
  }
}

TEST_CASE("a backlog with holes revises the same windows when each row is looked at afresh") {
  const auto fresh = make_keyed_stream<int, ticks, double>(
      lateness(ticks{3}).revise_for(ticks{100}).unique(), hopping(ticks{10}, ticks{20}),
      time_weighted_avg(linear.max_gap(ticks{30})), count());
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    auto stream = fresh;
    auto restarted = fresh;
    call_log log;
    call_log restarted_log;
    choices chance(seed);
    for (ticks now = 0; now < 400; now += 40) {
      for (ticks time = now - chance.between(0, 90), left = chance.between(1, 12); left > 0; --left) {
        const double value = chance.one_in(2) ? none : static_cast<double>(chance.below(100));
        stream.push(1, time += chance.between(0, 6), value, log);
        restore(restarted, save(restarted));
        restarted.push(1, time, value, restarted_log);
      }
      stream.advance_to(now, log);
      restarted.advance_to(now, restarted_log);
    }
    REQUIRE(save(restarted_log.calls) == save(log.calls));
  }
}

TEST_CASE("a calendar's day is revised") {
  using namespace std::chrono;
  auto totals = make_stream<sys_seconds, double>(lateness(1s).revise_for(days{3}), calendar(days{1}), sum());
  std::vector<std::pair<double, std::uint32_t>> got;
  const auto sink = [&](sys_seconds, sys_seconds, double total, std::uint32_t revision) {
    got.emplace_back(total, revision);
  };
  const sys_seconds midnight = sys_days(2026y / 3 / 1);
  totals.push(midnight + 1h, 1, sink);
  totals.advance_to(midnight + 30h, sink);
  CHECK(totals.push(midnight + 2h, 2, sink) == arrival::revised);
  CHECK(totals.push(midnight + 3h, 4, sink) == arrival::revised);
  CHECK(totals.push(midnight - 43h, 8, sink) == arrival::late);
  totals.advance_to(midnight + 30h, sink);
  CHECK(got == std::vector<std::pair<double, std::uint32_t>>{{1, 0}, {7, 1}});
}

TEST_CASE("a revision comes in order of its end among the results that a sink has refused") {
  auto stream =
      make_keyed_stream<int, std::uint64_t, double>(lateness(0).revise_for(100), tumbling(10), count());
  std::vector<std::uint64_t> ends;
  bool refuses = false;
  const auto sink = [&](int, std::uint64_t, std::uint64_t end, std::size_t, std::uint32_t) {
    if (refuses) throw std::domain_error("full");
    ends.push_back(end);
  };
  for (const int key : {1, 2}) stream.push(key, 25U, 1, sink);
  refuses = true;
  CHECK_THROWS_AS(stream.advance_to(30U, sink), std::domain_error);
  CHECK_THROWS_AS(stream.push(2, 5U, 1, sink), std::domain_error);
  refuses = false;
  stream.advance_to(30U, sink);
  CHECK(ends == std::vector<std::uint64_t>{10, 30, 30});
}

TEST_CASE("an advance to the first time that its type has gives the revisions that are owed") {
  auto stream =
      make_keyed_stream<int, std::uint64_t, double>(lateness(0).revise_for(100), tumbling(10), count());
  std::vector<std::uint32_t> revisions;
  const auto sink = [&](int, std::uint64_t, std::uint64_t, std::size_t, std::uint32_t revision) {
    revisions.push_back(revision);
  };
  for (const std::uint64_t time : {5U, 12U, 6U}) stream.push(1, time, 1, sink);
  stream.advance_to(0U, sink);
  CHECK(revisions == std::vector<std::uint32_t>{0, 1});
}

TEST_CASE("a key does not expire while its windows can be revised") {
  const auto rule = lateness(ticks{3}).revise_for(ticks{100}).expire_after(ticks{5});
  auto stream = make_keyed_stream<int, ticks, double>(rule, hopping(ticks{10}, ticks{10}), avg(), count());
  call_log log;
  stream.push(1, 2, 1, log);
  stream.advance_to(109, log);
  stream.push(1, 9, 3, log);
  stream.advance_to(300, log);
  CHECK(log.calls == std::vector<numbers>{{1, 0, 10, 1, 1, 0}, {1, 0, 10, 2, 2, 1}});
  CHECK(stream.key_count() == 0);
}

TEST_CASE("with no bound on the lateness, other keys' rows do not expire one that can be revised") {
  const auto rule = lateness(unbounded).revise_for(ticks{100}).expire_after(ticks{5});
  auto stream = make_keyed_stream<int, ticks, double>(rule, hopping(ticks{10}, ticks{10}), avg(), count());
  call_log log;
  stream.push(1, 2, 1, log);
  for (const int key : {2, 3, 2, 3}) stream.push(key, 1000, 0, log);
  stream.push(1, 9, 3, log);
  stream.advance_to(300, log);
  CHECK(log.calls == std::vector<numbers>{{1, 0, 10, 2, 2, 0}});
  CHECK(stream.key_count() == 2);
}

TEST_CASE("no point is revised behind the output watermark") {
  times points;
  const auto sink = [&](ticks time, double, std::uint32_t) { points.push_back(time); };
  auto stream = make_stream<ticks, double>(lateness(0).revise_for(9), every(10), linear);
  for (const ticks time : {0, 20}) stream.push(time, 0, sink);
  CHECK(stream.output_watermark() == 11);
  stream.push(15, 30, sink);
  stream.flush(sink);
  CHECK(points == times{0, 10, 20});
}

TEST_CASE("late rows do not make the history outgrow its span") {
  const auto sink = [](ticks, ticks, double, std::uint32_t) {};
  auto stream = make_stream<ticks, double>(lateness(0).revise_for(20), tumbling(1'000'000), last_value());
  choices chance(1);
  for (ticks time = 1; time <= 20'000; ++time) {
    stream.push(chance.one_in(4) ? time - 5 : time, 1, sink);
    if (time % 100 != 0) continue;
    stream.advance_to(time, sink);
    REQUIRE(save(stream).size() < 2000);
  }
}

TEST_CASE("a key does not expire while an empty window that it gave can be revised") {
  auto stream = make_keyed_stream<int, ticks, double>(lateness(0).revise_for(20).expire_after(30),
                                                      tumbling(10), time_weighted_avg(fill_forward));
  call_log log;
  stream.push(1, 0, 100, log);
  stream.advance_to(31, log);
  stream.push(1, 15, 0, log);
  stream.advance_to(500, log);
  CHECK(last_revisions(log).at({1, 10}) == numbers{1, 10, 20, 50});
  CHECK(log.calls.back()[2] == 60);
  CHECK(stream.key_count() == 0);
}

TEST_CASE("which windows are revised does not depend on how much of the history is left") {
  const auto calls_of = [](bool restarts) {
    call_log log;
    auto stream = make_stream<ticks, double>(lateness(0).revise_for(8), every(3),
                                             fill_forward.max_gap(2).outside(edge::missing));
    for (const ticks time : {38, 46, 57}) stream.push(time, 1, log);
    if (restarts) restore(stream, save(stream));
    for (const ticks time : {56, 63}) stream.push(time, none, log);
    return save(log.calls);
  };
  CHECK(calls_of(true) == calls_of(false));
}

TEST_CASE("a revision after the last window comes once the watermark moves") {
  call_log log;
  auto stream = make_stream<ticks, double>(lateness(0).revise_for(20), boundaries(times{0, 100}), sum());
  for (const ticks time : {1, 105, 95, 106}) stream.push(time, 1, log);
  CHECK(log.calls == std::vector<numbers>{{0, 100, 1, 0}, {0, 100, 2, 1}});
}

/// Its table is much shorter than the range of a time type.
struct short_zone {
  struct info {
    std::chrono::sys_seconds begin, end;
    std::chrono::seconds offset;
  };
  static info get_info(std::chrono::sys_seconds /*time*/) {
    using namespace std::chrono;
    return {sys_days(2000y / 1 / 1), sys_days(2100y / 1 / 1), 0s};
  }
};

TEST_CASE("a stream asks a zone only about times near its rows") {
  using namespace std::chrono;
  const short_zone zone;
  const auto day = calendar(days{1}).in(&zone).keep_empty();
  const auto days_of = [](auto stream) {
    int given = 0;
    const auto sink = [&](const auto&... /*result*/) { ++given; };
    for (const int hour : {0, 1, 2, 72, 73}) stream.push(sys_days(2024y / 3 / 1) + hours(hour), 1, sink);
    stream.flush(sink);
    return given;
  };
  CHECK(days_of(make_stream<sys_seconds, double>(lateness(5s).revise_for(1h), day, sum())) == 4);
  CHECK(days_of(make_stream<sys_seconds, double>(lateness(unbounded).revise_for(1h), day, sum())) == 4);
  CHECK(days_of(pipeline<sys_seconds, double>().aggregate(day, sum()).make_stream()) == 4);
}

TEST_CASE("a rule with no lateness takes no option") {
  const decltype(lateness(ticks{0})) no_rule;
  CHECK_REFUSED(invalid_argument, no_rule.unique());
  CHECK_REFUSED(invalid_argument, no_rule.revise_for(ticks{5}));
}

}  // namespace revision_test
