// Fits a compiled stream, whose rows have any number of columns, to the `any_` forms that a query gives.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <oriel/checkpoint/payload.hpp>
#include <oriel/query/any_window.hpp>
#include <oriel/query/format_1/streams.hpp>
#include <oriel/query/subtotals.hpp>
#include <oriel/query/values.hpp>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel::detail {

/// What a query's stream and its copies point to.
struct stream_setting {
  stream_setting(std::shared_ptr<const query_definition> given, std::size_t width)
      : definition(std::move(given)), slots(definition->statistics, width, definition->window.use()) {}

  /// After `migrate`: the places of the names whose results lack rows, in any column.
  [[nodiscard]] std::vector<std::size_t> incomplete(const match& all) const {
    std::set<std::size_t> places;
    for (const match& slot : all.parts) {
      if (!slot.is_incomplete) continue;
      slots.set->each_reader(slot.part % slots.set->all.size(),
                             [&](std::size_t place) { places.insert(place); });
    }
    return {places.begin(), places.end()};
  }

  std::shared_ptr<const query_definition> definition;
  statistic_slots slots;
};

/// Gives a frame's time to a sink as both bounds.
template <class Sink>
struct with_two_bounds {
  Sink sink;
  void operator()(query_time time, std::span<const double> results) const { sink(time, time, results); }
  void operator()(const std::string& key, query_time time, std::span<const double> results) const {
    sink(key, time, time, results);
  }
};

/// A base, so that the setting outlives the stream.
struct setting_holder {
  std::shared_ptr<const stream_setting> setting;
};

/// `Stream` takes `query_values`. Each member's first argument is the key, if there is one.
template <class Stream>
class any_width_feed : protected setting_holder, public Stream {
 public:
  any_width_feed(std::shared_ptr<const stream_setting> given, Stream made)
      : setting_holder{std::move(given)}, Stream(std::move(made)) {}

  void advance_to(const auto&... given) { Stream::advance_to(adapted(given)...); }
  void flush(const auto&... given) { Stream::flush(adapted(given)...); }
  void erase(const auto&... given) { Stream::erase(adapted(given)...); }
  void peek(const auto&... given) const { Stream::peek(adapted(given)...); }

 protected:
  ORIEL_DETAIL_NOINLINE arrival take(const auto&... given) { return Stream::push(adapted(given)...); }
  void take_all(const auto&... given) { Stream::push_all(adapted(given)...); }

  void read(payload stored) {
    if (stored.format == format_version::one) {
      auto& live = this->Stream::stream_base::operator_;
      live = format_1::load_query(live, *setting->definition, setting->slots, stored);
    } else {
      read_payload(static_cast<Stream&>(*this), stored, std::false_type{});
      if (stored.matched != nullptr) *stored.incomplete = setting->incomplete(stored.matched->parts.front());
    }
  }

 private:
  template <class Argument>
  static const Argument& adapted(const Argument& argument) {
    return argument;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }
  template <class Signature>
    requires Stream::definition_type::per_row
  static with_two_bounds<sink_reference<Signature>> adapted(const sink_reference<Signature>& sink) {
    return {sink};
  }
};

/// A `Value` is one number, or a span of one for each column. Both kinds share the code of the base.
template <class Stream, class Value>
class query_feed : public any_width_feed<Stream> {
 public:
  using row_type = Value;
  using any_width_feed<Stream>::any_width_feed;

  arrival push(query_time time, Value row, auto sink) { return this->take(time, checked(row), sink); }
  arrival push(std::string_view key, query_time time, Value row, auto sink) {
    return this->take(key, time, checked(row), sink);
  }

  void push_all(std::span<const query_time> times, std::span<const Value> rows, auto sink) {
    if constexpr (std::same_as<Value, double>) {
      this->take_all(times, rows, sink);
    } else {
      for (std::size_t row = 0; row < rows.size(); ++row) push(times[row], rows[row], sink);
    }
  }

  friend std::vector<std::byte> append_payload(const query_feed& feed, std::vector<std::byte> bytes,
                                               std::false_type strict) {
    return append_payload(static_cast<const Stream&>(feed), std::move(bytes), strict);
  }
  friend void read_payload(query_feed& feed, payload stored, std::false_type /*strict*/) {
    feed.read(stored);
  }

 private:
  static query_values checked(double only) { return only; }

  [[nodiscard]] query_values checked(std::span<const double> row) const {
    if (row.size() != this->setting->slots.width) [[unlikely]] {
      fail(error_kind::length_mismatch, "this row has ", row.size(), " values, and the stream has ",
           this->setting->slots.width, " columns");
    }
    return query_values(row);
  }
};

}  // namespace oriel::detail
