// Stores the gaps of an operator, and opens those of the aggregators that `migrate` adds.
#pragma once

#include <cstddef>
#include <oriel/live/gaps.hpp>
#include <oriel/live/store/timed_row.hpp>
#include <tuple>

namespace oriel::detail {

/// A saved gap follows its aggregator. The rows that it lacks may be held as blanks, so new ones lack them
/// too.
ORIEL_DETAIL_COLD inline gap_list migrated_gaps(const gap_list& saved, match& whole) {
  gap_list gaps;
  for (std::size_t leaf = 0; leaf < whole.parts.size(); ++leaf) {
    for (gap each : saved) {
      if (whole.parts[leaf].is_new()) whole.parts[leaf].lacks.add(each.rows);
      if (whole.parts[leaf].from != each.leaf) continue;
      each.leaf = leaf;
      const std::size_t saved_part = each.part;
      const auto pass_to = [&](match& own) {
        each.part = own.part;
        gaps.push(each);
        own.is_incomplete = own.is_incomplete || each.passed == last_tick;
      };
      if (saved_part == match::none) pass_to(whole.parts[leaf]);
      for (match& part : whole.parts[leaf].parts) {
        if (!part.is_new() && part.from == saved_part) pass_to(part);
      }
    }
  }
  return gaps;
}

template <class Layout, class Archive>
void transfer_gaps(gap_list& gaps, Archive& archive) {
  archive(gaps);
  if constexpr (Archive::loading) {
    if (archive.matched() != nullptr) gaps = detail::migrated_gaps(gaps, *archive.matched());
    for (const gap& each : gaps) archive.expect(each.leaf < std::tuple_size_v<typename Layout::plans>);
  }
}

/// Makes a gap of what a new aggregator lacks. One of the signal lacks the sample before its first window, if
/// there has been a row; `watermark` is the first tick if there has not.
ORIEL_DETAIL_COLD inline void open_gap(gap_list& gaps, std::size_t leaf, match& own, ticks watermark) {
  if (own.reads_signal) own.lacks.add({watermark});
  if (own.lacks.any())
    gaps.push({leaf, own.lacks, own.reads_signal ? last_tick : first_tick, last_tick, own.part});
  own.is_incomplete = own.is_incomplete || own.lacks.any();
  own.lacks = {};
}

/// For a key that has been read.
template <class Layout>
void open_gaps(gap_list& gaps, auto& archive, ticks watermark) {
  detail::each_new_aggregator<Layout>(
      archive, [&](std::size_t leaf, match& own) { detail::open_gap(gaps, leaf, own, watermark); });
}

void report_incomplete(const auto& definition, auto& archive) {
  std::size_t last = match::none;
  for (std::size_t leaf = 0; archive.matched() != nullptr && leaf < archive.matched()->parts.size(); ++leaf) {
    const std::size_t position = detail::position_of(definition.plans().shapes, leaf);
    bool is_incomplete = archive.matched()->parts[leaf].is_incomplete;
    for (const match& part : archive.matched()->parts[leaf].parts) is_incomplete |= part.is_incomplete;
    if (is_incomplete && std::exchange(last, position) != position) archive.note_incomplete(position);
  }
}

/// For what has no room for gaps.
inline void require_no_gaps(const gap_list& gaps) {
  require(gaps.empty(), "this checkpoint lacks rows that aggregator number ",
          gaps.empty() ? 0 : gaps[0].leaf + 1,
          " needs, and a moving window, or a stream with no heap, cannot go on without them");
}

}  // namespace oriel::detail
