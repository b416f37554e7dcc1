#include <oriel/oriel.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/choices.hpp"
#include "support/expect.hpp"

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

TEST_CASE("calendars that make no sense, and times beyond the calendar, are refused") {
  const instants one{sys_seconds{}};
  CHECK_REFUSED(invalid_argument, counted(one, calendar(months{0})));
  CHECK_REFUSED(invalid_argument, counted(one, calendar(days{-1})));
  CHECK_REFUSED(overflow, counted({sys_seconds::max()}, calendar(months{1})));
  CHECK_REFUSED(overflow, counted({sys_seconds::min()}, calendar(days{1})));
}

}  // namespace calendar_test
