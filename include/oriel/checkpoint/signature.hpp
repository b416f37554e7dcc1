// What a checkpoint says that it was saved from, and how a difference is told.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/container/heap_stack.hpp>
#include <oriel/core/error.hpp>
#include <string>
#include <string_view>

namespace oriel::detail {

/// Refuses a checkpoint unless its text is the same as ours. Of a long one it quotes the part that differs.
ORIEL_DETAIL_COLD inline void require_same_text(
    std::string_view what, std::string_view saved, std::string_view ours,
    const char* advice = "restore it into one that is made alike") {
  if (saved == ours) return;
  constexpr std::size_t quoted = 120;
  std::size_t same = 0;
  while (same < saved.size() && same < ours.size() && saved[same] == ours[same]) ++same;
  const std::size_t from = same < quoted / 2 ? 0 : same - quoted / 4;
  const char* const opening = from == 0 ? "\"" : "\"...";
  fail(error_kind::invalid_argument, "this checkpoint was saved with ", what, ": ", opening,
       saved.substr(from, quoted), "\", where this one has ", opening, ours.substr(from, quoted), "\"; ",
       advice);
}

struct aggregator_signature {
  std::string words;   // its description, with that of `min_count` and `on`
  std::string layout;  // of what it reads of a row, and of its state
  std::string name{};
  /// An aggregator with its own engine may be made of others, each of which it stores as a part.
  heap_stack<aggregator_signature> parts{};
  // These are not stored.
  bool reads_times = false;
  bool reads_signal = false;
  bool shares_state = false;  // with any other of the same layout

  void serialize(auto& archive) { archive(words, layout, name, parts); }

  [[nodiscard]] bool is_like(const aggregator_signature& other) const {
    return (words == other.words || other.shares_state) && layout == other.layout;
  }
  /// Whether a function, or a type with no description, may tell it from one with the same words.
  [[nodiscard]] bool is_opaque() const {
    return (" " + words).find(" on ") != std::string::npos ||
           (words.find('?') != std::string::npos && layout != "values");
  }
};

ORIEL_DETAIL_COLD inline void require_same_aggregators(const heap_stack<aggregator_signature>& saved,
                                                       const heap_stack<aggregator_signature>& ours) {
  require(saved.size() == ours.size(), "this checkpoint was saved with ", saved.size(),
          saved.size() == 1 ? " aggregator" : " aggregators", ", this stream has ", ours.size(),
          "; see migrate");
  for (std::size_t place = 0; place < ours.size(); ++place) {
    const std::string what = "other aggregators, as number " + std::to_string(place + 1);
    require_same_text(what, saved[place].words, ours[place].words, "see migrate");
    require_same_text(what + " stores", saved[place].layout, ours[place].layout, "see migrate");
    if (!saved[place].name.empty() && !ours[place].name.empty())
      require_same_text(what + " is named", saved[place].name, ours[place].name, "see migrate");
    require_same_aggregators(saved[place].parts, ours[place].parts);
  }
}

/// It follows the kind of object, which every format has first.
struct signature {
  std::string time;       // the kind of time type, without its unit
  std::int64_t tick = 0;  // how many of its ticks make a second, if those are no longer than microseconds
  std::string key{};
  std::string row{};  // if any aggregator reads whole rows
  std::string window{};
  std::string cursor{};
  heap_stack<aggregator_signature> aggregators{};
  std::string derived{};
  std::string lateness{};   // empty if there is none
  bool keeps_times = true;  // else the rows' times are not theirs, since no aggregator read them
  /// Not stored: whether what a lateness keeps can be dropped.
  bool lateness_is_optional = false;
  /// Not stored: whether every time in the state is marked as one, so that its unit can be changed.
  bool can_rescale = false;

  void serialize(auto& archive) {
    archive(time, tick, key, row, window, cursor, aggregators, derived, lateness, keeps_times);
  }

  /// These must be the same for `restore` and for `migrate`.
  ORIEL_DETAIL_COLD void require_same_input(const signature& saved) const {
    require_same_text("other types, for time", saved.time, time);
    if (!can_rescale || saved.tick <= 0 || (saved.tick % tick != 0 && tick % saved.tick != 0)) {
      require_same_text(
          "other types, in ticks a second", detail::spelled(saved.tick), detail::spelled(tick),
          "name the unit in both programs, as in std::chrono::sys_time<std::chrono::nanoseconds>");
    }
    require_same_text("other types, for keys", saved.key, key);
    if (!saved.row.empty() && !row.empty()) require_same_text("other types, for values", saved.row, row);
    require_same_text("another window", saved.window, window);
    require_same_text("another window, by its state", saved.cursor, cursor);
  }

  ORIEL_DETAIL_COLD void require_same(const signature& saved) const {
    require_same_input(saved);
    require_same_aggregators(saved.aggregators, aggregators);
    require_same_text("other aggregators, under derived", saved.derived, derived, "see migrate");
    require_same_text("another lateness", saved.lateness, lateness, "see migrate");
  }
};

}  // namespace oriel::detail
