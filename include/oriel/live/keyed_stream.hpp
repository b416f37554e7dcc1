#pragma once

#include <cstddef>
#include <oriel/core/key.hpp>
#include <oriel/live/stream.hpp>
#include <ranges>
#include <utility>

namespace oriel {
namespace detail {

template <class Key, class Operator>
class keyed_stream : public stream_base<Operator> {
  using base = stream_base<Operator>;

 protected:
  using base::operator_;

 public:
  using key_type = Key;
  using base::advance_to;
  using base::base;
  using base::peek;
  using typename base::row_type;
  using typename base::time_type;

  /// Takes one row. The sink is given the results of all keys.
  template <class Sink>
  ORIEL_DETAIL_INLINE_FOR_SPEED arrival push(key_view_t<Key> key, time_argument<time_type> time,
                                             const row_type& value, Sink&& sink) {
    return base::push_row(key, to_ticks(time.time), value, sink);
  }

  /// The same as pushing each row in turn.
  template <std::ranges::sized_range Keys, std::ranges::sized_range Times, std::ranges::sized_range Values,
            class Sink>
  void push_all(Keys&& keys, Times&& times, Values&& values, Sink&& sink) {
    detail::for_each_row<time_type>([&](key_view_t<Key> key, auto time, const row_type& value)
                                        ORIEL_DETAIL_INLINE_LAMBDA { push(key, time, value, sink); },
                                    times, values, keys);
  }

  /// Promises for one key that no row before `time` will come. It needs `per_key`.
  template <class Sink>
  void advance_to([[maybe_unused]] key_view_t<Key> key, [[maybe_unused]] time_argument<time_type> time,
                  [[maybe_unused]] Sink&& sink) {
    require(operator_.order.allowed().per_key,
            "only a key with its own watermark can be advanced; use lateness(...).per_key()");
    if constexpr (Operator::has_fleet)
      base::apply(sink, [&] { operator_.advance_to(key, to_ticks(time.time)); });
  }

  /// Flushes one key, and forgets it.
  template <class Sink>
  void erase(key_view_t<Key> key, Sink&& sink) {
    base::apply(sink, [&] {
      if (const key_number number = operator_.keys.find(key); number != no_number) operator_.close(number);
    });
  }

  /// Gives the sink what `erase` would of that key, and changes nothing. It costs what the key holds.
  template <class Sink>
  void peek(key_view_t<Key> key, Sink&& sink) const {
    if (const key_number number = operator_.keys.find(key); number != no_number)
      base(operator_.only(number)).flush(sink);
  }

  /// The keys whose state is held.
  [[nodiscard]] std::size_t key_count() const { return operator_.keys.size(); }
};

template <class Key, class... Parts>
auto keyed_stream_of(Parts... parts) {
  auto made = detail::make_operator<owned_key_t<Key>>(std::move(parts)...);
  return keyed_stream<owned_key_t<Key>, decltype(made)>(std::move(made));
}

}  // namespace detail

/// A stream for each key. A key's state is freed once it can affect no later result.
///
///     auto visits = make_keyed_stream<std::string, Time, double>(lateness(2s), session(30s), count());
///     visits.push(user, t, v, [](const std::string& key, Time start, Time end, std::size_t n) {});
template <class Key, class Time, class Value, detail::stream_lateness Lateness, class Policy,
          class... Aggregators>
[[nodiscard]] auto make_keyed_stream(const Lateness& allowed, const Policy& policy,
                                     const Aggregators&... aggregators) {
  detail::require_time<Time>();
  return detail::keyed_stream_of<Key>(allowed, detail::define_live<Time, Value>(policy, aggregators...));
}

/// With no lateness: a row that goes back in time, even one of another key, is an `unsorted` error.
template <class Key, class Time, class Value, detail::stream_policy Policy, class... Aggregators>
[[nodiscard]] auto make_keyed_stream(const Policy& policy, const Aggregators&... aggregators) {
  detail::require_time<Time>();
  return detail::keyed_stream_of<Key>(detail::define_live<Time, Value>(policy, aggregators...));
}

}  // namespace oriel
