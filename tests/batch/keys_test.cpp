#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <oriel/oriel.hpp>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "support/choices.hpp"
#include "support/expect.hpp"

namespace keys_test {

/// Twelve share each hash.
struct crowded_key {
  int id = 0;
  bool operator==(const crowded_key&) const = default;
};

struct ordered_key {
  explicit ordered_key(int given) : id(given) {}
  int id;
  auto operator<=>(const ordered_key&) const = default;
};

}  // namespace keys_test

template <>
struct std::hash<keys_test::crowded_key> {
  std::size_t operator()(keys_test::crowded_key key) const { return static_cast<std::size_t>(key.id / 12); }
};

namespace keys_test {

using namespace oriel;
using namespace trial;

TEST_CASE("texts that differ in any one byte, or only in length, are different keys") {
  std::vector<std::string> distinct;
  for (std::size_t length = 0; length <= 26; ++length) {
    distinct.emplace_back(length, '\0');
    for (std::size_t at = 0; at < length; ++at) distinct.emplace_back(length, '\0')[at] = '\xe9';
  }
  std::vector<std::string> keys = distinct;
  keys.insert(keys.end(), distinct.rbegin(), distinct.rend());
  CHECK(partition_by(keys, times(keys.size()), numbers(keys.size())).keys() == distinct);
}

TEST_CASE("evenly spaced keys do not crowd a table") {
  constexpr std::size_t places = 1024;
  for (const std::int64_t step :
       times{1, 1024, 832'040, 400'000'000, 1LL << 32U, (1LL << 32U) + 1, 1LL << 52U}) {
    counts crowd(places);
    for (std::int64_t key = 0; key < std::int64_t{places}; ++key)
      ++crowd[static_cast<std::size_t>(detail::hash_of<std::int64_t>(key * step) % places)];
    CHECK(*std::max_element(crowd.begin(), crowd.end()) < 10);
  }
}

/// Keys at random would need 1.5 probes each in a table that is half full.
template <class Key>
double probes_for_each(const std::vector<Key>& column) {
  detail::key_numbers<Key> table;
  for (const Key& key : column) table.insert(key);
  REQUIRE(table.find(column[1234]) == 1234);
  return static_cast<double>(table.probes()) / static_cast<double>(column.size());
}

TEST_CASE("keys of any regular pattern are found in few probes") {
  constexpr std::uint64_t count = 8000;  // nearly fills half of a table
  std::vector<std::uint64_t> steps{3, 1000, 832'040, 400'000'000, 1'000'000'000, 0x9e37'79b9'7f4a'7c15};
  for (unsigned bit = 0; bit <= 48; bit += 8) steps.insert(steps.end(), {1ULL << bit, (1ULL << bit) + 1});
  for (const std::uint64_t step : steps) {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> pairs;
    std::vector<std::string> texts;
    for (std::uint64_t key = 0; key < count; ++key) {
      pairs.emplace_back(key / 90 * step, key % 90 * step);
      texts.push_back("site/" + std::to_string(key * step) + "/temperature");
    }
    CAPTURE(step);
    CHECK(probes_for_each(pairs) < 1.7);
    CHECK(probes_for_each(texts) < 1.7);
  }

  std::vector<std::uint64_t> packed;  // two small numbers in one word
  for (std::uint64_t key = 0; key < count; ++key) packed.push_back((key / 90) << 32U | key % 90);
  CHECK(probes_for_each(packed) < 4);
}

TEST_CASE("evenly spaced integers are found in few probes") {
  std::vector<std::uint64_t> steps{3, 1000, 832'040, 400'000'000, 1'000'000'000, 0x9e37'79b9'7f4a'7c15};
  for (unsigned shift = 0; shift < 50; ++shift) steps.push_back(std::uint64_t{1} << shift);
  for (std::uint64_t a = 1, b = 2; b < 1'000'000'000'000; a = std::exchange(b, a + b)) steps.push_back(b);
  for (const std::uint64_t step : steps) {
    std::vector<std::uint64_t> spaced;
    for (std::uint64_t key = 0; key < 4000; ++key) spaced.push_back(key * step);
    CAPTURE(step);
    CHECK(probes_for_each(spaced) < 4);
  }
}

TEMPLATE_TEST_CASE("a table finds just the keys that have come and not gone, and reuses their numbers", "",
                   int, crowded_key, ordered_key, std::tuple<int>) {
  constexpr int keys = 300;
  detail::key_numbers<TestType> table;
  std::map<int, detail::key_number> held;
  choices draw(1);
  std::size_t wrong = 0;
  std::size_t most_held = 0;
  for (int turn = 0; turn < 1000; ++turn) {
    const auto id = static_cast<int>(draw.between(0, keys - 1));
    if (held.contains(id)) {
      table.erase(held.extract(id).mapped());
    } else {
      held[id] = table.insert(TestType{id});
    }
    most_held = std::max(most_held, held.size());
    const auto copy = table;
    for (int each = 0; each < keys; ++each)
      wrong += copy.find(TestType{each}) == (held.contains(each) ? held[each] : detail::no_number) ? 0U : 1U;
    for (const auto& [each, number] : held) wrong += copy[number] == TestType{each} ? 0U : 1U;
  }
  CHECK(wrong == 0);
  CHECK(table.size() == held.size());
  CHECK(table.end() == most_held);
}

TEST_CASE("a key of several columns is hashed by its parts, and none of them may be NaN") {
  using namespace std::chrono;
  using key = std::tuple<std::string, sys_days, std::pair<double, std::array<char, 2>>>;
  STATIC_REQUIRE(detail::hashable<key>);
  STATIC_REQUIRE(!detail::hashable<std::pair<int, ordered_key>>);
  const key plain{"a", sys_days(days(1)), {0.0, {'x', 'y'}}};
  const key signed_zero{"a", sys_days(days(1)), {-0.0, {'x', 'y'}}};
  const key later{"a", sys_days(days(2)), {0.0, {'x', 'y'}}};
  CHECK((partition_by(std::vector{plain, later, signed_zero}, times(3), numbers(3)).keys() ==
         std::vector{plain, later}));
  const std::vector holed{std::pair{1, std::numeric_limits<double>::quiet_NaN()}};
  CHECK_REFUSED(invalid_argument, partition_by(holed, times(1), numbers(1)));
}

TEST_CASE("a key owns its parts, and compares their text by content") {
  using row = std::pair<std::string, double>;
  const auto keys_by = [](auto key_of) {
    std::vector<row> rows{{"north", 1}, {"north", 1}, {"south", 1}};
    const auto parts = partition_by(rows, key_of, [](const row&) { return 0; });
    std::swap(rows[0], rows[2]);
    return parts.keys();
  };
  using owned = std::tuple<std::string, double>;
  const std::vector<owned> wanted{{"north", 1}, {"south", 1}};
  CHECK(keys_by([](const row& each) { return std::tie(each.first, each.second); }) == wanted);
  CHECK(keys_by([](const row& each) { return std::tuple(each.first.c_str(), each.second); }) == wanted);
  CHECK(keys_by([](const row& each) { return std::pair(std::optional<std::string_view>(each.first), 1); })[0]
            .first == "north");

  const auto made = std::views::iota(0, 3) |
                    std::views::transform([](int at) { return row(std::string(40, at < 2 ? 'a' : 'b'), 1); });
  const auto tied = [](const row& each) { return std::tie(each.first, each.second); };
  CHECK(partition_by(made, tied, [](const row&) { return 0; }).keys() ==
        std::vector<owned>{{std::string(40, 'a'), 1}, {std::string(40, 'b'), 1}});

  CHECK_REFUSED(invalid_argument, keys_by([](const row&) { return std::pair<const char*, int>(); }));
  const double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK_REFUSED(invalid_argument, keys_by([&](const row& each) { return std::tie(each.first, nan); }));
  CHECK_REFUSED(invalid_argument, keys_by([&](const row&) { return std::optional(nan); }));
}

TEST_CASE("a key in an array of characters ends at its NUL or at its size") {
  struct trade {
    char symbol[4];  // NOLINT(*-avoid-c-arrays)
    char side;
  };
  const std::vector<trade> trades{
      {{'A', 'A', 'P', 'L'}, 'b'}, {{'A', 'A', 'P', 'L'}, 's'}, {{'F', 0, 'x'}, 'b'}};
  CHECK(partition_by(trades, &trade::symbol, [](const trade&) { return 0; }).keys() ==
        std::vector<std::string>{"AAPL", "F"});
  auto stream = make_keyed_stream<std::string, int, double>(tumbling(10), sum());
  for (const trade& each : trades) stream.push(each.symbol, 0, 1, [](const auto&...) {});
  CHECK(stream.key_count() == 2);
}

TEST_CASE("partitioning keeps each key's rows in order of time and then of arrival, however many keys") {
  choices draw(1);
  for (const auto& [size, distinct] :
       {std::pair<std::size_t, ticks>{513, 1 << 30}, {3000, 512}, {70'001, 700}, {70'001, 9000}}) {
    for (const ticks disorder : {0, 900}) {
      times keys(size);
      times instants(size);
      numbers numbered(size);
      std::map<ticks, std::set<std::pair<ticks, std::size_t>>> by_key;
      for (std::size_t row = 0; row < size; ++row) {
        keys[row] = draw.between(1, distinct);
        instants[row] = static_cast<ticks>(row / 800) + draw.between(0, disorder);
        numbered[row] = static_cast<double>(row);
        by_key[keys[row]].emplace(instants[row], row);
      }
      numbers row_before(size);
      for (const auto& [key, own] : by_key) {
        for (std::size_t before = own.begin()->second; const auto& [time, row] : own)
          row_before[row] = static_cast<double>(std::exchange(before, row));
      }
      CAPTURE(size, distinct, disorder);
      CHECK(
          (rolling(partition_by(keys, instants, numbered), rows::trailing(2), first_value()) == row_before));
    }
  }
}

TEMPLATE_TEST_CASE("sorting is stable for times in clusters of every scale", "", std::int64_t, std::uint64_t,
                   std::int8_t) {
  choices draw(1);
  for (const std::size_t size : counts{24, 25, 300, 6000}) {
    std::vector<TestType> instants(size);
    numbers numbered(size);
    std::set<std::pair<TestType, std::size_t>> in_order;
    for (std::size_t row = 0; row < size; ++row) {
      const ticks anywhere = draw.between(-(ticks{1} << 61U), ticks{1} << 61U) * 3;
      instants[row] = static_cast<TestType>(anywhere >> draw.among({0, 20, 45, 58, 63}));
      numbered[row] = static_cast<double>(row);
      in_order.emplace(instants[row], row);
    }
    numbers row_before(size);
    for (std::size_t before = in_order.begin()->second; const auto& [time, row] : in_order)
      row_before[row] = static_cast<double>(std::exchange(before, row));
    CHECK((rolling(sort_by_time(instants, numbered), rows::trailing(2), first_value()) == row_before));
  }
}

}  // namespace keys_test
