#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <oriel/oriel.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "support/choices.hpp"
#include "support/expect.hpp"

namespace keys_test {

/// So many share a hash that some lie further from home than a mark can count.
struct crowded_key {
  int id = 0;
  bool operator==(const crowded_key&) const = default;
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

  std::size_t confused = 0;  // which would show only if their hashes were equal too
  for (const std::string& one : distinct) {
    for (const std::string& other : distinct) confused += detail::same_key<std::string>(one, other) ? 1U : 0U;
  }
  CHECK(confused == distinct.size());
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
  std::vector<Key> distinct;
  std::vector<detail::key_number> assigned(column.size());
  table.assign(column.data(), column.size(), distinct, assigned.data());
  REQUIRE(distinct.size() == column.size());
  return static_cast<double>(table.probes()) / static_cast<double>(column.size());
}

TEST_CASE("partitioning finds keys of any regular pattern in few probes") {
  constexpr std::uint64_t count = 8000;  // nearly fills half of a table
  std::vector<std::uint64_t> steps{3, 1000, 832'040, 400'000'000, 1'000'000'000, 0x9e37'79b9'7f4a'7c15};
  for (unsigned bit = 0; bit <= 48; bit += 8) steps.insert(steps.end(), {1ULL << bit, (1ULL << bit) + 1});
  for (const std::uint64_t step : steps) {
    std::vector<std::uint64_t> spaced;
    std::vector<std::string> texts;
    for (std::uint64_t key = 0; key < count; ++key) {
      spaced.push_back(key * step);
      texts.push_back("site/" + std::to_string(key * step) + "/temperature");
    }
    CAPTURE(step);
    CHECK(probes_for_each(spaced) < 1.7);
    CHECK(probes_for_each(texts) < 1.7);
  }

  std::vector<std::uint64_t> packed;  // two small numbers in one word
  for (std::uint64_t key = 0; key < count; ++key) packed.push_back((key / 90) << 32U | key % 90);
  CHECK(probes_for_each(packed) < 1.7);
}

TEST_CASE("a keyed stream finds evenly spaced keys in few probes") {
  std::vector<std::uint64_t> steps{3, 1000, 832'040, 400'000'000, 1'000'000'000, 0x9e37'79b9'7f4a'7c15};
  for (unsigned shift = 0; shift < 50; ++shift) steps.push_back(std::uint64_t{1} << shift);
  for (std::uint64_t a = 1, b = 2; b < 1'000'000'000'000; a = std::exchange(b, a + b)) steps.push_back(b);
  for (const std::uint64_t step : steps) {
    detail::hashed_index<std::uint64_t> index;
    const auto key_of = [step](detail::key_number number) { return number * step; };
    for (detail::key_number number = 0; number < 4000; ++number) index.insert(number, key_of);
    CAPTURE(step);
    CHECK(index.find(key_of(1234), key_of) == 1234);
    CHECK(index.probes(key_of) < 4 * index.size());
  }
}

TEMPLATE_TEST_CASE("a keyed stream's index finds just the keys that have come and not gone", "", int,
                   crowded_key) {
  constexpr detail::key_number keys = 300;
  const auto key_of = [](detail::key_number number) { return TestType{static_cast<int>(number)}; };
  detail::hashed_index<TestType> index;
  std::set<detail::key_number> held;
  choices draw(1);
  std::size_t wrong = 0;
  for (int turn = 0; turn < 2000; ++turn) {
    const auto number = static_cast<detail::key_number>(draw.between(0, keys - 1));
    if (held.insert(number).second) {
      index.insert(number, key_of);
    } else {
      held.erase(number);
      index.erase(number, key_of);
    }
    for (detail::key_number each = 0; each < keys; ++each)
      wrong += index.find(key_of(each), key_of) == (held.contains(each) ? each : detail::no_entry) ? 0U : 1U;
  }
  CHECK(wrong == 0);
  CHECK(index.size() == held.size());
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

}  // namespace keys_test
