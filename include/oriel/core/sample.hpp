#pragma once

#include <oriel/core/missing.hpp>
#include <oriel/core/time.hpp>

namespace oriel::detail {

/// One point of a signal. Its value is missing only under `break_at_missing`.
template <class Value>
struct sample_at {
  ticks time = 0;
  maybe_t<Value> value{};
};

}  // namespace oriel::detail
