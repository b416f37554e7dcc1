#include <oriel/oriel.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "support/batch_trial.hpp"
#include "support/expect.hpp"

namespace further_test {

using namespace oriel;
using namespace trial;
using namespace std::chrono_literals;

struct trade {
  ticks time;
  double price;
  double volume;
};

auto paired(const std::vector<trade>& trades, int width) {
  return rolling(series{trades, &trade::time}, rows::trailing(width),
                 weighted_avg(&trade::price, &trade::volume), correlation(&trade::price, &trade::volume));
}

std::vector<oracle::answer> paired_afresh(const std::vector<trade>& trades, std::size_t first,
                                          std::size_t last) {
  numbers prices;
  numbers volumes;
  for (std::size_t row = first; row < last; ++row) {
    if (!std::isnan(trades[row].price + trades[row].volume)) {
      prices.push_back(trades[row].price);
      volumes.push_back(trades[row].volume);
    }
  }
  const double mean = std::inner_product(prices.begin(), prices.end(), volumes.begin(), 0.0) /
                      std::accumulate(volumes.begin(), volumes.end(), 0.0);
  const double pearson = oracle::co_moment(prices, volumes) /
                         std::sqrt(oracle::co_moment(prices, prices) * oracle::co_moment(volumes, volumes));
  return {oracle::about(mean, 1e-13 * std::abs(mean)), oracle::about(pearson, 1e-11)};
}

// Steinarsson's algorithm, in integers, so that every area is exact.
counts largest_triangles(const times& xs, const times& ys, std::size_t points) {
  const auto edge_of = [&](std::size_t bucket) {
    return std::min(xs.size(), 1 + (bucket * (xs.size() - 2) / (points - 2)));
  };
  counts kept{0};
  for (std::size_t bucket = 0; bucket < points - 2; ++bucket) {
    const std::size_t from = kept.back();
    ticks ahead_x = 0;
    ticks ahead_y = 0;
    for (std::size_t row = edge_of(bucket + 1); row < edge_of(bucket + 2); ++row) {
      ahead_x += xs[row] - xs[from];
      ahead_y += ys[row] - ys[from];
    }
    const auto area = [&](std::size_t row) {
      return std::abs((ahead_x * (ys[row] - ys[from])) - (ahead_y * (xs[row] - xs[from])));
    };
    std::size_t best = edge_of(bucket);
    for (std::size_t row = best; row < edge_of(bucket + 1); ++row) {
      best = area(row) > area(best) ? row : best;
    }
    kept.push_back(best);
  }
  kept.push_back(xs.size() - 1);
  return kept;
}

TEST_CASE("mad gives DuckDB's and Prometheus' answers") {
  CHECK(rolling(numbers{1, 1, 2, 3}, rows::between(-1, 1), mad()) == close_to{0, 0, 1, 0.5});
  CHECK(rolling(numbers{4, 6, 2, 1, 999, 1, 2}, rows::between(-6, 6), mad()) == numbers(7, 1));
}

TEST_CASE("increase takes a fall for a counter's reset") {
  CHECK(rolling(numbers{10, 20, 5, 15}, rows::trailing(4), increase()) == close_to{0, 10, 15, 25});
}

TEST_CASE("slope and ewma are accurate at nanosecond timestamps and under a large offset") {
  std::vector<std::chrono::sys_time<std::chrono::nanoseconds>> instants;
  for (const auto since : {0s, 1s, 2s}) {
    instants.emplace_back(1'750'000'000s + since);
  }
  const numbers values{1e12 + 1, 1e12 + 3, 1e12 + 5};
  const auto hour = aggregate(series{instants, values}, tumbling(1h), slope(1s), ewma(1s), time_of_maximum());
  CHECK(hour.column<0>() == close_to{2});
  CHECK(hour.column<1>().at(0) - 1e12 == Approx(27.0 / 7).margin(1e-3));
  CHECK((hour.column<2>().at(0) == instants.back()));
}

TEST_CASE("ewma survives a silence of thousands of half-lives") {
  const times instants{0, 5000, 9000};
  const numbers values{4, none, 6};
  CHECK(rolling(series{instants, values}, rows::expanding(), ewma(1)) == close_to{4, 4, 6});
  CHECK_REFUSED(invalid_argument, rolling(series{instants, values}, rows::expanding(), ewma(0)));
}

TEST_CASE("the further aggregators agree with the oracle") {
  CHECK(first_fault(over_series<shape::range, further_panel>(), 300) == "");
  CHECK(first_fault(over_series<shape::hopping, further_panel>(), 200) == "");
}

TEST_CASE("weighted_avg and correlation use the rows that have both values") {
  const auto [mean, pearson] =
      paired({{0, 10, 0}, {1, 20, 1}, {2, none, 5}, {3, 30, 3}, {4, 30, 1}, {5, 9, none}}, 3);
  CHECK(mean == close_to{none, 20, 20, 27.5, 30, 30});
  CHECK(pearson == close_to{none, 1, 1, 1, none, none});
}

TEST_CASE("weighted_avg and correlation agree with their formulas, also under a large offset") {
  choices draw(1);
  for (const double offset : {0.0, 3e9}) {
    std::vector<trade> trades;
    for (ticks time = 0; time < 300; ++time) {
      trades.push_back({time, draw.one_in(9) ? none : offset + (static_cast<double>(draw.between(1, 40)) / 7),
                        draw.one_in(9) ? none : offset + static_cast<double>(draw.between(0, 4))});
    }
    trades[100].price = 3e40;
    for (const std::size_t width : counts{1, 2, 5, 64}) {
      expectations wanted;
      for (std::size_t last = 1; last <= trades.size(); ++last) {
        wanted.push_back({0, {}, paired_afresh(trades, last - std::min(last, width), last)});
      }
      CAPTURE(offset, width);
      CHECK(compare(records_of(paired(trades, static_cast<int>(width))), wanted) == "");
    }
  }
}

TEST_CASE("lttb keeps the ends and the spikes") {
  const times instants{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  const numbers values{0, 0, 9, 0, 0, 0, 0, -9, 0, 0};
  CHECK(lttb(series{instants, values}, 4) == counts{0, 2, 7, 9});
  CHECK(lttb(series{instants, values}, 2) == counts{0, 9});
  CHECK(lttb(series{instants, values}, 50) == counts{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
}

TEST_CASE("lttb keeps an infinite value, and the spikes on either side of it") {
  const times instants{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  const numbers values{0, 0, 9, 0, 0, inf, 0, 0, 9, 0, 0};
  CHECK(lttb(series{instants, values}, 5) == counts{0, 2, 5, 8, 10});
}

TEST_CASE("lttb agrees with exact arithmetic at nanosecond timestamps") {
  choices draw(2);
  times instants{1'750'000'000'000'000'000};
  times heights{0};
  while (instants.size() < 500) {
    instants.push_back(instants.back() + draw.between(1, 50));
    heights.push_back(draw.between(-1'000'000, 1'000'000));
  }
  const numbers values(heights.begin(), heights.end());
  for (const std::size_t points : counts{3, 4, 17, 85, 250, 499}) {
    CHECK(lttb(series{instants, values}, points) == largest_triangles(instants, heights, points));
  }
}

}  // namespace further_test
