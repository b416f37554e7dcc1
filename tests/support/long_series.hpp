#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "choices.hpp"
#include "oracle_numbers.hpp"

namespace trial {

/// Kinds of data, each hard for some algorithm.
enum class texture : std::uint8_t {
  noise,
  holes,
  ties,
  ramps,
  rare_extremes,
  offset,
  outages,
  extremes,
  near_ties,  // far-apart clusters, within which only the last bits differ
  huge,       // finite, but sums and differences overflow
  swings,     // the middle value jumps across most of the others
  subnormal,  // last, since the oracle cannot add these
};
inline constexpr std::size_t textures = 12;

inline double next_value(choices& draw, texture kind, std::size_t row, std::size_t size) {
  const double noise = static_cast<double>(draw.between(-1'000'000, 1'000'000)) / 7;
  const auto extreme = [&] {
    return draw.among(
        {oracle::infinity, -oracle::infinity, oracle::missing, 3e40, -7e22, 1.7e308, 1.7e308, -1.6e308});
  };
  switch (kind) {
    case texture::holes: return draw.one_in(7) ? oracle::missing : noise;
    case texture::ties: return draw.among({-1.0, -0.0, 0.0, 0.3, 0.3});
    case texture::ramps: return static_cast<double>(row < size / 2 ? row : size - row);
    case texture::rare_extremes: return draw.one_in((size / 4) + 1) ? extreme() : noise;
    case texture::offset: return 3e9 + static_cast<double>(draw.below(8));
    case texture::outages: return (row * 5 / size) % 2 == 1 ? oracle::missing : noise;
    case texture::extremes: return draw.one_in(9) ? extreme() : noise;
    case texture::near_ties:
      return draw.among({-1e9, 1.0, 1e9}) * (1 + (static_cast<double>(draw.below(40)) * oracle::epsilon));
    case texture::huge: return draw.among({1.7e308, 1.7e308, -1.6e308, noise});
    case texture::swings: return row < size * 3 / 5 ? noise : noise + (row % 2 == 0 ? 1e7 : -1e7);
    case texture::subnormal: return static_cast<double>(draw.between(-30, 30)) * oracle::tiniest;
    case texture::noise: break;
  }
  return noise;
}

inline std::vector<double> long_series(choices& draw, texture kind, std::size_t size) {
  std::vector<double> values(size);
  for (std::size_t row = 0; row < size; ++row) {
    values[row] = next_value(draw, kind, row, size);
  }
  return values;
}

/// Irregular, with ties and a few long gaps.
inline std::vector<oracle::ticks> long_clock(choices& draw, std::size_t size) {
  std::vector<oracle::ticks> instants(size);
  oracle::ticks now = -1000;
  for (oracle::ticks& time : instants) {
    now += draw.between(0, draw.one_in(3000) ? 5000 : 2);
    time = now;
  }
  return instants;
}

}  // namespace trial
