#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <oriel/checkpoint/archive.hpp>
#include <oriel/checkpoint/matching.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Reads what `writer` wrote, and trusts none of it.
template <bool Strict>
class reader : public archive_base<reader<Strict>, Strict> {
 public:
  static constexpr bool loading = true;
  static constexpr bool describing = false;

  explicit reader(payload stored)
      : archive_base<reader, Strict>(stored.format),
        next_(stored.bytes.data()),
        end_(next_ + stored.bytes.size()),
        stored_(stored) {}

  [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - next_); }

  template <plain_number T>
  ORIEL_DETAIL_INLINE void number(T& value) {
    if constexpr (one_byte<T> && !std::same_as<T, bool>) {
      if (this->format() != format_version::one) return void(value = static_cast<T>(fixed<1>()));
    }
    if constexpr (std::same_as<T, bool> || std::same_as<T, char>) {
      const std::uint64_t bits = fixed<1>();
      this->expect(std::same_as<T, char> || bits <= 1);
      value = static_cast<T>(bits);
    } else if constexpr (binary_float<T>) {
      const auto bits = static_cast<typename float_bits<T>::type>(fixed<sizeof(T)>());
      std::memcpy(&value, &bits, sizeof value);
    } else if constexpr (std::floating_point<T>) {
      int exponent = 0;
      double high = 0;
      double middle = 0;
      double low = 0;
      (*this)(exponent, high, middle, low);
      value = high == 0 ? high : std::ldexp((static_cast<T>(low) + middle) + high, exponent);
    } else if constexpr (std::is_signed_v<T> && !std::same_as<T, wchar_t>) {
      const std::uint64_t bits = varying();
      const auto wide = static_cast<std::int64_t>((bits >> 1U) ^ (0 - (bits & 1U)));
      value = static_cast<T>(wide);
      require_fit(value == wide);
    } else {
      const std::uint64_t wide = varying();
      value = static_cast<T>(wide);
      require_fit(static_cast<std::make_unsigned_t<T>>(value) == wide);
    }
  }

  /// Each element takes at least one byte.
  std::size_t length(std::size_t /*written*/) {
    const std::uint64_t count = varying();
    require_left(count);
    return static_cast<std::size_t>(count);
  }

  ORIEL_DETAIL_INLINE void element(auto&... parts) {
    require(++depth_ < too_deep, "this checkpoint is damaged: its containers are nested ", too_deep, " deep");
    const std::byte* const before = next_;
    (*this)(parts...);
    if (next_ == before) fixed<1>();
    --depth_;
  }

  /// Reads what `writer::part` wrote. `read` must take all of it.
  void part(auto read) {
    const std::size_t size = length(0);
    const std::byte* const end = std::exchange(end_, next_ + size);
    read();
    this->expect(left() == 0);
    end_ = end;
  }

  void skip_rest() { next_ = end_; }

  /// Under `migrate`, the aggregator whose part is being read, or else the stream. It is null for `restore`.
  [[nodiscard]] match* matched() const { return stored_.matched; }
  void pair_off(const signature& saved, const signature& ours) { stored_.pair_off(saved, ours, *matched()); }
  void note_incomplete(std::size_t position) { stored_.incomplete->push_back(position); }

  /// Reads the part that an aggregator carries on from, wherever that is in the run. Gives false if it is
  /// new.
  bool part_of(std::size_t aggregator, auto read) {
    match* const whole = matched();
    const std::byte* const first = next_;
    if (whole != nullptr) {
      if (whole->parts[aggregator].is_new()) return false;
      skip_parts(whole->parts[aggregator].from);
      stored_.matched = &whole->parts[aggregator];
    }
    part(read);
    stored_.matched = whole;
    if (whole != nullptr) next_ = first;
    return true;
  }

  void end_parts() {
    if (matched() != nullptr) skip_parts(matched()->saved_parts);
  }

  /// Has times converted: so many saved ticks make so many of the reader's own. One of the two is 1.
  void rescale(ticks saved, ticks own) {
    saved_ticks_ = saved;
    own_ticks_ = own;
  }

  /// The first and the last tick stand for no time, and stay as they are.
  [[nodiscard]] ticks in_own_ticks(ticks time) const {
    if (saved_ticks_ == own_ticks_ || time == first_tick || time == last_tick) return time;
    const std::optional<ticks> scaled = checked_multiply(floor_divide(time, saved_ticks_), own_ticks_);
    require(scaled.has_value(), "this checkpoint has a time that this stream's time type cannot hold");
    return *scaled;
  }

  ORIEL_DETAIL_INLINE static void group(const char* /*opening*/, const char* /*closing*/, auto parts) {
    parts();
  }

 private:
  void skip_parts(std::size_t count) {
    for (; count > 0; --count) part([this] { skip_rest(); });
  }

  ORIEL_DETAIL_INLINE void require_left(std::uint64_t count) const {
    require(count <= left(), "this checkpoint is damaged: a part of it runs past the end");
  }

  ORIEL_DETAIL_INLINE static void require_fit(bool fits) {
    require(fits, "this checkpoint is damaged, or has a number too large for its type on this platform");
  }

  template <std::size_t Count>
  ORIEL_DETAIL_INLINE std::uint64_t fixed() {
    require_left(Count);
    return [at = std::exchange(next_, next_ + Count)]<std::size_t... I>(std::index_sequence<I...>) {
      return ((static_cast<std::uint64_t>(at[I]) << (8 * I)) | ...);
    }(std::make_index_sequence<Count>{});
  }

  ORIEL_DETAIL_NOINLINE std::uint64_t varying() {
    std::uint64_t bits = 0;
    unsigned shift = 0;
    for (const std::byte* at = next_;; shift += 7) {
      if (at == end_) [[unlikely]]
        require_left(left() + 1);
      const auto part = static_cast<std::uint64_t>(*at++);
      bits |= (part & 0x7fU) << shift;
      if (part < 0x80 || shift == 63) {
        this->expect(shift < 63 || part <= 1);
        next_ = at;
        return bits;
      }
    }
  }

  const std::byte* next_;
  const std::byte* end_;
  payload stored_;
  std::size_t depth_ = 0;
  ticks saved_ticks_ = 1;
  ticks own_ticks_ = 1;
};

}  // namespace oriel::detail
