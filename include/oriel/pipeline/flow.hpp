// A live pipeline is a row of parts: an operator for each segment, and a cross section between them. Each
// part extends the one before it. Its `give` has that one give first, so a call runs from the first part to
// the last.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <oriel/live/make_operator.hpp>
#include <oriel/live/saved/operator.hpp>
#include <oriel/pipeline/across_keys.hpp>
#include <oriel/pipeline/segment_windower.hpp>
#include <utility>
#include <vector>

namespace oriel::detail {

/// What stands before the first part.
struct no_part {
  using right_cells = nothing<0>;

  static right_cells project_right(const auto& /*value*/) { return {}; }
  static void add_right(const auto&... /*row*/) {}
  static void each_operator(auto /*visit*/) {}
  static void transfer(auto& /*archive*/) {}
};

template <class Key, class Order, class Chain, class Before>
class segment_part : public Before {
  static constexpr bool is_first = std::same_as<Before, no_part>;
  static constexpr bool keyed = !std::same_as<Key, no_key>;
  static constexpr bool counts_left_keys = keyed && Order::reorders && Chain::joins;
  static constexpr std::size_t enough_keys = 2 * clock_round::most_seats;

 public:
  using output = typename Chain::output;
  using right_cells = pack<typename Before::right_cells, typename Chain::right_cells>;

  segment_part(Before before, Order order, Chain stages)
      : Before(std::move(before)), live_(std::move(order), {std::move(stages), keyed}) {}

  /// The operator that takes the left feed.
  ORIEL_DETAIL_INLINE auto& first() {
    if constexpr (is_first) return live_;
    if constexpr (!is_first) return Before::first();
  }

  /// Takes a row of the left feed.
  ORIEL_DETAIL_INLINE arrival add(key_view_t<Key> key, ticks time, const auto& value) {
    if constexpr (is_first) {
      const arrival outcome = live_.add(key, time, value);
      if (counts_left_keys && left_keys_.size() < enough_keys) count_left_key(live_.keys.find(key));
      return outcome;
    } else {
      return Before::add(key, time, value);
    }
  }

  ORIEL_DETAIL_INLINE void each_operator(auto visit) {
    Before::each_operator(visit);
    visit(live_);
  }

  [[nodiscard]] right_cells project_right(const auto& value) const {
    return {Before::project_right(value), live_.windower.stages.project_right(value)};
  }

  /// Takes a right row that is in time order.
  ORIEL_DETAIL_INLINE void add_right(key_view_t<Key> key, ticks time, const right_cells& row) {
    Before::add_right(key, time, detail::get<0>(row));
    if constexpr (!Chain::joins) return;
    const key_number number = live_.number_of(key);
    auto& held = live_.keys[number];
    if constexpr (Order::reorders) live_.order.note_heard(held.order);  // so that the key is kept
    if (live_.windower.stages.add_right(held.windows.rows, time, detail::get<1>(row))) live_.wake(number);
    live_.watch(number);
  }

  /// Calls `take(key, row)` for every final row. If that throws, the row stays.
  ORIEL_DETAIL_INLINE void give(auto take) {
    if constexpr (!is_first) take_from_before();
    if (!live_.has_work()) return;
    ++live_.windower.call;
    live_.give([take](const auto& key, ticks /*start*/, ticks /*end*/, const output& row)
                   ORIEL_DETAIL_INLINE_LAMBDA { take(key, row); });
  }

  /// Makes `given` work. A key that has not come yet may hold rows back too, if its windows are fixed.
  void file_holds() {
    live_.windower.files_holds = true;
    auto fresh = live_.windower.start();
    turn pass(fresh.waits, {}, first_tick);
    live_.windower.stages.advance(fresh.rows, pass);
    held_by_new_key_ = pass.waits.held;
  }

  /// After `give`: what is known of the rows that it has still to give, over all keys.
  [[nodiscard]] progress given() {
    const progress now = live_.order.shared.held_at(held_by_new_key_);
    timers& holds = live_.windower.by_hold;
    return holds.any_before(now.watermark) ? now.held_at(holds.first()) : now;
  }

  template <class Archive>
  void transfer(Archive& archive) {
    Before::transfer(archive);
    detail::transfer_operator(live_, archive);
    for (key_number number = 0; Archive::loading && number < live_.keys.end(); ++number)
      count_left_key(number);
  }

 private:
  /// The left feed's shared clock waits for half of its keys. Were those counted that only the right feed
  /// has, it might never move.
  void count_left_key([[maybe_unused]] key_number number) {
    if constexpr (counts_left_keys) {
      const auto lacks_left_rows = [&](key_number other) {
        if (other == no_number || live_.keys.entry_of(other).is_vacant) return true;
        const key_clock& clock = live_.keys[other].order.clock;
        return larger(clock.time, clock.suspect) == first_tick;
      };
      if (left_keys_.size() == enough_keys || std::ranges::count(left_keys_, number) > 0) return;
      left_keys_.push_back(number);
      std::erase_if(left_keys_, lacks_left_rows);
      live_.fleet.round.count_keys(left_keys_.size());
    }
  }

  void take_from_before() {
    Before::hand_over([&](const Key& key, typename Chain::input&& row) {
      const key_number number = live_.number_of(key);
      live_.wake(number);
      live_.windower.stages.add(live_.keys[number].windows.rows, std::move(row));
    });
    const progress now = Before::given();
    progress& own = live_.order.shared;
    own.watermark = larger(own.watermark, now.watermark);
    if (now.advanced > own.advanced) live_.advance_to(now.advanced);
    if (now.finished && !own.finished) live_.finish();
  }

  live_operator<Key, Order, segment_windower<Chain>> live_;
  ticks held_by_new_key_ = last_tick;
  std::vector<key_number> left_keys_;
};

template <class Key, class Stage, class Before>
class across_part : public Before {
 public:
  using output = typename Stage::output;

  across_part(Before before, Stage stage) : Before(std::move(before)), section_(std::move(stage)) {
    Before::file_holds();
  }

  void give(auto take) {
    gather();
    section_.give(Before::given(), [&](const Key& key, const output& row) {
      take(key, row);
      section_.pop();
    });
  }

  /// The same as `give`, but a row is gone even if `take` throws.
  void hand_over(auto take) {
    gather();
    section_.give(Before::given(), [&](const Key& key, output& row) {
      section_.pop();  // which leaves the row where it lies
      take(key, std::move(row));
    });
  }

  [[nodiscard]] progress given() { return Before::given().held_at(section_.held()); }

  void transfer(auto& archive) {
    Before::transfer(archive);
    section_.transfer(archive);
  }

 private:
  void gather() {
    Before::give([this](const Key& key, const auto& row) { section_.add(key, row); });
  }

  cross_section<Key, Stage> section_;
};

}  // namespace oriel::detail
