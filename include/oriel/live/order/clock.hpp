// Which times a stream with a lateness believes. No one row, and no one key, can put the others' clock
// forward.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/container/heap_array.hpp>
#include <oriel/container/key_lookup.hpp>
#include <oriel/core/time.hpp>
#include <span>

namespace oriel::detail {

/// The greatest time of one key that is believed. Its first row, and a row far ahead, is believed only if the
/// next is far ahead too; the clock then goes to the earlier of the two, and on to the second if that is
/// near.
struct key_clock {
  ticks time = first_tick;
  ticks suspect = first_tick;  // the last row's time, if that was far ahead

  /// A time more than `reach` past the clock is far ahead. Where rows are sparse that is as good as random,
  /// so this takes no branch on it.
  ORIEL_DETAIL_INLINE void see(ticks row, std::uint64_t reach) {
    time = larger(time, lesser(suspect, row));
    const std::uint64_t lead = distance(time, larger(time, row));
    if (time == first_tick && reach != highest<std::uint64_t>) [[unlikely]]
      reach = 0;
    const std::uint64_t if_near = 0 - std::uint64_t{lead <= reach};
    time = step_forward(time, lead & if_near);
    suspect = step_forward(first_tick, distance(first_tick, row) & ~if_near);
  }
};

/// A round of the shared clock. It is over when rows of enough different keys have come, and the clock then
/// rises to the least of their last rows' times.
class clock_round {
 public:
  static constexpr std::size_t most_seats = 8;

  /// Just over half of the most keys ever held.
  void count_keys(std::size_t held) { quorum_ = larger(quorum_, lesser(held / 2 + 1, most_seats)); }

  void transfer_quorum(auto& archive) {
    archive(quorum_);
    archive.expect(quorum_ >= 2 && quorum_ <= most_seats);
  }

  /// Counts a row, and gives whether that ends the round.
  ORIEL_DETAIL_INLINE bool count(key_number key, ticks time) {
    seats_.grow_to_at_least(std::size_t{key} + 1);
    if (!is_seated(key)) [[likely]]
      seat(key, size_++);
    times_[seats_[key]] = time;
    return size_ >= quorum_;
  }

  /// Gives the round's time, and starts the next.
  ticks finish() {
    ticks least = times_[0];
    for (std::size_t seat = 1; seat < size_; ++seat) least = lesser(least, times_[seat]);
    size_ = 0;
    return least;
  }

  [[nodiscard]] std::span<const key_number> keys() const { return {keys_.data(), size_}; }

  /// The time of the key's last row, if it has had one in this round.
  [[nodiscard]] std::optional<ticks> time_of(key_number key) const {
    if (key >= seats_.size() || !is_seated(key)) return std::nullopt;
    return times_[seats_[key]];
  }

  /// For a key whose number is about to be given to another.
  void forget(key_number key) {
    if (!time_of(key)) return;
    times_[seats_[key]] = times_[--size_];
    seat(keys_[size_], seats_[key]);
  }

 private:
  [[nodiscard]] ORIEL_DETAIL_INLINE bool is_seated(key_number key) const {
    return keys_[seats_[key]] == key && seats_[key] < size_;
  }

  ORIEL_DETAIL_INLINE void seat(key_number key, std::size_t place) {
    keys_[place] = key;
    seats_[key] = static_cast<std::uint16_t>(place);
  }

  std::array<ticks, most_seats> times_{};
  std::array<key_number, most_seats> keys_{};
  heap_array<std::uint16_t> seats_;  // where each key last sat
  std::size_t size_ = 0;
  std::size_t quorum_ = 2;
};

}  // namespace oriel::detail
