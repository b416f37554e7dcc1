#include <oriel/oriel.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "support/batch_trial.hpp"
#include "support/choices.hpp"
#include "support/expect.hpp"
#include "support/live_trial.hpp"
#include "support/table_zone.hpp"

namespace calendar_test {

using namespace oriel;
using namespace trial;
using namespace std::chrono;

using instants = std::vector<sys_seconds>;

template <class Window>
auto counted(const instants& events, const Window& window) {
  const numbers ones(events.size(), 1);
  return aggregate(series{events, ones}, window, count());
}

times ticks_of(const instants& column) {
  times found;
  for (const sys_seconds instant : column) {
    found.push_back(instant.time_since_epoch().count());
  }
  return found;
}

sys_seconds midnight(year_month_day date) { return sys_days{date}; }

times midnights(const std::vector<year_month_day>& dates) {
  instants found;
  for (const year_month_day date : dates) {
    found.push_back(midnight(date));
  }
  return ticks_of(found);
}

// The starts of the months from 1890 to 2110 by the leap-year rule alone, without <chrono>.
times month_starts() {
  times starts{ticks{-29'219} * 86'400};
  for (int number = 1890; number < 2110; ++number) {
    const bool is_leap = number % 4 == 0 && (number % 100 != 0 || number % 400 == 0);
    for (const ticks length : {31, is_leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}) {
      starts.push_back(starts.back() + (length * 86'400));
    }
  }
  return starts;
}

TEST_CASE("months have their real lengths, leap years included") {
  const auto found =
      counted({midnight(2024y / 1 / 31), midnight(2024y / 3 / 1) - 1s, midnight(2024y / 4 / 1)},
              calendar(months{1}).keep_empty());
  CHECK(ticks_of(found.ends) == midnights({2024y / 2 / 1, 2024y / 3 / 1, 2024y / 4 / 1, 2024y / 5 / 1}));
  CHECK(found.values == counts{1, 1, 0, 1});
}

TEST_CASE("multiples count from 1970, and weeks from the Monday before") {
  const instants events{midnight(1969y / 12 / 28), midnight(1970y / 1 / 11)};
  CHECK(ticks_of(counted(events, calendar(days{3})).starts) == midnights({1969y / 12 / 26, 1970y / 1 / 10}));
  CHECK(ticks_of(counted(events, calendar(weeks{1})).starts) == midnights({1969y / 12 / 22, 1970y / 1 / 5}));
  CHECK(ticks_of(counted(events, calendar(weeks{2})).starts) ==
        midnights({1969y / 12 / 15, 1969y / 12 / 29}));
  CHECK(ticks_of(counted(events, calendar(months{3})).starts) == midnights({1969y / 10 / 1, 1970y / 1 / 1}));
  CHECK(ticks_of(counted(events, calendar(years{4})).starts) == midnights({1966y / 1 / 1, 1970y / 1 / 1}));
}

TEST_CASE("an offset moves every boundary") {
  const instants events{midnight(2024y / 3 / 1) + 5h};
  CHECK(ticks_of(counted(events, calendar(months{1}).offset(6h)).starts) ==
        ticks_of({midnight(2024y / 2 / 1) + 6h}));
  CHECK(ticks_of(counted(events, calendar(days{1}).offset(-20h)).starts) ==
        ticks_of({midnight(2024y / 3 / 1) + 4h}));
}

TEST_CASE("multiples count from the origin, before it too") {
  const instants events{midnight(2020y / 3 / 31), midnight(2020y / 4 / 1), midnight(2024y / 10 / 1)};
  CHECK(ticks_of(counted(events, calendar(months{6}).origin(2022y / April / 1)).starts) ==
        midnights({2019y / 10 / 1, 2020y / 4 / 1, 2024y / 10 / 1}));
  CHECK(ticks_of(counted(events, calendar(years{1}).origin(2030y / April / 1).offset(days{5})).starts) ==
        midnights({2019y / 4 / 6, 2024y / 4 / 6}));
  const year_month_day sunday = 2023y / 1 / 1;
  CHECK(ticks_of(counted(events, calendar(weeks{1}).origin(sunday)).starts) ==
        midnights({2020y / 3 / 29, 2024y / 9 / 29}));
}

TEST_CASE("within reports every month of a year, with rows or without") {
  const auto report = calendar(months{1}).within(sys_days{2024y / 1 / 1}, sys_days{2025y / 1 / 1});
  const instants events{midnight(2024y / 3 / 5), midnight(2024y / 7 / 1), midnight(2025y / 1 / 1)};
  const auto found = counted(events, report);
  CHECK(found.values == counts{0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0});
  CHECK(ticks_of({found.starts.at(0), found.ends.at(11)}) == midnights({2024y / 1 / 1, 2025y / 1 / 1}));
  CHECK(counted({}, report).values == counts(12, 0));
  CHECK_REFUSED(too_many_windows, counted(events, report.limit(11)));
  CHECK_REFUSED(overflow, counted(events, report.within(sys_seconds::min(), events[0])));
  CHECK_REFUSED(overflow, counted(events, report.within(events[0], sys_seconds::max())));
}

TEST_CASE("a zone is asked only about times near the rows, and must answer there") {
  const auto hour_of = [](year_month_day date) {
    return sys_hours{sys_days{date}}.time_since_epoch().count();
  };
  const table_zone zone{{{hour_of(2022y / 1 / 1), 1}}, sys_days{2023y / 5 / 31}, sys_days{2023y / 6 / 7}};
  const auto local_days = calendar(days{1}).in(&zone);
  const instants events{midnight(2023y / 6 / 2), midnight(2023y / 6 / 3), midnight(2023y / 6 / 4)};
  CHECK(ticks_of(counted(events, local_days).starts) ==
        ticks_of({events[0] - 1h, events[1] - 1h, events[2] - 1h}));

  std::size_t reported = 0;
  const auto sink = [&](sys_seconds /*start*/, sys_seconds /*end*/, std::size_t /*size*/) { ++reported; };
  auto stream = make_stream<sys_seconds, double>(local_days.keep_empty(), count());
  stream.push(events[0], 1, sink);
  stream.push(events[2], 1, sink);
  stream.flush(sink);
  CHECK(reported == 3);

  for (const year_month_day outside : {2023y / 5 / 20, 2023y / 6 / 20}) {
    const auto thrown = ERROR_OF(counted({midnight(outside)}, local_days));
    CHECK(message_of(thrown).starts_with("oriel: the time zone has no answer for "));
  }
  const table_zone far_ahead{{{0, 1'000'000}}};
  CHECK_REFUSED(invalid_argument, counted(events, local_days.in(&far_ahead)));
}

TEST_CASE("local times have days, but take no zone") {
  const std::vector evening{local_seconds{local_days{2024y / 1 / 1}} + 23h};
  const numbers one{1};
  const table_zone zone{{{0, 1}}};
  CHECK(aggregate(series{evening, one}, calendar(days{1}), count()).starts[0] == evening[0] - 23h);
  CHECK_REFUSED(invalid_argument, aggregate(series{evening, one}, calendar(days{1}).in(&zone), count()));
}

TEST_CASE("calendars agree with a walk along the wall clock, in made-up zones") {
  CHECK(first_fault(over_series<shape::calendar, merging_panel>(), 300) == "");
  CHECK(first_fault(stream_of<shape::calendar, merging_panel>(), 200) == "");
}

TEST_CASE("runs of months agree with a table of month lengths, in batch and live") {
  const times starts = month_starts();
  constexpr std::size_t january_1970 = 960;
  choices draw(1);
  for (const std::size_t length : counts{1, 2, 5, 12, 24}) {
    instants events;
    times wanted;
    for (std::size_t month = january_1970 % length; month + length < starts.size(); month += length) {
      if (draw.one_in(3)) {
        const ticks last = starts[month + length] - 1;
        events.emplace_back(seconds{draw.among({starts[month], last, draw.between(starts[month], last)})});
        wanted.push_back(starts[month]);
      }
    }
    const auto window = calendar(months{static_cast<int>(length)});
    CHECK(ticks_of(counted(events, window).starts) == wanted);

    instants live;
    const auto sink = [&](sys_seconds start, sys_seconds /*end*/, std::size_t /*size*/) {
      live.push_back(start);
    };
    auto stream = make_stream<sys_seconds, double>(window, count());
    for (const sys_seconds event : events) {
      stream.push(event, 1, sink);
    }
    stream.flush(sink);
    CHECK(ticks_of(live) == wanted);
  }
}

TEST_CASE("a zone is asked once about each of its periods, whatever the windows and keys") {
  struct counting_zone {
    table_zone rules;
    int* questions;
    [[nodiscard]] table_zone::info get_info(sys_seconds time) const {
      ++*questions;
      return rules.get_info(time);
    }
  };
  int questions = 0;
  const counting_zone zone{{{{2000, 1}, {7000, 0}}}, &questions};
  instants events;
  for (int hour = 0; hour < 8760; hour += 3) events.emplace_back(hours{hour});
  const auto window = calendar(1h).in(&zone);
  CHECK(counted(events, window).size() == events.size());
  auto stream = make_keyed_stream<int, sys_seconds, double>(window, count());
  int key = 0;
  for (const sys_seconds event : events) stream.push(key++ % 7, event, 1, [](const auto&... /*cells*/) {});
  CHECK(questions == 3);
}

TEST_CASE("calendars that make no sense, and times beyond the calendar, are refused") {
  const instants one{sys_seconds{}};
  CHECK_REFUSED(invalid_argument, counted(one, calendar(months{0})));
  CHECK_REFUSED(invalid_argument, counted(one, calendar(days{-1})));
  CHECK_REFUSED(invalid_argument, calendar(5h));
  CHECK_REFUSED(invalid_argument, calendar(48h));
  CHECK_REFUSED(invalid_argument, calendar(months{1}).origin(2024y / 1 / 15));
  CHECK_REFUSED(invalid_argument, calendar(days{2}).origin(2023y / 2 / 29));
  CHECK_REFUSED(overflow, counted({sys_seconds::max()}, calendar(months{1})));
  CHECK_REFUSED(overflow, counted({sys_seconds::min()}, calendar(days{1})));
}

}  // namespace calendar_test
