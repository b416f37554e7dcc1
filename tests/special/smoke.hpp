#pragma once

#include <bit>
#include <cstdint>
#include <iostream>
#include <vector>

// Data for the programs that are built with unusual flags. Their functions are static, so that each
// translation unit runs the code that it compiled itself.
namespace smoke {

// Made and recognised by their bits, since -ffast-math assumes that there is no NaN.
static double missing() {
  const volatile std::uint64_t bits = 0x7ff8'0000'0000'0000U;
  return std::bit_cast<double>(std::uint64_t{bits});
}

static bool is_missing(double value) {
  const volatile auto bits = std::bit_cast<std::uint64_t>(value);
  return (bits << 1U) > 0xffe0'0000'0000'0000U;
}

static bool is_about(double value, double wanted) {
  return !is_missing(value) && value > wanted - 1e-6 && value < wanted + 1e-6;
}

/// Each value is its row's number, and every odd row is missing.
struct ramp {
  std::vector<std::int64_t> times;
  std::vector<double> values;

  ramp() {
    for (std::int64_t row = 0; row < 20'000; ++row) {
      times.push_back(row);
      values.push_back(row % 2 == 1 ? missing() : static_cast<double>(row));
    }
  }
};

/// 1 if the check failed, which it then names.
static int failed(bool holds, const char* name) {
  if (!holds) std::cerr << "failed: " << name << '\n';
  return holds ? 0 : 1;
}

}  // namespace smoke
