// The keys of a keyed stream, each in the smallest form that will do.
#pragma once

#include <cstddef>
#include <oriel/container/box.hpp>
#include <oriel/live/gate.hpp>
#include <oriel/live/key_table.hpp>
#include <utility>

namespace oriel::detail {

template <class Key, class Core>
class key_store {
  using state = typename Core::state;

 public:
  using entry = key_entry<Key, Core>;

  Core core;
  gate door;
  key_table<Key, Core> keys{};

  key_store(tolerance allowed, Core given)
      : core(std::move(given)), door{allowed, core.fresh_cursor().reportable()} {}

  [[nodiscard]] ORIEL_DETAIL_INLINE ticks own_watermark(key_number number) const {
    return larger(door.behind(keys.latest(number)), keys[number].advanced());
  }

  [[nodiscard]] ORIEL_DETAIL_INLINE ticks watermark_of(key_number number) const {
    return door.allowed.per_key ? later_watermark(number) : door.shared.time;
  }

  [[nodiscard]] outlook outlook_of(key_number number) const {
    const entry& known = keys[number];
    return {watermark_of(number), larger(door.advanced, known.advanced()), door.flushed || known.closing};
  }

  /// Gives the key's whole state, for a key that is not `exhausted`. Its inbox stays as it is.
  ORIEL_DETAIL_INLINE state& open(entry& known) {
    if (!known.whole) [[unlikely]]
      unpack(known);
    return *known.whole;
  }

  /// The same as a copy, with the inbox's rows among those that wait.
  [[nodiscard]] state copy_of(key_number number) const {
    const entry& known = keys[number];
    state copy = known.whole ? *known.whole : state{core.fresh_cursor()};
    if (!known.whole) packed_key<Core>(known.packed).unpack(known.form, core, copy);
    if (keys.has_unseen(number)) {
      auto unseen = keys.inbox_of(number);
      unseen.move_to(copy.waiting, last_tick);
    }
    return copy;
  }

  /// For an open key that has just been advanced.
  ORIEL_DETAIL_NOINLINE void shrink(entry& known) {
    state& key = *known.whole;
    const key_form form =
        key.advanced > door.advanced ? key_form::open : packed_key<Core>::form_for(core, key);
    if (form == key_form::open) return;
    known.packed.pack(form, key);
    known.form = form;
    recycle(known);
  }

  /// Takes the state of a key that is done with it. Unless it is large, the next key to be opened gets it.
  void recycle(entry& known) {
    constexpr std::size_t most_rows = 256;
    box<state> unused = std::move(known.whole);
    if (larger(unused->store.capacity(), unused->waiting.capacity()) <= most_rows) spare_ = std::move(unused);
  }

  ORIEL_DETAIL_NOINLINE state& spare() {
    if (!spare_) spare_ = box(state{core.fresh_cursor()});
    return *spare_;
  }

 private:
  [[nodiscard]] ORIEL_DETAIL_NOINLINE ticks later_watermark(key_number number) const {
    return larger(own_watermark(number), door.shared.time);
  }

  ORIEL_DETAIL_NOINLINE void unpack(entry& known) {
    known.packed.unpack(known.form, core, spare());
    known.whole = std::move(spare_);
    known.form = key_form::open;
  }

  box<state> spare_;
};

}  // namespace oriel::detail
