// error: months and years have no fixed length; use calendar(...)
#include <chrono>
#include <oriel/window/range.hpp>

using namespace oriel;

auto misuse() { return range::trailing(std::chrono::years{1}); }
