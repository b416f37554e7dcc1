#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/oriel.hpp>

#include "smoke.hpp"

namespace smoke {

static bool windows_skip_missing_values(const ramp& data) {
  const oriel::series input{data.times, data.values};
  const auto bins = oriel::aggregate(input, oriel::tumbling(100), oriel::avg(), oriel::count(),
                                     oriel::time_weighted_avg(oriel::linear));
  return is_about(bins.column<0>()[1], 149) && bins.column<1>()[1] == 50 &&
         is_about(bins.column<2>()[1], 150) &&
         is_about(oriel::resample(input, oriel::every(3), oriel::linear).values[1], 3) &&
         is_missing(oriel::resample(input, oriel::every(3), oriel::linear.break_at_missing()).values[1]);
}

static bool streams_skip_missing_values(const ramp& data) {
  auto recent = oriel::make_moving<double>(oriel::rows::trailing(4), oriel::median());
  auto bins = oriel::make_keyed_stream<int, std::int64_t, double>(oriel::tumbling(100), oriel::avg());
  double middle = 0;
  double mean = 0;
  const auto sink = [&](int /*key*/, std::int64_t /*start*/, std::int64_t /*end*/, double result) {
    mean = result;
  };
  for (std::size_t row = 0; row < 200; ++row) {
    middle = recent.push(data.values[row]);
    bins.push(1, data.times[row], data.values[row], sink);
  }
  bins.flush(sink);
  return is_about(middle, 197) && is_about(mean, 149);
}

static int engine_failures() {
  const ramp data;
  return failed(windows_skip_missing_values(data), "windows") +
         failed(streams_skip_missing_values(data), "streams");
}

}  // namespace smoke
