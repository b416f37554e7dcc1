#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/live/chunk.hpp>
#include <oriel/live/make_operator.hpp>
#include <oriel/live/saved/operator.hpp>
#include <oriel/live/sink.hpp>
#include <ranges>
#include <type_traits>
#include <utility>

namespace oriel {
namespace detail {

/// The members that streams have with keys and without. Each call gives its sink every result that is final.
template <class Operator>
class stream_base {
 public:
  using definition_type = typename Operator::definition_type;
  using time_type = typename definition_type::time_type;
  using row_type = typename definition_type::row_type;

  constexpr explicit stream_base(Operator given) : operator_(std::move(given)) {}

  /// Promises that no row before `time` will come.
  template <class Sink>
  void advance_to(time_argument<time_type> time, Sink&& sink) {
    apply(sink, [&] { operator_.advance_to(to_ticks(time.time)); });
  }

  /// Promises that no more rows will come.
  template <class Sink>
  void flush(Sink&& sink) {
    apply(sink, [&] { operator_.finish(); });
  }

  /// Gives the sink what `flush` would, and changes nothing.
  template <class Sink>
  void peek(Sink&& sink) const {
    stream_base(operator_).flush(sink);
  }

  /// No result that is still to come has an end, or a time, before this one.
  [[nodiscard]] time_type output_watermark() const {
    constexpr tick_range times = range_of<time_type>;
    return from_ticks<time_type>(larger(lesser(operator_.output_watermark(), times.through), times.from));
  }

  /// Makes room for this many rows or, with keys, for this many keys.
  void reserve(integer auto count) { operator_.reserve(count_of(count, "reserve")); }

  [[nodiscard]] stream_counters counters() const { return operator_.counters(); }

 protected:
  template <class Sink>
  ORIEL_DETAIL_INLINE static delivery<definition_type, Sink> deliver_to(Sink& sink) {
    return {&sink};
  }

  ORIEL_DETAIL_INLINE void give(auto& sink) {
    if (operator_.has_work()) operator_.give(deliver_to(sink));
  }

  /// Makes a change, and gives its results. What an exception has left is given first, so that they come as
  /// if there had been none. If the sink throws again, the change is made all the same.
  void apply(auto& sink, auto change) {
    if (operator_.has_work()) [[unlikely]] {
      operator_.wake_due();
      detail::on_failure([&] { operator_.give(deliver_to(sink)); }, change);
    }
    change();
    give(sink);
  }

  /// `apply` for a row, unless that is an error, which changes nothing. A push takes this way only if work is
  /// left, so `add` may hold a copy of the key.
  ORIEL_DETAIL_COLD arrival push_after_break(const auto& order, ticks time, auto& sink, auto add) {
    order.require_fit(time);
    arrival outcome = arrival::accepted;
    apply(sink, [&] { outcome = add(); });
    return outcome;
  }

  /// With no exceptions, only a restore leaves work, and that matters only among keys.
  template <class Key>
  ORIEL_DETAIL_INLINE arrival push_row(const Key& key, ticks time, const row_type& value, auto& sink) {
    if constexpr (throws_exceptions || !std::same_as<Key, no_key>) {
      if (operator_.has_work()) [[unlikely]]
        return push_after_break(operator_.ordering(), time, sink,
                                [this, key, time, &value] { return operator_.add_apart(key, time, value); });
    }
    return operator_.push(key, time, value, deliver_to(sink));
  }

  Operator operator_;

 private:
  friend payload_access;

  void save_to(auto& archive) const { detail::save_operator(operator_, archive); }
  void load_from(auto& archive) { operator_ = detail::load_operator(operator_, archive); }
};

template <class Operator>
class stream : public stream_base<Operator> {
  using base = stream_base<Operator>;

 protected:
  using base::give;
  using base::operator_;

 public:
  using base::base;
  using typename base::row_type;
  using typename base::time_type;

  /// Takes one row.
  template <class Sink>
  ORIEL_DETAIL_INLINE_FOR_SPEED arrival push(time_argument<time_type> time, const row_type& value,
                                             Sink&& sink) {
    return base::push_row(no_key(), to_ticks(time.time), value, sink);
  }

  /// The same as pushing each row in turn, but many at a time.
  template <std::ranges::sized_range Times, std::ranges::sized_range Values, class Sink>
  void push_all(Times&& times, Values&& values, Sink&& sink) {
    if constexpr (column_range<Times> && column_range<Values>) {
      detail::require_one_each(times, "times", values);
      const auto rows = detail::chunk_of<time_type, row_type>(
          detail::column_of(times), detail::column_of(values), detail::size_of(values));
      give(sink);  // what an exception has left
      for (std::size_t row = 0; row < rows.size; give(sink)) row = operator_.add_run(rows, row);
    } else {
      detail::for_each_row<time_type>([&](auto time, const row_type& value) { push(time, value, sink); },
                                      times, values);
    }
  }
};

template <class Operator>
constexpr stream<Operator> stream_of(Operator given) {
  return stream<Operator>(std::move(given));
}

}  // namespace detail

/// Any window, frame or grid, fed one row at a time. After `flush` it has given what the batch verb
/// gives for the rows that it kept. It is a copyable value, which reads no clock and keeps no callback.
///
///     auto bars = make_stream<Time, double>(lateness(2s), tumbling(1min), first_value(), last_value());
///     bars.push(t, price, [](Time start, Time end, double open, double close) {});
template <class Time, class Value, detail::stream_lateness Lateness, class Policy, class... Aggregators>
[[nodiscard]] auto make_stream(const Lateness& allowed, const Policy& policy,
                               const Aggregators&... aggregators) {
  detail::require_time<Time>();
  return detail::stream_of(detail::make_operator<detail::no_key>(
      allowed, detail::define_live<Time, Value>(policy, aggregators...)));
}

/// With no lateness: a row that goes back in time is an `unsorted` error.
template <class Time, class Value, detail::stream_policy Policy, class... Aggregators>
[[nodiscard]] constexpr auto make_stream(const Policy& policy, const Aggregators&... aggregators) {
  detail::require_time<Time>();
  return detail::stream_of(
      detail::make_operator<detail::no_key>(detail::define_live<Time, Value>(policy, aggregators...)));
}

}  // namespace oriel
