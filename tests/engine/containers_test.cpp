#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <oriel/container/counted_tree.hpp>
#include <oriel/container/gap_ring.hpp>
#include <oriel/container/indexed_heap.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/container/sorted_queue.hpp>
#include <oriel/core/key.hpp>
#include <set>
#include <string>
#include <vector>

#include "support/choices.hpp"
#include "support/expect.hpp"

namespace containers_test {

using namespace trial;

// It has no default constructor, which a user's state need not have.
struct numbered {
  explicit numbered(std::size_t given) : number(given) {}
  std::size_t number;
};

TEST_CASE("a ring's items keep their numbers as it wraps and grows") {
  choices draw(1);
  oriel::detail::ring<numbered> queue;
  std::size_t misplaced = 0;
  for (std::size_t number = 0; number < 600; ++number) {
    queue.push(numbered(number));
    if (draw.one_in(4)) queue.drop_before(std::min(queue.first() + draw.below(7), queue.last()));
    for (std::size_t held = queue.first(); held < queue.last(); ++held) {
      misplaced += queue[held].number == held ? 0U : 1U;
    }
  }
  CHECK(misplaced == 0);
  CHECK(queue.last() == 600);

  queue.drop_before(1000);
  CHECK(queue.empty());
  queue.push(numbered(7));
  CHECK(queue[1000].number == 7);
}

struct entry {
  ticks value;
  std::size_t name;
};

struct least_first {
  bool operator()(const entry& a, const entry& b) const { return a.value < b.value; }
};

TEST_CASE("an indexed heap keeps its least entry on top, whichever entries are replaced or erased") {
  constexpr std::size_t names = 60;
  choices draw(1);
  oriel::detail::indexed_heap<entry, least_first> heap;
  counts places(names);
  times values(names, oracle::latest);  // for a name that is not in the heap
  const auto placed = [&](const entry& moved, std::size_t place) { places[moved.name] = place; };

  times tops;
  times wanted;
  for (int step = 0; step < 3000; ++step) {
    const std::size_t name = draw.below(names);
    if (values[name] == oracle::latest) {
      heap.push({values[name] = draw.between(0, 99), name}, placed);
    } else if (draw.one_in(2)) {
      heap.replace(places[name], {values[name] = draw.between(0, 99), name}, placed);
    } else {
      heap.erase(places[name], placed);
      values[name] = oracle::latest;
    }
    tops.push_back(heap.empty() ? oracle::latest : heap.top().value);
    wanted.push_back(*std::min_element(values.begin(), values.end()));
  }
  CHECK((tops == wanted));
}

TEST_CASE("a sorted queue gives its items by value and then by arrival") {
  struct item {
    std::int64_t value = 0;
    int arrival = 0;

    bool operator<(const item& other) const { return value < other.value; }
  };
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    trial::choices draw(seed);
    const auto disorder = draw.among<std::int64_t>({0, 3, 40, 1000});
    const auto takes_every = draw.among<std::uint64_t>({2, 20, 200});
    const auto slope = draw.among<std::int64_t>({-1, 0, 1, 1});
    oriel::detail::sorted_queue<item> queue;
    std::multiset<item> model;
    for (int step = 0; step < 800; ++step) {
      const item next{slope * step / 2 + draw.between(0, disorder), step};
      queue.push(next);
      model.insert(next);
      if (!draw.one_in(takes_every)) continue;
      for (auto left = draw.below(takes_every + 1); left > 0 && !model.empty(); --left)
        REQUIRE(queue.take().arrival == model.extract(model.begin()).value().arrival);
      REQUIRE(queue.empty() == model.empty());
    }
  }
}

TEST_CASE("a gap ring holds what a vector does, wherever items come and go") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    choices draw(seed);
    oriel::detail::gap_ring<std::string> items;
    std::vector<std::string> model;
    for (int step = 0; step < 300; ++step) {
      const auto at = static_cast<std::size_t>(draw.below(model.size() + 1));
      const auto place = model.begin() + static_cast<std::ptrdiff_t>(at);
      if (draw.one_in(30)) {
        items.drop_before(items.first() + at);
        model.erase(model.begin(), place);
      } else if (at < model.size() && draw.one_in(6)) {
        items.erase(items.first() + at);
        model.erase(place);
      } else {
        items.insert(items.first() + at, *model.insert(place, std::to_string(step)));
      }
      std::vector<std::string> held;
      for (std::size_t number = items.first(); number != items.last(); ++number)
        held.push_back(items[number]);
      REQUIRE(held == model);
    }
  }
}

TEST_CASE("text keys of any length differ by any one letter, and by their length") {
  using oriel::detail::same_key;
  for (std::string key; key.size() < 35; key += 'a') {
    CHECK(same_key<std::string>(key, std::string(key.size(), 'a')));
    CHECK(!same_key<std::string>(key, key + 'a'));
    for (std::size_t at = 0; at < key.size(); ++at)
      CHECK(!same_key<std::string>(key, std::string(key).replace(at, 1, "b")));
  }
}

TEST_CASE("the counted tree agrees with a sorted vector as it grows three levels deep and shrinks") {
  struct aged {
    std::int64_t key;
    std::size_t age;
    bool operator<(const aged& other) const { return key < other.key; }
  };
  trial::choices draw(1);
  for (const std::int64_t kinds : {4, 1'000'000}) {
    oriel::detail::counted_tree<aged> tree;
    std::vector<aged> arrived;
    std::vector<aged> sorted;
    for (std::size_t step = 0, gone = 0; step < 20'000 || gone < arrived.size(); ++step) {
      if (gone == arrived.size() || (step < 20'000 && draw.below(10) < (step < 10'000 ? 9U : 4U))) {
        arrived.push_back(
            {draw.one_in(2) ? draw.between(0, kinds) : static_cast<std::int64_t>(step) % kinds, step});
        tree.insert(arrived.back());
        sorted.insert(std::upper_bound(sorted.begin(), sorted.end(), arrived.back()), arrived.back());
      } else {
        tree.erase(arrived[gone]);
        sorted.erase(std::lower_bound(sorted.begin(), sorted.end(), arrived[gone++]));
      }
      if (sorted.empty() || step % 5 != 0) continue;
      const auto rank = static_cast<std::size_t>(draw.below(sorted.size()));
      const auto below = std::lower_bound(sorted.begin(), sorted.end(), sorted[rank]) - sorted.begin();
      REQUIRE(tree[rank].age == sorted[rank].age);
      REQUIRE(tree.count_while([&](const aged& held) { return held < sorted[rank]; }) ==
              static_cast<std::size_t>(below));
    }
    CHECK(tree.size() == 0);
  }
}

}  // namespace containers_test
