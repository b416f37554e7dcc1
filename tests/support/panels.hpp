#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <oriel/oriel.hpp>

#include <tuple>
#include <vector>

#include "scenario.hpp"
#include "user_aggregators.hpp"

// A panel is a list of aggregators, spelled once for the library and once for the oracle.
namespace trial {

using oracle::measure;
using oracle::rule;
using statistics = std::vector<oracle::statistic>;

template <class Method>
auto configured(Method method, const oracle::signal_options& options) {
  method = method.outside(options.outside == oracle::ends::hold_last ? oriel::edge::hold_last
                          : options.outside == oracle::ends::hold    ? oriel::edge::hold
                                                                     : oriel::edge::missing);
  method = options.break_at_missing ? method.break_at_missing() : method;
  return options.max_gap ? method.max_gap(*options.max_gap) : method;
}

/// Only what merges, so that streams keep partial results instead of rows.
struct merging_panel {
  template <class... Before>
  using signature = void(Before..., std::size_t, double, double);
  static auto aggregators(const scenario& /*given*/) {
    return std::tuple{oriel::count(), oriel::avg(), oriel::first_value()};
  }
  static statistics wanted(const scenario& /*given*/) {
    return {{measure::count}, {measure::avg}, {measure::first_value}};
  }
};

/// Only what commutes, so that streams need not sort.
struct commuting_panel : merging_panel {
  static auto aggregators(const scenario& /*given*/) {
    return std::tuple{oriel::count(), oriel::avg(), oriel::maximum()};
  }
  static statistics wanted(const scenario& /*given*/) {
    return {{measure::count}, {measure::avg}, {measure::maximum}};
  }
};

/// Only what merges a run of rows at once, so that short frames need no engine.
struct run_panel {
  template <class... Before>
  using signature = void(Before..., double, double);
  static auto aggregators(const scenario& /*given*/) { return std::tuple{oriel::avg(), oriel::maximum()}; }
  static statistics wanted(const scenario& /*given*/) { return {{measure::avg}, {measure::maximum}}; }
};

/// One aggregator for each engine that reads rows.
struct engine_panel {
  template <class... Before>
  using signature = void(Before..., double, double, double, double);
  static auto aggregators(const scenario& given) {
    return std::tuple{spread{}, oriel::percentile_cont(given.p), distinct{}, oriel::whole_window(rise{})};
  }
  static statistics wanted(const scenario& given) {
    return {{measure::spread}, {measure::percentile_cont, given.p}, {measure::distinct}, {measure::rise}};
  }
};

/// The basic aggregators that the two panels above leave out.
struct basic_panel {
  static auto aggregators(const scenario& given) {
    using namespace oriel;
    return std::tuple{
        sum(), minimum(), maximum(), last_value(), variance(), stddev(), percentile_disc(given.p)};
  }
  static statistics wanted(const scenario& given) {
    return {{measure::sum},
            {measure::minimum},
            {measure::maximum},
            {measure::last_value},
            {measure::variance},
            {measure::stddev},
            {measure::percentile_disc, given.p}};
  }
};

struct further_panel {
  template <class... Before>
  using signature = void(Before..., double, double, double, double, std::optional<ticks>,
                         std::optional<ticks>, double);
  static auto aggregators(const scenario& /*given*/) {
    using namespace oriel;
    return std::tuple{mad(),
                      increase().own_rows(),
                      slope(ticks{3}),
                      ewma(ticks{5}),
                      time_of_minimum(),
                      time_of_maximum(),
                      min_count(3, median())};
  }
  static statistics wanted(const scenario& /*given*/) {
    return {{measure::mad},
            {measure::increase},
            {measure::slope, 3},
            {measure::ewma, 5},
            {measure::time_of_minimum},
            {measure::time_of_maximum},
            {.kind = measure::percentile_cont, .parameter = 0.5, .min_count = 3}};
  }
};

/// Further statistics that commute. This and the next two share a signature, which is quicker to compile.
struct shape_panel : engine_panel {
  static double size_of(double value) { return std::abs(value); }
  static auto aggregators(const scenario& given) {
    using namespace oriel;
    return std::tuple{exact_sum(), approx_percentile(given.p), kurtosis(), beta(std::identity{}, &size_of)};
  }
  static statistics wanted(const scenario& given) {
    return {
        {measure::exact_sum}, {measure::approx_percentile, given.p}, {measure::kurtosis}, {measure::beta}};
  }
};

/// Those that single out the latest values.
struct recency_panel : engine_panel {
  static auto aggregators(const scenario& /*given*/) {
    using namespace oriel;
    return std::tuple{z_score(), rank_of_last(), ema(0.25), ew_stddev(ticks{5})};
  }
  static statistics wanted(const scenario& /*given*/) {
    return {{measure::z_score}, {measure::rank_of_last}, {measure::ema, 0.25}, {measure::ew_stddev, 5}};
  }
};

/// Counters beside a plain aggregator.
struct counter_panel : engine_panel {
  static auto aggregators(const scenario& given) {
    using namespace oriel;
    return std::tuple{increase(configured(fill_forward, given.signal)),
                      increase(configured(linear, given.signal)),
                      rate(configured(linear, given.signal), ticks{60}), skewness()};
  }
  static statistics wanted(const scenario& /*given*/) {
    return {{measure::growth},
            {measure::growth, 0, rule::linear},
            {measure::growth, 60, rule::linear},
            {measure::skewness}};
  }
};

/// Time weighting beside a plain aggregator.
struct weighted_panel {
  template <class... Before>
  using signature = void(Before..., std::size_t, double, double);
  static auto aggregators(const scenario& given) {
    using namespace oriel;
    return std::tuple{count(), time_weighted_avg(configured(linear, given.signal)),
                      time_integral(configured(fill_forward, given.signal), ticks{2})};
  }
  static statistics wanted(const scenario& /*given*/) {
    return {{measure::count}, {measure::time_weighted_avg, 0, rule::linear}, {measure::time_integral, 2}};
  }
};

struct signal_panel {
  template <class... Before>
  using signature = void(Before..., double, double, double, double);
  static auto aggregators(const scenario& given) {
    using namespace oriel;
    return std::tuple{
        time_weighted_avg(configured(fill_forward, given.signal)), coverage(configured(linear, given.signal)),
        value_at_start(configured(nearest, given.signal)), value_at_end(configured(linear, given.signal))};
  }
  static statistics wanted(const scenario& /*given*/) {
    return {{measure::time_weighted_avg, 0, rule::forward},
            {measure::coverage, 0, rule::linear},
            {measure::value_at_start, 0, rule::nearest},
            {measure::value_at_end, 0, rule::linear}};
  }
};

/// For grids.
struct interpolation_panel {
  template <class... Before>
  using signature = void(Before..., double, double, double, double, double);
  static auto aggregators(const scenario& given) {
    using namespace oriel;
    return std::tuple{configured(fill_forward, given.signal), configured(fill_backward, given.signal),
                      configured(nearest, given.signal), configured(linear, given.signal),
                      configured(max_neighbor, given.signal)};
  }
  static statistics wanted(const scenario& /*given*/) {
    statistics columns;
    for (const rule method : {rule::forward, rule::backward, rule::nearest, rule::linear, rule::larger}) {
      columns.push_back({measure::value_at_start, 0, method});
    }
    return columns;
  }
};

}  // namespace trial
