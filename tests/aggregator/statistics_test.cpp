#include <oriel/oriel.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/expect.hpp"
#include "support/merging.hpp"

namespace statistics_test {

using namespace oriel;
using namespace trial;
using namespace std::chrono_literals;

using limits = std::numeric_limits<double>;

/// Rows as `lift_run` is shown them.
template <class Value>
struct run {
  explicit run(const std::vector<Value>* rows) : values(rows) {}
  const std::vector<Value>* values;
  [[nodiscard]] Value cell(std::size_t row) const { return (*values)[row]; }
  static void prefetch_ahead(std::size_t /*row*/) {}
};

double real(ticks whole) { return static_cast<double>(whole); }

double scaled(ticks units, ticks exponent) { return std::ldexp(real(units), static_cast<int>(exponent)); }

TEST_CASE("exact_sum is the true total rounded once, in any order and grouping") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    choices draw(seed);
    // Whole multiples of one unit, whose total an integer holds, among pairs of any size that cancel.
    const ticks unit = draw.between(-1000, 900);
    ticks total = 0;
    numbers values;
    for (ticks left = draw.between(1, 40); left > 0; --left) {
      const ticks units = draw.between(-(ticks{1} << 40), ticks{1} << 40) * (ticks{1} << draw.between(0, 17));
      total += units;
      values.push_back(scaled(units, unit));
      const double other =
          scaled(draw.between(0, ticks{1} << 53), seed % 2 == 0 ? unit : draw.between(-1074, 970));
      values.insert(values.end(), {other, -other});
    }
    draw.shuffle(values);
    CAPTURE(seed);
    CHECK(result_of(exact_sum(), values, seed) == scaled(total, unit));
    const auto quick = exact_sum().lift_run(run{&values}, 0, values.size());
    CHECK(exact_sum().lower(quick.value()) == scaled(total, unit));
  }
}

TEST_CASE("exact_sum and exact_avg round to the nearest, and to even on a tie") {
  CHECK(result_of(exact_sum(), {0x1p53, 1}) == 0x1p53);
  CHECK(result_of(exact_sum(), {0x1p53, 1, limits::denorm_min()}) == 0x1p53 + 2);
  CHECK(result_of(exact_sum(), {-0x1p53, -3}) == -0x1p53 - 4);
  CHECK(result_of(exact_sum(), {-0x1p53, -3, 1e-30}) == -0x1p53 - 2);
  CHECK(result_of(exact_sum(), std::vector{0x1p24F, 1.0F, 0x1p-149F}) == 0x1p24F + 2);
  CHECK(result_of(exact_avg(), {0x3p-1074, 0}) == 0x2p-1074);
  CHECK(result_of(exact_avg(), {0x1p-1074, 0}) == 0);
  CHECK(result_of(exact_avg(), {7, 73.3, 73.3}) == 51.199999999999996);
  CHECK(result_of(exact_avg(), times{(ticks{1} << 53) + 1, (ticks{1} << 53) + 1, (ticks{1} << 53) + 2}) ==
        0x1p53 + 2);
  CHECK(result_of(exact_sum(), times{(ticks{1} << 62) + 1, -2}) == (ticks{1} << 62) - 1);
}

TEST_CASE("exact sums pass through overflow, and take infinities by IEEE's rules") {
  CHECK(result_of(exact_sum(), {limits::max(), limits::max(), -limits::max()}) == limits::max());
  CHECK(result_of(exact_sum(), {-limits::max(), -0x1p970}) == -inf);
  CHECK(result_of(exact_avg(), {1, inf}) == inf);
  CHECK(std::isnan(result_of(exact_sum(), {-inf, 1, inf})));
}

TEST_CASE("a run's exact total is that of its values one by one, at the ends of every range") {
  const auto of_run = [](const auto& values) {
    const auto all = exact_avg().lift_run(run{&values}, 0, values.size());
    return all ? exact_avg().lower(*all) : none;
  };
  for (const double first : {1.0, 0.0, limits::max(), limits::min(), limits::denorm_min()}) {
    for (const double most :
         {0x1.fffffffffffffp21, -0x1.fffffffffffffp22, 0x1.fffffffffffffp-30, -0x1.fffffffffffffp-31,
          0x1.fffffffffffffp51, limits::max(), -limits::min(), 0x3p-1074, -inf}) {
      numbers values(2100, most);
      values[0] = values[1024] = first;
      CAPTURE(first, most);
      CHECK(of_run(values) == result_of(exact_avg(), values));
    }
  }
  for (const float value : {0x2p-149F, std::numeric_limits<float>::max()})
    CHECK(of_run(std::vector{value, 1.0F, value, -1.0F, 0x1p100F, -0x1p100F, value, value}) ==
          double{value} / 2);
  CHECK(std::isnan(of_run(numbers{inf, 1, -inf})));
  const numbers holed{1, none};
  CHECK(!exact_sum().lift_run(run{&holed}, 0, holed.size()));
}

TEST_CASE("exact_avg skips the missing values of long windows") {
  times instants;
  numbers values;
  for (ticks row = 0; row < 3000; ++row) {
    instants.push_back(row);
    values.push_back(row % 10 == 0 || (row > 1100 && row < 1900) || row > 2000 ? none : real(row));
  }
  CHECK(aggregate(series{instants, values}, tumbling(1000), exact_avg()).values == close_to{500, 1500, none});
}

TEST_CASE("equal values have that value as their exact_avg, however many") {
  for (const double value : {99.9, -1e-310, limits::max()}) {
    auto state = exact_avg().lift(value);
    for (int doubling = 0; doubling < 62; ++doubling) {
      state = exact_avg().combine(exact_avg().combine(state, state), exact_avg().lift(value));
      CHECK(exact_avg().lower(state) == value);
    }
  }
}

TEST_CASE("the moments agree with integer arithmetic, at any offset and scale") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    choices draw(seed);
    const double offset = draw.among({0.0, 3e9, -1e15});
    const double scale = draw.among({1.0, 0x1p-240, 0x1p240});
    const ticks size = draw.between(4, 30);
    times wholes{0, 1};
    while (std::ssize(wholes) < size) wholes.push_back(draw.between(-3, 3) * draw.between(0, 30));
    numbers values;
    ticks total = 0;
    for (const ticks whole : wholes) {
      values.push_back((offset + real(whole)) * scale);
      total += whole;
    }
    std::array<ticks, 5> powers{};  // the sums of (n v - total)^k
    for (const ticks whole : wholes) {
      for (ticks power = 1, k = 1; k <= 4; ++k)
        powers.at(static_cast<std::size_t>(k)) += power *= size * whole - total;
    }
    const double n = real(size);
    const double second = real(powers[2]) / n;
    const auto near_to = [](double wanted) { return Approx(wanted).epsilon(1e-12).margin(1e-12); };
    CAPTURE(seed);
    CHECK(result_of(skewness(), values, seed) ==
          near_to(std::sqrt(n * (n - 1)) / (n - 2) * real(powers[3]) / n / std::pow(second, 1.5)));
    CHECK(result_of(kurtosis(), values, seed) ==
          near_to((n - 1) / ((n - 2) * (n - 3)) *
                  ((n + 1) * real(powers[4]) / n / (second * second) - 3 * (n - 1))));
    CHECK(result_of(z_score(), values, seed) ==
          near_to(real(size * wholes.back() - total) / std::sqrt(real(powers[2]) / (n - 1))));
  }
}

TEST_CASE("the moments are missing for too few values, equal ones, an infinity, or a spread out of range") {
  for (const numbers& values : {numbers(9, 0.1), numbers{1, 2, inf, 4}, numbers{1},
                                numbers{0, 0, 1e160, 3e160}, numbers{0, 0, 1e-170, 3e-170}}) {
    CHECK(numbers{result_of(skewness(), values), result_of(kurtosis(), values),
                  result_of(z_score(), values)} == close_to{none, none, none});
  }
  CHECK(std::isnan(result_of(skewness(), {1, 2})));
  CHECK(std::isnan(result_of(kurtosis(), {1, 2, 4})));
}

TEST_CASE("stddev keeps its digits over the range that the manual states") {
  for (const double scale : {1e-150, 1e150}) {
    numbers values(40, 2 * scale);
    values.insert(values.end(), {4 * scale, 6 * scale});
    CHECK(result_of(stddev(), {2 * scale, 4 * scale, 6 * scale}) / scale == Approx(2).epsilon(1e-14));
    CHECK(rolling(values, rows::trailing(3), stddev()).back() / scale == Approx(2).epsilon(1e-14));
  }
}

TEST_CASE("covariance and beta follow their formulas, also under an offset") {
  using pairs = std::vector<std::pair<double, double>>;
  const auto both = [](const pairs& rows) {
    return numbers{result_of(covariance(field<0>, field<1>), rows),
                   result_of(beta(field<1>, field<0>), rows)};
  };
  CHECK(both({{1e12 + 1, 3}, {1e12 + 2, 5}, {0, none}, {1e12 + 4, 10}}) == close_to{5.5, 33.0 / 14});
  CHECK(both({{0.1, 3}, {0.1, 5}}) == close_to{0, none});
  CHECK(both({{1, 3}}) == close_to{none, none});
  CHECK(both({{1, 3}, {2, inf}}) == close_to{none, none});
}

TEST_CASE("ema and ew_stddev follow their formulas in any grouping") {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    choices draw(seed);
    numbers values(static_cast<std::size_t>(draw.between(2, 60)));
    for (double& value : values) value = real(draw.between(1, 1000));
    double average = values[0];
    std::array<double, 4> sums{};  // of w, w^2, wv and wv^2
    for (const double value : values) {
      average += 0.1 * (value - average);
      const double fading = std::exp2(-0.25);
      sums = {sums[0] * fading + 1, sums[1] * fading * fading + 1, sums[2] * fading + value,
              sums[3] * fading + value * value};
    }
    CHECK(result_of(ema(0.1), values, seed) == Approx(average).epsilon(1e-13));
    for (double& value : values) value += 1e15;
    CHECK(result_of(ew_stddev(4), values, seed) ==
          Approx(std::sqrt((sums[3] * sums[0] - sums[2] * sums[2]) / (sums[0] * sums[0] - sums[1])))
              .epsilon(1e-9));
  }
}

TEST_CASE("ema and ew_stddev at their edges") {
  CHECK(result_of(ema(0.5), {20, 28, 22}) == 23);
  CHECK(result_of(ema(0.3), numbers(50, 99.9)) == 99.9);
  CHECK(result_of(ema(0.5), {limits::max(), -limits::max()}) == 0);
  CHECK(result_of(ema(0.5), {1, inf, 2}) == inf);
  CHECK(result_of(ema(1), {inf, 1e300, 2}) == 2);
  CHECK_REFUSED(invalid_argument, ema(0));
  CHECK_REFUSED(invalid_argument, ema(1.5));
  CHECK(result_of(ew_stddev(3), numbers(50, 99.9)) == 0);
  CHECK(std::isnan(result_of(ew_stddev(3), {5})));
  CHECK(std::isnan(result_of(ew_stddev(0.0001), {5, 7})));
  numbers faded(400, 1);
  faded.front() = 1e30;
  faded.back() = 3;
  CHECK(result_of(ew_stddev(1), faded) == Approx(std::sqrt(1.5)).epsilon(1e-12));
}

TEST_CASE("approx_percentile keeps its bound for both signs and every size") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    choices draw(seed);
    const ticks reach = draw.among<ticks>({0, 3, 1000});
    const ticks centre = reach < 1000 && draw.one_in(3) ? -1074 : -60;
    numbers values(static_cast<std::size_t>(draw.between(1, 80)));
    for (double& value : values) {
      value = draw.one_in(9) ? draw.among({0.0, inf, -inf, limits::max()})
                             : scaled(draw.between(-(ticks{1} << 50), ticks{1} << 50),
                                      centre + draw.between(-reach, reach));
    }
    const double fraction = draw.among({0.0, 0.07, 0.5, 0.99, 1.0});
    const double accuracy = draw.among({0.9, 0.01, 0x1p-7, 1e-6, 1e-30});
    const auto sketch = approx_percentile(fraction, accuracy);
    const double got = result_of(sketch, values, seed);
    CAPTURE(seed, got);
    CHECK(sketch.lower(sketch.lift_run(run{&values}, 0, values.size()).value()) == got);
    std::sort(values.begin(), values.end());
    CHECK(sketch.select(values) == got);
    const double exact = percentile_disc(fraction).select(values);
    CHECK((got == exact || std::abs(got / exact - 1) <= accuracy));
  }
  CHECK_REFUSED(invalid_argument, approx_percentile(95));
  CHECK_REFUSED(invalid_argument, approx_percentile(0.5, 0));
  CHECK_REFUSED(invalid_argument, approx_percentile(0.5).lower(approx_percentile(0.5, 0.1).lift(1.0)));
}

TEST_CASE("approx_percentile of windows that lie apart is the same whether or not they fill a sketch") {
  choices draw(1);
  numbers values(4098);
  for (double& value : values)
    value = draw.one_in(9) ? none : scaled(draw.between(-999, 999), draw.between(-9, 9));
  const times instants(values.size());
  for (const std::size_t size : {std::size_t{1}, std::size_t{60}, std::size_t{2048}, std::size_t{2049}}) {
    const auto [found, states] = aggregate(series{instants, values}, by_count(size), approx_percentile(0.3),
                                           partial(approx_percentile(0.3)))
                                     .values;
    std::size_t wrong = 0;
    for (std::size_t at = 0; at < found.size(); ++at) {
      const auto& held = states[at].held;
      wrong += (held ? found[at] == approx_percentile(0.3).lower(*held) : std::isnan(found[at])) ? 0U : 1U;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a long run is counted rightly, of many different values or of one") {
  numbers values;
  for (ticks step = -2000; step < 2000; ++step) values.push_back(real(step));
  values.resize(140'000, 2500);
  for (const double fraction : {0.001, 0.0143, 0.028, 0.029}) {
    const auto sketch = approx_percentile(fraction, 1e-6);
    const auto all = sketch.lift_run(run{&values}, 0, values.size()).value();
    CHECK(sketch.lower(sketch.combine(all, all)) == sketch.select(values));
  }
  values.back() = none;
  CHECK(!approx_percentile(0.5).lift_run(run{&values}, 0, values.size()));
}

TEST_CASE("many buckets are counted rightly, in whatever order and groups their values come") {
  choices draw(1);
  numbers values(20'000);
  for (double& value : values) value = real(draw.between(-9000, 9000));
  const auto sketch = approx_percentile(0.3, 1e-6);
  auto all = sketch.lift(values[0]);
  for (std::size_t row = 1; row < values.size();) {
    const std::size_t end = std::min(row + draw.among<std::size_t>({1, 1, 3, 40, 900}), values.size());
    all = sketch.combine(std::move(all), sketch.lift_run(run{&values}, row, end).value());
    row = end;
  }
  std::sort(values.begin(), values.end());
  CHECK(sketch.lower(all) == sketch.select(values));
  CHECK(sketch.lower(sketch.combine(sketch.lift(values[0]), all)) == sketch.select(values));
}

TEST_CASE("approx_percentile is the middle of a bucket, but never outside the values") {
  CHECK(result_of(approx_percentile(0.5), {250, 250, 250}) == 250);
  CHECK(result_of(approx_percentile(0.5), {100.75, 100.8, 900}) == 100.75);
  CHECK(result_of(approx_percentile(0.5), {-7, 100, 900}) == 100.5);
  const times instants{0, 1, 2, 3};
  const numbers values{100, none, -7, 0};
  CHECK(rolling(series{instants, values}, range::trailing(3), approx_percentile(1)) ==
        numbers{100, 100, 100, 0});
  CHECK(result_of(approx_percentile(1), {100, -7}) == 100);
}

TEST_CASE("rank_of_last agrees with counting, as frames grow, slide and empty") {
  choices draw(1);
  for (const ticks kinds : {3, 100'000}) {
    times instants;
    numbers values;
    for (ticks row = 0, now = 0; row < 9000; ++row) {
      instants.push_back(now += row == 7000 ? 5000 : row > 4000 && draw.one_in(99) ? 150 : 1);
      values.push_back(draw.one_in(20) ? none
                                       : real(draw.below(8) < 3 ? row % kinds : draw.between(1, kinds)));
    }
    for (const ticks width : {1, 70, 3000}) {
      // Plain numbers are ranked by a kernel, and the same as `long double` by the general engine.
      const auto widened = [](double value) { return static_cast<long double>(value); };
      const auto [ranks, general] = rolling(series{instants, values}, range::trailing(width), rank_of_last(),
                                            on(widened, rank_of_last()));
      CHECK(general == close_to(ranks));
      for (std::size_t row = 0; row < values.size(); row += 37) {
        double last = none;
        double rank = 0.5;
        for (std::size_t held = row + 1; held-- > 0 && instants[held] > instants[row] - width;) {
          if (std::isnan(last)) last = values[held];
          rank += values[held] < last ? 1 : values[held] == last ? 0.5 : 0;
        }
        CAPTURE(kinds, width, row);
        REQUIRE(numbers{ranks[row]} == close_to{std::isnan(last) ? none : rank});
      }
    }
  }
}

template <class Aggregator>
constexpr bool commutes(const Aggregator& /*aggregator*/) {
  return provides::commutes<Aggregator, double>;
}

// A stream takes rows for these as they come, and must sort them for the others.
static_assert(commutes(exact_sum()) && commutes(exact_avg()) && commutes(approx_percentile(0.5)) &&
              commutes(skewness()) && commutes(kurtosis()) && commutes(bound_to<double>(partial(avg()))));
static_assert(!commutes(z_score()) && !commutes(ema(0.5)) && !commutes(increase()) &&
              !commutes(bound_to<double>(partial(z_score()))));

TEST_CASE("what commutes gives the same in any order") {
  using point = std::pair<double, double>;
  choices draw(1);
  std::vector<point> points(50);
  for (point& each : points) each = {1e9 + real(draw.between(0, 99)), real(draw.between(1, 9))};
  std::vector<point> mixed = points;
  draw.shuffle(mixed);
  const auto check = [&](const auto& paired) {
    static_assert(provides::commutes<decltype(paired.inner), point>);
    CHECK(result_of(paired, mixed) == Approx(result_of(paired, points)).epsilon(1e-12));
  };
  check(weighted_avg(field<0>, field<1>));
  check(correlation(field<0>, field<1>));
  check(covariance(field<0>, field<1>));

  const auto trend = slope(1);
  static_assert(provides::commutes<decltype(trend), double>);
  const auto at = [&](ticks time, double value) { return trend.lift(time, value); };
  CHECK(trend.lower(trend.combine(trend.combine(at(9, 7), at(1, 3)), at(5, 2))) == Approx(0.5));
}

TEST_CASE("durations keep their unit") {
  using real_ms = std::chrono::duration<double, std::milli>;
  const std::vector<std::chrono::duration<int, std::milli>> latencies{15ms, 25ms, 80ms};
  const auto total = result_of(sum(), latencies);
  static_assert(std::is_same_v<decltype(total), const std::chrono::duration<std::int64_t, std::milli>>);
  CHECK(total.count() == 120);
  CHECK((result_of(avg(), latencies) == real_ms(40)));
  CHECK((result_of(exact_avg(), latencies) == real_ms(40)));
  CHECK((median().select(latencies) == real_ms(25)));
  CHECK((mad().select(latencies) == real_ms(10)));
  CHECK((result_of(ema(0.5), latencies) == real_ms(50)));
  CHECK(result_of(ewma(1), latencies).count() == Approx(55));
  CHECK(result_of(z_score(), latencies) == Approx(40.0 / 35));

  const times instants{0, 10, 30};
  const auto [spread, level] =
      aggregate(series{instants, latencies}, tumbling(20), stddev(), time_weighted_avg(linear)).values;
  static_assert(std::is_same_v<decltype(spread), const std::vector<std::optional<real_ms>>>);
  CHECK(spread.at(0).value().count() == Approx(std::sqrt(50)));
  CHECK(!spread.at(1));
  CHECK((level.at(0) == real_ms(29.375)));
}

}  // namespace statistics_test
