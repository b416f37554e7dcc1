// error: a length is needed here, not a time point; give a duration
#include <chrono>
#include <oriel/window/session.hpp>

using namespace oriel;

auto misuse(std::chrono::sys_seconds time) { return session(time); }
