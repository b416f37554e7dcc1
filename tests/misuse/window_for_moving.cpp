// error: make_moving takes a rows:: or range:: frame; for a window, use make_stream
#include <oriel/aggregator/count.hpp>
#include <oriel/live/make_moving.hpp>
#include <oriel/window/hopping.hpp>

using namespace oriel;

auto misuse() { return make_moving<int, double>(tumbling(5), count()); }
