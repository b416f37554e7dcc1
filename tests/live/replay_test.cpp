#include "support/catch.hpp"
#include "support/live_trial.hpp"

namespace replay_test {

using namespace trial;

TEST_CASE("streams of windows give the batch answer, promptly") {
  CHECK(first_fault(stream_of<shape::hopping, engine_panel>(), 200) == "");
  CHECK(first_fault(stream_of<shape::session, engine_panel>(), 150) == "");
  CHECK(first_fault(stream_of<shape::hopping, merging_panel>(), 200) == "");
  CHECK(first_fault(stream_of<shape::session, merging_panel>(), 150) == "");
  CHECK(first_fault(stream_of<shape::boundaries, merging_panel>(), 100) == "");
  CHECK(first_fault(stream_of<shape::hopping, further_panel>(), 100) == "");
}

TEST_CASE("streams of frames give the batch answer, promptly") {
  CHECK(first_fault(stream_of<shape::rows, engine_panel>(), 150) == "");
  CHECK(first_fault(stream_of<shape::range, engine_panel>(), 150) == "");
}

TEST_CASE("keyed streams give the batch answer for each key, promptly") {
  CHECK(first_fault(keyed_stream_of<shape::hopping, merging_panel>(), 200) == "");
  CHECK(first_fault(keyed_stream_of<shape::sliding, merging_panel>(), 100) == "");
  CHECK(first_fault(keyed_stream_of<shape::session, merging_panel>(), 200) == "");
  CHECK(first_fault(keyed_stream_of<shape::snapshot, merging_panel>(), 50) == "");
  CHECK(first_fault(keyed_stream_of<shape::range, merging_panel>(), 100) == "");
}

TEST_CASE("streams of the signal give the batch answer") {
  CHECK(first_fault(stream_of<shape::hopping, weighted_panel>(), 150) == "");
  CHECK(first_fault(stream_of<shape::range, signal_panel>(), 100) == "");
  CHECK(first_fault(keyed_stream_of<shape::session, weighted_panel>(), 100) == "");
  CHECK(first_fault(keyed_stream_of<shape::every, interpolation_panel>(), 150) == "");
  CHECK(first_fault(stream_of<shape::at, interpolation_panel>(), 100) == "");
}

}  // namespace replay_test
