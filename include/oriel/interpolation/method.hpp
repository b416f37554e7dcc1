// The five interpolations and their options. Each turns samples into one signal over all time.
#pragma once

#include <optional>
#include <oriel/core/length.hpp>

namespace oriel {

/// What the signal is outside the samples. A slope is never extrapolated.
enum class edge {
  hold_last,  ///< undefined before the first sample, flat after the last
  hold,       ///< flat on both sides
  missing,    ///< undefined on both sides
};

namespace detail {

enum class rule { forward, backward, nearest, linear, larger };

struct signal_options {
  std::optional<quantity> max_gap;
  edge outside = edge::hold_last;
  bool breaks = false;
};

template <rule Rule>
class interpolation {
 public:
  /// The farthest that a sample reaches; for `linear` and `max_neighbor`, the widest gap that is bridged.
  template <class Length>
  [[nodiscard]] constexpr interpolation max_gap(Length gap) const {
    interpolation changed = *this;
    changed.options_.max_gap = std::optional(length_of(gap));
    require_not_negative(length_of(gap), "max_gap");
    return changed;
  }

  [[nodiscard]] constexpr interpolation outside(edge ends) const {
    interpolation changed = *this;
    changed.options_.outside = ends;
    return changed;
  }

  /// Keeps missing samples in place of skipping them; whatever would use one is undefined.
  [[nodiscard]] constexpr interpolation break_at_missing() const {
    interpolation changed = *this;
    changed.options_.breaks = true;
    return changed;
  }

  friend constexpr const signal_options& options_of(const interpolation& method) { return method.options_; }

 private:
  signal_options options_;
};

}  // namespace detail

/// The sample before.
inline constexpr detail::interpolation<detail::rule::forward> fill_forward{};
/// The sample after.
inline constexpr detail::interpolation<detail::rule::backward> fill_backward{};
/// The nearer sample; the earlier on a tie.
inline constexpr detail::interpolation<detail::rule::nearest> nearest{};
/// The line through the samples before and after.
inline constexpr detail::interpolation<detail::rule::linear> linear{};
/// The larger of the samples before and after.
inline constexpr detail::interpolation<detail::rule::larger> max_neighbor{};

}  // namespace oriel
