// What the three `any_` forms share: a copyable owner of an object whose type is hidden.
#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/checkpoint/format.hpp>
#include <oriel/container/box.hpp>
#include <oriel/core/error.hpp>
#include <oriel/core/integer.hpp>
#include <oriel/input/lengths.hpp>
#include <oriel/live/arrival.hpp>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel::detail {

/// A sink, by reference.
template <class Signature>
class sink_reference;

template <class... Cells>
class sink_reference<void(Cells...)> {
 public:
  /// Calls `use` with a reference to `sink`.
  template <class Sink>
  static decltype(auto) lend(Sink& sink, auto use) {
    static_assert(std::is_invocable_v<Sink&, const std::remove_cvref_t<Cells>&...>,
                  "oriel: this sink is called with the arguments in the stream's signature");
    Sink* const address = &sink;  // which may be that of a function
    const auto call = [](const void* held, const std::remove_cvref_t<Cells>&... cells) {
      static_cast<void>((**static_cast<Sink* const*>(held))(cells...));
    };
    return use(sink_reference(static_cast<const void*>(&address), call));
  }

  void operator()(const std::remove_cvref_t<Cells>&... cells) const { call_(sink_, cells...); }

 private:
  using function = void (*)(const void*, const std::remove_cvref_t<Cells>&...);
  sink_reference(const void* sink, function call) : sink_(sink), call_(call) {}

  const void* sink_;
  function call_;
};

class erased_live {
 public:
  erased_live() = default;
  erased_live(const erased_live&) = default;
  erased_live(erased_live&&) = delete;
  erased_live& operator=(const erased_live&) = delete;
  erased_live& operator=(erased_live&&) = delete;
  virtual ~erased_live() = default;

  [[nodiscard]] virtual erased_live* new_copy() const = 0;
  [[nodiscard]] virtual stream_counters counters() const = 0;
  virtual void reserve(std::size_t count) = 0;
  [[nodiscard]] virtual std::vector<std::byte> append_to(std::vector<std::byte> bytes) const = 0;
  virtual void read(payload stored) = 0;
};

/// Gives `Model`, which holds a `Live`, the members that all three have.
template <class Model, class Interface, class Live>
class live_model : public Interface {
 public:
  explicit live_model(Live given) : live(std::move(given)) {}

  [[nodiscard]] erased_live* new_copy() const final { return new Model(live); }
  [[nodiscard]] stream_counters counters() const final { return live.counters(); }
  void reserve(std::size_t count) final { live.reserve(count); }
  [[nodiscard]] std::vector<std::byte> append_to(std::vector<std::byte> bytes) const final {
    return append_payload(live, std::move(bytes), std::false_type{});
  }
  void read(payload stored) final { read_payload(live, stored, std::false_type{}); }

  Live live;
};

class erased_owner {
 public:
  erased_owner() = default;

  /// Whether it holds anything.
  explicit operator bool() const { return bool(held_); }

  void reserve(integer auto count) { held().reserve(count_of(count, "reserve")); }
  [[nodiscard]] stream_counters counters() const { return held().counters(); }

  friend std::vector<std::byte> append_payload(const erased_owner& owner, std::vector<std::byte> bytes,
                                               std::true_type /*strict*/) {
    return owner.held().append_to(std::move(bytes));
  }
  friend void read_payload(erased_owner& owner, payload stored, std::true_type /*strict*/) {
    owner.held().read(stored);
  }

 protected:
  explicit erased_owner(erased_live* taken) : held_(taken) {}

  template <class Interface = erased_live>
  [[nodiscard]] Interface& held() const {
    require(bool(held_), "this any_ form holds nothing; assign it a stream or a moving window first");
    return static_cast<Interface&>(*held_);
  }

 private:
  mutable box<erased_live> held_;  // the forms reach it through one accessor, whether they change it or not
};

template <class Live>
concept erasable = requires { typename Live::definition_type; };

template <class Live, class Time, class Value>
constexpr auto require_same_input() {
  static_assert(std::same_as<typename Live::time_type, Time> && std::same_as<typename Live::row_type, Value>,
                "oriel: this was made for other times or values than the any_ form names");
}

template <class Range, class T>
concept lies_as = std::constructible_from<std::span<const T>, Range&>;

}  // namespace oriel::detail
