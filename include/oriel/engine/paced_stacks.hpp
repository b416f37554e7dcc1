#pragma once

#include <cstddef>
#include <oriel/container/ring.hpp>
#include <oriel/core/exceptions.hpp>
#include <oriel/engine/merged.hpp>
#include <utility>

namespace oriel::detail {

/// Two stacks for a stream: no call is slow, and the order of additions follows from a few row numbers.
///
///     first        front_end_                    split_     last_
///       | front section | later sections, if any | back_     |
///
/// Each row of a section has a suffix: the merge from that row to the section's end. `back_` becomes a
/// section when no other is left, or when it is `burst` rows longer than all of them. Its suffixes are then
/// made `burst` at a time, and are ready before the frame's start reaches them. So a short frame has one
/// section, and a long one O(log w). A call merges at most `burst` times, and a few more for each row that
/// moves.
template <class Plan>
class paced_stacks {
 public:
  using merged_type = merged<Plan>;
  static constexpr std::size_t burst = 256;

  template <class Source>
  ORIEL_DETAIL_INLINE merged_type slide(const Plan& plan, const Source& source, std::size_t first,
                                        std::size_t last) {
    if (back_.is_lost() && !source.only_grows) [[unlikely]]
      resume(split_, {});  // its rows are still held
    if (first < split_ || source.only_grows) [[likely]] {
      for (; last_ < last; ++last_) detail::append_row(back_, plan, source, last_);
    }
    if (source.only_grows) return back_;
    if (first >= front_end_ || is_lopsided(first, last) || built_ > newest_start_) [[unlikely]] {
      regroup(plan, source, first, last);
      if (first == last) return {};
    }
    const merged_type& suffix = suffixes_[first];
    suffixes_.prefetch(first + 1);  // among many keys, it is then near by this one's next row
    suffixes_.prefetch(first + 3);
    if (later_.empty()) [[likely]]
      return merged_type::merge(plan, suffix, back_);
    return merged_type::merge(plan, suffix, merged_type::merge(plan, later_total_, back_));
  }

  /// Gives what `slide` would, and changes nothing.
  template <class Source>
  merged_type peek(const Plan& plan, const Source& source, std::size_t first, std::size_t last) const {
    if (first >= split_ && !source.only_grows) return prepend(plan, source, first, last);
    merged_type back = back_;
    for (std::size_t row = last_; row < last; ++row) detail::append_row(back, plan, source, row);
    if (source.only_grows) return back;
    std::size_t end = front_end_;
    std::size_t section = later_.first();
    while (first >= end) end = later_[section++].end;
    const bool is_built = first < newest_start_ || first >= built_;
    return merged_type::merge(plan, is_built ? suffixes_[first] : prepend(plan, source, first, end),
                              merged_type::merge(plan, total_from(plan, section), back));
  }

  void reserve(std::size_t rows) {
    suffixes_.reserve(rows + 1);
    if (rows > burst) later_.reserve(64);
  }

  /// The rows before this one are merged. Frames that only grow need not hold them.
  [[nodiscard]] std::size_t taken() const { return last_; }

  /// Takes the merge of the rows from the last section up to `last`. Frames that only grow have no section.
  void resume(std::size_t last, merged_type total) {
    last_ = last;
    back_ = std::move(total);
  }

  /// Only where the sections end is stored, counted from the oldest row. The same partial results follow.
  /// The newest section is merged only at the next frame, since the aggregator may throw on one of its rows.
  template <class Archive>
  void transfer(const Plan& plan, const auto& source, Archive& archive) {
    const auto row_number = [&](std::size_t row) {
      std::size_t offset = larger(row, source.oldest()) - source.oldest();
      archive(offset);
      archive.expect(offset <= source.size() - source.oldest());
      return source.oldest() + offset;
    };
    if (source.only_grows) {
      [[maybe_unused]] const std::size_t last = row_number(last_);
      if constexpr (Archive::loading) last_ = last;
      return archive(back_);
    }
    const std::size_t sections = archive.length(later_.size() + 1);
    for (std::size_t section = 0; section < sections; ++section) {
      if constexpr (Archive::loading) {
        const std::size_t end = row_number(0);
        archive.expect(end >= split_);
        build(plan, source, newest_start_);
        for (; section > 0 && last_ < end; ++last_) detail::append_row(back_, plan, source, last_);
        close(source.oldest(), end, section > 0);
        later_total_ = total_from(plan, later_.first());
      } else {
        row_number(section == 0 ? front_end_ : later_[later_.first() + section - 1].end);
      }
    }
  }

 private:
  struct closed_section {
    std::size_t end = 0;
    merged_type total;
  };

  [[nodiscard]] ORIEL_DETAIL_INLINE bool is_lopsided(std::size_t first, std::size_t last) const {
    return last - split_ >= split_ - first + burst;
  }

  /// If the aggregator throws, the sections are half made, so the next frame starts with none.
  template <class Source>
  ORIEL_DETAIL_NOINLINE void regroup(const Plan& plan, const Source source, std::size_t first,
                                     std::size_t last) {
    const auto forget_sections = [&] {
      later_.clear();
      close(first, first, false);
    };
    detail::on_failure([&]() ORIEL_DETAIL_INLINE_LAMBDA { make_sections(plan, source, first, last); },
                       forget_sections);
  }

  ORIEL_DETAIL_INLINE void make_sections(const Plan& plan, const auto& source, std::size_t first,
                                         std::size_t last) {
    while (first >= front_end_ && !later_.empty()) front_end_ = later_.take().end;
    newest_start_ = larger(newest_start_, first);
    if (first >= split_) {
      close(first, last, false);
    } else if (is_lopsided(first, last)) {
      build(plan, source, newest_start_);
      close(first, last, true);
    }
    // No more rows may lack their suffix than must leave before the frame starts among them.
    const std::size_t unbuilt = larger(built_, newest_start_ + burst) - newest_start_ - burst;
    build(plan, source, newest_start_ + lesser(unbuilt, newest_start_ - first));
    if (!later_.empty()) later_total_ = total_from(plan, later_.first());
  }

  /// Makes a section of `back_`, with no suffixes yet.
  void close(std::size_t first, std::size_t last, bool follows_others) {
    suffixes_.drop_before(first);
    suffixes_.extend_to(last);
    follows_others ? later_.push({last, back_}) : void(front_end_ = last);
    back_ = {};
    newest_start_ = follows_others ? split_ : first;
    split_ = built_ = last_ = last;
  }

  /// Makes the newest section's suffixes down to row `down_to`.
  ORIEL_DETAIL_INLINE void build(const Plan& plan, const auto& source, std::size_t down_to) {
    if (built_ <= down_to) return;
    merged_type suffix = built_ < split_ ? suffixes_[built_] : merged_type{};
    for (std::size_t row = built_; row-- > down_to;) {
      suffix = merged_type::merge(plan, detail::merged_at(plan, source, row), suffix);
      suffixes_[row] = suffix;
    }
    built_ = down_to;
  }

  /// The suffix that `build` would make for row `first` of a section that ends at `last`.
  ORIEL_DETAIL_INLINE static merged_type prepend(const Plan& plan, const auto& source, std::size_t first,
                                                 std::size_t last) {
    merged_type suffix;
    while (last-- > first) suffix = merged_type::merge(plan, detail::merged_at(plan, source, last), suffix);
    return suffix;
  }

  [[nodiscard]] merged_type total_from(const Plan& plan, std::size_t section) const {
    merged_type total;
    for (; section != later_.last(); ++section)
      total = merged_type::merge(plan, total, later_[section].total);
    return total;
  }

  merged_type back_;
  std::size_t last_ = 0;
  std::size_t split_ = 0;
  std::size_t front_end_ = 0;
  std::size_t newest_start_ = 0;  // the newest section's rows from here to `built_` have no suffix yet
  std::size_t built_ = 0;
  ring<merged_type> suffixes_;
  ring<closed_section> later_;
  merged_type later_total_;
};

}  // namespace oriel::detail
