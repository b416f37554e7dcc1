// Sums of floating-point values with no rounding at all: a long integer, as in Kulisch's accumulator.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <oriel/core/integer.hpp>
#include <oriel/core/missing.hpp>
#include <oriel/math/exact_run.hpp>
#include <oriel/math/leading_bits.hpp>
#include <oriel/math/total.hpp>

namespace oriel::detail {

/// Has room for 2^64 of any `Real`s, but stores and copies only the words in use: two or three for most data.
/// A `Plain` one copies them all, and so is trivially copyable.
template <binary_float Real, bool Plain = false>
class exact_total {
 public:
  constexpr exact_total()
    requires Plain
      : words_{} {}
  exact_total(const exact_total& other)
    requires Plain
  = default;
  exact_total& operator=(const exact_total& other)
    requires Plain
  = default;

  exact_total()
    requires(!Plain)
  {
    std::memset(words_.data(), 0, usual_bytes);
  }
  ORIEL_DETAIL_INLINE exact_total(const exact_total& other)
    requires(!Plain)
  {
    copy(other);
  }
  ORIEL_DETAIL_INLINE exact_total& operator=(const exact_total& other)
    requires(!Plain)
  {
    if (this != &other) copy(other);
    return *this;
  }
  ~exact_total() = default;

  /// `value` is a `Real`, and is not missing.
  ORIEL_DETAIL_INLINE static exact_total of(const double& value) {
    const std::uint64_t bits = float_bits<double>::of(value);
    if (!is_finite(value)) [[unlikely]] {
      exact_total infinite;
      infinite.infinities_ = bits >> 63U == 0 ? plus_infinity : minus_infinity;
      return infinite;
    }
    exact_total total;
    if (bits << 1U == 0) return total;
    constexpr std::uint64_t leading_one = std::uint64_t{1} << 52U;
    const int stored = exponent_field(bits);
    const int exponent = larger(stored, 1) - exponent_bias;
    const auto size = static_cast<std::int64_t>((bits & (leading_one - 1)) | (stored == 0 ? 0 : leading_one));
    const std::int64_t negative = static_cast<std::int64_t>(bits) >> 63;
    const integer_total units = widened((size ^ negative) - negative, exponent & 63);
    total.words_[0] = units.low;
    total.words_[1] = static_cast<std::uint64_t>(units.high);
    total.first_ = exponent >> 6;
    total.size_ = 2;
    return total;
  }

  /// `units` x 2^exponent.
  static exact_total of(const integer_total& units, int exponent = 0) {
    const int shift = exponent & 63;
    const integer_total upper = widened(units.high, shift);
    exact_total total;
    total.words_[0] = units.low << shift;
    total.words_[1] = upper.low | units.low >> 1U >> (63 - shift);
    total.words_[2] = static_cast<std::uint64_t>(upper.high);
    total.first_ = exponent >> 6;
    total.size_ = units.low == 0 && units.high == 0 ? 0 : 3;
    return total;
  }

  /// Rows `[first, last)`, unless one is missing.
  static std::optional<exact_total> of_run(const auto rows, std::size_t first, std::size_t last) {
    exact_total total;
    while (first < last) {
      const std::size_t end = first + lesser(last - first, most_rows_in_run);
      while (first + 1 < end && float_bits<double>::magnitude(rows.cell(first)) == 0) ++first;
      usual_total usual(rows.cell(first), 64 * first_place);
      for (; first < end; ++first) {
        rows.prefetch_ahead(first);
        const double value = rows.cell(first);
        if (usual.add(value) || float_bits<double>::magnitude(value) == 0) [[likely]]
          continue;
        if (is_missing(value)) return std::nullopt;
        total = long_sum(total, of(value));
      }
      total = long_sum(total, of(usual.units(), usual.exponent()));
    }
    return total;
  }

  friend exact_total operator+(const exact_total& a, const exact_total& b) {
    if (a.size_ != 2 || b.size_ != 2 || a.first_ != b.first_ || !a.has_spare_bit() || !b.has_spare_bit())
      return long_sum(a, b);
    return short_sum(a, b);
  }

  /// The total over `divisor`, rounded once, to the nearest and on a tie to even.
  template <binary_float Result>
  [[nodiscard]] Result divided_by(std::uint64_t divisor) const {
    using bits = float_bits<Result>;
    if (infinities_ == (plus_infinity | minus_infinity)) return missing<Result>();
    if (infinities_ != 0)
      return bits::opaque(bits::infinity | (infinities_ == plus_infinity ? 0 : bits::sign));
    const std::uint64_t negative = sign();
    const int lowest_set = lowest_set_place();
    if (lowest_set == end()) return 0;
    // Negating turns over every bit above the lowest that is set.
    const auto magnitude = [&](int place) -> std::uint64_t {
      if (place < lowest_set) return 0;
      return (word(place, negative) ^ negative) - (place == lowest_set ? negative : 0);
    };
    int top = end() - 1;
    while (magnitude(top) == 0) --top;
    const int blank = std::countl_zero(magnitude(top));
    const auto shifted = [&](int place) {
      return magnitude(place) << blank | magnitude(place - 1) >> 1U >> (63 - blank);
    };
    leading_bits leading{shifted(top), shifted(top - 1), 64 * top - blank,
                         lowest_set < top - 2 || magnitude(top - 2) << blank != 0};
    const auto rounded = leading.rounded_quotient<Result>(larger(divisor & highest<std::int64_t>, 1));
    return bits::opaque(static_cast<typename bits::type>(rounded | (negative & bits::sign)));
  }

  /// The infinities, the lowest word's place, the number of words, and the words: as few as hold the total.
  template <class Archive>
  void serialize(Archive& archive) {
    exact_total stored;
    stored.words_.fill(0);
    stored = trimmed();
    archive(stored.infinities_, stored.first_, stored.size_);
    if constexpr (Archive::loading) {
      archive.expect(stored.infinities_ <= (plus_infinity | minus_infinity) && stored.first_ >= first_place &&
                     stored.first_ < end_place && stored.size_ >= 0 &&
                     stored.size_ <= end_place - stored.first_);
    }
    for (int index = 0; index < stored.size_; ++index) archive(stored.at(index));
    if constexpr (Archive::loading) *this = stored;
  }

 private:
  // The word in place p counts units of 2^(64 p).
  static constexpr int first_place = std::same_as<Real, float> ? -4 : -17;
  static constexpr int end_place = std::same_as<Real, float> ? 4 : 18;
  static constexpr int usual_size = 4;
  static constexpr std::size_t usual_bytes = usual_size * sizeof(std::uint64_t);
  static constexpr std::uint32_t plus_infinity = 1;
  static constexpr std::uint32_t minus_infinity = 2;

  /// Of two words: whether they could hold twice as much.
  [[nodiscard]] bool has_spare_bit() const { return (at(1) ^ at(1) << 1U) >> 63U == 0; }

  /// Of two words each, in the same places, as most totals of like values are.
  static exact_total short_sum(const exact_total& a, const exact_total& b) {
    exact_total sum;
    sum.first_ = a.first_;
    sum.size_ = 2;
    sum.infinities_ = a.infinities_ | b.infinities_;
    sum.at(0) = a.at(0) + b.at(0);
    sum.at(1) = a.at(1) + b.at(1) + (sum.at(0) < a.at(0) ? 1U : 0U);
    return sum;
  }

  ORIEL_DETAIL_NOINLINE static exact_total long_sum(const exact_total& a, const exact_total& b) {
    exact_total sum;
    sum.infinities_ = a.infinities_ | b.infinities_;
    sum.first_ = a.size_ == 0 ? b.first_ : b.size_ == 0 ? a.first_ : lesser(a.first_, b.first_);
    const int end = larger(a.size_ == 0 ? sum.first_ : a.end(), b.size_ == 0 ? sum.first_ : b.end());
    const std::uint64_t a_sign = a.sign();
    const std::uint64_t b_sign = b.sign();
    std::uint64_t carry = 0;
    for (int place = sum.first_; place < end; ++place) {
      const std::uint64_t carried = a.word(place, a_sign) + carry;
      const std::uint64_t added = carried + b.word(place, b_sign);
      carry = (carried < carry ? 1U : 0U) + (added < carried ? 1U : 0U);
      sum.at(sum.size_++) = added;
    }
    if (const std::uint64_t top = a_sign + b_sign + carry; top != sum.sign() && end < end_place)
      sum.at(sum.size_++) = top;
    return sum;
  }

  std::uint64_t& at(int index) { return words_[static_cast<std::size_t>(index)]; }
  [[nodiscard]] std::uint64_t at(int index) const { return words_[static_cast<std::size_t>(index)]; }
  [[nodiscard]] int end() const { return first_ + size_; }

  /// What stands in all the places above the words: 0, or all ones.
  [[nodiscard]] std::uint64_t sign() const { return size_ == 0 ? 0 : 0 - (at(size_ - 1) >> 63U); }

  [[nodiscard]] std::uint64_t word(int place, std::uint64_t above) const {
    return place < first_ ? 0 : place < end() ? at(place - first_) : above;
  }

  [[nodiscard]] int lowest_set_place() const {
    int place = first_;
    while (place < end() && at(place - first_) == 0) ++place;
    return place;
  }

  [[nodiscard]] exact_total trimmed() const {
    exact_total fewest;
    fewest.infinities_ = infinities_;
    for (int place = fewest.first_ = lowest_set_place(); place < end(); ++place)
      fewest.at(fewest.size_++) = at(place - first_);
    while (fewest.size_ > 1 && fewest.at(fewest.size_ - 1) == 0 - (fewest.at(fewest.size_ - 2) >> 63U))
      --fewest.size_;
    if (fewest.size_ == 0) fewest.first_ = 0;
    return fewest;
  }

  ORIEL_DETAIL_INLINE void copy(const exact_total& other) {
    first_ = other.first_;
    size_ = other.size_;
    infinities_ = other.infinities_;
    for (int index = 0; index < usual_size; ++index) at(index) = other.at(index);
    for (int index = usual_size; index < size_; ++index) at(index) = other.at(index);
  }

  std::int32_t first_ = 0;  // the place of words_[0]
  std::int32_t size_ = 0;
  std::uint32_t infinities_ = 0;
  std::array<std::uint64_t, std::size_t{end_place - first_place}> words_;  // two's complement, lowest first
};

}  // namespace oriel::detail
