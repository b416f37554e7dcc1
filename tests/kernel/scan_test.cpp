#include <cstddef>
#include <oriel/oriel.hpp>

#include "support/expect.hpp"
#include "support/long_trial.hpp"

namespace scan_test {

using namespace oriel;
using namespace trial;

const long_subject doubles = long_series_of<shape::rows, scan_panel, double>();
const long_subject floats = long_series_of<shape::rows, mixed_panel, float>();

TEST_CASE("sums, extremes and variances of every width up to a few vectors") {
  for (ticks width = 1; width <= 26; ++width) {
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

TEST_CASE("sums, extremes and variances across the seams between runs and pieces") {
  const std::size_t piece = detail::frames_per_piece(11);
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

TEST_CASE("random sums, extremes and variances agree with the oracle") {
  CHECK(first_fault(doubles, 40) == "");
  CHECK(first_fault(floats, 25) == "");
}

}  // namespace scan_test
