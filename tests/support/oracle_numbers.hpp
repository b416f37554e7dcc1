#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

/// Slow, obvious answers to compare the library with. Nothing in this namespace includes oriel.
namespace oracle {

using ticks = std::int64_t;

/// Holds any sum or difference of times, so the oracle never has to think about overflow.
__extension__ using wide = __int128;

inline constexpr ticks earliest = std::numeric_limits<ticks>::min();
inline constexpr ticks latest = std::numeric_limits<ticks>::max();
inline constexpr wide forever = wide{1} << 100U;

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double epsilon = std::numeric_limits<double>::epsilon();
inline constexpr double tiniest = std::numeric_limits<double>::denorm_min();

/// Beyond this, a product of two values or of a value and a time may overflow.
inline constexpr double vast = 1e200;

inline bool fits(wide time) { return earliest <= time && time <= latest; }
inline ticks cut(wide time) { return static_cast<ticks>(std::clamp<wide>(time, earliest, latest)); }
inline wide round_down(wide time, wide step) { return time - (((time % step) + step) % step); }
inline wide round_up(wide time, wide step) { return -round_down(-time, step); }

/// One series in time order; NaN is missing.
struct samples {
  std::vector<ticks> times;
  std::vector<double> values;
};

/// The results that count as right: an interval, a missing value, or both.
struct answer {
  double low = missing;
  double high = missing;
  bool may_be_missing = true;

  [[nodiscard]] bool admits(double result) const {
    return std::isnan(result) ? may_be_missing : low <= result && result <= high;
  }
  [[nodiscard]] bool admits(float result) const {
    return std::isnan(result) ? may_be_missing
                              : static_cast<float>(low) <= result && result <= static_cast<float>(high);
  }
};

inline answer exactly(double value) { return {value, value, std::isnan(value)}; }

inline answer about(double value, double error) {
  if (!std::isfinite(value)) {
    return exactly(value);
  }
  constexpr double largest = std::numeric_limits<double>::max();
  return {std::max(value - error, -largest), std::min(value + error, largest), false};
}

/// For inputs on which the library promises nothing.
inline answer anything() { return {-infinity, infinity, true}; }

/// The point `share` of the way from `a` to `b`.
inline double blend(double a, double b, double share) {
  if (share == 0 || a == b) {
    return a;
  }
  return std::isinf(a) || std::isinf(b) ? a + b : (a * (1 - share)) + (b * share);
}

}  // namespace oracle
