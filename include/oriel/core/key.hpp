// The keys of partitions and keyed streams.
#pragma once

#include <array>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <oriel/core/error.hpp>
#include <oriel/core/integer.hpp>
#include <oriel/core/missing.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// The key of a series or a stream that has none.
struct no_key {};

template <class Key>
concept text_key = std::same_as<Key, std::string> || std::same_as<Key, std::string_view> ||
                   std::same_as<std::decay_t<Key>, const char*> || std::same_as<std::decay_t<Key>, char*>;

/// A view of text that does not read past an array, since a field of fixed width may have no NUL.
struct text_view : std::string_view {
  text_view() = default;
  text_view(const char* text, std::size_t size) : std::string_view(text, size) {}

  template <std::convertible_to<std::string_view> Text>
  ORIEL_DETAIL_INLINE text_view(const Text& text) : std::string_view(view_of(text)) {}

 private:
  template <class Text>
  ORIEL_DETAIL_INLINE static std::string_view view_of(const Text& text) {
    if constexpr (std::is_bounded_array_v<Text>) {
      const std::string_view whole(text, std::extent_v<Text>);
      return whole.substr(0, whole.find('\0'));
    } else {
      if constexpr (std::is_pointer_v<Text>)
        require(text != nullptr, "a key is a null pointer, which is no text");
      return text;
    }
  }
};

/// What a key is looked up by.
template <class Key>
using key_view_t = std::conditional_t<text_key<Key>, text_view, const Key&>;

template <class Type, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Parts>
inline constexpr bool is_instance<Template<Parts...>, Template> = true;

namespace no_adl {
/// Results outlive their input, so a key's text is copied, and so is what its references point to.
template <class Key>
auto owned_key(const Key& key) {
  if constexpr (text_key<Key>) {
    return std::string(text_view(key));
  } else if constexpr (is_instance<Key, std::pair>) {
    return std::pair(no_adl::owned_key(key.first), no_adl::owned_key(key.second));
  } else if constexpr (is_instance<Key, std::tuple>) {
    return std::apply(
        [](const auto&... parts) {
          return std::tuple<decltype(no_adl::owned_key(parts))...>(no_adl::owned_key(parts)...);
        },
        key);
  } else if constexpr (is_instance<Key, std::optional>) {
    return key ? std::make_optional(no_adl::owned_key(*key)) : std::nullopt;
  } else {
    return static_cast<Key>(key);  // an array of numbers must not pass as a pointer
  }
}
}  // namespace no_adl

template <class Key>
using owned_key_t = decltype(detail::owned_key(std::declval<const Key&>()));

template <class Key>
concept has_std_hash = requires(const Key& key) { std::hash<Key>{}(key); };

/// Pairs, tuples, arrays and chrono's times have no `std::hash`, so they are hashed by their parts.
template <class Key>
struct key_parts {};

template <class Key>
concept has_parts = !has_std_hash<Key> && key_parts<Key>::are_hashable;

template <class Key>
concept hashable = has_std_hash<Key> || has_parts<Key>;

template <class... Parts>
struct key_parts<std::tuple<Parts...>> {
  static constexpr bool are_hashable = ((hashable<Parts> && std::equality_comparable<Parts>) && ...);
  static void visit(const auto& key, auto each) {
    std::apply([&](const auto&... parts) { (each(parts), ...); }, key);
  }
};

template <class First, class Second>
struct key_parts<std::pair<First, Second>> : key_parts<std::tuple<First, Second>> {};

template <class Part, std::size_t Size>
struct key_parts<std::array<Part, Size>> : key_parts<std::tuple<Part>> {
  static void visit(const auto& key, auto each) {
    for (const Part& part : key) each(part);
  }
};

template <class Count, class Period>
struct key_parts<std::chrono::duration<Count, Period>> : key_parts<std::tuple<Count>> {
  static void visit(const auto& key, auto each) { each(key.count()); }
};

template <class Clock, class Duration>
struct key_parts<std::chrono::time_point<Clock, Duration>> : key_parts<std::tuple<Duration>> {
  static void visit(const auto& key, auto each) { each(key.time_since_epoch()); }
};

/// 2^64 over the golden ratio, whose multiples spread most evenly.
inline constexpr std::uint64_t spreading_step = 0x9e37'79b9'7f4a'7c15U;

/// Every bit of the result depends on every bit given, so no regular pattern survives. It is one to one.
constexpr std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 32U)) * 0xd6e8'feb8'6659'fd93U;
  bits = (bits ^ (bits >> 32U)) * 0xd6e8'feb8'6659'fd93U;
  return bits ^ (bits >> 32U);
}

template <class Word>
ORIEL_DETAIL_INLINE std::uint64_t word_at(const char* text) {
  Word word = 0;
  std::memcpy(&word, text, sizeof word);
  return word;
}

/// The last eight bytes of a text, or all of a shorter one. Keys are short, and the standard's functions
/// spend most of their time on being called.
ORIEL_DETAIL_INLINE std::uint64_t last_word(std::string_view text) {
  const char* const start = text.data();
  const std::size_t size = text.size();
  if (size >= 8) return word_at<std::uint64_t>(start + size - 8);
  if (size >= 4) return word_at<std::uint32_t>(start) << 32U | word_at<std::uint32_t>(start + size - 4);
  if (size == 0) return 0;
  return word_at<std::uint8_t>(start) << 16U | word_at<std::uint8_t>(start + size / 2) << 8U |
         word_at<std::uint8_t>(start + size - 1);
}

template <class Key>
ORIEL_DETAIL_INLINE bool same_key(key_view_t<Key> one, key_view_t<Key> other) {
  if constexpr (text_key<Key>) {
    if (one.size() != other.size()) return false;
    for (std::size_t at = 0; at + 8 < other.size(); at += 8) {
      if (word_at<std::uint64_t>(one.data() + at) != word_at<std::uint64_t>(other.data() + at)) return false;
    }
    return last_word(one) == last_word(other);
  } else {
    return one == other;
  }
}

/// Any of its bits may choose a place in a table. It may differ between platforms, and is never stored.
template <hashable Key>
ORIEL_DETAIL_INLINE std::uint64_t hash_of(key_view_t<Key> key) {
  if constexpr (text_key<Key>) {
    std::uint64_t hash = key.size() * spreading_step;
    for (std::size_t at = 0; at + 8 < key.size(); at += 8)
      hash = scrambled(hash ^ word_at<std::uint64_t>(key.data() + at));
    return scrambled(hash ^ last_word(key));
  } else if constexpr (has_parts<Key>) {
    std::uint64_t hash = 0;
    key_parts<Key>::visit(key, [&]<class Part>(const Part& part) {
      // Within an array, a pointer to text is compared as a pointer.
      using hashed = std::conditional_t<std::is_pointer_v<Part> && text_key<Part>, const void*, Part>;
      hash = hash * spreading_step + detail::hash_of<hashed>(part);
    });
    return hash;
  } else if constexpr (integer<Key>) {
    return scrambled(static_cast<std::uint64_t>(key));
  } else {
    return scrambled(std::hash<Key>{}(key));
  }
}

template <class Key>
void require_comparable([[maybe_unused]] const Key& key) {
  if constexpr (std::floating_point<Key>) {
    require(!detail::is_missing(key),
            "a key is NaN, which equals no key; use an empty std::optional for a missing key");
  } else if constexpr (is_instance<Key, std::optional>) {
    if (key) detail::require_comparable(*key);
  } else if constexpr (requires { key_parts<Key>::are_hashable; }) {
    key_parts<Key>::visit(key, [](const auto& part) { detail::require_comparable(part); });
  }
}

}  // namespace oriel::detail
