#include <oriel/oriel.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

#include "support/batch_trial.hpp"
#include "support/expect.hpp"

namespace basic_test {

using namespace oriel;
using namespace trial;

template <class Value>
using optionals = std::vector<std::optional<Value>>;
using integers = std::vector<std::int64_t>;

template <class Aggregator>
auto last(int width, const numbers& values, const Aggregator& aggregator) {
  return rolling(values, rows::between(1 - width, 0), aggregator);
}

TEST_CASE("values that have left the window leave no trace") {
  CHECK(last(3, {3e40, 7e22, 1.5, 2.5, 3.5, 4.5}, avg()) == close_to{3e40, 1.5e40, 1e40, 7e22 / 3, 2.5, 3.5});
  CHECK(last(3, {8.73, 52.7, 0.234, 0.0577, 0, 0, 0, 0}, sum()) ==
        close_to{8.73, 61.43, 61.664, 52.9917, 0.2917, 0.0577, 0, 0});
  CHECK(last(3, {9e8, 9e4, 5.1, 1.5, 2.5, 4.5}, variance()).back() == Approx(7.0 / 3).epsilon(1e-12));
  CHECK(last(3, {3.7, 910.3, 2e-6, 0.3, 0.3, 0.3}, variance()).back() == 0);
}

TEST_CASE("infinities are ordinary values") {
  const numbers values{1, inf, 3, 4, -inf, inf, 5, 6};
  CHECK(last(2, values, avg()) == close_to{1, inf, inf, 3.5, -inf, none, inf, 5.5});
  CHECK(last(2, values, median()) == close_to{1, inf, inf, 3.5, -inf, none, inf, 5.5});
  CHECK(last(2, values, maximum()) == close_to{1, inf, inf, 4, 4, inf, inf, 6});
  CHECK(last(2, values, variance()) == close_to{none, none, none, 0.5, none, none, none, 0.5});
}

TEST_CASE("the average and the median of finite values are finite") {
  const numbers values{1.5e308, 1.7e308, -1.6e308, 1, 2};
  CHECK(last(2, values, avg()) == close_to{1.5e308, 1.6e308, 5e306, -8e307, 1.5});
  CHECK(last(2, values, median()) == close_to{1.5e308, 1.6e308, 5e306, -8e307, 1.5});
}

TEST_CASE("the average and the median of the smallest values do not vanish") {
  const numbers tiny(40, std::numeric_limits<double>::denorm_min());
  CHECK(last(4, tiny, avg()) == tiny);
  CHECK(last(4, tiny, median()) == tiny);
}

TEST_CASE("the variance keeps its digits under a large offset") {
  CHECK(last(3, {3e9 + 1, 3e9 + 2, 3e9 + 4, 3e9 + 7, 3e9 + 11, 3e9 + 16}, variance()) ==
        close_to{none, 0.5, 7.0 / 3, 19.0 / 3, 37.0 / 3, 61.0 / 3});
}

TEST_CASE("variance and quantiles give PostgreSQL's and DuckDB's answers") {
  CHECK(rolling(numbers{600, 470, 170, 430, 300}, rows::between(0, unbounded), variance()) ==
        close_to{27130, 18491.666666666667, 16900, 8450, none});
  const numbers values{0, 1, 2, 0, 1, 2};
  CHECK(rolling(values, rows::between(-1, 2), percentile_cont(0.25)) ==
        close_to{0.5, 0, 0.75, 0.75, 0.5, 1.25});
  CHECK(rolling(values, rows::between(-1, 2), percentile_cont(0.75)) ==
        close_to{1.5, 1.25, 1.25, 2, 1.5, 1.75});
}

TEST_CASE("a frame longer than the data holds all of it") {
  CHECK(rolling(numbers{3, 1, 2}, rows::centered(1'000'001), median()) == numbers{2, 2, 2});
}

TEST_CASE("the population variance divides by n") {
  const times instants{0, 1, 2, 10};
  const numbers values{1, 2, 6, 5};
  const auto bins = aggregate(series{instants, values}, tumbling(10), variance_pop(), stddev_pop());
  CHECK(bins.column<0>() == close_to{14.0 / 3, 0});
  CHECK(bins.column<1>() == close_to{std::sqrt(14.0 / 3), 0});
}

TEST_CASE("a variance too large for a double is infinite, not NaN") {
  const numbers values{-1.6e308, 16.3, 1.7, none, 0, 1.7e308, 14, none, none, -1.6e308, 0, -1.6e308, -1.6};
  const numbers found = last(10, values, variance());
  CHECK(numbers(found.begin() + 1, found.end()) == numbers(values.size() - 1, inf));
}

TEST_CASE("percentile_disc is not misled by the rounding of p times n") {
  numbers values(100);
  std::iota(values.begin(), values.end(), 1);
  CHECK(last(100, values, percentile_disc(0.28))[24] == 7);
  CHECK(last(100, values, percentile_disc(0.07))[99] == 7);
}

TEST_CASE("a percentile outside [0, 1] is refused") {
  CHECK_REFUSED(invalid_argument, last(2, {1, 2}, percentile_cont(95.0)));
  CHECK_REFUSED(invalid_argument, last(2, {1, 2}, percentile_cont(none)));
  CHECK_REFUSED(invalid_argument, last(2, {1, 2}, percentile_disc(-0.01)));
}

TEST_CASE("missing values are skipped but keep their place in the frame") {
  const numbers values{1, 2, none, 4, none, none, none, 7};
  CHECK(last(3, values, median()) == close_to{1, 1.5, 1.5, 3, 4, 4, none, 7});
  CHECK(last(3, values, count()) == counts{1, 2, 2, 2, 1, 1, 0, 1});
  CHECK(last(3, values, min_count(2, sum())) == close_to{none, 3, 3, 6, none, none, none, none});

  CHECK(rolling(numbers{1, 2, 4, 8, 16, 32}, rows::centered(4), min_count(4, sum())) ==
        close_to{none, none, 15, 30, 60, none});

  const optionals<int> sparse{1, 2, {}, 4, {}, {}, {}, 7};
  const auto [middle, total] = rolling(sparse, rows::trailing(3), median(), sum());
  CHECK(middle == close_to{1, 1.5, 1.5, 3, 4, 4, none, 7});
  CHECK(total == optionals<std::int64_t>{1, 3, 3, 6, 4, 4, {}, 7});
}

TEST_CASE("a negative zero keeps its sign where a value is picked") {
  const numbers zeros(40, -0.0);
  CHECK(std::signbit(last(3, zeros, maximum()).back()));
  CHECK(std::signbit(last(3, zeros, percentile_disc(0.5)).back()));
}

TEST_CASE("64-bit integers keep their bits") {
  constexpr std::int64_t large = std::int64_t{1} << 60U;
  const auto [greatest, middle, total] = rolling(integers{large + 1, large + 3, large + 2}, rows::trailing(2),
                                                 maximum(), percentile_disc(0.5), sum());
  CHECK(greatest == optionals<std::int64_t>{large + 1, large + 3, large + 3});
  CHECK(middle == optionals<std::int64_t>{large + 1, large + 1, large + 2});
  CHECK(total == optionals<std::int64_t>{large + 1, (2 * large) + 4, (2 * large) + 5});
}

TEST_CASE("an integer sum overflows only if the window's true sum does") {
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  CHECK_REFUSED(overflow, rolling(integers{most, 1}, rows::between(-1, 0), sum()));
  CHECK(rolling(integers{4, 2, 1, 6}, rows::between(-2, -1), sum()) == optionals<std::int64_t>{{}, 4, 6, 3});
  CHECK_REFUSED(overflow, rolling(integers{-most, -2}, rows::between(-1, 0), sum()));
  CHECK(rolling(integers{most, most, -most}, rows::between(-2, 2), sum()) ==
        optionals<std::int64_t>(3, most));
}

TEST_CASE("results have the types that their values call for") {
  constexpr std::int32_t most = std::numeric_limits<std::int32_t>::max();
  const auto of_integers =
      rolling(std::vector{most, most, most}, rows::trailing(2), count(), sum(), avg(), minimum());
  STATIC_REQUIRE(
      std::is_same_v<decltype(of_integers),
                     const std::tuple<counts, optionals<std::int64_t>, numbers, optionals<std::int32_t>>>);
  CHECK(std::get<1>(of_integers) == optionals<std::int64_t>{most, 4'294'967'294, 4'294'967'294});
  CHECK(std::get<2>(of_integers) == numbers(3, most));

  // In float, 2^24 + 1 is 2^24 again.
  const auto of_floats = rolling(std::vector{0x1p24F, 1.F, 1.F, 1.F, 1.F}, rows::trailing(5), sum());
  STATIC_REQUIRE(std::is_same_v<decltype(of_floats), const std::vector<float>>);
  CHECK(of_floats.back() == 0x1p24F + 4);
}

TEST_CASE("the basic aggregators agree with the oracle") {
  CHECK(first_fault(over_series<shape::range, basic_panel>(), 300) == "");
  CHECK(first_fault(over_series<shape::hopping, basic_panel>(), 300) == "");
}

}  // namespace basic_test
