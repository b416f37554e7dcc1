#pragma once

#include <oriel/oriel.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "panels.hpp"
#include "policies.hpp"
#include "results.hpp"

// Hides a stream's type, so that the code that drives streams is compiled once.
namespace trial {

struct sink_failure {};

/// A sink for any stream whose keys are `int` and whose times are `ticks`.
struct recorder {
  results records;
  std::optional<std::size_t> fails_at;  // throws once, in place of taking this result

  template <class... Cell>
  void operator()(const Cell&... cells) {
    if (fails_at == records.size()) {
      fails_at.reset();
      throw sink_failure{};
    }
    records.emplace_back();
    (add(cells), ...);
  }

 private:
  void add(int key) { records.back().key = key; }
  void add(ticks bound) { records.back().bounds.push_back(bound); }
  template <class Cell>
  void add(const Cell& cell) {
    records.back().cells.push_back(as_number(cell));
  }
};

struct tolerance {
  ticks lateness = 0;
  bool adjust = false;
  bool per_key = false;
  std::optional<ticks> max_ahead{};

  [[nodiscard]] auto option() const {
    auto chosen = adjust ? oriel::lateness(lateness).adjust() : oriel::lateness(lateness);
    chosen = per_key ? chosen.per_key() : chosen;
    return max_ahead ? chosen.max_ahead(*max_ahead) : chosen;
  }
};

/// Accepted, adjusted, late and too early.
using tally = std::array<std::uint64_t, 4>;

template <class Counters>
tally tally_of(const Counters& counted) {
  return {counted.accepted, counted.adjusted, counted.late, counted.too_early};
}

class any_stream {
 public:
  any_stream() = default;
  any_stream(const any_stream&) = delete;
  any_stream(any_stream&&) = delete;
  any_stream& operator=(const any_stream&) = delete;
  any_stream& operator=(any_stream&&) = delete;
  virtual ~any_stream() = default;

  virtual oriel::arrival push(const row& next, recorder& sink) = 0;
  virtual void advance_to(ticks time, recorder& sink) = 0;
  virtual void flush(recorder& sink) = 0;
  [[nodiscard]] virtual tally counters() const = 0;
  [[nodiscard]] virtual std::unique_ptr<any_stream> copy() const = 0;
};

template <class Stream, bool Keyed>
class held_stream final : public any_stream {
 public:
  explicit held_stream(Stream stream) : stream_(std::move(stream)) {}

  oriel::arrival push(const row& next, recorder& sink) override {
    if constexpr (Keyed) {
      return stream_.push(next.key, next.time, next.value, sink);
    } else {
      return stream_.push(next.time, next.value, sink);
    }
  }
  void advance_to(ticks time, recorder& sink) override { stream_.advance_to(time, sink); }
  void flush(recorder& sink) override { stream_.flush(sink); }
  [[nodiscard]] tally counters() const override { return tally_of(stream_.counters()); }
  [[nodiscard]] std::unique_ptr<any_stream> copy() const override {
    return std::unique_ptr<any_stream>(new held_stream(stream_));
  }

 private:
  Stream stream_;
};

/// One instantiation of a stream, behind a plain function.
struct live_subject {
  shape kind;
  bool keyed;
  statistics (*wanted)(const scenario&);
  std::unique_ptr<any_stream> (*make)(const scenario&, const tolerance&);
};

template <shape Kind, class Panel, bool Keyed>
std::unique_ptr<any_stream> open_stream(const scenario& given, const tolerance& allowed) {
  const auto make = [&](const auto&... each) {
    if constexpr (Keyed) {
      return oriel::make_keyed_stream<int, ticks, double>(allowed.option(), policy<Kind>(given.plan),
                                                          each...);
    } else {
      return oriel::make_stream<ticks, double>(allowed.option(), policy<Kind>(given.plan), each...);
    }
  };
  auto stream = std::apply(make, Panel::aggregators(given));
  return std::unique_ptr<any_stream>(new held_stream<decltype(stream), Keyed>(std::move(stream)));
}

template <shape Kind, class Panel>
live_subject stream_of() {
  return {Kind, false, &Panel::wanted, &open_stream<Kind, Panel, false>};
}

template <shape Kind, class Panel>
live_subject keyed_stream_of() {
  return {Kind, true, &Panel::wanted, &open_stream<Kind, Panel, true>};
}

}  // namespace trial
