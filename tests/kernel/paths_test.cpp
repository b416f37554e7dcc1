// Right results do not show that a tuned path ran, since the general engines give them too.

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/oriel.hpp>
#include <tuple>
#include <vector>

#include "support/expect.hpp"
#include "support/long_trial.hpp"

namespace paths_test {

using namespace oriel;
using namespace trial;
using detail::tuned::method;

constexpr std::size_t size = 1500;

numbers values_of(texture data) {
  choices draw(1);
  return long_series(draw, data, size);
}

/// Asks the boundary as a batch call does.
template <class Cell, class Frames, class Aggregator>
method method_for(const std::vector<Cell>& cells, const Frames& frames, Aggregator aggregator,
                  bool only_grows = false) {
  const auto plans = detail::make_plans<ticks, Cell, oriel::policy_kind::frame>(aggregator).leaves;
  using plan = std::tuple_element_t<0, std::remove_const_t<decltype(plans)>>;
  const times instants(size);
  std::vector<detail::result_t<plan>> results(frames.size());
  return detail::tuned::paths<Frames, plan>().template fill<0>(
      plans, detail::sorted_rows<const ticks*, const Cell*>{instants.data(), cells.data(), size}, frames,
      only_grows, std::tuple{results.data()});
}

detail::row_frames trailing(std::int64_t width) { return {{1 - width, 0}, 0, size, size}; }

std::vector<frame> listed(std::size_t width, std::size_t hop) {
  std::vector<frame> frames;
  for (std::size_t first = 0; first + width <= size; first += hop)
    frames.push_back({first, first + width, 0, 0});
  return frames;
}

struct own_total {
  static double lift(double value) { return value; }
  static double combine(double a, double b) { return a + b; }
  static double lower(double all) { return all; }
};

TEST_CASE("each kind of work takes its own method, on each instruction set") {
  const numbers noise = values_of(texture::noise);
  const numbers holes = values_of(texture::holes);
  const auto integers = as_cells<std::optional<std::int32_t>>(holes);
  const std::vector<frame> overlapping = listed(40, 1);
  const std::vector<frame> apart = listed(40, 40);
  const auto middle = min_count(1, median());
  const auto mean = min_count(1, avg());
  on_each_instruction_set([&] {
    CHECK(method_for(noise, trailing(11), middle) == method::networks);
    CHECK(method_for(holes, trailing(11), middle) == method::networks);
    CHECK(method_for(integers, trailing(11), middle) == method::networks);
    CHECK(method_for(values_of(texture::extremes), trailing(100), middle) == method::networks);
    CHECK(method_for(std::vector<std::chrono::seconds>(size), trailing(11), middle) == method::networks);
    CHECK(method_for(noise, trailing(1101), middle) == method::ranks);
    CHECK(method_for(noise, trailing(size), middle, true) == method::growing_heaps);
    CHECK(method_for(noise, detail::listed_frames(overlapping), middle) == method::ranks);
    CHECK(method_for(noise, detail::listed_frames(apart), middle) == method::afresh);

    CHECK(method_for(holes, trailing(101), mean) == method::vector_scan);
    CHECK(method_for(integers, trailing(101), mean) == method::vector_scan);
    CHECK(method_for(std::vector<std::int32_t>(size), trailing(101), mean) == method::vector_scan);
    CHECK(method_for(holes, trailing(101), minimum()) == method::vector_scan);
    CHECK(method_for(holes, trailing(101), stddev_pop()) == method::vector_scan);
    CHECK(method_for(values_of(texture::outages), trailing(140), stddev_pop()) == method::vector_scan);
    CHECK(method_for(holes, trailing(101), slope(1)) == method::vector_scan);
    CHECK(method_for(values_of(texture::extremes), trailing(101), mean) == method::split_states);
    CHECK(method_for(holes, trailing(size), mean, true) == method::growing_sum);
    CHECK(method_for(holes, detail::listed_frames(overlapping), mean) == method::split_sums);
    CHECK(method_for(holes, detail::listed_frames(apart), mean) == method::declined);

    CHECK(method_for(holes, detail::listed_frames(apart), minimum()) == method::masked_scan);
    CHECK(method_for(holes, detail::listed_frames(overlapping), count()) == method::split_states);
    CHECK(method_for(holes, trailing(101), rank_of_last()) == method::ranks);

    CHECK(method_for(holes, trailing(101), own_total{}) == method::split_states);
    CHECK(method_for(holes, trailing(size), own_total{}, true) == method::growing_state);
    CHECK(method_for(holes, detail::listed_frames(overlapping), own_total{}) == method::split_states);
    return "";
  });
}

/// Says that it sums, but its own members would give 0.
struct claimed_sum : own_total {
  static constexpr auto computes = standard_statistic::sum;
  static double lower(double /*all*/) { return 0; }
};

TEST_CASE("a public call reaches the kernels with a user's aggregator") {
  CHECK(rolling(numbers(size, 1), rows::trailing(7), claimed_sum{}).back() == 7);
}

}  // namespace paths_test
