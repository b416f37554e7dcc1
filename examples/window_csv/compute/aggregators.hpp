#pragma once

#include <oriel/oriel.hpp>

#include "compute/spec.hpp"
#include "failure.hpp"
#include "lengths.hpp"
#include "options.hpp"

// From the names in --agg to the library's aggregators. Each function returns `use(aggregator)`.
// One library call for each column keeps the number of instantiations linear in the number of names.

namespace window_csv {

template <class Use>
cells with_plain_aggregator(const spec& asked, Use use) {
  if (asked.is("count")) return use(oriel::count());
  if (asked.is("sum")) return use(oriel::sum());
  if (asked.is("avg")) return use(oriel::avg());
  if (asked.is("minimum")) return use(oriel::minimum());
  if (asked.is("maximum")) return use(oriel::maximum());
  if (asked.is("first_value")) return use(oriel::first_value());
  if (asked.is("last_value")) return use(oriel::last_value());
  if (asked.is("variance")) return use(oriel::variance());
  if (asked.is("stddev")) return use(oriel::stddev());
  if (asked.is("variance_pop")) return use(oriel::variance_pop());
  if (asked.is("stddev_pop")) return use(oriel::stddev_pop());
  if (asked.is("median")) return use(oriel::median());
  if (asked.is("mad")) return use(oriel::mad());
  if (asked.is("percentile_cont:P")) return use(oriel::percentile_cont(asked.share()));
  if (asked.is("percentile_disc:P")) return use(oriel::percentile_disc(asked.share()));
  if (asked.is("ewma:HALF_LIFE")) return use(oriel::ewma(asked.length()));
  if (asked.is("slope:UNIT")) return use(oriel::slope(asked.length()));
  if (asked.is("increase")) return use(oriel::increase());
  if (asked.is("time_of_minimum")) return use(oriel::time_of_minimum());
  if (asked.is("time_of_maximum")) return use(oriel::time_of_maximum());
  throw failure("\"{}\" is not an aggregator for this window; --help lists them and their arguments",
                asked.text());
}

template <class Interpolation>
Interpolation with_max_gap(Interpolation method, const options& chosen) {
  return chosen.max_gap.empty() ? method : method.max_gap(parse_length(chosen.max_gap));
}

template <class Use>
cells with_aggregator(const spec& asked, const options& chosen, Use use) {
  const auto held = with_max_gap(oriel::fill_forward, chosen);
  const auto sloped = with_max_gap(oriel::linear, chosen);
  if (asked.is("twa_fill_forward")) return use(oriel::time_weighted_avg(held));
  if (asked.is("twa_linear")) return use(oriel::time_weighted_avg(sloped));
  if (asked.is("integral_fill_forward:UNIT")) return use(oriel::time_integral(held, asked.length()));
  if (asked.is("integral_linear:UNIT")) return use(oriel::time_integral(sloped, asked.length()));
  return with_plain_aggregator(asked, use);
}

}  // namespace window_csv
