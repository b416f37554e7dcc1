// What the manual promises to a user's own aggregator or window holds in a stream, and across a restart.

#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>

#include <cstddef>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "support/expect.hpp"

namespace own_parts_test {

using namespace oriel;
using namespace trial;

/// Its rows are numbered, so it can tell whether two runs are neighbours.
struct row_span {
  using state = std::pair<int, int>;
  static state lift(int row) { return {row, row}; }
  static state combine(state a, state b) {
    if (a.second + 1 != b.first) FAIL("row " << a.second << " was given just before row " << b.first);
    return {a.first, b.second};
  }
  static int lower(state all) { return all.second - all.first + 1; }
};

TEST_CASE("a ring combines only neighbouring runs, after a restore or a chunk too") {
  for (const int width : {1, 2, 3, 4, 5, 7, 8, 41}) {
    auto recent = make_moving<int>(rows::trailing(width), row_span{});
    int row = 0;
    for (; row < 3 * width; ++row) {
      restore(recent, save(recent));
      CHECK(recent.push(row) == (row < width ? row + 1 : width));
    }
    std::vector<int> chunk(1001);
    for (int& each : chunk) each = row++;
    CHECK(recent.push_all(chunk).back() == width);
    for (const int end = row + width; row < end; ++row) CHECK(recent.push(row) == width);
  }
}

struct oldest_value {
  struct engine {
    static double evaluate(const auto& rows, const frame& window) { return rows.cell(window.first); }
  };
  static engine make_engine() { return {}; }
};

TEST_CASE("a moving window is restored that has an engine aggregator beside another") {
  auto recent = make_moving<ticks, double>(range::trailing(7), sum(), oldest_value{});
  recent.push(0, 2);
  restore(recent, save(recent));
  CHECK(recent.push(1, 3) == std::tuple{5.0, 2.0});
}

struct nested {
  std::vector<nested> inner;
  void serialize(auto& archive) { archive(inner); }  // NOLINT(misc-no-recursion)
};

TEST_CASE("a state that is nested too deep to be restored is not saved") {
  nested deep;
  const auto deepen = [&] { deep = nested{std::vector{std::move(deep)}}; };
  for (int depth = 0; depth < 199; ++depth) deepen();
  nested restored;
  restore(restored, save(deep));
  CHECK(save(restored) == save(deep));
  deepen();
  CHECK_THROWS_AS(save(deep), error);
}

/// Windows of ten ticks from 0, with the empty ones between rows.
struct tens {
  struct cursor {
    std::size_t first = 0;
    ticks start = 0;

    std::optional<frame> next(const timeline auto& rows) {
      if (first == rows.size() || !rows.settled(start + 9)) return std::nullopt;
      const frame window{first, rows.first_after(first, start + 9), start, start + 10};
      first = window.last;
      start += 10;
      return window;
    }
    [[nodiscard]] std::size_t oldest() const { return first; }
    static bool keeps_key() { return true; }
  };
  static cursor start(auto /*scale*/) { return {}; }
};

TEST_CASE("the output watermark waits for a cursor that may yet give empty windows") {
  times ends;
  const auto sink = [&](ticks, ticks end, std::size_t) { ends.push_back(end); };
  auto bins = make_stream<ticks, double>(tens{}, count());
  bins.push(1, 1, sink);
  bins.advance_to(30, sink);
  CHECK(bins.output_watermark() <= 20);
  bins.push(35, 1, sink);
  CHECK(ends == times{10, 20, 30});
}

}  // namespace own_parts_test
