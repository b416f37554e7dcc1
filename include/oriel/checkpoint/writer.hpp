#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <oriel/checkpoint/archive.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel::detail {

/// Appends to a vector of bytes, in the encodings of docs/checkpoint_format.md.
template <bool Strict>
class writer : public archive_base<writer<Strict>, Strict> {
 public:
  static constexpr bool loading = false;
  static constexpr bool describing = false;

  explicit writer(std::vector<std::byte> start = {}) : bytes_(std::move(start)), used_(bytes_.size()) {}

  std::vector<std::byte> take() && {
    bytes_.resize(used_);
    return std::move(bytes_);
  }

  template <plain_number T>
  ORIEL_DETAIL_INLINE void number(const T& value) {
    if constexpr (one_byte<T>) {
      fixed<1>(static_cast<unsigned char>(value));
    } else if constexpr (binary_float<T>) {
      // Processors differ in which NaN they make.
      fixed<sizeof(T)>(detail::is_missing(value) ? float_bits<T>::quiet_nan : float_bits<T>::of(value));
    } else if constexpr (std::floating_point<T>) {
      long_real(value);
    } else if constexpr (std::is_signed_v<T> && !std::same_as<T, wchar_t>) {
      const auto bits = static_cast<std::uint64_t>(std::int64_t{value});
      varying((bits << 1U) ^ (0 - (bits >> 63U)));
    } else {
      varying(static_cast<std::make_unsigned_t<T>>(value));
    }
  }

  std::size_t length(std::size_t count) {
    varying(count);
    return count;
  }

  /// It takes at least one byte, so that a length can be checked against the bytes that are left.
  ORIEL_DETAIL_INLINE void element(const auto&... parts) {
    require(++depth_ < too_deep, "a state whose containers are nested ", too_deep, " deep cannot be saved");
    const std::size_t before = used_;
    (*this)(parts...);
    if (used_ == before) fixed<1>(0);
    --depth_;
  }

  /// Puts the length of what `write` writes before it, so that a reader can pass over that.
  void part(auto write) {
    const std::size_t start = used_;
    write();
    prefix_length(start);
  }

  /// One of a run of parts, with one for each aggregator. `end_parts` follows the last.
  bool part_of(std::size_t /*aggregator*/, auto write) {
    part(write);
    return true;
  }
  static void end_parts() {}

  template <class Container>
  void elements(const Container& items) {
    length(items.size());
    if constexpr (requires { typename Container::hasher; }) {
      // The order of a hash table differs between platforms.
      std::vector<std::vector<std::byte>> sorted;
      for (const auto& item : items) {
        writer one;
        one.depth_ = depth_;
        one.element(item);
        sorted.push_back(std::move(one).take());
      }
      std::sort(sorted.begin(), sorted.end());
      for (const auto& encoded : sorted) {
        for (const std::byte each : encoded) fixed<1>(static_cast<std::uint64_t>(each));
      }
    } else {
      for (const typename Container::value_type& item : items) element(item);
    }
  }

  ORIEL_DETAIL_INLINE static void group(const char* /*opening*/, const char* /*closing*/, auto parts) {
    parts();
  }

 private:
  static constexpr std::size_t longest_number = 10;

  ORIEL_DETAIL_INLINE std::byte* next() {
    if (bytes_.size() - used_ < longest_number) [[unlikely]]
      grow();
    return bytes_.data() + used_;
  }

  ORIEL_DETAIL_NOINLINE void prefix_length(std::size_t start) {
    const std::size_t length = used_ - start;
    varying(length);
    std::array<std::byte, longest_number> digits{};
    std::byte* const first = bytes_.data() + start;
    const std::size_t count = used_ - start - length;
    std::memcpy(digits.data(), first + length, count);
    std::memmove(first + count, first, length);
    std::memcpy(first, digits.data(), count);
  }

  /// A little at a time, so that the zeros are overwritten while they are in cache.
  ORIEL_DETAIL_NOINLINE void grow() {
    bytes_.resize(used_ + longest_number + lesser<std::size_t>(used_, 16'384));
  }

  template <std::size_t Count>
  ORIEL_DETAIL_INLINE void fixed(std::uint64_t bits) {
    [bits, at = next()]<std::size_t... I>(std::index_sequence<I...>) {
      ((at[I] = static_cast<std::byte>(bits >> (8 * I))), ...);
    }(std::make_index_sequence<Count>{});
    used_ += Count;
  }

  ORIEL_DETAIL_NOINLINE void varying(std::uint64_t bits) {
    std::byte* const at = next();
    std::size_t count = 0;
    for (; bits >= 0x80; bits >>= 7U) at[count++] = static_cast<std::byte>(bits | 0x80U);
    at[count] = static_cast<std::byte>(bits);
    used_ += count + 1;
  }

  /// Its layout differs between platforms, so it is a power of two times the sum of three doubles.
  void long_real(long double value) {
    int exponent = 0;
    long double rest = std::frexp(value, &exponent);
    if (!is_finite(static_cast<double>(rest))) exponent = 0;  // frexp leaves it unspecified
    number(exponent);
    for (int part = 0; part < 3; ++part) {
      const auto rounded = static_cast<double>(rest);
      number(rounded);
      rest = is_finite(rounded) ? rest - rounded : 0;
    }
  }

  std::vector<std::byte> bytes_;
  std::size_t depth_ = 0;
  std::size_t used_;
};

}  // namespace oriel::detail
