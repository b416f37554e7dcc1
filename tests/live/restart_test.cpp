// After a restart, or a sink that threw, every result has the same bits and comes at the same call.

#include <oriel/checkpoint.hpp>
#include <oriel/oriel.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/choices.hpp"
#include "support/expect.hpp"
#include "support/lines.hpp"
#include "support/refusals.hpp"

namespace restart_test {

using namespace oriel;
using namespace trial;

template <class Live>
void restart(Live& live, const Live& fresh) {
  const auto saved = save(std::exchange(live, fresh));
  restore(live, saved);
}

/// Pushes rows at these times, and flushes. The sink refuses one result, and the stream is restarted after
/// every call. Gives the number of results.
template <class Stream>
std::size_t check_restarts(const Stream& fresh, const times& instants, std::size_t refused) {
  Stream steady = fresh;
  Stream stopped = fresh;
  recorder wanted;
  recorder got{.records = {}, .fails_at = refused};
  for (std::size_t call = 0; call <= instants.size(); ++call) {
    const auto make_call = [&](Stream& stream, recorder& sink) {
      if (call == instants.size()) return stream.flush(sink);
      stream.push(instants[call], 1 / static_cast<double>(call + 1), sink);
    };
    make_call(steady, wanted);
    try {
      make_call(stopped, got);
    } catch (const sink_failure&) {
      restart(stopped, fresh);
      stopped.advance_to(oracle::earliest, got);
    }
    restart(stopped, fresh);
    if (!same_bits(got.records, wanted.records) || stopped.counters() != steady.counters())
      FAIL("call " << call << " differs if result " << refused << " is refused");
  }
  return wanted.records.size();
}

TEST_CASE("z-scores have the same bits after a restart at any row") {
  const auto check = [](const auto& fresh) {
    choices draw(1);
    auto steady = fresh;
    auto stopped = fresh;
    recorder wanted;
    recorder got;
    for (ticks row = 0; row < 2500; ++row) {
      const double value = 1000 + static_cast<double>(draw.between(0, 999)) / 7;
      wanted(steady.push(row, value));
      got(stopped.push(row, value));
      if (draw.one_in(40)) restart(stopped, fresh);
    }
    CHECK(same_bits(got.records, wanted.records));
  };
  for (const int width : {2, 7, 20, 700}) {
    CAPTURE(width);
    check(make_moving<ticks, double>(rows::trailing(width), z_score()));
    check(make_moving<ticks, double>(range::trailing(width), z_score()));
  }
}

TEST_CASE("a run of empty windows near the limit is given or skipped whole, wherever a restart falls in it") {
  for (const ticks allowed : {0, 2}) {
    for (const ticks empty : {7, 8, 9, 16}) {
      CAPTURE(allowed, empty);
      const times instants{0, 0, empty + 1, empty + 2, 2 * empty + 3};
      const auto bins = counting({.lateness = allowed}, tumbling(1).keep_empty().limit(8));
      const auto grid = make_stream<ticks, double>(lateness(allowed), every(1).limit(8), fill_forward);
      const auto all = static_cast<std::size_t>(empty <= 8 ? 4 + 2 * empty : 4);
      for (std::size_t refused = 0; refused < all; ++refused) {
        CHECK(check_restarts(bins, instants, refused) == all);
        CHECK(check_restarts(grid, instants, refused) == all);
      }
    }
  }
}

TEST_CASE("windows with gaps between them come at the same push after a restart") {
  for (std::size_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    choices draw(seed);
    times instants;
    for (ticks time = 0; time < 150; time += draw.between(1, 12))
      instants.push_back(time - draw.between(0, 6));
    CHECK(check_restarts(counting({.lateness = 5}, hopping(10, 20)), instants, seed % 8) > 3);
  }
}

TEST_CASE("a key whose only row was dropped keeps its place in the round after a restart") {
  const auto fresh = counting_by_key({.lateness = 1, .max_lead = 20, .expire_after = 5}, tumbling(10));
  auto bins = fresh;
  recorder sink;
  for (const int key : {1, 2, 3, 4, 1}) bins.push(key, 0, 1, sink);
  CHECK(bins.push(5, 100, 1, sink) == arrival::too_early);
  restart(bins, fresh);
  CHECK(bins.push(1, 100, 1, sink) == arrival::too_early);
  CHECK(bins.push(2, 100, 1, sink) == arrival::accepted);
}

TEST_CASE("a key whose first row was dropped gives its fixed windows as promptly as any other") {
  auto bins = counting_by_key({.lateness = 2}, tumbling(10).within(100, 200));
  recorder sink;
  bins.push(1, 101, 1, sink);
  bins.push(2, 104, 1, sink);
  CHECK(bins.push(3, 98, 1, sink) == arrival::late);
  for (const ticks time : {123, 124}) bins.push(3, time, 1, sink);
  CHECK(drain(sink) == lines{{3, 100, 110, 0}, {3, 110, 120, 0}});
}

TEST_CASE("a restart after a sink has thrown changes neither the clocks nor the keys that are freed") {
  const auto refuse = [](const auto&... /*result*/) { throw sink_failure(); };
  for (const bool restarts : {false, true}) {
    CAPTURE(restarts);
    recorder sink;
    const auto fresh_bins = make_keyed_stream<int, ticks, double>(lateness(3), tumbling(10), count());
    auto bins = fresh_bins;
    bins.push(1, 5, 1, sink);
    CHECK_THROWS_AS(bins.advance_to(20, refuse), sink_failure);
    if (restarts) restart(bins, fresh_bins);
    bins.push(2, 50, 1, sink);
    bins.push(3, 60, 1, sink);
    CHECK(bins.push(4, 30, 1, sink) == arrival::late);

    const auto fresh_frames = make_keyed_stream<int, ticks, double>(range::trailing(20), count());
    auto frames = fresh_frames;
    frames.push(1, 0, 1, sink);
    frames.push(2, 10, 1, sink);
    CHECK_THROWS_AS(frames.push(2, 25, 1, refuse), sink_failure);
    if (restarts) restart(frames, fresh_frames);
    CHECK_THROWS_AS(frames.push(1, 25, 1, refuse), sink_failure);
    std::vector<int> keys;
    frames.flush([&](int key, ticks /*time*/, std::size_t /*rows*/) { keys.push_back(key); });
    CHECK(keys == std::vector{2, 2, 1});
  }
}

TEST_CASE("keys give the same results in the same order, whichever call a sink throws in") {
  const auto bins = tumbling(10).keep_empty();
  CHECK(first_fault(refusing{make_keyed_stream<int, ticks, double>(bins, count()), 0}, 40) == "");
  CHECK(first_fault(refusing{counting_by_key({.lateness = 3, .expire_after = 20}, bins), 5}, 40) == "");
  const auto frames = make_keyed_stream<int, ticks, double>(range::trailing(20), count());
  CHECK(first_fault(refusing{frames, 0}, 40) == "");
}

TEST_CASE("overlapping windows by count are the same after a restart at every row") {
  const times instants{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17};
  for (const int hop : {2, 3, 4}) {
    CAPTURE(hop);
    CHECK(check_restarts(make_stream<ticks, double>(by_count(8, hop), sum()), instants, 2) > 4);
  }
}

TEST_CASE("rows join an open session ahead of the watermark, and in the same order after a restart") {
  const auto fresh = make_stream<ticks, double>(lateness(ticks{8}), session(ticks{6}), sum());
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    choices chance(seed);
    times instants;
    for (ticks now = 0; now < 300; now += chance.between(0, chance.one_in(20) ? 30 : 3))
      instants.push_back(now - chance.between(0, 8));
    CHECK(check_restarts(fresh, instants, 1) > 1);
  }
  auto patient = make_stream<ticks, double>(lateness(ticks{1000}), session(ticks{6}), sum());
  recorder sink;
  for (ticks time = 0; time < 2000; ++time) patient.push(time, 1, sink);
  CHECK(save(patient).size() < 1000);
}

}  // namespace restart_test
