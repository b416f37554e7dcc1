#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/core/projection.hpp>
#include <ranges>
#include <vector>

namespace oriel {

struct sample_result {
  std::vector<std::size_t> indices;  ///< ascending
  double weight = 1;                 ///< how many rows each picked row stands for
};

namespace detail {

/// Decides by position alone, and never reads a row. Each `pick` is a template, so that files which do not
/// use it need not compile it.
template <class Sampler>
concept position_sampler = requires(const Sampler& sampler) { sampler.pick(std::size_t{}, std::uint64_t{}); };

/// `salt` is mixed into the seed: 0 for `sample`, the window's start for `sampled`.
template <class Sampler, class Rows, class FieldOf = std::identity>
sample_result pick(const Sampler& sampler, Rows&& rows, std::uint64_t salt, FieldOf field_of = {}) {
  if constexpr (position_sampler<Sampler>) {
    return sampler.pick(static_cast<std::size_t>(std::ranges::size(rows)), salt);
  } else if constexpr (requires { sampler.projection; }) {
    return detail::pick(sampler.inner, rows, salt,
                        [&](const auto& row) { return detail::project(sampler.projection, field_of(row)); });
  } else {
    sample_result picked{{}, sampler.weight()};
    const auto keeps = sampler.test(salt);
    std::size_t index = 0;
    for (const std::ranges::range_value_t<Rows>& row : rows) {
      if (keeps(field_of(row))) picked.indices.push_back(index);
      ++index;
    }
    return picked;
  }
}

/// The weight of a sample of fixed size.
inline double rows_per_pick(std::size_t rows, std::size_t picked) {
  return picked == 0 ? 1 : static_cast<double>(rows) / static_cast<double>(picked);
}

}  // namespace detail

/// Picks rows of any sized range. Missing values count as rows.
///
///     auto picked = sample(values, sampling::uniform(0.01, seed));
template <std::ranges::sized_range Rows, class Sampler>
[[nodiscard]] sample_result sample(Rows&& rows, const Sampler& sampler) {
  return detail::pick(sampler, rows, 0);
}

}  // namespace oriel
