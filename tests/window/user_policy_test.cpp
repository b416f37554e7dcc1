#include <algorithm>
#include <cstddef>
#include <optional>
#include <oriel/oriel.hpp>

#include "support/expect.hpp"

namespace user_policy_test {

using namespace oriel;
using namespace trial;

/// A bar of `size` rows that starts every `step` rows. The last may be short.
struct bars {
  std::size_t size = 1;
  std::ptrdiff_t step = 1;
  std::size_t first = 0;
  std::size_t* asked = nullptr;

  template <class Time>
  [[nodiscard]] bars start(time_scale<Time> /*scale*/) const {
    return *this;
  }

  std::optional<frame> next(const timeline auto& known) {
    if (asked != nullptr) ++*asked;
    if (first >= known.size() || (first + size > known.size() && !known.finished())) return std::nullopt;
    const std::size_t last = std::min(first + size, known.size());
    const frame found{first, last, known[first], known[last - 1]};
    first += static_cast<std::size_t>(step);
    return found;
  }

  [[nodiscard]] std::size_t oldest() const { return first; }
};

const times instants{1, 2, 2, 5, 8, 9, 20};
const numbers bits{1, 2, 4, 8, 16, 32, 64};

TEST_CASE("a user's policy serves aggregate") {
  STATIC_REQUIRE(window_policy<bars, ticks>);
  const auto found = aggregate(series{instants, bits}, bars{3, 2}, sum());
  CHECK(found.starts == times{1, 2, 8, 20});
  CHECK(found.ends == times{2, 8, 20, 20});
  CHECK(found.values == numbers{7, 28, 112, 64});
}

TEST_CASE("a user's policy that moves backwards is refused") {
  const auto refusal = ERROR_OF(aggregate(series{instants, bits}, bars{2, -1, 3}, sum()));
  CHECK(is_kind(refusal, error_kind::invalid_argument));
  CHECK_THAT(message_of(refusal), ContainsSubstring("only move forward"));
}

struct collector {
  numbers totals;
  void operator()(int /*key*/, ticks /*start*/, ticks /*end*/, double total) { totals.push_back(total); }
};

TEST_CASE("a user's policy serves a stream, which gives each bar once it is full") {
  collector sink;
  auto stream = make_keyed_stream<int, ticks, double>(bars{3, 2}, sum());
  for (std::size_t row = 0; row < instants.size(); ++row) stream.push(1, instants[row], bits[row], sink);
  CHECK(sink.totals == numbers{7, 28, 112});
  stream.flush(sink);
  CHECK(sink.totals == numbers{7, 28, 112, 64});
}

TEST_CASE("a key is not forgotten while its cursor means to skip a row") {
  collector sink;
  auto stream = make_keyed_stream<int, ticks, double>(bars{2, 3}, sum());
  for (std::size_t row = 0; row < instants.size(); ++row) stream.push(1, instants[row], bits[row], sink);
  stream.flush(sink);
  CHECK(sink.totals == numbers{3, 24, 64});
}

TEST_CASE("a push visits its own key, not every key") {
  std::size_t asked = 0;
  collector sink;
  auto stream = make_keyed_stream<int, ticks, double>(bars{3, 3, 0, &asked}, sum());
  for (int row = 0; row < 6000; ++row) stream.push(row % 2000, row, 1, sink);
  CHECK(sink.totals == numbers(2000, 3));
  CHECK(asked < 20'000);
}

}  // namespace user_policy_test
