#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/oriel.hpp>
#include <string>
#include <tuple>
#include <vector>

#include "support/expect.hpp"
#include "support/long_trial.hpp"

namespace order_test {

using namespace oriel;
using namespace trial;

const long_subject doubles = long_series_of<shape::rows, percentile_panel, double>();
const long_subject floats = long_series_of<shape::rows, percentile_panel, float>();
const long_subject lone_double = long_series_of<shape::rows, lone_percentile_panel, double>();
const long_subject lone_float = long_series_of<shape::rows, lone_percentile_panel, float>();
const long_subject by_time = long_series_of<shape::range, percentile_panel, double>();
const long_subject by_window = long_series_of<shape::hopping, percentile_panel, double>();

TEST_CASE("percentiles of every narrow width") {
  for (ticks width = 1; width <= 34; ++width) {
    // Enough rows for a tile in each of 16 lanes, and for a last group that steps back.
    const auto size = static_cast<std::size_t>(260 + (19 * width));
    const double p = width % 3 == 0 ? 0.28 : 0.5;
    const texture data = width % 4 == 0 ? texture::huge : texture::noise;
    CHECK(long_fault(width % 5 < 3 ? doubles : floats, {size, width, data, p, 0.5}) == "");
    CHECK(long_fault(width % 5 < 2 ? lone_double : lone_float, {size, width, data, p}) == "");
  }
}

TEST_CASE("narrow percentiles leave out missing values, down to frames with none") {
  for (const ticks width : {1, 2, 3, 8, 11, 30, 56, 57}) {
    const auto size = static_cast<std::size_t>(300 + (19 * width));
    const auto most = static_cast<std::size_t>(width - (width / 5));
    CHECK(long_fault(lone_double, {size, width, texture::holes}) == "");
    CHECK(long_fault(lone_float, {size, width, texture::outages, 1}) == "");
    CHECK(long_fault(doubles, {size, width, texture::outages, 0, 0.95}) == "");
    CHECK(long_fault(floats, {size, width, texture::holes, 0.28, 0.5, most}) == "");
  }
}

TEST_CASE("a zero does not stay in a frame in place of one of the other sign") {
  std::vector<double> values(900, 0.0);
  for (std::size_t row = 0; row < 600; row += 20) values[row] = -0.0;
  values[450] = oracle::missing;
  CHECK(on_each_instruction_set([&] {
          const std::vector<double> lowest = rolling(values, rows::trailing(4), percentile_disc(0));
          for (std::size_t row = 0; row < values.size(); ++row) {
            if (row % 20 >= 4 && std::signbit(lowest[row])) return "-0 at row " + std::to_string(row);
          }
          return std::string();
        }) == "");
}

TEST_CASE("percentiles at the widths where a tile doubles, with its core from one row to all") {
  for (const ticks width : {63, 64, 97, 255, 256, 513}) {
    const auto size = static_cast<std::size_t>(9 * width);
    CHECK(long_fault(lone_double, {size, width, texture::noise, width % 2 == 0 ? 0.5 : 0.995}) == "");
    CHECK(long_fault(lone_float, {size, width, texture::outages, 0.1}) == "");
  }
  CHECK(long_fault(floats, {2400, 128, texture::ties, 0.01, 0}) == "");
}

TEST_CASE("any percentile finds its rank among any number of missing values") {
  for (const double p : {0.0, 1e-9, 0.1, 0.28, 1.0 / 3, 0.5, 0.7, 0.99999, 1.0}) {
    CHECK(long_fault(doubles, {500, 25, texture::outages, p, p}) == "");
    CHECK(long_fault(floats, {300, 10, texture::extremes, p, p}) == "");
  }
}

TEST_CASE(
    "mad is the same from a sorted array as from a tree, on both sides of the width where they change") {
  choices draw(1);
  for (const texture data : {texture::ties, texture::holes, texture::outages}) {
    const numbers values = long_series(draw, data, 2300);
    for (const std::size_t width : counts{1, 7, 101, 2049}) {
      const numbers found = rolling(values, rows::trailing(width), mad());
      std::size_t wrong = 0;
      for (std::size_t last = 1; last <= values.size(); last += 381) {
        const numbers held(values.data() + last - std::min(last, width), values.data() + last);
        const double wanted = rolling(held, rows::expanding(), mad()).back();
        wrong += found[last - 1] == wanted || (std::isnan(wanted) && std::isnan(found[last - 1])) ? 0U : 1U;
      }
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("durations give the results of their counts") {
  using std::chrono::microseconds;
  choices draw(1);
  for (const ticks greatest : {ticks{1000}, ticks{1} << 54U}) {
    times plain(400);
    for (ticks& count : plain) count = draw.between(-greatest, greatest);
    const std::vector<microseconds> waits(plain.begin(), plain.end());
    const auto both = [](const auto& values) {
      return rolling(values, rows::trailing(10), median(), percentile_disc(0.9), sum(), maximum());
    };
    const auto [middle, high, total, most] = both(plain);
    const auto [middle_wait, high_wait, total_wait, longest] = both(waits);
    std::size_t wrong = 0;
    for (std::size_t row = 0; row < plain.size(); ++row) {
      const bool same = middle_wait[row]->count() == middle[row] && high_wait[row]->count() == high[row] &&
                        total_wait[row]->count() == total[row] && longest[row]->count() == most[row];
      wrong += same ? 0U : 1U;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("percentiles of every short series") {
  for (std::size_t size = 0; size <= 140; ++size) {
    CHECK(long_fault(size % 3 == 0 ? floats : doubles,
                     {size, 5, size % 2 == 0 ? texture::noise : texture::holes}) == "");
  }
}

TEST_CASE("percentiles of every kind of data") {
  for (std::size_t kind = 0; kind < textures; ++kind) {
    const auto data = static_cast<texture>(kind);
    CHECK(long_fault(doubles, {300, 10, data}) == "");
    CHECK(long_fault(lone_double, {300, 11, data}) == "");
    CHECK(long_fault(doubles, {700, 100, data, 0.5, 0.95}) == "");
    CHECK(long_fault(floats, {300, 12, data, 0.25, 0.5}) == "");
    CHECK(long_fault(by_window, {400, 50, data, 0.5, 0.9}) == "");
  }
}

TEST_CASE("percentiles of windows that lie apart, at the sizes where sorting starts, lengthens and stops") {
  for (ticks width = 8; width <= 700; width += width / 4) {
    for (const texture data : {texture::ties, texture::outages, texture::extremes})
      CHECK(long_fault(by_window, {static_cast<std::size_t>(3 * width), width, data, 0.5, 1}) == "");
  }
}

TEST_CASE("percentiles across the ends of pieces") {
  const std::size_t piece = frames_per_piece(11, median());
  CHECK(long_fault(doubles, {piece + 1, 11}) == "");
  CHECK(long_fault(doubles, {(2 * piece) + 300, 11, texture::rare_extremes}) == "");
  CHECK(long_fault(doubles, {frames_per_piece(100, median()) + 51, 100, texture::outages, 0.5, 0.1, 40}) ==
        "");
  CHECK(long_fault(by_time, {3000, 25, texture::holes}) == "");
  CHECK(long_fault(by_window, {18'000, 200, texture::noise}) == "");
}

TEST_CASE("a median that jumps across thousands of ranks, in a block large enough to be tallied") {
  CHECK(long_fault(doubles, {17'000, 5500, texture::swings}) == "");
  CHECK(long_fault(doubles, {17'000, 5501, texture::swings}) == "");
}

TEST_CASE("percentiles that share their ranks give what each gives alone, whatever each needs of a frame") {
  choices draw(1);
  for (const texture data : {texture::noise, texture::outages, texture::swings}) {
    const numbers values = long_series(draw, data, 9000);
    const auto bits_of = [](const numbers& column) {
      std::vector<std::uint64_t> bits;
      for (const double value : column) bits.push_back(std::bit_cast<std::uint64_t>(value));
      return bits;
    };
    const auto agree = [&](const auto& shape, const auto&... each) {
      return std::apply(
          [&](const auto&... shared) {
            return ((bits_of(shared) == bits_of(rolling(values, shape, each))) && ...);
          },
          rolling(values, shape, each...));
    };
    for (const auto& shape : {rows::centered(2101), rows::between(-2200, -100), rows::between(50, 2300)}) {
      CHECK(agree(shape, percentile_cont(0), min_count(1900, median()), percentile_disc(1),
                  min_count(700, percentile_cont(0.95))));
    }
  }
}

TEST_CASE("random percentiles agree with the oracle") {
  CHECK(first_fault(doubles, 40) == "");
  CHECK(first_fault(floats, 20) == "");
  CHECK(first_fault(lone_double, 30) == "");
  CHECK(first_fault(by_time, 30) == "");
  CHECK(first_fault(by_window, 40) == "");
  CHECK(first_fault(long_series_of<shape::rows, percentile_panel, std::optional<std::int32_t>>(), 25) == "");
}

TEST_CASE("integers that one double cannot tell apart are still ranked") {
  constexpr std::size_t width = 37;
  choices draw(1);
  std::vector<std::int64_t> values(700);
  for (std::int64_t& value : values) {
    value =
        draw.among({oracle::earliest, ticks{0}, ticks{1} << 62U, oracle::latest - 99}) + draw.between(0, 99);
  }
  std::vector<std::optional<std::int64_t>> wanted;
  for (std::size_t last = 1; last <= values.size(); ++last) {
    std::vector<std::int64_t> held(values.data() + last - std::min(last, width), values.data() + last);
    std::sort(held.begin(), held.end());
    wanted.emplace_back(held[(held.size() - 1) / 2]);
  }
  CHECK(on_each_instruction_set([&] {
          return rolling(values, rows::trailing(width), percentile_disc(0.5)) == wanted ? "" : "differs";
        }) == "");
}

}  // namespace order_test
