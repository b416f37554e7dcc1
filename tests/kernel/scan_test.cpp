#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <oriel/oriel.hpp>
#include <oriel/tuned/scan_work.hpp>
#include <vector>

#include "support/expect.hpp"
#include "support/long_trial.hpp"

namespace scan_test {

using namespace oriel;
using namespace trial;

const long_subject doubles = long_series_of<shape::rows, scan_panel, double>();
const long_subject floats = long_series_of<shape::rows, mixed_panel, float>();

TEST_CASE(
    "frames that only grow are cut at whole vectors, so a thread that catches up adds the same groups") {
  CHECK(frames_per_piece(1, avg()) % detail::tuned::scan_overhang == 0);
  CHECK(frames_per_piece(1, last_value()) % detail::tuned::scan_overhang == 0);
  CHECK(frames_per_piece(1, median()) % detail::tuned::scan_overhang == 0);
}

TEST_CASE("sums, extremes and variances of every width up to a few vectors") {
  for (ticks width = 1; width <= 34; ++width) {
    const auto size = static_cast<std::size_t>(70 + (3 * width));
    CHECK(long_fault(doubles, {size, width}) == "");
    CHECK(long_fault(doubles, {size, width, texture::holes}) == "");
    CHECK(long_fault(floats, {size, width, width % 2 == 0 ? texture::noise : texture::holes}) == "");
  }
}

TEST_CASE("sums, extremes and variances of every short series") {
  for (std::size_t size = 0; size <= 50; ++size) {
    CHECK(long_fault(size % 3 == 0 ? floats : doubles, {size, 9}) == "");
  }
}

TEST_CASE("sums, extremes and variances of every kind of data") {
  for (std::size_t kind = 0; kind < textures - 1; ++kind) {
    const auto data = static_cast<texture>(kind);
    CHECK(long_fault(doubles, {150, 3, data}) == "");
    CHECK(long_fault(doubles, {500, 37, data}) == "");
    CHECK(long_fault(floats, {200, 17, data}) == "");
  }
}

TEST_CASE("frames on either side of the width from which a block's frames share several rows") {
  constexpr auto wide = static_cast<ticks>(detail::tuned::wide_scan);
  for (const ticks width : {wide - 8, wide - 1, wide, wide + 8}) {
    CHECK(long_fault(doubles, {700, width, texture::holes}) == "");
    CHECK(long_fault(floats, {700, width, texture::outages}) == "");
  }
}

TEST_CASE("one missing value, wherever it lies among the checks for them") {
  for (const std::size_t width : counts{3, 6, 11, 40, 300}) {
    for (std::size_t hole = 0; hole < 1200; hole += 37) {
      std::vector<double> ones(1200, 1.0);
      ones[hole] = oracle::missing;
      std::vector<double> expected;
      for (std::size_t row = 0; row < ones.size(); ++row) {
        const std::size_t present = std::min(row + 1, width) - (row - hole < width ? 1 : 0);
        expected.push_back(static_cast<double>(present));
      }
      const std::vector<double> sums = rolling(ones, rows::trailing(width), sum());
      CHECK(std::equal(sums.begin() + 1, sums.end(), expected.begin() + 1));
    }
  }
}

TEST_CASE("totals of 32-bit integers are exact, from the least to the greatest") {
  choices draw(1);
  std::vector<std::int32_t> values(9000);
  for (std::int32_t& value : values)
    value = static_cast<std::int32_t>(draw.one_in(3) ? INT32_MIN : draw.between(INT32_MIN, INT32_MAX));
  times before{0};
  for (const std::int32_t value : values) before.push_back(before.back() + value);
  const auto rows_in = static_cast<ticks>(values.size());

  const auto wrong_rows = [&](ticks low, ticks high) {
    const auto [totals, means] = rolling(values, rows::between(low, high), sum(), min_count(3, avg()));
    std::size_t wrong = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
      const ticks first = std::clamp<ticks>(static_cast<ticks>(row) + low, 0, rows_in);
      const ticks last = std::clamp<ticks>(static_cast<ticks>(row) + high + 1, 0, rows_in);
      const ticks total = before[static_cast<std::size_t>(last)] - before[static_cast<std::size_t>(first)];
      const double mean = static_cast<double>(total) / static_cast<double>(last - first);
      const bool right = (first == last ? !totals[row] : totals[row] == total) &&
                         (last - first < 3 ? std::isnan(means[row]) : means[row] == mean);
      wrong += right ? 0U : 1U;
    }
    return wrong;
  };
  on_each_instruction_set([&] {
    for (const ticks width : {1, 2, 3, 5, 16, 101, 5000}) {
      for (const ticks high : {ticks{0}, width / 2, width + 7})
        CHECK(wrong_rows(high + 1 - width, high) == 0);
    }
    return "";
  });
}

TEST_CASE("the average of equal 32-bit integers is that integer") {
  for (const std::size_t width : counts{101, 100'001}) {
    for (const std::int32_t value : {INT32_MIN, INT32_MAX}) {
      const std::vector<std::int32_t> values(width + 100, value);
      const std::vector<double> wanted(values.size(), value);
      CHECK(on_each_instruction_set([&] {
              return rolling(values, rows::trailing(width), avg()) == wanted ? "" : "differs";
            }) == "");
    }
  }
}

TEST_CASE("the average of equal floats is that float") {
  const std::vector<float> equal(400, 0.1F);
  for (std::size_t width = 1; width <= 110; ++width)
    CHECK(rolling(equal, rows::trailing(width), avg()) == equal);
}

TEST_CASE("a variance that is finite, though its squares times the count are not") {
  std::vector<double> values(200);
  for (std::size_t row = 1; row < values.size(); row += 2) values[row] = 1e153;
  CHECK(rolling(values, rows::trailing(100), variance_pop())[150] == Approx(2.5e305));
}

TEST_CASE("frames that lie beside their row, or past the series altogether") {
  for (const ticks lead : {-200, -30, -1, 0, 20, 21, 60, 200}) {
    CHECK(long_fault(doubles, {.size = 120, .width = 21, .lead = lead}) == "");
  }
  CHECK(long_fault(doubles, {120, 1000}) == "");
}

TEST_CASE("min_count at, below and above the width") {
  for (const std::size_t fewest : counts{11, 12, 13}) {
    CHECK(long_fault(doubles, {.size = 100, .width = 12, .fewest = fewest}) == "");
    CHECK(long_fault(floats, {.size = 100, .width = 12, .data = texture::holes, .fewest = fewest}) == "");
  }
}

TEST_CASE("sums, extremes and variances across the ends of runs and pieces") {
  const std::size_t piece = frames_per_piece(11, avg());
  CHECK(long_fault(doubles, {piece + 17, 11}) == "");
  CHECK(long_fault(doubles, {piece + 900, 11, texture::outages}) == "");
  CHECK(long_fault(floats, {piece + 900, 11, texture::rare_extremes}) == "");
  CHECK(long_fault(doubles, {3500, 1025, texture::offset}) == "");
}

TEST_CASE("sums over range frames, which overlap unevenly") {
  const long_subject by_time = long_series_of<shape::range, total_panel, double>();
  for (std::size_t kind = 0; kind < textures - 1; ++kind) {
    CHECK(long_fault(by_time, {.size = 400, .width = 30, .data = static_cast<texture>(kind), .fewest = 28}) ==
          "");
  }
  // The clock's long gaps leave some of these frames empty.
  CHECK(long_fault(by_time, {.size = 9000, .width = 40, .lead = -10}) == "");
  CHECK(first_fault(by_time, 40) == "");
}

TEST_CASE("expanding totals skip missing values, and go on past an infinity") {
  for (const std::size_t size : counts{1, 6, 9001}) {
    std::vector<double> values(size);
    for (std::size_t row = 0; row < size; ++row)
      values[row] = row % 5 == 1  ? oracle::missing
                    : row == 8500 ? oracle::infinity
                                  : static_cast<double>(row % 7);
    std::vector<double> sums;
    std::vector<double> means;
    for (double total = 0, count = 0; const double value : values) {
      sums.push_back(total += std::isnan(value) ? 0 : value);
      means.push_back(total / (count += std::isnan(value) ? 0 : 1));
    }
    CHECK(on_each_instruction_set([&] {
            const auto [sum_so_far, mean] = rolling(values, rows::expanding(), sum(), min_count(1, avg()));
            return sum_so_far == sums && mean == means ? "" : "differs";
          }) == "");
  }
}

TEST_CASE("random sums, extremes and variances agree with the oracle") {
  CHECK(first_fault(doubles, 40) == "");
  CHECK(first_fault(floats, 25) == "");
}

}  // namespace scan_test
