// error: lateness(...) comes first, before the window
#include <oriel/aggregator/count.hpp>
#include <oriel/live/stream.hpp>
#include <oriel/window/snapshot.hpp>

using namespace oriel;

auto misuse() { return make_stream<int, double>(snapshot(), lateness(2), count()); }
