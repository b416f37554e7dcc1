#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <oriel/container/box.hpp>
#include <oriel/container/heap_stack.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/live/inbox.hpp>
#include <oriel/live/key_index.hpp>
#include <oriel/live/packed_key.hpp>
#include <oriel/live/shared_window.hpp>
#include <utility>
#include <vector>

namespace oriel::detail {

template <class Key, class Core>
struct key_entry {
  holder<Key> key;
  box<typename Core::state> whole;    // if the form is `open`
  ticks due = last_tick;              // its earliest time in the agenda; the last tick if it is not there
  std::uint64_t appearance : 56 = 0;  // from 1, in the order in which keys came; 0 if the entry is vacant
  key_form form : 2 = key_form::idle;
  bool closing : 1 = false;     // it has been erased, and only has results left to give
  bool has_result : 1 = false;  // it is in the queue of results
  packed_key<Core> packed;

  [[nodiscard]] ticks advanced() const { return whole ? whole->advanced : first_tick; }

  /// A member at a time, since GCC clears a whole entry with an instruction that is slow to start.
  void vacate() {
    // Swapped out, since assigning an empty string would keep the old one's memory.
    [[maybe_unused]] const auto old_key = std::exchange(key, {});
    [[maybe_unused]] const auto old_packed = std::exchange(packed, {});
    whole = {};
    due = last_tick;
    appearance = 0;
    form = key_form::idle;
    closing = has_result = false;
  }
};

/// Owns an entry for each key, under a number that is reused once it is freed. Entries never move. One that
/// is `closing` keeps its number, while its key counts as new.
template <class Key, class Core>
class key_table {
 public:
  using entry = key_entry<Key, Core>;
  using inbox_type = inbox<typename Core::cells>;
  static constexpr std::size_t most_keys = std::size_t{1} << 30U;

  [[nodiscard]] std::size_t key_count() const { return index_.size(); }
  /// Numbers below this have an entry, which may be vacant.
  [[nodiscard]] key_number end() const { return end_; }

  ORIEL_DETAIL_INLINE entry& operator[](key_number number) {
    return pages_[number / page_size][number % page_size];
  }
  ORIEL_DETAIL_INLINE const entry& operator[](key_number number) const {
    return pages_[number / page_size][number % page_size];
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE key_number find(key_view_t<Key> key) const {
    return index_.find(key, key_of());
  }

  /// For an entry that will soon be worked on.
  ORIEL_DETAIL_INLINE void expect(key_number number) const {
    const char* const start = reinterpret_cast<const char*>(&(*this)[number]);
    detail::prefetch(start, 0);
    detail::prefetch(start, sizeof(entry) / 2);
    detail::prefetch(start, sizeof(entry) - 1);
  }
  /// For one that may soon be freed.
  ORIEL_DETAIL_INLINE void expect_end(key_number number) const { index_.expect(*(*this)[number].key); }

  /// Whether its inbox has rows. Only a stream whose rows have had to wait has inboxes.
  [[nodiscard]] ORIEL_DETAIL_INLINE bool has_unseen(key_number number) const {
    return shares_windows<Core> && number / page_size < inboxes_.size() && !inbox_of(number).rows.empty();
  }
  ORIEL_DETAIL_INLINE inbox_type& inbox_of(key_number number) {
    return inboxes_[number / page_size][number % page_size];
  }
  ORIEL_DETAIL_INLINE const inbox_type& inbox_of(key_number number) const {
    return inboxes_[number / page_size][number % page_size];
  }
  inbox_type& make_inbox(key_number number) {
    while (inboxes_.size() <= number / page_size) inboxes_.push(heap_array<inbox_type>(page_size));
    return inbox_of(number);
  }

  /// The time of the key's last row.
  [[nodiscard]] ORIEL_DETAIL_INLINE ticks latest(key_number number) const {
    const entry& known = (*this)[number];
    const ticks seen = known.whole ? known.whole->latest() : known.packed.newest.last;
    return has_unseen(number) ? larger(seen, inbox_of(number).latest) : seen;
  }
  /// A key that has only been advanced has no row.
  [[nodiscard]] ORIEL_DETAIL_NOINLINE ticks last_heard(key_number number) const {
    const ticks last_row = latest(number);
    return last_row == first_tick ? (*this)[number].advanced() : last_row;
  }

  /// The key is not found until it is listed.
  key_number add(holder<Key> key) {
    if (vacant_.empty()) {
      require(end_ < most_keys, "a keyed stream holds at most ", most_keys, " keys");
      if (end_ / page_size == pages_.size()) pages_.push(heap_array<entry>(page_size));
      vacant_.push(end_++);
    }
    const key_number number = vacant_.back();
    (*this)[number].key = std::move(key);
    (*this)[number].appearance = ++appearances_ & ((std::uint64_t{1} << 56U) - 1);
    vacant_.pop();
    return number;
  }

  void list(key_number number) { index_.insert(number, key_of()); }

  /// Lists every key that is not closing, none of which was. Gives false if two are the same.
  bool list_all() {
    constexpr key_number ahead = 16;  // so that the index's cache misses overlap
    index_.reserve(end_, key_of());
    for (key_number number = 0; number < end_; ++number) {
      if (end_ - number > ahead) index_.expect(*(*this)[number + ahead].key);
      if ((*this)[number].closing) continue;
      if (find(*(*this)[number].key) != no_entry) return false;
      list(number);
    }
    return true;
  }

  void close(key_number number) {
    if (!(*this)[number].closing) index_.erase(number, key_of());
    (*this)[number].closing = true;
  }

  void free(key_number number) {
    vacant_.push(number);
    if (!(*this)[number].closing) index_.erase(number, key_of());
    (*this)[number].vacate();
    if (number / page_size < inboxes_.size()) inbox_of(number) = inbox_type();
  }

  void reserve(std::size_t keys) {
    require(keys <= most_keys, "a keyed stream holds at most ", most_keys, " keys");
    index_.reserve(keys, key_of());
    pages_.reserve(keys / page_size + 1);
  }

  /// The numbers of the entries that are in use, in order of appearance.
  [[nodiscard]] std::vector<key_number> in_order() const {
    std::vector<key_number> numbers;
    for (key_number number = 0; number < end_; ++number) {
      if ((*this)[number].appearance != 0) numbers.push_back(number);
    }
    // Only a number that was reused can be out of order.
    if (appearances_ != end_) {
      std::sort(numbers.begin(), numbers.end(),
                [&](key_number a, key_number b) { return (*this)[a].appearance < (*this)[b].appearance; });
    }
    return numbers;
  }

 private:
  static constexpr key_number page_size = 64;

  [[nodiscard]] auto key_of() const {
    return [this](key_number number) -> const Key& { return *(*this)[number].key; };
  }

  key_index<Key> index_;
  heap_stack<heap_array<entry>> pages_;
  heap_stack<heap_array<inbox_type>> inboxes_;
  heap_stack<key_number> vacant_;
  key_number end_ = 0;
  std::uint64_t appearances_ = 0;
};

}  // namespace oriel::detail
