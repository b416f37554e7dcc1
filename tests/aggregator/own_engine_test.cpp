// A user's aggregator that brings its own engine.
#include <algorithm>
#include <cstddef>
#include <deque>
#include <optional>
#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>
#include <random>
#include <span>
#include <vector>

#include "support/catch.hpp"

namespace own_engines {
namespace {

using namespace oriel;
using cell = std::optional<int>;

/// The greatest value, by a queue of the rows whose values no later one reaches.
struct peak {
  struct engine {
    std::deque<std::size_t> falling;
    std::size_t next = 0;

    cell evaluate(const auto& rows, const frame& window) {
      while (!falling.empty() && falling.front() < window.first) falling.pop_front();
      for (next = std::max(next, window.first); next < window.last; ++next) {
        if (!rows.cell(next)) continue;
        while (!falling.empty() && rows.cell(falling.back()) <= rows.cell(next)) falling.pop_back();
        falling.push_back(next);
      }
      return falling.empty() ? cell() : rows.cell(falling.front());
    }
  };
  static engine make_engine() { return {}; }
};
static_assert(engine_aggregator<peak, cell>);

/// The same, from the greatest value of each pane.
struct paned_peak {
  using pane = cell;

  struct engine {
    static cell evaluate(const auto& held, const frame& window) {
      cell most;
      for (std::size_t place = window.first; place < window.last; ++place) {
        if constexpr (requires { held.pane(place); }) {
          merge(most, held.pane(place));
        } else {
          merge(most, held.cell(place));
        }
      }
      return most;
    }
  };

  static engine make_engine() { return {}; }
  static bool ignores(const cell& value) { return !value; }
  static void merge(pane& most, const pane& later) { most = std::max(most, later); }
  static void add(pane& most, const auto& rows, std::size_t first, std::size_t last) {
    while (first < last) merge(most, rows.cell(first++));
  }
  static void serialize(pane& most, auto& archive) { archive(most); }
};

struct readings {
  std::vector<int> keys;
  std::vector<int> times;
  std::vector<cell> values;

  explicit readings(std::size_t rows) {
    std::mt19937 random(7);
    for (int time = 0; times.size() < rows; time += static_cast<int>(random() % 3)) {
      keys.push_back(static_cast<int>(random() % 3));
      times.push_back(time);
      values.push_back(random() % 4 == 0 ? cell() : static_cast<int>(random() % 100));
    }
  }
};

TEST_CASE("an aggregator's own engine serves batch calls") {
  const readings data(20'000);
  const auto sites = partition_by(data.keys, data.times, data.values);
  for (const auto& shape : {rows::trailing(7), rows::expanding()}) {
    const auto [own, built_in] = rolling(sites, shape, peak{}, maximum());
    CHECK(own == built_in);
  }
  const auto table = aggregate(sites, hopping(20, 5), peak{}, maximum());
  CHECK(table.column<0>() == table.column<1>());
}

TEST_CASE("an aggregator's own engine serves a stream through restarts") {
  const readings data(300);
  const auto make = [] { return make_stream<int, cell>(hopping(20, 5), peak{}, paned_peak{}); };
  std::vector<cell> got;
  const auto keep = [&](int /*start*/, int /*end*/, cell most, cell of_panes) {
    CHECK(of_panes == most);
    got.push_back(most);
  };
  auto stream = make();
  for (std::size_t row = 0; row < data.times.size(); ++row) {
    stream.push(data.times[row], data.values[row], keep);
    if (row % 37 != 0) continue;
    const auto bytes = save(stream);
    stream = make();
    restore(stream, bytes);
  }
  stream.flush(keep);
  CHECK(got == aggregate(series{data.times, data.values}, hopping(20, 5), maximum()).values);
}

/// Whether its engine was told of each window before it was asked for.
struct forewarned {
  struct engine {
    std::vector<frame> listed;
    std::size_t next = 0;

    void prepare(const auto& /*rows*/, std::size_t most, auto list) {
      listed.resize(most);
      listed.resize(list(std::span(listed)));
      next = 0;
    }
    int evaluate(const auto& /*rows*/, const frame& window) {
      if (next == listed.size()) return 0;
      const frame told = listed[next++];
      return told.first == window.first && told.last == window.last ? 1 : -1;
    }
  };
  static engine make_engine() { return {}; }
};
static_assert(provides::prepare<forewarned::engine, std::span<const cell>>);

TEST_CASE("push_all tells an engine of the windows that it will ask for") {
  const readings data(300);
  std::vector<int> told;
  const auto keep = [&](int /*time*/, int was_told) { told.push_back(was_told); };
  auto stream = make_stream<int, cell>(rows::centered(5), forewarned{});
  stream.push_all(data.times, data.values, keep);
  stream.flush(keep);
  std::vector<int> wanted(298, 1);
  wanted.resize(300);
  CHECK(told == wanted);
}

TEST_CASE("a stream holds no rows for an engine that reads panes") {
  auto stream = make_stream<int, cell>(tumbling(100'000), paned_peak{});
  for (int row = 0; row < 5000; ++row) stream.push(row, row, [](int, int, cell) {});
  CHECK(save(stream).size() < 500);
  cell got;
  stream.flush([&](int, int, cell most) { got = most; });
  CHECK(got == 4999);
}

}  // namespace
}  // namespace own_engines
