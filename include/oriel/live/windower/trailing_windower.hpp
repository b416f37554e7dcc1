#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/container/box.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/core/exceptions.hpp>
#include <oriel/live/saved/ring.hpp>
#include <oriel/live/store/merged_slots.hpp>
#include <oriel/live/windower/cursor_windower.hpp>
#include <utility>

namespace oriel::detail {

/// The windower of frames that count rows. One that ends at its row needs only a ring of them, which is far
/// smaller and quicker than a cursor with its store. Any other is passed on to a `cursor_windower`.
template <may_fit_ring Definition>
class trailing_windower {
  using cells = typename Definition::cells;
  using cursor_state_type = typename cursor_windower<Definition>::state;

 public:
  using definition_type = Definition;
  using results = typename Definition::results;

  struct state {
    last_rows<Definition, on_heap> ring;
    detail::ring<timed_row<cells>> unanswered{};  // rows whose results are not taken
    bool has_entered = false;  // the first of them is in the ring already, as when a sink refused its result
    box<cursor_state_type> other{};
  };

  explicit trailing_windower(Definition given)
      : other_(std::move(given)), fits_(detail::fits_ring(definition())) {}

  [[nodiscard]] const Definition& definition() const { return other_.definition(); }
  [[nodiscard]] trailing_windower blank() const { return trailing_windower(definition()); }
  std::uint64_t skipped_windows = 0;

  [[nodiscard]] state start() const {
    state key{{definition().plans(), fits_ ? definition().reach().width() : 1}};
    if (!fits_) key.other = box(other_.start());
    return key;
  }

  ORIEL_DETAIL_INLINE bool add(state& key, ticks time, cells row) {
    if (!fits_) return other_.add(*key.other, time, std::move(row));
    key.unanswered.push({time, {std::move(row)}});
    return true;
  }

  [[nodiscard]] bool answers_at_once() const { return fits_ || other_.answers_at_once(); }

  ORIEL_DETAIL_INLINE results answer(state& key, ticks time, cells row, auto take) {
    if (!fits_) return answer_other(*key.other, time, std::move(row), take);
    results found = enter(key, time, row);
    detail::on_failure([&]() ORIEL_DETAIL_INLINE_LAMBDA { take(found); },
                       [&] {
                         key.unanswered.push({time, {std::move(row)}});
                         key.has_entered = true;
                       });
    return found;
  }

  template <class Take>
  ORIEL_DETAIL_INLINE key_status advance(state& key, const progress& now, tick_range ends, Take& take) {
    if (!fits_) return advance_other(*key.other, now, ends, take);
    for (; !key.unanswered.empty(); pass(key)) {
      const timed_row<cells>& row = key.unanswered.front();
      if (!ends.holds(row.time)) return {key_status::kind::ready, row.time};
      results found = detail::on_failure(
          [&]() ORIEL_DETAIL_INLINE_LAMBDA {
            return key.has_entered ? last_answer(key) : enter(key, row.time, *row.cells);
          },
          [&] { pass(key); });
      key.has_entered = true;
      take(row.time, row.time, found);
    }
    return {};
  }

  [[nodiscard]] ticks earliest_result(const state& key) const {
    if (!fits_) return other_.earliest_result(*key.other);
    return key.unanswered.empty() ? last_tick : key.unanswered.front().time;
  }

  [[nodiscard]] window_origin origin(const state& key) const {
    if (!fits_) return other_.origin(*key.other);
    const std::uint64_t width = definition().reach().width();
    return {key.unanswered.front().time, larger(key.ring.size(), width) - width,
            key.ring.size() - (key.has_entered ? 1 : 0)};
  }

  /// The state that a cursor would have had, which is how a ring is stored.
  [[nodiscard]] cursor_state_type unpacked(const state& key) const {
    if (!fits_) return *key.other;
    const bool is_answered = !key.has_entered;
    const ticks time =
        is_answered ? range_of<typename Definition::time_type>.from : key.unanswered.front().time;
    cursor_state_type whole{detail::unpack_ring(key.ring, definition(), time, is_answered)};
    for (std::size_t number = key.unanswered.first() + (is_answered ? 0 : 1); number < key.unanswered.last();
         ++number)
      whole.store.append(key.unanswered[number].time, *key.unanswered[number].cells);
    return whole;
  }

  /// Makes a new state of such a one.
  void pack(cursor_state_type whole, state& key) const {
    if (!fits_) return void(*key.other = std::move(whole));
    detail::pack_ring(key.ring, whole);
    key.has_entered = !whole.found.empty();
    for (std::size_t row = whole.answered; row < whole.store.size(); ++row)
      key.unanswered.push({whole.store.time_of(row), {whole.store.cells_of(row)}});
  }

  template <class Archive>
  void transfer(state& key, Archive& archive) const {
    cursor_state_type whole = Archive::loading ? other_.start() : unpacked(key);
    other_.transfer(whole, archive);
    if constexpr (Archive::loading) pack(std::move(whole), key);
  }

 private:
  static constexpr bool merges_slots = merges_any_slots<typename Definition::layout>;

  ORIEL_DETAIL_INLINE results enter(state& key, ticks time, const cells& row) const {
    if constexpr (merges_slots) {
      if (is_short_) {
        key.ring.enter(time, row);
        return detail::merge_slots(definition(), key.ring.slots(), key.ring.last_frame());
      }
    }
    return key.ring.answer(time, row);
  }

  ORIEL_DETAIL_COLD results last_answer(state& key) const {
    if constexpr (merges_slots) {
      if (is_short_) return detail::merge_slots(definition(), key.ring.slots(), key.ring.last_frame());
    }
    return key.ring.last_answer();
  }

  ORIEL_DETAIL_INLINE static void pass(state& key) {
    key.unanswered.drop_before(key.unanswered.first() + 1);
    key.has_entered = false;
  }

  ORIEL_DETAIL_NOINLINE key_status advance_other(cursor_state_type& key, const progress& now, tick_range ends,
                                                 auto& take) {
    return other_.advance(key, now, ends, take);
  }

  ORIEL_DETAIL_NOINLINE results answer_other(cursor_state_type& key, ticks time, cells row, auto take) {
    return other_.answer(key, time, std::move(row), take);
  }

  cursor_windower<Definition> other_;
  bool fits_;
  bool is_short_ = fits_ && definition().reach().width() <= widest_merged;
};

}  // namespace oriel::detail
