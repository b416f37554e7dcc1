#include <chrono>
#include <oriel/fmt.hpp>
#include <string>
#include <vector>

#include "support/expect.hpp"

using namespace oriel;
using namespace trial;
using namespace std::chrono;

namespace {

template <class Time>
std::string text_at(Time time) {
  return detail::cell_text(time, "{}");
}

}  // namespace

TEST_CASE("a table is aligned by display width, with a dash for what is missing") {
  const std::vector<std::string> sites{"Zürich", "Zürich", "東京"};
  const sys_seconds noon = sys_days{2024y / 2 / 29} + 12h;
  const auto bins =
      aggregate(partition_by(sites, std::vector{noon, noon + 2h, noon}, std::vector{1, 20, 300}),
                tumbling(1h).keep_empty(), first_value(), count());
  CHECK(fmt::format("{}", bins) ==
        "   key                start                  end  value 0  value 1\n"
        "Zürich  2024-02-29 12:00:00  2024-02-29 13:00:00        1        1\n"
        "Zürich  2024-02-29 13:00:00  2024-02-29 14:00:00        -        0\n"
        "Zürich  2024-02-29 14:00:00  2024-02-29 15:00:00       20        1\n"
        "  東京  2024-02-29 12:00:00  2024-02-29 13:00:00      300        1");
}

TEST_CASE("a grid takes a format for its numbers, and a long one is shortened") {
  const times instants{0, 30};
  const numbers values{0, 10};
  const auto grid = [&](ticks from, ticks to) {
    return resample(series{instants, values}, every(1).within(from, to), linear);
  };
  CHECK(fmt::format("{:.2f}", grid(-1, 2)) == "time  value\n  -1      -\n   0   0.00\n   1   0.33");
  CHECK(fmt::format("{}", grid(0, 0)) == "time  value");
  CHECK_THAT(fmt::format("{}", grid(0, 20)), !ContainsSubstring("..."));
  CHECK_THAT(fmt::format("{:.1f}", grid(0, 31)),
             ContainsSubstring("\n   9    3.0\n ...    ...\n  21    7.0\n") &&
                 Catch::Matchers::EndsWith("\n  30   10.0\n31 rows"));
}

TEST_CASE("times are printed to their own precision, also before 1970") {
  CHECK(text_at(sys_days{1969y / 12 / 31}) == "1969-12-31");
  CHECK(text_at(sys_time<milliseconds>{-995ms}) == "1969-12-31 23:59:59.005");
  CHECK(text_at(local_time<minutes>{90min}) == "1970-01-01 01:30:00");
  CHECK(text_at(time_point<steady_clock, nanoseconds>{5ns}) == "5ns");
}

TEST_CASE("the ends of a time type are printed as they are") {
  CHECK(text_at(sys_time<nanoseconds>::min()) == "1677-09-21 00:12:43.145224192");
  CHECK(text_at(sys_time<nanoseconds>::max()) == "2262-04-11 23:47:16.854775807");
  CHECK(text_at(sys_seconds::max()) == "9223372036854775807s");
  CHECK(text_at(sys_seconds::min()) == "-9223372036854775808s");
}

TEST_CASE("errors, arrivals and frames are printed by name") {
  const auto problem = check(times{2, 1}, numbers{0, 0});
  REQUIRE(problem.has_value());
  CHECK(fmt::format("{}", *problem) == problem->what());
  CHECK(fmt::format("{} {}", problem->kind(), error_kind::too_many_windows) == "unsorted too_many_windows");
  CHECK(fmt::format("{:>6} {}", arrival::late, arrival::too_early) == "  late too_early");
  CHECK(fmt::format("{}", frame{1, 4, -10, 0}) == "rows [1, 4) from -10 to 0");
}
