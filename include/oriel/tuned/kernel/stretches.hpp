// Percentiles of whole row frames by the networks of network.inl. Each lane gets its own stretch of the
// frames.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <oriel/core/integer.hpp>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/kernel/vector_steps.hpp>

namespace oriel::detail::tuned {

template <class Real>
class stretches {
 public:
  /// Answers the frames that have their full width. Declines, having done nothing, where ranking is faster.
  ORIEL_DETAIL_NOINLINE static bool answer(const vector_steps<Real>& steps, const percentile_work<Real>& work,
                                           const row_frames& frames, percentile_memory& memory) {
    const std::size_t width = frames.reach.width();
    const std::size_t head = frames.first_uncut();
    const std::size_t count = frames.last_uncut() - head;
    if (width > widest_network || count < shortest(width, steps.lanes)) return false;
    const Real* const rows = work.values + (frames[head].first - work.base);
    const bool ordinary = steps.all_ordinary(rows, count + width - 1);
    if (!beats_ranking(width, count, steps.lanes, work.request_count, ordinary)) return false;
    for (std::size_t number = 0; number < work.request_count; ++number) {
      stretches one(steps, work.requests[number], width, count);
      one.request_.results += head;
      one.run(rows, ordinary && one.request_.fewest <= width, memory);
    }
    return true;
  }

 private:
  stretches(const vector_steps<Real>& steps, const percentile_request<Real>& request, std::size_t width,
            std::size_t count)
      : steps_(&steps), request_(request), count_(count), work_{.width = width} {}

  /// A stretch is whole tiles, and fills a square to transpose.
  static std::size_t shortest(std::size_t width, std::size_t lanes) { return larger(tile_of(width), lanes); }

  /// Costs are for one frame, in minima or maxima of a vector of doubles. They vary little with the
  /// instruction set, since ranking gains from wider vectors too.
  static bool beats_ranking(std::size_t width, std::size_t count, std::size_t lanes, std::size_t requests,
                            bool ordinary) {
    const auto levels = static_cast<std::size_t>(std::bit_width(width) - 1);
    const std::size_t network = 3 * levels * levels / 2 + 4 * levels + (ordinary ? 0 : 70);
    const std::size_t by_networks = requests * network * sizeof(Real) / sizeof(double);
    const std::size_t by_ranking = (ordinary ? 220 : 270) + 70 * requests;
    const std::size_t group = lanes * shortest(width, lanes);
    return (count + group - 1) / group * group * by_networks <= count * by_ranking;
  }

  void run(const Real* rows, bool ordinary, percentile_memory& memory) {
    const std::size_t lanes = steps_->lanes;
    const std::size_t unit = shortest(work_.width, lanes);
    const std::size_t longest = larger(unit, 128);
    work_.infinity = float_bits<Real>::opaque(float_bits<Real>::infinity);
    work_.later_rows = rows;
    work_.later_results = request_.results;
    if (ordinary) {
      const rank_position position = request_.rule.among(work_.width);
      work_.first_rank = position.rank;
      work_.ranks = position.share == 0 ? 1 : 2;
      work_.share = position.share;
    } else {
      allow_for_holes();
      work_.holes_before = memory.ranks.get<std::int32_t>((longest + work_.width) * lanes);
    }
    const std::size_t cells = network_cells(work_.width, work_.ranks);
    work_.cells = memory.cells.get<Real>((cells + (work_.ranks + 1) * longest + work_.width) * lanes);
    work_.results = work_.cells + cells * lanes;
    work_.rows = work_.results + work_.ranks * longest * lanes;

    for (std::size_t done = 0; done < count_; done += work_.length * lanes) {
      // The last stretches step back, and compute some frames again.
      done = lesser(done, count_ - unit);
      work_.length = lesser(longest, ((count_ - done - 1) / (unit * lanes) + 1) * unit);
      work_.later = done + larger(count_, 2 * piece_rows);
      const std::size_t furthest = count_ - done - work_.length;
      steps_->transpose({rows + done, work_.length, 1, furthest}, {work_.rows, lanes, lanes},
                        work_.length + work_.width - 1);
      steps_->run_network(work_);
      steps_->transpose({work_.results, lanes, lanes}, {request_.results + done, work_.length, 1, furthest},
                        work_.length);
    }
  }

  /// Works out which ranks a frame can want once its holes are filled.
  void allow_for_holes() {
    const percentile_rule rule = request_.rule;
    work_.low_share = static_cast<std::int32_t>(rule.fraction * (1 << low_share_bits));
    work_.fewest = request_.fewest;
    work_.discrete = rule.discrete;
    work_.fraction = rule.discrete ? 0 : rule.fraction;
    work_.first_rank = work_.width;
    std::size_t last_rank = 0;
    for (std::size_t count = lesser(work_.fewest, work_.width); count <= work_.width; ++count) {
      const auto [rank, share] = rule.among(count);
      // The negative infinities are this many, rounded down or up by where the frame starts.
      const std::size_t low = (work_.width - count) * static_cast<std::size_t>(work_.low_share);
      work_.first_rank = lesser(work_.first_rank, rank + (low >> low_share_bits));
      last_rank = larger(
          last_rank, rank + (share == 0 ? 0 : 1) + ((low + (1U << low_share_bits) - 1) >> low_share_bits));
      // Quotients of such small counts differ by far more than this margin, so the product has the right
      // floor.
      if (rule.discrete) work_.fraction = larger(work_.fraction, to_double(rank) / to_double(count) + 1e-10);
    }
    work_.ranks = last_rank + 1 - work_.first_rank;
  }

  const vector_steps<Real>* steps_;
  percentile_request<Real> request_;
  std::size_t count_;
  network_work<Real> work_;
};

}  // namespace oriel::detail::tuned
