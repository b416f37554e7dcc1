// After `migrate`, a new aggregator may lack a key's earlier rows. Its results are missing until those are
// past.
#pragma once

#include <cstddef>
#include <cstdint>
#include <oriel/checkpoint/matching.hpp>
#include <oriel/container/heap_stack.hpp>
#include <oriel/container/key_lookup.hpp>
#include <oriel/engine/plan_set.hpp>
#include <oriel/live/cells.hpp>
#include <oriel/live/progress.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

template <class Windower>
concept tells_origin =
    requires(const Windower& windower, const typename Windower::state& key) { windower.origin(key); };

/// What one aggregator lacks of one key.
struct gap {
  std::size_t leaf = 0;
  lacking_rows rows;
  /// For an aggregator of the signal, its first sample after those rows. Earlier windows need one before it.
  ticks sample = first_tick;
  ticks passed = last_tick;        // the end of a window that it did not reach
  std::size_t part = match::none;  // of an aggregator that has parts

  /// Whether it reaches this window. Rows that were still waiting get their numbers here.
  bool reaches(const window_origin& window, ticks start, ticks end) {
    if (sample == first_tick && window.from <= rows.through)
      rows.count = larger(rows.count, window.own_row + 1);
    // A window that starts with that sample may read the step up to it, as `increase` does.
    const bool lacks_sample = start < sample || (start == sample && start != end && rows.any());
    const bool is_reached =
        sample != first_tick ? lacks_sample : window.from <= rows.through || window.first_row < rows.count;
    if (!is_reached) passed = lesser(passed, end);
    return is_reached;
  }

  void serialize(auto& archive) {
    std::size_t after_part = part + 1;  // which is 0 for none, whatever the width
    archive(leaf, after_part, rows.count);
    if constexpr (std::remove_cvref_t<decltype(archive)>::loading) part = after_part - 1;
    for (ticks* const time : {&rows.through, &sample, &passed}) archive.time(*time);
  }
};

using gap_list = heap_stack<gap>;

/// Makes the result that a gap's aggregator has a share in missing.
template <class Definition>
void hide_result(const Definition& definition, const gap& open, auto& results) {
  const std::size_t position = detail::position_of(definition.plans().shapes, open.leaf);
  if (open.part != match::none && !Definition::plans_type::derives) {
    return Definition::layout::each([&]([[maybe_unused]] auto leaf) {
      const auto& aggregator = *detail::get<leaf>(definition.leaves()).aggregator;
      if constexpr (provides::describe_parts<decltype(aggregator)> && !Definition::plans_type::derives) {
        if (leaf == open.leaf) aggregator.hide(std::get<leaf>(results), open.part);
      }
    });
  }
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    ((I == position ? detail::make_missing(std::get<I>(results)) : void()), ...);
  }(std::make_index_sequence<std::tuple_size_v<typename Definition::results>>{});
}

class gap_table {
 public:
  /// These hold for every key, since one that had been freed may have had a sample.
  gap_list shared;

  [[nodiscard]] bool empty() const { return count_ == 0 && shared.empty(); }

  [[nodiscard]] gap_list of(key_number key) const { return key < keys_.size() ? keys_[key] : gap_list(); }

  ORIEL_DETAIL_NOINLINE void set(key_number key, gap_list gaps) {
    if (key >= keys_.size() && gaps.empty()) return;
    keys_.grow_to_at_least(std::size_t{key} + 1);
    count_ += gaps.size() - keys_[key].size();
    keys_[key] = std::move(gaps);
  }

  /// For a row that is kept.
  template <class Definition>
  ORIEL_DETAIL_COLD void note_row(key_number key, ticks time, const Definition& definition,
                                  const typename Definition::cells& row) {
    if (key >= keys_.size()) return;
    for (gap& each : keys_[key]) {
      if (each.rows.through < time && time < each.sample &&
          Definition::layout::is_sample(definition.leaves(), row, each.leaf, each.part))
        each.sample = time;
    }
  }

  /// Calls `hide` with each gap that reaches a window. A gap goes once none that it reaches can be revised.
  void apply(key_number key, const window_origin& window, ticks start, ticks end, ticks watermark, ticks age,
             auto hide) {
    for (gap_list* const gaps : {&shared, key < keys_.size() ? &keys_[key] : nullptr}) {
      for (std::size_t place = gaps != nullptr ? gaps->size() : 0; place-- > 0;) {
        gap& each = (*gaps)[place];
        if (each.reaches(window, start, end)) hide(each);
        if (saturating_add(each.passed, age) >= (gaps == &shared ? lesser(end, watermark) : end)) continue;
        each = gaps->pop();
        count_ -= gaps == &shared ? 0 : 1;
      }
    }
  }

 private:
  heap_array<gap_list> keys_;
  std::size_t count_ = 0;
};

}  // namespace oriel::detail
