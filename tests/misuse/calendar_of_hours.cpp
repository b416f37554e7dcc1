// error: a calendar counts days, weeks, months or years; use tumbling(...) for other lengths
#include <chrono>
#include <oriel/window/calendar.hpp>

using namespace oriel;

auto misuse() { return calendar(std::chrono::hours{6}); }
