#include "support/catch.hpp"
#include "support/live_trial.hpp"
#include "support/resume_trial.hpp"

namespace replay_test {

using namespace trial;

/// Short feeds beside the oracle, and long ones in chunks and with restarts beside a stream that has neither.
template <class Stream>
std::string fault_in(const live_subject<Stream>& subject, unsigned trials) {
  return first_fault(subject, trials) + first_fault(resumed<Stream>{subject}, trials / 25);
}

TEST_CASE("streams of windows give the batch answer, promptly") {
  CHECK(fault_in(stream_of<shape::hopping, engine_panel>(), 200) == "");
  CHECK(fault_in(stream_of<shape::session, engine_panel>(), 150) == "");
  CHECK(fault_in(stream_of<shape::hopping, commuting_panel>(), 200) == "");
  CHECK(fault_in(stream_of<shape::hopping, further_panel>(), 100) == "");
}

TEST_CASE("streams of frames give the batch answer, promptly") {
  CHECK(fault_in(stream_of<shape::rows, engine_panel>(), 150) == "");
  CHECK(fault_in(stream_of<shape::range, engine_panel>(), 150) == "");
}

TEST_CASE("keyed streams give the batch answer for each key, promptly") {
  CHECK(fault_in(keyed_stream_of<shape::hopping, merging_panel>(), 200) == "");
  CHECK(fault_in(keyed_stream_of<shape::hopping, commuting_panel>(), 200) == "");
  CHECK(fault_in(keyed_stream_of<shape::session, commuting_panel>(), 100) == "");
  CHECK(fault_in(keyed_stream_of<shape::hopping, engine_panel>(), 150) == "");
  CHECK(fault_in(keyed_stream_of<shape::sliding, merging_panel>(), 100) == "");
  CHECK(fault_in(keyed_stream_of<shape::snapshot, merging_panel>(), 50) == "");
  CHECK(fault_in(keyed_stream_of<shape::range, merging_panel>(), 100) == "");
  CHECK(fault_in(keyed_stream_of<shape::rows, engine_panel>(), 200) == "");
  CHECK(fault_in(keyed_stream_of<shape::boundaries, merging_panel>(), 100) == "");
}

TEST_CASE("streams with no lateness give the batch answer, and refuse a row that goes back") {
  CHECK(fault_in(stream_of<shape::hopping, merging_panel, feeding::sorted>(), 150) == "");
  CHECK(fault_in(keyed_stream_of<shape::hopping, weighted_panel, feeding::sorted>(), 150) == "");
  CHECK(fault_in(keyed_stream_of<shape::session, commuting_panel, feeding::sorted>(), 150) == "");
  CHECK(fault_in(keyed_stream_of<shape::range, merging_panel, feeding::sorted>(), 150) == "");
  CHECK(fault_in(keyed_stream_of<shape::rows, recency_panel, feeding::sorted>(), 200) == "");
  CHECK(fault_in(keyed_stream_of<shape::rows, run_panel, feeding::sorted>(), 200) == "");
  CHECK(fault_in(stream_of<shape::rows, run_panel, feeding::sorted>(), 100) == "");
}

TEST_CASE("streams of the signal give the batch answer") {
  CHECK(fault_in(stream_of<shape::hopping, signal_panel>(), 200) == "");
  CHECK(fault_in(stream_of<shape::range, signal_panel>(), 100) == "");
  CHECK(fault_in(keyed_stream_of<shape::session, weighted_panel>(), 200) == "");
  CHECK(fault_in(keyed_stream_of<shape::every, interpolation_panel>(), 150) == "");
  CHECK(fault_in(stream_of<shape::at, interpolation_panel>(), 100) == "");
}

TEST_CASE("streams of the further statistics and of counters give the batch answer") {
  CHECK(fault_in(stream_of<shape::hopping, shape_panel>(), 150) == "");
  CHECK(fault_in(stream_of<shape::range, recency_panel>(), 100) == "");
  CHECK(fault_in(stream_of<shape::hopping, counter_panel>(), 150) == "");
}

TEST_CASE("streams of windows that follow the rows give the batch answer, promptly") {
  CHECK(fault_in(stream_of<shape::by_count, signal_panel>(), 100) == "");
  CHECK(fault_in(keyed_stream_of<shape::by_total, merging_panel>(), 100) == "");
  CHECK(fault_in(stream_of<shape::runs, signal_panel>(), 100) == "");
  CHECK(fault_in(stream_of<shape::episodes, engine_panel>(), 100) == "");
}

}  // namespace replay_test
