#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <oriel/core/integer.hpp>
#include <oriel/sampling/random.hpp>
#include <oriel/sampling/sample.hpp>

namespace oriel {
namespace detail {

/// Each row has a random 64-bit number, and is picked if that is below the threshold. 64 rows are
/// compared at once, a bit of each per word from the top bit down; each word settles half of those
/// still tied, so about eight words decide all 64.
struct uniform_sampler {
  chance share;
  std::uint64_t seed;

  void describe(auto& words) const { words("uniform", share, seed); }

  [[nodiscard]] sample_result pick(std::size_t rows, integer auto salt) const {
    constexpr std::size_t group_size = 64;
    sample_result picked{{}, share.weight};
    const std::uint64_t key = absorb(mix(seed), salt);
    for (std::size_t group = 0; group < rows / group_size + 1; ++group) {
      for (std::uint64_t chosen = choose(random_bits(absorb(key, group))); chosen != 0;
           chosen &= chosen - 1) {
        const std::size_t row = group * group_size + static_cast<std::size_t>(std::countr_zero(chosen));
        if (row < rows) picked.indices.push_back(row);
      }
    }
    return picked;
  }

  [[nodiscard]] std::uint64_t choose(random_bits draw) const {
    std::uint64_t tied = ~std::uint64_t{0};
    if (share.certain) return tied;
    std::uint64_t below = 0;
    for (std::uint64_t rest = share.threshold; tied != 0 && rest != 0;) {
      // Words drawn after all are settled change nothing, and spare a branch that cannot be predicted.
      for (int word = 0; word < 5; ++word, rest <<= 1U) {
        const std::uint64_t threshold_bit = 0 - (rest >> 63U);
        const std::uint64_t differs = draw() ^ threshold_bit;
        below |= tied & differs & threshold_bit;
        tied &= ~differs;
      }
    }
    return below;
  }
};

}  // namespace detail

namespace sampling {

/// Each row with chance `share`, decided by the seed and the row's position alone.
[[nodiscard]] inline detail::uniform_sampler uniform(const double& share, std::uint64_t seed) {
  return {detail::chance(share), seed};
}

}  // namespace sampling
}  // namespace oriel
