// Reads a stream that was saved in format 1, and makes an operator of it.
#pragma once

#include <cstddef>
#include <oriel/live/format_1/windows.hpp>
#include <oriel/live/operator.hpp>
#include <oriel/live/saved/revisions.hpp>
#include <string>
#include <utility>

namespace oriel::detail::format_1 {

template <class Key, class Definition>
struct stream_record {
  struct entry {
    holder<Key> key;
    bool is_closing = false;
    key_record<Definition> state;
  };

  stream_counters counters;
  progress shared;
  ring<entry> keys;
};

/// It did not tell no lateness from one of 0.
inline constexpr const char* no_lateness = "0";

/// It wrote lengths in ticks.
inline std::string words_of(const tolerance& allowed) {
  if (!allowed.is_given) return no_lateness;
  description words;
  allowed.describe(words);
  return words.text();
}

void read_gate(auto& saved, auto& archive) {
  stream_counters& counted = saved.counters;
  bool exists = false;
  ticks furthest = 0;
  archive(counted.accepted, counted.adjusted, counted.late, counted.too_early, counted.skipped_windows);
  archive(saved.shared.finished, saved.shared.advanced, exists, saved.shared.watermark, exists, furthest);
  archive.expect(saved.shared.advanced <= saved.shared.watermark);
}

template <class Key, class Order, class Windower, bool Strict>
ORIEL_DETAIL_COLD auto read_operator(const live_operator<Key, Order, Windower>& live,
                                     reader<Strict>& archive) {
  constexpr bool keyed = !std::same_as<Key, no_key>;
  const auto& definition = live.windower.definition();
  std::string key_type;
  if constexpr (keyed) key_type = " key " + detail::layout_of_type<Strict, true, Key>(format_version::one);
  std::string lateness = no_lateness;
  if constexpr (Order::reorders) lateness = format_1::words_of(live.order.allowed());
  format_1::require_signature(archive, definition, key_type, "", lateness, live.order.allowed().is_given);

  stream_record<Key, typename Windower::definition_type> saved;
  format_1::read_gate(saved, archive);
  if constexpr (keyed) {
    for (std::size_t left = archive.length(0); left > 0; --left) {
      holder<Key> key;
      bool is_closing = false;
      archive(key, is_closing);
      saved.keys.push({std::move(key), is_closing, format_1::read_key(definition, archive)});
    }
  } else {
    saved.keys.push({{}, false, format_1::read_key_state(definition, archive)});
  }
  return saved;
}

/// Each key's clock is its last row's time, and the shared clock is left for the next round to set.
template <class Key, class Order, class Windower>
ORIEL_DETAIL_COLD void load(live_operator<Key, Order, Windower>& live,
                            stream_record<Key, typename Windower::definition_type> saved) {
  live.order.shared = saved.shared;
  live.order.counters = saved.counters;
  live.windower.skipped_windows = saved.counters.skipped_windows;
  if constexpr (revises_windows<Windower>) live.windower.complete_from = saved.shared.watermark;
  while (!saved.keys.empty()) {
    auto [name, is_closing, record] = saved.keys.take();
    if constexpr (!std::same_as<Key, no_key>) expect(live.keys.find(*name) == no_number);
    const key_number number = live.number_of(*name);
    auto& key = live.keys[number];
    const ticks latest = record.last_time();
    format_1::load(live.windower, record, key.windows);
    while (!record.waiting.empty()) {
      auto row = record.waiting.take();
      if constexpr (Order::reorders) {
        key.order.waiting.add(row.time, std::move(*row.cells));
      } else {
        live.windower.add(key.windows, row.time, std::move(*row.cells));
      }
    }
    if constexpr (Order::reorders) {
      key.order.clock = {latest};
      key.order.advanced = record.advanced;
      key.order.watermark = larger(live.order.behind(latest), record.advanced);
      key.order.heard = latest == first_tick ? record.advanced : latest;
      key.order.is_known = true;
      if constexpr (revises_windows<Windower>)
        detail::start_history(key.windows, live.order.progress_of(key.order).watermark);
    }
    if constexpr (!std::same_as<Key, no_key>) is_closing ? live.close(number) : live.watch(number);
  }
}

}  // namespace oriel::detail::format_1
