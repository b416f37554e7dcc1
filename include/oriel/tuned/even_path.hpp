// Row frames of any mergeable aggregator. While they are whole and no value is missing, one width of states
// will do: a pass backwards turns rows into suffixes, and each suffix that is used gives way to a new row.
#pragma once

#include <cstddef>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/method.hpp>
#include <oriel/tuned/scratch.hpp>
#include <oriel/tuned/split_path.hpp>
#include <oriel/tuned/split_terms.hpp>

namespace oriel::detail::tuned {

template <class Plan>
class even_path {
  using terms_type = own_terms<Plan>;
  using state = typename terms_type::state;

 public:
  template <class Source, class Result>
  method fill(const Source& source, const row_frames& frames, bool only_grows, Result* results) {
    if (only_grows) return method::declined;
    const std::size_t width = frames.reach.width();
    const std::size_t tail = frames.last_uncut();
    std::size_t uneven = frames.first_uncut();
    for (std::size_t from = 0; from < frames.size();) {
      if (uneven > 0) uneven_.fill(source, frames.subspan(from, uneven), false, results + from);
      from += uneven;
      const std::size_t done =
          from < tail ? slide(source, frames.subspan(from, tail - from), results + from) : 0;
      from += done;
      // One missing value is in a width of frames. Where there are many, it tries ever more seldom.
      uneven = lesser(done > 2 * width ? width : 8 * larger(uneven, width), frames.size() - from);
    }
    return terms_type::name;
  }

  static void forget() {}

 private:
  /// Gives how many frames come before the first that has a missing value.
  template <class Source, class Result>
  ORIEL_DETAIL_NOINLINE std::size_t slide(const Source source, const row_frames frames, Result* results) {
    const terms_type terms(*source.plan, 0);
    const std::size_t width = frames.reach.width();
    state* const held = held_.get<state>(width);
    std::size_t row = frames[0].first;
    const auto read = [&](std::size_t at) ORIEL_DETAIL_INLINE_LAMBDA {
      const auto& cell = source.cell(row);
      if (detail::is_missing(cell)) [[unlikely]]
        return false;
      held[at] = terms.take(source.time(row), cell);
      ++row;
      return true;
    };
    for (std::size_t at = 0; at < width; ++at) {
      if (!read(at)) return 0;
    }
    for (std::size_t number = 0;;) {
      state all = held[width - 1];
      for (std::size_t at = width - 1; at-- > 0;) held[at] = all = terms.combine(held[at], all);
      terms.lower(all, width, frames[number], results[number]);
      if (++number == frames.size() || !read(0)) return number;
      state prefix = held[0];
      for (std::size_t at = 1; at < width; ++at) {
        source.prefetch_ahead(row);
        if constexpr (terms_type::reads_times) detail::prefetch_ahead(source.rows.times, row);
        detail::prefetch(results + number, frames.size());  // where the column grows next
        terms.lower(terms.combine(held[at], prefix), width, frames[number], results[number]);
        if (++number == frames.size() || !read(at)) return number;
        prefix = terms.combine(prefix, held[at]);
      }
    }
  }

  scratch held_;
  split_path<terms_type> uneven_;
};

}  // namespace oriel::detail::tuned
