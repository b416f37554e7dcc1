// Every built-in aggregator and window stands in one of these pipelines. They are built with -O2 and
// -march=native, where the compiler may fuse a multiplication and an addition.
#include "same_bits.hpp"

#include <chrono>
#include <span>

namespace same_bits {
namespace {

using namespace oriel;

const auto is_high = [](double value) { return value > 60; };
const auto is_low = [](double value) { return value < 30; };

TEST_CASE("frames give the same bits however a pipeline is fed") {
  check(pipeline<ticks, double>()
            .rolling(rows::trailing(7), avg(), z_score(), kurtosis())
            .transform(mixed)
            .rolling(range::trailing(40), sum(), skewness(), ew_stddev(9), slope(1), beta(self, square))
            .transform(mixed)
            .rolling(rows::expanding(), ema(0.2).seeded(3), stddev_pop(), weighted_avg(self, square))
            .transform(mixed)
            .rolling(rows::centered(5), mad(), rank_of_last(), mode(), count_distinct(), increase()));
}

TEST_CASE("engines that make their partial results anew after a restart give the same bits") {
  check(pipeline<ticks, double>()
            .transform(square)
            .rolling(rows::trailing(7), correlation(self, square), ema(0.3))
            .transform(mixed)
            .rolling(range::trailing(40), ewma(9), time_weighted_avg(linear))
            .transform(mixed)
            .aggregate(hopping(30, 10), variance()));
}

TEST_CASE("the tuned code gives the bits of the engines") {
  check<false, false>(pipeline<ticks, double>()
                          .rolling(rows::trailing(9), median(), minimum())
                          .aggregate(hopping(20, 5), percentile_disc(0.3), variance_pop(),
                                     covariance(self, square), approx_percentile(0.5), exact_sum(),
                                     histogram({10.0, 50.0})));
}

TEST_CASE("windows that rows cut give the same bits") {
  check(
      pipeline<ticks, double>()
          .aggregate(sliding(15).keep_empty(), exact_avg(), time_of_maximum())
          .transform(mixed)
          .aggregate(snapshot(), first_value())
          .aggregate(by_count(3, 1), sampled(sampling::reservoir(2, 42)), time_of_minimum())
          .transform(mixed)
          .aggregate(by_total(40), last_value())
          .aggregate(runs(is_high), last_value())
          .aggregate(episodes(is_high, is_low), last_value())
          .aggregate(session(25), count(), whole_window([](std::span<const double> all) { return all[0]; })));
}

TEST_CASE("windows and grids that the clock cuts give the same bits, across keys too") {
  check(pipeline<ticks, double>()
            .aggregate(tumbling(10).closed(side::right).keep_empty(), time_integral(fill_forward, 1),
                       coverage(fill_forward.max_gap(20)), rate(linear, 1), maximum(linear),
                       value_at_start(nearest))
            .transform(mixed)
            .across_keys(stddev(), first_value())
            .rank_across_keys()
            .transform(mixed)
            .resample(every(7), max_neighbor, fill_backward)
            .aggregate(min_rows(2, tumbling(20)), partial(variance()))
            .aggregate(boundaries({0, 200, 300, 500, 900, 2000, 9000}), rollup(variance()))
            .resample(at({199, 400, 1000, 5000}), fill_forward),
        false);
}

TEST_CASE("joins give the same bits, whichever feed is ahead") {
  check(pipeline<ticks, double, double>()
            .asof_join(on(square, fill_forward.max_gap(30)), linear.max_gap(25))
            .filter([](double value, double /*held*/, double /*line*/) { return !is_low(value); })
            .window_join(range::between(-20, 9), variance(), percentile_cont(0.4),
                         value_at_end(fill_forward.max_gap(9)))
            .transform(mixed)
            .rank_across_keys()
            .window_join(range::between(unbounded, 3), avg()));
}

/// A calendar needs chrono's times, where the trials have integers.
struct on_calendar {
  template <class Time>
  [[nodiscard]] auto start(time_scale<Time> scale) const {
    return calendar(std::chrono::minutes{1})
        .start(time_scale<std::chrono::sys_seconds>{scale.live, scale.reads_signal});
  }
};

TEST_CASE("a join with no lateness gives the same bits") {
  check<true, false>(pipeline<ticks, double, double>()
                         .asof_join(fill_forward)
                         .transform(mixed)
                         .aggregate(on_calendar{}, avg())
                         .rank_across_keys());
}

}  // namespace
}  // namespace same_bits
