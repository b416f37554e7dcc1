// Samplers that need no seed.
#pragma once

#include <cstddef>
#include <numeric>
#include <oriel/core/integer.hpp>
#include <oriel/sampling/sample.hpp>

namespace oriel {
namespace detail {

struct modulus_sampler {
  std::size_t step;

  void describe(auto& words) const { words("modulus", step); }

  [[nodiscard]] sample_result pick(std::size_t rows, integer auto /*salt*/) const {
    sample_result picked{std::vector<std::size_t>(rows / step), static_cast<double>(step)};
    for (std::size_t index = 0; index < picked.indices.size(); ++index)
      picked.indices[index] = (index + 1) * step - 1;
    return picked;
  }
};

struct head_sampler {
  std::size_t count;

  void describe(auto& words) const { words("head", count); }

  [[nodiscard]] sample_result pick(std::size_t rows, integer auto /*salt*/) const {
    sample_result picked{std::vector<std::size_t>(lesser(rows, count)),
                         rows_per_pick(rows, lesser(rows, count))};
    std::iota(picked.indices.begin(), picked.indices.end(), std::size_t{0});
    return picked;
  }
};

}  // namespace detail

namespace sampling {

/// Rows whose 1-based number is a multiple of `step`. It aliases on periodic data.
[[nodiscard]] constexpr detail::modulus_sampler modulus(detail::integer auto step) {
  detail::require(step > 0, "a modulus must be positive, but is ", step);
  return {detail::saturate_to<std::size_t>(step)};
}

/// The first `count` rows. It is biased on sorted data.
[[nodiscard]] constexpr detail::head_sampler head(detail::integer auto count) {
  return {detail::count_of(count, "a sample's size")};
}

}  // namespace sampling
}  // namespace oriel
