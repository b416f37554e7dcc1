// The keys of partitions and keyed streams.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <map>
#include <oriel/core/error.hpp>
#include <oriel/core/missing.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>

namespace oriel::detail {

template <class Key>
concept text_key = std::same_as<Key, std::string> || std::same_as<Key, std::string_view> ||
                   std::same_as<std::decay_t<Key>, const char*> || std::same_as<std::decay_t<Key>, char*>;

/// Text is copied, since results outlive their input, and compared by content.
template <class Key>
using owned_key_t = std::conditional_t<text_key<Key>, std::string, Key>;

/// What a key is looked up by.
template <class Key>
using key_view_t = std::conditional_t<text_key<Key>, std::string_view, const Key&>;

template <class Key>
concept hashable = requires(const Key& key) { std::hash<Key>{}(key); };

struct text_hash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// Pairs, tuples and most structs have an order but no hash.
template <class Key, class Mapped>
using key_map = std::conditional_t<
    text_key<Key>, std::unordered_map<owned_key_t<Key>, Mapped, text_hash, std::equal_to<>>,
    std::conditional_t<hashable<Key>, std::unordered_map<Key, Mapped>, std::map<Key, Mapped>>>;

template <class Key>
void require_comparable([[maybe_unused]] const Key& key) {
  if constexpr (std::floating_point<Key>) {
    require(!detail::is_missing(key),
            "a key is NaN, which equals no key; use std::optional for a missing key");
  }
}

}  // namespace oriel::detail
