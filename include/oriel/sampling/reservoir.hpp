#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <oriel/core/integer.hpp>
#include <oriel/sampling/random.hpp>
#include <oriel/sampling/sample.hpp>
#include <utility>
#include <vector>

namespace oriel {
namespace detail {

/// Draws rows until enough distinct ones have come, which favours no subset. For more than half of
/// the rows it draws the ones to leave out.
struct reservoir_sampler {
  std::size_t count;
  std::uint64_t seed;

  void describe(auto& words) const { words("reservoir", count, seed); }

  [[nodiscard]] sample_result pick(std::size_t rows, integer auto salt) const {
    const std::size_t wanted = lesser(count, rows);
    const bool draws_the_rest = wanted > rows / 2;
    std::vector<std::size_t> drawn = distinct(draws_the_rest ? rows - wanted : wanted, rows, salt);
    sample_result picked{{}, rows_per_pick(rows, wanted)};
    if (!draws_the_rest) {
      picked.indices = std::move(drawn);
      return picked;
    }
    picked.indices.reserve(wanted);
    for (std::size_t row = 0, passed = 0; row < rows; ++row) {
      if (passed < drawn.size() && drawn[passed] == row) {
        ++passed;
      } else {
        picked.indices.push_back(row);
      }
    }
    return picked;
  }

  [[nodiscard]] std::vector<std::size_t> distinct(std::size_t wanted, std::size_t rows,
                                                  integer auto salt) const {
    random_bits draw(absorb(mix(seed), salt));
    std::vector<std::size_t> drawn;
    std::vector<std::size_t> fresh;
    while (drawn.size() < wanted) {
      fresh.resize(wanted - drawn.size());
      for (std::size_t& row : fresh) row = static_cast<std::size_t>(draw.below(rows));
      std::sort(fresh.begin(), fresh.end());
      // Not inplace_merge, which Clang reports as deprecated inside libstdc++ 12.
      const std::vector<std::size_t> kept = std::exchange(drawn, std::vector<std::size_t>(wanted));
      std::merge(kept.begin(), kept.end(), fresh.begin(), fresh.end(), drawn.begin());
      drawn.erase(std::unique(drawn.begin(), drawn.end()), drawn.end());
    }
    return drawn;
  }
};

}  // namespace detail

namespace sampling {

/// Exactly `count` rows, or all if there are fewer; every subset is equally likely.
[[nodiscard]] constexpr detail::reservoir_sampler reservoir(detail::integer auto count, std::uint64_t seed) {
  return {detail::count_of(count, "a sample's size"), seed};
}

}  // namespace sampling
}  // namespace oriel
