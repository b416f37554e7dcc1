// What a checkpoint holds of an operator: its gate, and its keys in order of appearance.
#pragma once

#include <cstddef>
#include <optional>
#include <oriel/checkpoint/payload.hpp>
#include <oriel/live/format_1/operator.hpp>
#include <oriel/live/operator.hpp>
#include <oriel/live/saved/described.hpp>
#include <oriel/live/saved/gaps.hpp>
#include <oriel/live/saved/revisions.hpp>
#include <string>
#include <vector>

namespace oriel::detail {

template <class Operator>
inline constexpr const char* stream_kind = Operator::keyed ? "keyed stream" : "stream";

template <bool Strict, class Key, class Order, class Windower>
signature signature_of(const live_operator<Key, Order, Windower>& live) {
  signature made = detail::signature_of_definition<Strict>(live.windower.definition());
  if constexpr (Order::reorders)
    made.lateness =
        detail::spelled_lateness<typename Windower::definition_type::time_type>(live.order.allowed());
  if constexpr (!std::same_as<Key, no_key>) made.key = detail::layout_of_type<Strict, true, Key>();
  made.keeps_times = made.keeps_times || std::same_as<Key, no_key>;  // only keys are held in rings
  return made;
}

/// What only a lateness needs is a part of its own, which is empty without one.
template <class Archive>
void lateness_part([[maybe_unused]] const auto& order, Archive& archive, auto transfer) {
  archive.part([&] {
    if constexpr (Archive::loading) {
      if (archive.left() > 0) transfer();
    } else {
      if (order.allowed().is_given) transfer();
    }
  });
}

template <class Operator, class Archive>
void transfer_order(Operator& live, key_number number, Archive& archive) {
  auto& key = live.keys[number].order;
  if constexpr (Archive::loading) key.is_known = true;
  detail::lateness_part(live.order, archive, [&] {
    live.order.transfer(live.windower.definition().leaves(), key, archive);
    std::optional<ticks> in_round;
    if constexpr (Operator::has_fleet) in_round = live.fleet.round.time_of(number);
    bool is_in_round = in_round.has_value();
    ticks time = in_round.value_or(0);
    archive(is_in_round);
    if (is_in_round) archive.time(time);
    if constexpr (Operator::has_fleet && Archive::loading)
      archive.expect(!is_in_round ||
                     (!live.fleet.round.count(number, time) && !live.keys.entry_of(number).is_closing));
  });
  if constexpr (Archive::loading) {
    // A stream that did not expire keys did not note when it heard them.
    if (key.heard == first_tick && live.order.allowed().expire_after && archive.matched() != nullptr)
      key.heard = larger(key.clock.time, larger(live.order.shared_clock(), live.order.shared.watermark));
  }
}

template <class Operator, class Archive>
void transfer_key(Operator& live, key_number number, Archive& archive) {
  using layout = typename Operator::definition_type::layout;
  auto& key = live.keys[number];
  if constexpr (decltype(live.order)::reorders) {
    detail::transfer_order(live, number, archive);
  } else {
    archive.part([] {});
  }
  const ticks watermark = live.order.progress_of(key.order).watermark;
  if constexpr (Operator::revises) {
    detail::transfer_windows(live.windower, key.windows, archive, watermark);
  } else {
    detail::transfer_windows(live.windower, key.windows, archive);
  }
  gap_list gaps;
  if constexpr (Operator::has_gaps) gaps = live.gaps.of(number);
  detail::transfer_gaps<layout>(gaps, archive);
  if constexpr (Archive::loading) {
    detail::open_gaps<layout>(gaps, archive, live.order.counters.accepted > 0 ? watermark : first_tick);
    if constexpr (Operator::has_gaps) {
      live.gaps.set(number, std::move(gaps));
    } else {
      detail::require_no_gaps(gaps);
    }
  }
}

/// What holds for keys that have been freed.
template <class Operator, class Archive>
void transfer_forgotten(Operator& live, Archive& archive) {
  using layout = typename Operator::definition_type::layout;
  const ticks watermark = live.order.shared.watermark;
  ticks complete_from = saturating_add(watermark, -live.order.allowed().revise_for.value_or(0));
  if constexpr (Operator::revises) complete_from = larger(complete_from, live.windower.complete_from);
  archive.time(complete_from);
  if constexpr (Operator::revises && Archive::loading) live.windower.complete_from = complete_from;

  gap_list gaps;
  if constexpr (Operator::has_gaps) gaps = live.gaps.shared;
  detail::transfer_gaps<layout>(gaps, archive);
  if constexpr (Operator::has_gaps && Operator::keyed && Archive::loading) {
    const std::size_t known = gaps.size();
    detail::open_gaps<layout>(gaps, archive, watermark);
    for (std::size_t place = known; place < gaps.size(); ++place)
      gaps[place] = {.leaf = gaps[place].leaf,
                     .rows = {},
                     .sample = saturating_add(watermark, 1),
                     .part = gaps[place].part};
    live.gaps.shared = std::move(gaps);
  }
}

template <class Key, class Order, class Windower, class Archive>
void transfer_operator(live_operator<Key, Order, Windower>& live, Archive& archive) {
  live.order.gate::transfer(archive);
  archive(live.windower.skipped_windows);
  detail::lateness_part(live.order, archive, [&] {
    if constexpr (Order::reorders) live.order.transfer_clock(archive);
    if constexpr (Order::reorders && !std::same_as<Key, no_key>) live.fleet.transfer(archive);
  });
  detail::transfer_forgotten(live, archive);
  if constexpr (std::same_as<Key, no_key>) {
    detail::transfer_key(live, 0, archive);
  } else if constexpr (Archive::loading) {
    for (std::size_t left = archive.length(0); left > 0; --left) {
      holder<Key> key;
      bool is_closing = false;
      archive(key, is_closing);
      archive.expect(live.keys.find(*key) == no_number);
      const key_number number = live.number_of(*key);
      if (is_closing) {
        live.close(number);
        archive.time(live.owed_until[number]);
      }
      detail::transfer_key(live, number, archive);
      if (!is_closing) live.watch(number);
    }
  } else {
    const std::vector<key_number> numbers = live.keys.in_order();
    archive.length(numbers.size());
    for (const key_number number : numbers) {
      const bool is_closing = live.keys.entry_of(number).is_closing;
      archive(holder<Key>{live.keys.key_of(number)}, is_closing);
      if (is_closing) archive.time(live.owed_until[number]);
      detail::transfer_key(live, number, archive);
    }
  }
}

template <class Operator, bool Strict>
void save_operator(const Operator& live, writer<Strict>& archive) {
  archive(std::string(stream_kind<Operator>), detail::signature_of<Strict>(live));
  detail::transfer_operator(const_cast<Operator&>(live), archive);  // which a writer leaves as it is
}

/// Gives an operator that is made like `model`. Each of its keys has a turn at the next call, so that what it
/// waits for need not be stored.
template <class Operator, bool Strict>
Operator load_operator(const Operator& model, reader<Strict>& archive) {
  Operator live(model.order.blank(), model.windower.blank());
  detail::require_kind(archive, stream_kind<Operator>);
  if (archive.format() == format_version::one) {
    constexpr bool is_newer = Operator::definition_type::layout::has_own_engine;
    require(!is_newer,
            "this checkpoint was saved with other aggregators, of which none brought its own engine");
    if constexpr (!is_newer) format_1::load(live, format_1::read_operator(live, archive));
  } else {
    detail::require_signature(archive, detail::signature_of<Strict>(live));
    detail::transfer_operator(live, archive);
    detail::report_incomplete(live.windower.definition(), archive);
  }
  archive.expect(archive.left() == 0);
  return live;
}

}  // namespace oriel::detail
