// error: a sink takes the key if there is one, then a window
#include <oriel/aggregator/sum.hpp>
#include <oriel/live/stream.hpp>
#include <oriel/window/snapshot.hpp>

using namespace oriel;

auto misuse() {
  return make_stream<int, double>(snapshot(), sum()).push(1, 2.0, [](double /*total*/) {});
}
