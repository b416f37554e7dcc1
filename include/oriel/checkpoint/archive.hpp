// Takes any type apart into numbers and lengths. One walk serves writing, reading and describing.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <oriel/checkpoint/format.hpp>
#include <oriel/checkpoint/format_1/aggregators.hpp>
#include <oriel/container/pack.hpp>
#include <oriel/core/error.hpp>
#include <oriel/core/missing.hpp>
#include <oriel/core/time.hpp>
#include <oriel/protocol/saving.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Containers are read by recursion, so a reader must limit how deep they lie.
inline constexpr std::size_t too_deep = 200;

template <class T>
concept plain_number = std::floating_point<T> || (std::integral<T> && sizeof(T) <= sizeof(std::uint64_t));

/// From format 2 on, it is stored as that byte.
template <class T>
concept one_byte = std::integral<T> && sizeof(T) == 1;

template <class T>
concept chrono_type = !std::same_as<T, rep_t<T>>;

template <class T>
concept tuple_type = requires(T& item) {
  std::tuple_size<T>::value;
  requires std::same_as<T, std::tuple<>> || requires { std::get<0>(item); };
};

template <class T>
concept growing_container = requires(T& items, typename T::value_type item) {
  items.size();
  items.clear();
  items.insert(items.end(), std::move(item));
};

template <class Container>
struct element_of {
  using type = typename Container::value_type;
};
template <class Container>
  requires requires { typename Container::mapped_type; }
struct element_of<Container> {
  using type = std::pair<typename Container::key_type, typename Container::mapped_type>;
};

/// `Archive` has `loading` and `describing`, and takes a `number`, a `length` and an `element`. `Strict` is
/// false behind the `any_` forms, where a type that cannot be saved must still compile.
template <class Archive, bool Strict>
class archive_base {
 public:
  template <class... Items>
  ORIEL_DETAIL_INLINE void operator()(Items&&... items) {
    // Only a reader writes through these.
    (transfer(const_cast<std::remove_cvref_t<Items>&>(items)), ...);
  }

  /// The format that is being read or spelled. Only the current one is ever written.
  [[nodiscard]] format_version format() const { return format_; }

  /// A time in ticks. Unlike a plain integer, it can be read into a stream whose ticks are finer or coarser.
  void time(ticks& time) {
    if constexpr (Archive::describing) {
      self().add(format_ == format_version::one ? "int" : "tick");
    } else {
      self().number(time);
      if constexpr (Archive::loading) time = self().in_own_ticks(time);
    }
  }

  /// Refuses the bytes being read unless `holds`.
  ORIEL_DETAIL_INLINE static void expect([[maybe_unused]] bool holds) {
    if constexpr (Archive::loading)
      require(holds, "this checkpoint is damaged: it holds a state that cannot arise");
  }

  /// Calls `use` with a new `T`.
  template <class T>
  static void with_blank([[maybe_unused]] auto use) {
    if constexpr (std::default_initializable<T>) {
      T blank{};
      use(blank);
    } else {
      static_assert(!Strict || std::default_initializable<T>,
                    "oriel: to be saved, this type needs a default constructor");
      refuse_type();
    }
  }

 private:
  friend Archive;
  explicit archive_base(format_version version = format_version::current) : format_(version) {}

  Archive& self() { return static_cast<Archive&>(*this); }

  [[noreturn]] static void refuse_type() {
    fail(error_kind::invalid_argument,
         "this stream holds a type with no serialize(archive) or no default constructor; to be told which, "
         "call save on it before it goes into an any_ form");
  }

  template <class T>
  void transfer(T& item) {
    if constexpr ((Archive::loading || Archive::describing) && changed_members<T, Archive>) {
      if (format_ == format_version::one)
        return self().group("{", "}", [&] { serialize_format_1(self(), item); });
    }
    if constexpr (plain_number<T>) {
      self().number(item);
    } else if constexpr (serializes_itself<T, Archive>) {
      self().group("{", "}", [&] { item.serialize(self()); });
    } else if constexpr (serializes_freely<T, Archive>) {
      self().group("{", "}", [&] { serialize(self(), item); });
    } else if constexpr (std::is_enum_v<T>) {
      if constexpr (std::same_as<T, std::byte>) {
        if (format_ != format_version::one) return transfer_as<std::uint8_t>(item);
      }
      auto number = static_cast<std::int64_t>(item);
      self().group("enum(", ")", [&] { self().number(number); });
      if constexpr (Archive::loading) item = static_cast<T>(static_cast<std::underlying_type_t<T>>(number));
    } else if constexpr (chrono_type<T>) {
      transfer_count(item);
    } else if constexpr (optional_cell<T>) {
      transfer_optional(item);
    } else if constexpr (std::is_bounded_array_v<T> || (tuple_type<T> && requires { item.data(); })) {
      self().group("(", ")", [&] {
        for (auto& each : item) (*this)(each);
      });
    } else if constexpr (is_pack<T>) {
      self().group("(", ")", [&] { item.apply(*this); });
    } else if constexpr (tuple_type<T>) {
      self().group("(", ")", [&] { std::apply([&](auto&... each) { (*this)(each...); }, item); });
    } else if constexpr (growing_container<T>) {
      transfer_elements(item);
    } else {
      static_assert(!Strict || serializes_itself<T, Archive>,
                    "oriel: to be saved, this type needs template <class Archive> void serialize(Archive& "
                    "archive) { archive(its, members); }");
      refuse_type();
    }
  }

  template <class Number>
  void transfer_as(auto& item) {
    auto number = static_cast<Number>(item);
    self().number(number);
    if constexpr (Archive::loading) item = static_cast<std::remove_reference_t<decltype(item)>>(number);
  }

  template <chrono_type T>
  void transfer_count(T& item) {
    auto count = time_traits<T>::count(item);
    self().group(time_point<T> ? "time(" : "duration(", ")", [&] {
      if constexpr (Archive::describing) {
        self().count(count, time_traits<T>::period::num, time_traits<T>::period::den);
      } else {
        (*this)(count);
      }
    });
    if constexpr (Archive::loading) item = time_traits<T>::make(count);
  }

  template <optional_cell T>
  void transfer_optional(T& item) {
    if constexpr (Archive::describing) {
      self().group("optional(", ")", [&] { with_blank<value_t<T>>([&](auto& blank) { transfer(blank); }); });
    } else {
      bool present = item.has_value();
      self().number(present);
      if constexpr (Archive::loading) {
        item.reset();
        if (present) with_blank<value_t<T>>([&](auto& blank) { item.emplace(std::move(blank)); });
      }
      if (item) transfer(*item);
    }
  }

  template <growing_container T>
  ORIEL_DETAIL_NOINLINE void transfer_elements(T& items) {
    using element = typename element_of<T>::type;
    if constexpr (Archive::describing) {
      self().group("[", "]", [&] { with_blank<element>([&](auto& blank) { transfer(blank); }); });
    } else if constexpr (Archive::loading) {
      // It grows only as elements are really read, so a false length allocates nothing.
      const std::size_t count = self().length(0);
      items.clear();
      for (std::size_t read = 0; read < count; ++read) {
        with_blank<element>([&](auto& blank) {
          self().element(blank);
          items.insert(items.end(), std::move(blank));
        });
      }
      expect(items.size() == count);
    } else {
      self().elements(items);
    }
  }

  format_version format_;
};

}  // namespace oriel::detail
