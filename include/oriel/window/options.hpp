// The words and options that several policies share.
#pragma once

#include <cstddef>
#include <oriel/core/integer.hpp>

namespace oriel {

/// Which ends of a window hold the rows that lie exactly on them.
enum class side { left, right, both, none };

namespace detail {

struct unbounded_t {
  explicit unbounded_t() = default;
};

template <class Policy>
class with_min_rows {
 public:
  /// Drops the windows that have fewer rows. Rows with missing values count.
  [[nodiscard]] constexpr Policy min_rows(integer auto count) const {
    Policy changed = static_cast<const Policy&>(*this);
    changed.fewest_rows_ = count_of(count, "min_rows");
    return changed;
  }

 private:
  friend Policy;
  with_min_rows() = default;

  std::size_t fewest_rows_ = 0;
};

}  // namespace detail

/// In place of a frame's offset: as far as the rows go.
inline constexpr detail::unbounded_t unbounded{};

}  // namespace oriel
