// error: months and years have no fixed length; use calendar(...)
#include <chrono>
#include <oriel/window/hopping.hpp>

using namespace oriel;

auto misuse() { return tumbling(std::chrono::months{1}); }
