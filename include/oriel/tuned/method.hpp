#pragma once

namespace oriel::detail::tuned {

/// How a run of frames was computed. With `declined` it was not, and is left to the general engine.
enum class method {
  declined,
  networks,
  ranks,
  afresh,
  growing_heaps,
  vector_scan,
  masked_scan,
  growing_sum,
  split_sums,
  split_states,
  growing_state,
};

}  // namespace oriel::detail::tuned
