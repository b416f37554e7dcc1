#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <oriel/container/ring.hpp>
#include <oriel/container/storage.hpp>
#include <oriel/engine/plan.hpp>
#include <oriel/math/number.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// How a `sorted_array` holds a value: as itself, or as an unsigned integer in the same order.
template <class Value>
struct sort_key {
  using type = holder<Value>;
  ORIEL_DETAIL_INLINE static type of(const Value& value) { return {value}; }
  ORIEL_DETAIL_INLINE static const Value& value(const type& key) { return *key; }
  ORIEL_DETAIL_INLINE static bool less(const type& a, const type& b) { return *a < *b; }
};

template <amount Value>
  requires integer<plain_t<Value>> || binary_float<plain_t<Value>>
struct sort_key<Value> {
  using plain = plain_t<Value>;
  using type = std::make_unsigned_t<std::conditional_t<
      integer<plain>, plain, std::conditional_t<sizeof(plain) == 4, std::int32_t, std::int64_t>>>;

  ORIEL_DETAIL_INLINE static type of(const Value& value) {
    return static_cast<type>(turned(std::bit_cast<type>(detail::plain(value))) ^ sign);
  }
  ORIEL_DETAIL_INLINE static Value value(type key) {
    return Value(std::bit_cast<plain>(turned(static_cast<type>(key ^ sign))));
  }
  ORIEL_DETAIL_INLINE static bool less(type a, type b) { return a < b; }

 private:
  static constexpr type sign = std::is_signed_v<plain> ? highest<type> / 2 + 1 : 0;

  /// The bits of negative reals count the wrong way.
  ORIEL_DETAIL_INLINE static type turned(type bits) {
    if constexpr (integer<plain>) {
      return bits;
    } else {
      return bits ^ ((0 - (bits >> (8 * sizeof(type) - 1))) >> 1U);
    }
  }
};

/// The engine of aggregators that read ranks, for a frame of `Width` rows. O(w) a row, but with no pointers.
template <class Plan, std::size_t Width>
class sorted_array {
  using value_type = typename Plan::value_type;
  using keys = sort_key<value_type>;
  using key = typename keys::type;

  struct by_rank {
    const sorted_array* engine;

    [[nodiscard]] std::size_t size() const { return engine->size_; }
    decltype(auto) operator[](std::size_t rank) const { return keys::value(engine->keys_.data()[rank]); }
    [[nodiscard]] const value_type& last() const { return *engine->last_; }
    [[nodiscard]] std::size_t count_below(const value_type& value) const {
      return engine->count_while([&](std::size_t rank) { return (*this)[rank] < value; });
    }
    [[nodiscard]] std::size_t count_up_to(const value_type& value) const {
      return engine->count_while([&](std::size_t rank) { return !(value < (*this)[rank]); });
    }
  };

 public:
  /// Beyond it, the engines that take O(log w) are quicker.
  static constexpr std::size_t widest_on_heap = std::integral<key> ? 256 : 16;

  constexpr explicit sorted_array(const Plan& plan) : own_(plan.aggregator) {}

  ORIEL_DETAIL_INLINE void step(const Plan& /*plan*/, const auto& rows) {
    const auto& entering = rows.entering();
    const bool enters = !detail::is_missing(entering);
    const bool leaves = rows.leaves() && !detail::is_missing(rows.leaving());
    if (enters && !provides::fraction<typename Plan::aggregator_type>)
      last_.held = detail::value_of(entering);
    if constexpr (std::integral<key>) {
      if (rows.width <= widest_swept) {
        const key added = enters ? keys::of(detail::value_of(entering)) : highest<key>;
        sweep(leaves ? keys::of(detail::value_of(rows.leaving())) : highest<key>, added, rows.width);
        size_ = size_ + (enters ? 1 : 0) - (leaves ? 1 : 0);
        return;
      }
    }
    const std::size_t gap = leaves ? find(keys::of(detail::value_of(rows.leaving()))) : size_;
    if (enters) {
      fill(gap, keys::of(detail::value_of(entering)));
      if (!leaves) ++size_;
    } else if (leaves) {
      std::move(keys_.data() + gap + 1, keys_.data() + size_--, keys_.data() + gap);
    }
  }

  template <class Result>
  ORIEL_DETAIL_INLINE Result result(const Plan& plan, const auto& /*rows*/, const frame& /*window*/) {
    if (!plan.answers(size_)) [[unlikely]]
      return plan.template unanswered<Result>();
    return own_->select(by_rank{this});
  }

  constexpr void reserve(std::size_t /*rows*/, std::size_t width) {
    if (size_ > 0) return;
    keys_.grow_to(width);
    if constexpr (std::integral<key>) {
      for (std::size_t rank = 0; rank < width && width <= widest_swept; ++rank)
        keys_.data()[rank] = highest<key>;
    }
  }

 private:
  static constexpr std::size_t widest_swept = 40;

  /// Exchanges two keys in one pass with no branch.
  ORIEL_DETAIL_INLINE void sweep(key leaving, key entering, std::size_t width) {
    key* const sorted = keys_.data();
    key here = sorted[0];
    key carried = entering;
    ORIEL_DETAIL_UNROLL
    for (std::size_t rank = 0; rank + 1 < width; ++rank) {
      const key next = sorted[rank + 1];
      const key kept = here < leaving ? here : next;
      sorted[rank] = lesser(kept, carried);
      carried = larger(kept, entering);
      here = next;
    }
    sorted[width - 1] = carried;
  }

  /// A binary search of the ranks, whose steps do not depend on the keys.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t count_while(auto holds) const {
    if (size_ == 0) return 0;
    std::size_t first = 0;
    for (std::size_t left = size_; left > 1; left -= left / 2)
      first += holds(first + left / 2) ? left / 2 : 0;
    return first + (holds(first) ? 1 : 0);
  }

  /// Equal keys stand in their order of arrival, so the first is the one that leaves.
  [[nodiscard]] ORIEL_DETAIL_INLINE std::size_t find(const key& leaving) const {
    return lesser(count_while([&](std::size_t rank) { return keys::less(keys_.data()[rank], leaving); }),
                  size_ - 1);
  }

  /// Moves the gap to where `entering` belongs.
  ORIEL_DETAIL_INLINE void fill(std::size_t gap, key entering) {
    key* const sorted = keys_.data();
    const std::size_t place =
        count_while([&](std::size_t rank) { return !keys::less(entering, sorted[rank]); });
    if (place > gap) {
      *std::move(sorted + gap + 1, sorted + place, sorted + gap) = std::move(entering);
    } else {
      std::move_backward(sorted + place, sorted + gap, sorted + gap + 1);
      sorted[place] = std::move(entering);
    }
  }

  storage<key, Width> keys_;  // the greatest key stands wherever a narrow frame has no value
  std::uint32_t size_ = 0;
  holder<value_type> last_;
  assignable<typename Plan::aggregator_type> own_;
};

}  // namespace oriel::detail
