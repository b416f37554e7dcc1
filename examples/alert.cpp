// Raises an alert at three failures in ten minutes, and clears it when there are fewer.
#include <fmt/chrono.h>

#include <chrono>
#include <cstddef>
#include <oriel/oriel.hpp>

using namespace oriel;
using namespace std::chrono_literals;
using Time = std::chrono::minutes;

int main() {
  bool raised = false;
  const auto watch = [&](Time /*start*/, Time now, std::size_t failures) {
    if ((failures >= 3) == raised) return;
    raised = !raised;
    fmt::print("{:%R} {}: {} in the last ten minutes\n", now, raised ? "raised" : "cleared", failures);
  };

  // Without keep_empty, failures that all leave at once would never clear the alert.
  auto recent = make_stream<Time, int>(sliding(10min).keep_empty(), count());
  for (const Time failure : {2min, 5min, 9min, 11min, 40min, 40min, 40min}) recent.push(failure, 1, watch);

  // Silence pushes nothing, so a service calls this from a timer.
  recent.advance_to(1h, watch);
}
