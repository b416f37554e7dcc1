#include <oriel/any_stream.hpp>
#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "feed.hpp"

namespace migration_test {

using namespace oriel;
using namespace trial;

const auto twice = [](double value) { return 2 * value; };
const auto negated = [](double value) { return -value; };

auto keyed(const auto&... parts) { return make_keyed_stream<int, ticks, double>(parts...); }

/// Moves from `old` to `fresh` in mid feed, and compares with a `fresh` that saw it all. Only the results at
/// `lacking` may be missing, and only for a while. `times` is how many times a sink is given.
template <class Fresh>
void check_migration(const auto& old, const Fresh& fresh, const counts& lacking, std::size_t times = 2,
                     ticks backlog = 2) {
  std::size_t hidden = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    const std::vector<feed_row> feed = feed_of(seed, 400, backlog);
    auto before = old;
    Fresh whole = fresh;
    Fresh after = fresh;
    call_log wanted;
    call_log got;
    const std::size_t cut = 60 + seed;
    for (std::size_t row = 0; row < feed.size(); ++row) {
      const auto& [key, time, value] = feed[row];
      if (row == cut) {
        const counts incomplete = migrate(after, save(before)).incomplete;
        REQUIRE(std::ranges::includes(lacking, incomplete));
      }
      if (row > cut && row % 7 == 0) restore(after, save(std::exchange(after, fresh)));
      const arrival outcome = whole.push(key, time, value, wanted);
      REQUIRE(outcome ==
              (row < cut ? before.push(key, time, value, call_log()) : after.push(key, time, value, got)));
    }
    whole.flush(wanted);
    after.flush(got);

    // Frames of one key and time are told apart by their order, counted from the last.
    std::map<numbers, std::vector<numbers>> by_window;
    for (const numbers& call : wanted.calls) by_window[{call[0], call[1]}].push_back(call);
    REQUIRE(got.calls.size() > 20);
    for (std::size_t left = got.calls.size(); left-- > 0;) {
      const numbers& call = got.calls[left];
      std::vector<numbers>& same = by_window[{call[0], call[1]}];
      CAPTURE(call, same);
      REQUIRE(!same.empty());
      for (std::size_t place = 1 + times; place < call.size(); ++place) {
        if (is_near(call[place], same.back()[place])) continue;
        ++hidden;
        REQUIRE(std::ranges::count(lacking, place - 1 - times) == 1);
        REQUIRE(std::isnan(call[place]));
        REQUIRE(left < got.calls.size() / 2);
      }
      same.pop_back();
    }
  }
  CHECK((hidden > 0) == !lacking.empty());
}

TEST_CASE("a new aggregator is right where the rows are held, and else missing in windows that had begun") {
  const auto late = lateness(ticks{3});
  const auto hops = hopping(ticks{30}, ticks{10});
  const auto merging = keyed(late, hops, avg(), maximum());
  const auto ranking = keyed(late, hops, maximum(), median(), on(twice, sum()));
  SECTION("panes to rows") { check_migration(merging, ranking, {1, 2}); }
  SECTION("rows to panes") { check_migration(ranking, merging, {}); }
  SECTION("a signal") {
    check_migration(keyed(late, hops, avg(), time_weighted_avg(fill_forward)),
                    keyed(late, hops, time_weighted_avg(linear), avg()), {0});
  }
  SECTION("sessions") {
    check_migration(keyed(late, session(ticks{8}), sum()), keyed(late, session(ticks{8}), median(), sum()),
                    {0});
  }
  SECTION("frames") {
    const auto plain = keyed(late, rows::trailing(5), avg());
    const auto more = keyed(late, rows::trailing(5), median(), on(twice, maximum()), avg());
    check_migration(plain, more, {}, 1);
    check_migration(keyed(late, rows::trailing(5), on(twice, maximum())), more, {0, 2}, 1);
  }
  SECTION("a history of rows") {
    const auto rule = late.revise_for(ticks{1000}).unique();
    check_migration(keyed(rule, hops, avg()), keyed(rule, hops, percentile_cont(0.95), avg(), minimum()), {},
                    2, 90);
  }
}

TEST_CASE("a history of rows gives a new aggregator its open windows") {
  const auto rule = lateness(ticks{0}).revise_for(ticks{100}).unique();
  auto before = make_stream<ticks, double>(rule, tumbling(ticks{10}), avg());
  auto after = make_stream<ticks, double>(rule, tumbling(ticks{10}), named("middle", median()), avg());
  call_log log;
  before.push_all(times{1, 2, 11, 12, 13}, numbers{1, 2, 3, 4, 8}, call_log());
  CHECK(migrate(after, save(before)).incomplete.empty());
  after.push(3, 6, log);
  after.flush(log);
  CHECK(log.calls == std::vector<numbers>{{0, 10, 2, 3, 1}, {10, 20, 4, 5, 0}});
}

TEST_CASE("a stream gains a lateness and revisions, and never revises a window that it has forgotten") {
  auto plain = make_stream<ticks, double>(tumbling(ticks{10}), sum());
  any_stream<ticks, double, void(ticks, ticks, double, std::uint32_t)> revising =
      make_stream<ticks, double>(lateness(ticks{2}).revise_for(ticks{100}), tumbling(ticks{10}), sum());
  call_log log;
  plain.push_all(times{1, 12}, numbers{1, 2}, log);
  CHECK_THAT(message_of(ERROR_OF(restore(revising, save(plain)))), ContainsSubstring("see migrate"));
  CHECK(migrate(revising, save(plain)).incomplete.empty());
  CHECK(revising.push(5, 4, log) == arrival::late);
  revising.advance_to(30, log);
  CHECK(revising.push(15, 8, log) == arrival::revised);
  auto shorter = make_stream<ticks, double>(lateness(ticks{0}), tumbling(ticks{10}), sum());
  CHECK_THAT(message_of(ERROR_OF(migrate(shorter, save(revising)))),
             ContainsSubstring("revisions still to give"));
  revising.advance_to(30, log);
  CHECK(log.calls == std::vector<numbers>{{0, 10, 1}, {10, 20, 2, 0}, {10, 20, 10, 1}});
  CHECK(migrate(shorter, save(revising)).incomplete.empty());
}

TEST_CASE("a shorter lateness judges rows by its own watermark at once") {
  const auto of = [](std::chrono::seconds allowed) {
    return make_stream<std::chrono::seconds, double>(lateness(allowed), tumbling(std::chrono::minutes(1)),
                                                     sum());
  };
  using namespace std::chrono_literals;
  auto before = of(30s);
  auto after = of(3s);
  numbers totals;
  const auto sink = [&](auto, auto, double total) { totals.push_back(total); };
  before.push_all(std::vector{40s, 61s, 65s}, numbers{1, 10, 10}, sink);
  CHECK_THAT(message_of(ERROR_OF(restore(after, save(before)))),
             ContainsSubstring(R"("30s", where this one has "3s")"));
  migrate(after, save(before));
  CHECK(after.push(50s, 100, sink) == arrival::late);
  after.flush(sink);
  CHECK(totals == numbers{1, 20});
}

TEST_CASE("a key with no open window goes on when it gains an aggregator of the signal") {
  const auto rule = lateness(ticks{0}).revise_for(ticks{100}).unique();
  auto before = make_stream<ticks, double>(rule, tumbling(ticks{10}), avg());
  auto after = make_stream<ticks, double>(rule, tumbling(ticks{10}), time_weighted_avg(fill_forward));
  call_log log;
  before.push(1, 5, log);
  before.advance_to(10, log);
  migrate(after, save(before));
  after.push_all(times{12, 25, 30}, numbers{2, 4, 4}, log);
  after.advance_to(31, log);
  CHECK(log.calls.size() == 3);
  CHECK(log.calls.back() == numbers{20, 30, 3, 0});
}

TEST_CASE("a match that would be a guess needs names") {
  const auto of = [](const auto&... each) {
    return make_stream<ticks, double>(tumbling(ticks{10}), each...);
  };
  auto both = of(on(twice, sum()), on(negated, sum()));
  both.push(1, 3, call_log());
  auto one = of(named("down", on(negated, sum())));
  CHECK_THAT(message_of(ERROR_OF(migrate(one, save(both)))), ContainsSubstring("named"));
  CHECK_THAT(message_of(ERROR_OF(restore(one, save(both)))),
             ContainsSubstring("saved with 2 aggregators, this stream has 1; see migrate"));

  auto with_names = of(named("up", on(twice, sum())), named("down", on(negated, sum())));
  CHECK(migrate(with_names, save(both)).incomplete.empty());
  CHECK(migrate(one, save(with_names)).incomplete.empty());
  CHECK(migrate(with_names, save(one)).incomplete == counts{0});
  call_log log;
  with_names.flush(log);
  CHECK(std::ranges::equal(log.calls.at(0), numbers{0, 10, none, -3}, is_near));
}

TEST_CASE("a frame that only grows never gives a new aggregator's result for some of its rows") {
  auto before = make_stream<ticks, double>(rows::expanding(), sum());
  auto after = make_stream<ticks, double>(rows::expanding(), median(), sum(), maximum());
  before.push_all(times{1, 2, 3}, numbers{1, 2, 4}, call_log());
  CHECK(migrate(after, save(before)).incomplete == counts{0, 2});
  call_log log;
  after.push(4, 8, log);
  restore(after, save(after));
  after.push(5, 16, log);
  CHECK(std::ranges::equal(log.calls.at(1), numbers{5, none, 31, none}, is_near));
}

TEST_CASE("a moving window takes a new aggregator only if it holds the rows") {
  auto before = make_moving<ticks, double>(rows::trailing(3), avg());
  before.push_all(times{1, 2, 4}, numbers{1, 2, 9});
  auto after = make_moving<ticks, double>(rows::trailing(3), median(), avg());
  CHECK(migrate(after, save(before)).incomplete.empty());
  CHECK(after.push(5, 4) == std::tuple{4.0, 5.0});
  auto timed = make_moving<ticks, double>(rows::trailing(3), slope(ticks{1}));
  CHECK_THAT(message_of(ERROR_OF(migrate(timed, save(before)))), ContainsSubstring("lacks rows"));
}

TEST_CASE("a moving window still drops a late row after a migration") {
  auto before = make_moving<ticks, double>(lateness(0), range::trailing(10), sum());
  auto after = make_moving<ticks, double>(lateness(0), range::trailing(10), maximum());
  before.push(10, 1);
  migrate(after, save(before));
  CHECK(std::isnan(after.push(3, 100)));
  CHECK(after.counters().late == 1);
  CHECK(after.push(11, 2) == 2);
}

TEST_CASE("a new counter lacks the step to its first sample, even if that starts a window") {
  call_log log;
  auto before = make_stream<ticks, double>(tumbling(10), count());
  auto after = make_stream<ticks, double>(tumbling(10), count(), increase(fill_forward));
  before.push(5, 105, log);
  migrate(after, save(before));
  after.push_all(times{10, 15, 20, 25}, numbers{110, 115, 120, 125}, log);
  after.flush(log);
  CHECK(std::isnan(log.calls.at(1).back()));
  CHECK(log.calls.at(2).back() == 10);
}

TEST_CASE("an aggregator that still lacks rows is listed by the next migration too") {
  call_log log;
  auto before = make_stream<ticks, double>(tumbling(10), sum());
  auto after = make_stream<ticks, double>(tumbling(10), sum(), maximum());
  before.push(1, 5, log);
  migrate(after, save(before));
  CHECK(migrate(after, save(after)).incomplete == counts{1});
  after.push_all(times{11, 21}, numbers{1, 1}, log);
  CHECK(migrate(after, save(after)).incomplete.empty());
}

TEST_CASE("a table keeps its columns' names") {
  const times at{1, 2};
  const numbers values{3, 5};
  const auto table = aggregate(series{at, values}, tumbling(ticks{10}), count(), named("mean", avg()));
  CHECK(table.names == std::vector<std::string>{"", "mean"});
  CHECK(table.column<1>() == close_to{4});
}

}  // namespace migration_test
