// error: time weighting takes fill_forward or linear
#include <oriel/aggregator/time_weighted.hpp>

using namespace oriel;

auto misuse() { return time_weighted_avg(nearest); }
