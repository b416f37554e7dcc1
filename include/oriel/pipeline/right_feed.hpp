// The right feed has a clock of its own. It passes its rows to a pipeline's joins in time order.
#pragma once

#include <oriel/pipeline/flow.hpp>
#include <utility>

namespace oriel::detail {

/// Tells each segment how far the feed has come, and wakes the keys that waited for that.
ORIEL_DETAIL_INLINE void announce_right(auto& flow, ticks watermark) {
  flow.each_operator([&](auto& live) ORIEL_DETAIL_INLINE_LAMBDA {
    live.windower.right_watermark = watermark;
    for (timers& waits = live.windower.by_right_feed; waits.any_before(watermark);) live.wake(waits.take());
  });
}

/// With no lateness, a row goes straight to the joins.
template <class Key, class Order, class Cells>
class right_feed {
 public:
  explicit right_feed(Order order) : order_(std::move(order)) {}

  ORIEL_DETAIL_INLINE arrival add(auto& flow, key_view_t<Key> key, ticks time, const Cells& row) {
    if (!order_.admits(time)) [[unlikely]]
      return order_.refuse(time);
    flow.add_right(key, time, row);
    order_.accept(time);
    pass_on(flow);
    return arrival::accepted;
  }

  void advance_to(ticks time) { order_.advance_to(time); }
  void finish() { order_.shared.finished = true; }
  ORIEL_DETAIL_INLINE void pass_on(auto& flow) const {
    detail::announce_right(flow, order_.shared.watermark);
  }
  void close_silent_keys(auto& left) const {
    left.close_silent_keys(order_.shared.watermark, [](const auto&... /*key*/) { return false; });
  }
  [[nodiscard]] const Order& order() const { return order_; }
  void transfer(auto& archive) { order_.transfer(archive); }

 private:
  Order order_;
};

/// With one, an operator that has no stage puts the rows in order first.
template <class Key, class Time, class Cells, bool Unique>
class right_feed<Key, reordering<whole_rows<Time, Cells>, Unique>, Cells> {
  using order_type = reordering<whole_rows<Time, Cells>, Unique>;
  using stages = no_stage<staged_row<Time, no_span, Cells>>;

 public:
  explicit right_feed(order_type order) : live_(std::move(order), {stages{}, true}) {}

  arrival add(auto& flow, key_view_t<Key> key, ticks time, const Cells& row) {
    const arrival outcome = live_.add(key, time, row);
    pass_on(flow);
    if constexpr (decltype(live_)::keyed) announce_own_clock(flow, key);
    return outcome;
  }

  void advance_to(ticks time) { live_.advance_to(time); }
  void finish() { live_.finish(); }

  void pass_on(auto& flow) {
    ++live_.windower.call;
    if (live_.has_work()) {
      live_.give([&](const auto& key, ticks /*start*/, ticks time, const auto& row) {
        flow.add_right(key, time, row.first());
      });
    }
    detail::announce_right(flow, live_.order.shared.watermark);
  }

  /// A key that has a watermark of its own may hold rows that are behind all others.
  void close_silent_keys(auto& left) const {
    left.close_silent_keys(live_.order.released_until(), [&](const Key& key, ticks clock) {
      const key_number own = live_.keys.find(key);
      return own != no_number && live_.keys[own].order.waiting.times().from < clock;
    });
  }

  [[nodiscard]] const order_type& order() const { return live_.order; }
  void transfer(auto& archive) { detail::transfer_operator(live_, archive); }

 private:
  /// A key's own clock may be ahead of the shared one.
  void announce_own_clock(auto& flow, key_view_t<Key> key) {
    const key_number own = live_.keys.find(key);
    if (own == no_number) return;
    flow.each_operator([&, watermark = live_.keys[own].order.watermark](auto& live) {
      const key_number number = live.keys.find(key);
      if (number == no_number) return;
      auto& held = live.keys[number].windows;
      held.right_watermark = larger(held.right_watermark, watermark);
      if (held.waits.right < watermark) live.wake(number);
    });
  }

  live_operator<Key, order_type, segment_windower<stages>> live_;
};

}  // namespace oriel::detail
