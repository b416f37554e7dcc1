// A tuple for the library's own use. Unlike the standard's, it is trivially copyable where its parts are, and
// takes a fifth of the time to compile.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <oriel/core/compiler.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

template <std::size_t Place, class T>
struct pack_part {
  [[no_unique_address]] T part{};
};

template <class Places, class... Ts>
struct pack_parts;

template <std::size_t... I, class... Ts>
struct pack_parts<std::index_sequence<I...>, Ts...> : pack_part<I, Ts>... {
  /// Calls `use` with all the parts.
  ORIEL_DETAIL_INLINE constexpr decltype(auto) apply(auto&& use) { return use(pack_part<I, Ts>::part...); }
  ORIEL_DETAIL_INLINE constexpr decltype(auto) apply(auto&& use) const {
    return use(pack_part<I, Ts>::part...);
  }
};

template <class... Ts>
struct pack : pack_parts<std::index_sequence_for<Ts...>, Ts...> {
  constexpr pack()
    requires(std::default_initializable<Ts> && ...)
      : pack_parts<std::index_sequence_for<Ts...>, Ts...>{} {}
  ORIEL_DETAIL_INLINE constexpr pack(Ts... parts)
      : pack_parts<std::index_sequence_for<Ts...>, Ts...>{{std::move(parts)}...} {}
};

template <std::size_t Place, class T>
ORIEL_DETAIL_INLINE constexpr const T& get(const pack_part<Place, T>& parts) {
  return parts.part;
}

template <std::size_t Place, class T>
ORIEL_DETAIL_INLINE constexpr T& get(pack_part<Place, T>& parts) {
  return parts.part;
}

template <class T>
inline constexpr bool is_pack = false;
template <class... Ts>
inline constexpr bool is_pack<pack<Ts...>> = true;

/// The parts of all of them, in order.
template <class... Ts, class... Others>
constexpr auto joined(pack<Ts...> first, Others... others) {
  if constexpr (sizeof...(Others) == 0) {
    return first;
  } else {
    return detail::joined(std::move(others)...).apply([&]<class... Later>(Later&&... later) {
      return first.apply([&](Ts&... own) {
        return pack<Ts..., std::remove_cvref_t<Later>...>(std::move(own)..., std::move(later)...);
      });
    });
  }
}

template <class T>
struct packing {
  using type = T;
};

/// `T`, or a trivially copyable stand-in for a pair, a tuple or an optional of plain data.
template <class T>
using packed_t = typename packing<T>::type;

template <class T>
concept packs_plainly = std::is_trivially_copyable_v<packed_t<T>> && std::default_initializable<T>;

template <packs_plainly First, packs_plainly Second>
struct packing<std::pair<First, Second>> {
  using type = pack<packed_t<First>, packed_t<Second>>;
};
template <packs_plainly First, packs_plainly... Rest>
struct packing<std::tuple<First, Rest...>> {
  using type = pack<packed_t<First>, packed_t<Rest>...>;
};
template <packs_plainly... Ts>
struct packing<pack<Ts...>> {
  using type = pack<packed_t<Ts>...>;
};
template <packs_plainly T>
struct packing<std::optional<T>> {
  using type = std::optional<packed_t<T>>;
};

/// Converts between a type and its `packed_t`, either way.
template <class To, class From>
ORIEL_DETAIL_INLINE decltype(auto) repacked(const From& from) {
  if constexpr (std::same_as<To, From>) {
    return from;  // NOLINT(bugprone-return-const-ref-from-parameter)
  } else if constexpr (requires { from.has_value(); }) {
    return from ? To(detail::repacked<typename To::value_type>(*from)) : To();
  } else {
    using std::get;
    return [&]<std::size_t... I>(std::index_sequence<I...>) ORIEL_DETAIL_INLINE_LAMBDA {
      return To(detail::repacked<std::remove_cvref_t<decltype(get<I>(std::declval<To>()))>>(get<I>(from))...);
    }(std::make_index_sequence<std::tuple_size_v<From>>{});
  }
}

}  // namespace oriel::detail

template <class... Ts>
struct std::tuple_size<oriel::detail::pack<Ts...>> : std::integral_constant<std::size_t, sizeof...(Ts)> {};

template <std::size_t Place, class... Ts>
struct std::tuple_element<Place, oriel::detail::pack<Ts...>> : std::tuple_element<Place, std::tuple<Ts...>> {
};
