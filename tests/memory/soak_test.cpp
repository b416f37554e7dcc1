// Long feeds for each kind of window with each form of aggregator. The heap is held to what docs/live.md
// says.

#include <oriel/oriel.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "memory/heap.hpp"
#include "support/expect.hpp"
#include "support/user_aggregators.hpp"

namespace soak_test {

using namespace oriel;
using namespace trial;

/// Pushes a row, and gives the number of keys held.
using feed = std::function<std::size_t(int key, ticks time, double value)>;
using feed_maker = std::function<feed(bool expires)>;

feed_maker keyed(const auto& window, const auto&... aggregators) {
  return [=](bool expires) -> feed {
    const auto allowed = expires ? lateness(4).expire_after(50) : lateness(4);
    return [stream = make_keyed_stream<int, ticks, double>(allowed, window, aggregators...)](
               int key, ticks time, double value) mutable {
      stream.push(key, time, value, discard{});
      return stream.key_count();
    };
  };
}

feed_maker merging(const auto& window) { return keyed(window, avg(), spread{}); }
feed_maker holding(const auto& window) { return keyed(window, median(), distinct{}, whole_window(rise{})); }
feed_maker weighting(const auto& window) {
  return keyed(window, min_count(2, time_weighted_avg(linear.max_gap(20))),
               value_at_end(fill_forward.max_gap(20)));
}

/// The peak for one key, a little out of order, whose values are missing for the middle half of the feed.
std::size_t peak_of_one_key(const feed_maker& make, ticks rows) {
  const feed push = make(false);
  return use_of([&] {
           for (ticks row = 0; row < rows; ++row) {
             const bool is_blank = row > rows / 4 && row < rows * 3 / 4;
             push(0, row % 2 == 0 ? row + 1 : row - 1, is_blank ? none : static_cast<double>(row % 10));
           }
         })
      .peak;
}

struct remains {
  std::size_t keys = 0;
  std::size_t bytes = 0;
};

/// Each key sends three rows, and is never heard of again.
remains after_passing_keys(const feed_maker& make, int keys, bool expires) {
  const feed push = make(expires);
  remains left;
  left.bytes = use_of([&] {
                 for (int row = 0; row < 3 * keys; ++row) left.keys = push(row / 3, row, 9 - row % 3 * 4);
               }).held;
  return left;
}

enum class keys {
  freed,
  remembered,  // with none of its rows
  kept,        // with its open window
};

void check_keys(const feed_maker& make, keys fate) {
  constexpr int passing = 512;
  const remains left = after_passing_keys(make, passing, false);
  CAPTURE(left.keys, left.bytes);
  CHECK((fate == keys::freed ? left.keys < 32 : left.keys > passing - 32));
  if (fate == keys::remembered) {
    const remains more = after_passing_keys(make, 2 * passing, false);
    CHECK(more.bytes - left.bytes < 700 * (more.keys - left.keys));
  }
  CHECK(after_passing_keys(make, passing, true).keys < 32);
}

void check(const std::string& name, const feed_maker& make, keys fate) {
  CAPTURE(name);
  CHECK(peak_of_one_key(make, 4000) <= peak_of_one_key(make, 400) + 1024);
  check_keys(make, fate);
}

void check_forms(const std::string& name, const auto& window, keys fate, std::optional<keys> weighted) {
  check(name + ", merging", merging(window), fate);
  check(name + ", holding", holding(window), fate);
  if (weighted) check(name + ", weighting", weighting(window), *weighted);
}

TEST_CASE("memory does not grow with the feed, under windows by time") {
  check_forms("hopping", hopping(20, 5), keys::freed, keys::kept);
  check_forms("sliding", sliding(20), keys::freed, keys::freed);
  check_forms("session", session(5).hard_limit(40), keys::freed, keys::freed);
  check_forms("boundaries", boundaries(times{0, 10, 20}), keys::remembered, keys::remembered);
  check_forms("range", range::centered(20), keys::freed, keys::freed);
  check("snapshot, merging", merging(snapshot()), keys::freed);
  check("snapshot, holding", holding(snapshot()), keys::freed);
}

TEST_CASE("memory does not grow with the feed, under windows by rows and values") {
  const auto is_high = [](double value) { return value > 6; };
  const auto is_low = [](double value) { return value < 2; };
  check_forms("by_count", by_count(20), keys::kept, keys::kept);
  check("rows, merging", merging(rows::centered(21)), keys::kept);
  check("rows, holding", holding(rows::centered(21)), keys::kept);
  check("expanding", keyed(rows::expanding(), avg(), distinct{}), keys::kept);
  // A run of missing values is one long window of these.
  check("by_total", merging(by_total(50.0)), keys::kept);
  check("runs", weighting(runs(is_high)), keys::kept);
  check("episodes", merging(episodes(is_high, is_low)), keys::freed);
}

TEST_CASE("a window that never ends holds no rows, where its aggregators merge") {
  constexpr int endless = 1'000'000;
  for (const feed_maker& make :
       {merging(hopping(endless, endless)), weighting(hopping(endless, endless)), merging(by_count(endless)),
        weighting(by_count(endless)), merging(session(5).hard_limit(endless)),
        weighting(session(5).hard_limit(endless))})
    CHECK(peak_of_one_key(make, 4000) <= peak_of_one_key(make, 400) + 1024);
}

TEST_CASE("a key whose windows are all too small holds none of their rows") {
  const auto peak = [](int rows) {
    auto stream = make_keyed_stream<int, ticks, double>(sliding(10).min_rows(20), count());
    return use_of([&] {
             for (int row = 0; row < rows; ++row) stream.push(0, row, 1, discard{});
           })
        .peak;
  };
  CHECK(peak(4000) <= peak(400) + 1024);
}

TEST_CASE("a grid holds no run of missing values") {
  check("every, linear", keyed(every(10), linear), keys::kept);
  check("at, linear", keyed(at(times{5, 15}), linear), keys::remembered);
}

TEST_CASE("a key whose next sample could still change a result is remembered in few bytes") {
  check_keys(keyed(session(5), value_at_end(nearest.max_gap(20)), value_at_end(fill_backward.max_gap(20))),
             keys::remembered);
  check_keys(keyed(session(5), coverage(fill_forward.max_gap(20).outside(edge::missing))), keys::remembered);
}

TEST_CASE("an integer key with one open tumbling average holds at most 128 bytes") {
  for (const int count : {1000, 4097, 50'000}) {
    auto stream = make_keyed_stream<int, ticks, double>(tumbling(10), avg());
    const heap_use use = use_of([&] {
      for (int key = 0; key < count; ++key) stream.push(key, 0, 1, discard{});
    });
    CHECK(use.held <= 128 * stream.key_count());
  }
}

TEST_CASE("an integer key with an average of its last 20 rows holds at most 600 bytes") {
  for (const int count : {1000, 4097}) {
    auto stream = make_keyed_stream<int, ticks, double>(rows::trailing(20), avg());
    const heap_use use = use_of([&] {
      for (int row = 0; row < 45 * count; ++row) stream.push(row % count, row, 1, discard{});
    });
    CHECK(use.held <= 600 * stream.key_count());
  }
}

}  // namespace soak_test
