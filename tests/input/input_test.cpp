#include <oriel/oriel.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <ranges>
#include <string>
#include <vector>

#include "support/choices.hpp"
#include "support/expect.hpp"

namespace input_test {

using namespace oriel;
using namespace trial;

struct trade {
  std::string symbol;
  ticks time;
  double price;
  int volume;
};

const std::vector<trade> trades{{"B", 1, 10, 1}, {"A", 2, 20, 2}, {"B", 4, 40, 4}, {"A", 4, 80, 8}};

template <class Input>
numbers running_total(const Input& input) {
  return rolling(input, rows::expanding(), sum());
}

TEST_CASE("a series names the row that goes back in time, its times, and the mend") {
  const times instants{5, 7, 7, 6};
  const numbers values(4);
  const auto refusal = ERROR_OF(series{instants, values});
  CHECK(is_kind(refusal, error_kind::unsorted));
  CHECK_THAT(message_of(refusal), ContainsSubstring("row 3") && ContainsSubstring("6 after 7") &&
                                      ContainsSubstring("sort_by_time"));
  CHECK(message_of(check(instants, values)) == message_of(refusal));
  CHECK_NOTHROW(series{assume_sorted, instants, values});
}

TEST_CASE("a single step back is found wherever it is") {
  const numbers values(1100);
  counts overlooked;
  for (std::size_t row = 1; row < values.size(); ++row) {
    times instants(values.size(), 5);
    instants[row - 1] = 6;
    if (message_of(check(instants, values)).find("row " + std::to_string(row) + ' ') == std::string::npos) {
      overlooked.push_back(row);
    }
  }
  CHECK(overlooked == counts{});
}

TEST_CASE("columns of unequal length are refused") {
  const times one{1};
  const numbers two{1, 2};
  CHECK_REFUSED(length_mismatch, series{one, two});
  CHECK_REFUSED(length_mismatch, series{assume_sorted, one, two});
  CHECK_REFUSED(length_mismatch, sort_by_time(one, two));
  CHECK_REFUSED(length_mismatch, partition_by(one, times{1, 2}, two));
  CHECK(is_kind(check(one, two), error_kind::length_mismatch));
  CHECK_FALSE(check(times{3, 3}, two).has_value());
}

TEST_CASE("a series borrows its columns, and partitions own theirs") {
  const times instants{1, 2};
  numbers values{1, 2};
  const series borrowed{instants, values};
  const auto owned = sort_by_time(instants, values);
  values[0] = 10;
  CHECK(running_total(borrowed) == numbers{10, 12});
  CHECK(running_total(owned) == numbers{1, 3});
}

TEST_CASE("any sized random-access range is a column") {
  const std::deque<double> scattered{1, 2, 4};
  const std::array<std::int32_t, 3> narrow{-1, 0, 5};
  CHECK(rolling(series{narrow, scattered}, range::trailing(2), sum()) == numbers{1, 3, 4});
  CHECK(running_total(std::views::reverse(scattered)) == numbers{4, 6, 7});
}

TEST_CASE("narrow and unsigned times are cut and overflow at their own ends") {
  const numbers values{1, 2, 4};
  const std::vector<std::uint64_t> wide_times{0, 3, UINT64_MAX};
  CHECK(rolling(series{wide_times, values}, range::between(-5, 5), sum()) == numbers{3, 3, 4});

  const std::vector<std::int32_t> narrow_times{0, 3, INT32_MAX};
  CHECK_REFUSED(overflow, aggregate(series{narrow_times, values}, tumbling(10), count()));
}

TEST_CASE("structs are read by projection, or whole with on()") {
  CHECK(running_total(series{trades, &trade::time, &trade::price}) == numbers{10, 30, 70, 150});
  CHECK(running_total(partition_by(trades, &trade::symbol, &trade::time, &trade::price)) ==
        numbers{10, 20, 50, 100});

  const auto turnover = [](const trade& each) { return each.price * each.volume; };
  const auto bars = aggregate(partition_by(trades, &trade::symbol, &trade::time), tumbling(10),
                              on(&trade::volume, maximum()), on(turnover, median()), count());
  CHECK(bars.keys == std::vector<std::string>{"B", "A"});
  CHECK(bars.column<0>() == close_to{4, 8});
  CHECK(bars.column<1>() == close_to{85, 340});
  CHECK(bars.column<2>() == counts{2, 2});
}

TEST_CASE("sorting keeps equal times in input order, and rolling answers in input order") {
  CHECK(running_total(sort_by_time(times{5, 1, 5, 1, 5}, numbers{1, 2, 4, 8, 16})) ==
        numbers{11, 2, 15, 10, 31});
  CHECK(running_total(sort_by_time(times{}, numbers{})).empty());
}

TEST_CASE("partitions never affect each other, however many keys there are") {
  choices draw(1);
  for (const ticks distinct_keys : {1, 7, 3000}) {
    times keys;
    times instants;
    numbers values;
    for (int row = 0; row < 6000; ++row) {
      keys.push_back(draw.between(0, distinct_keys - 1) * (ticks{1} << 32U));
      instants.push_back(-row);
      values.push_back(row);
    }
    numbers totals(static_cast<std::size_t>(distinct_keys));
    numbers wanted(values.size());
    for (std::size_t row = values.size(); row-- > 0;) {
      wanted[row] = totals[static_cast<std::size_t>(keys[row]) >> 32U] += values[row];
    }
    CHECK((running_total(partition_by(keys, instants, values)) == wanted));
  }
}

}  // namespace input_test
