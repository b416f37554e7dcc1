#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/core/key.hpp>
#include <oriel/erased/owner.hpp>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

namespace oriel {
namespace detail {

template <class Time, class Signature>
struct erased_feed : erased_live {
  using sink = sink_reference<Signature>;
  virtual void advance_to(Time time, sink take) = 0;
  virtual void flush(sink take) = 0;
  virtual void peek(sink take) const = 0;
  [[nodiscard]] virtual Time output_watermark() const = 0;
};

template <class Model, class Interface, class Live>
struct feed_model : live_model<Model, Interface, Live> {
  using live_model<Model, Interface, Live>::live_model;
  using sink = typename Interface::sink;
  void advance_to(typename Live::time_type time, sink take) final { this->live.advance_to(time, take); }
  void flush(sink take) final { this->live.flush(take); }
  void peek(sink take) const final { this->live.peek(take); }
  [[nodiscard]] typename Live::time_type output_watermark() const final {
    return this->live.output_watermark();
  }
};

/// The members that streams have with keys and without.
template <class Time, class Signature>
class erased_stream : public erased_owner {
  using feed = erased_feed<Time, Signature>;

 public:
  using erased_owner::erased_owner;

  void advance_to(time_argument<Time> time, auto&& sink) {
    feed::sink::lend(sink, [&](auto take) { held<feed>().advance_to(time.time, take); });
  }
  void flush(auto&& sink) {
    feed::sink::lend(sink, [&](auto take) { held<feed>().flush(take); });
  }
  void peek(auto&& sink) const {
    feed::sink::lend(sink, [&](auto take) { held<feed>().peek(take); });
  }
  [[nodiscard]] Time output_watermark() const { return held<feed>().output_watermark(); }
};

}  // namespace detail

/// Holds any stream whose sink is called with the arguments of `Signature`, and has its members.
///
///     any_stream<Time, double, void(Time, Time, double)> bars = make_stream<Time, double>(tumbling(1min),
///     avg());
template <class Time, class Value, class Signature>
class any_stream : public detail::erased_stream<Time, Signature> {
  using sink_type = detail::sink_reference<Signature>;

 public:
  any_stream() = default;

  template <detail::erasable Stream>
    requires(!requires { typename Stream::key_type; })
  any_stream(Stream stream) : detail::erased_stream<Time, Signature>(new model<Stream>(std::move(stream))) {}

  arrival push(detail::time_argument<Time> time, const Value& value, auto&& sink) {
    return sink_type::lend(sink, [&](auto take) { return stream().push(time.time, value, take); });
  }

  /// Columns that lie side by side in memory take the tuned batch code.
  template <class Times, class Values>
  void push_all(Times&& times, Values&& values, auto&& sink) {
    members& target = stream();
    if constexpr (detail::lies_as<Times, Time> && detail::lies_as<Values, Value>) {
      sink_type::lend(sink, [&](auto take) {
        target.push_all(std::span<const Time>(times), std::span<const Value>(values), take);
      });
    } else {
      detail::for_each_row<Time>([&](auto time, const Value& value) { push(time, value, sink); }, times,
                                 values);
    }
  }

 private:
  struct members : detail::erased_feed<Time, Signature> {
    virtual arrival push(Time time, const Value& value, sink_type take) = 0;
    virtual void push_all(std::span<const Time> times, std::span<const Value> values, sink_type take) = 0;
  };

  template <class Stream>
  struct model final : detail::feed_model<model<Stream>, members, Stream> {
    static_assert((detail::require_same_input<Stream, Time, Value>(), true));
    using detail::feed_model<model, members, Stream>::feed_model;
    arrival push(Time time, const Value& value, sink_type take) override {
      return this->live.push(time, value, take);
    }
    void push_all(std::span<const Time> times, std::span<const Value> values, sink_type take) override {
      this->live.push_all(times, values, take);
    }
  };

  [[nodiscard]] members& stream() const { return this->template held<members>(); }
};

/// The same for a keyed stream. The signature starts with the key.
template <class Key, class Time, class Value, class Signature>
class any_keyed_stream : public detail::erased_stream<Time, Signature> {
  using base = detail::erased_stream<Time, Signature>;
  using sink_type = detail::sink_reference<Signature>;
  using key_view = detail::key_view_t<Key>;

 public:
  any_keyed_stream() = default;

  template <detail::erasable Stream>
    requires requires { typename Stream::key_type; }
  any_keyed_stream(Stream stream) : base(new model<Stream>(std::move(stream))) {}

  arrival push(key_view key, detail::time_argument<Time> time, const Value& value, auto&& sink) {
    return sink_type::lend(sink, [&](auto take) { return stream().push(key, time.time, value, take); });
  }

  void push_all(auto&& keys, auto&& times, auto&& values, auto&& sink) {
    static_cast<void>(stream());
    detail::for_each_row<Time>(
        [&](key_view key, auto time, const Value& value) { push(key, time, value, sink); }, times, values,
        keys);
  }

  using base::advance_to;
  using base::peek;

  void advance_to(key_view key, detail::time_argument<Time> time, auto&& sink) {
    sink_type::lend(sink, [&](auto take) { stream().advance_key(key, time.time, take); });
  }
  void peek(key_view key, auto&& sink) const {
    sink_type::lend(sink, [&](auto take) { stream().peek_key(key, take); });
  }
  void erase(key_view key, auto&& sink) {
    sink_type::lend(sink, [&](auto take) { stream().erase(key, take); });
  }
  [[nodiscard]] std::size_t key_count() const { return stream().key_count(); }

 private:
  struct members : detail::erased_feed<Time, Signature> {
    virtual arrival push(key_view key, Time time, const Value& value, sink_type take) = 0;
    virtual void advance_key(key_view key, Time time, sink_type take) = 0;
    virtual void peek_key(key_view key, sink_type take) const = 0;
    virtual void erase(key_view key, sink_type take) = 0;
    [[nodiscard]] virtual std::size_t key_count() const = 0;
  };

  template <class Stream>
  struct model final : detail::feed_model<model<Stream>, members, Stream> {
    static_assert((detail::require_same_input<Stream, Time, Value>(), true));
    using detail::feed_model<model, members, Stream>::feed_model;
    arrival push(key_view key, Time time, const Value& value, sink_type take) override {
      return this->live.push(key, time, value, take);
    }
    void advance_key(key_view key, Time time, sink_type take) override {
      this->live.advance_to(key, time, take);
    }
    void peek_key(key_view key, sink_type take) const override { this->live.peek(key, take); }
    void erase(key_view key, sink_type take) override { this->live.erase(key, take); }
    [[nodiscard]] std::size_t key_count() const override { return this->live.key_count(); }
  };

  [[nodiscard]] members& stream() const { return this->template held<members>(); }
};

}  // namespace oriel
