// Which paths an aggregator takes, from what it provides and the kind of frames.
#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/container/pack.hpp>
#include <oriel/engine/source.hpp>
#include <oriel/protocol/frames.hpp>
#include <oriel/tuned/apart_path.hpp>
#include <oriel/tuned/even_path.hpp>
#include <oriel/tuned/flat_means.hpp>
#include <oriel/tuned/growing_path.hpp>
#include <oriel/tuned/instruction_set.hpp>
#include <oriel/tuned/percentile_path.hpp>
#include <oriel/tuned/scan_path.hpp>
#include <oriel/tuned/split_path.hpp>
#include <oriel/tuned/split_terms.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail::tuned {

inline constexpr bool has_kernels = ORIEL_DETAIL_WIDEST_SET != ORIEL_DETAIL_SET_portable;

template <class Plan>
concept takes_percentile_kernels = has_kernels && percentile_plan<Plan>;

template <class Plan>
concept takes_scan_kernels = has_kernels && scanned_plan<Plan>;

template <class Plan>
concept takes_extreme_kernel = takes_scan_kernels<Plan> && is_extreme(kind_for<Plan>);

/// A sum or an average of a table's own cells, which are plain reals in an array.
template <class Plan, class Cells>
concept takes_table_kernel =
    takes_scan_kernels<Plan> && is_total(kind_for<Plan>) && binary_float<result_t<Plan>> &&
    std::same_as<Cells, const result_t<Plan>*> && std::same_as<typename Plan::path_type, whole_row>;

template <class Plan, class Real>
bool fill_table(const Plan& plan, const Real* cells, Real* results, std::size_t stride, std::size_t columns,
                const row_frames& frames) {
  scratch memory;
  return columns >= 4 &&
         tuned::scan_table<Real>({cells, results, stride, columns, frames, to_double(larger(plan.fewest, 1)),
                                  kind_for<Plan> == scan_kind::average},
                                 memory);
}

struct no_path {
  static method fill(const auto&... /*work*/) { return method::declined; }
  static void forget() {}
};

/// The second is tried if the first declines.
template <class First, class Second>
struct first_of {
  First first;
  Second second;

  method fill(const auto&... work) {
    const method used = first.fill(work...);
    return used == method::declined ? second.fill(work...) : used;
  }

  void forget() {
    first.forget();
    second.forget();
  }
};

template <class Frames, class Plan, std::size_t Percentiles>
auto choose_path() {
  constexpr bool by_rows = std::same_as<Frames, row_frames>;
  if constexpr (takes_percentile_kernels<Plan>) {
    return std::type_identity<percentile_path<typename Plan::value_type, Percentiles>>{};
  } else if constexpr (has_kernels && last_rank_plan<Plan>) {
    return std::type_identity<percentile_path<typename Plan::value_type, 1>>{};
  } else if constexpr (!merged_plan<Plan>) {
    return std::type_identity<no_path>{};
  } else if constexpr (by_rows) {
    using merging = first_of<growing_path<Plan>, even_path<Plan>>;
    if constexpr (!takes_scan_kernels<Plan>) {
      return std::type_identity<merging>{};
    } else if constexpr (is_total(kind_for<Plan>)) {
      return std::type_identity<
          first_of<with_flat_means<Plan, first_of<scan_path<Plan>, growing_sum_path<Plan>>>, merging>>{};
    } else {
      return std::type_identity<first_of<scan_path<Plan>, merging>>{};
    }
  } else if constexpr (summed_plan<Plan>) {
    return std::type_identity<
        with_flat_means<Plan, split_path<sum_terms<Plan::aggregator_type::computes>>>>{};
  } else if constexpr (takes_extreme_kernel<Plan>) {
    return std::type_identity<first_of<split_path<own_terms<Plan>>, apart_path<Plan>>>{};
  } else {
    return std::type_identity<split_path<own_terms<Plan>>>{};
  }
}

template <class Frames, class... Plans>
class paths {
  static constexpr std::size_t percentiles = (std::size_t{takes_percentile_kernels<Plans>} + ...);
  template <std::size_t I>
  using plan_at = std::tuple_element_t<I, std::tuple<Plans...>>;

 public:
  template <class Plan>
  static constexpr bool never_declines() {
    if constexpr (takes_percentile_kernels<Plan>)
      return always_within<typename Plan::value_type>(exact_integers);
    return merged_plan<Plan> && std::same_as<Frames, row_frames>;
  }

  /// Whole blocks of a kernel, and few enough to stay in cache.
  static constexpr std::size_t frames_per_piece(std::size_t width) {
    constexpr bool only_scans = (takes_scan_kernels<Plans> && ...);
    constexpr std::size_t fewest_splits = 5;  // since a piece also reads the width before it
    if (!only_scans && (merged_plan<Plans> && ...)) return larger(piece_rows / width, fewest_splits) * width;
    const std::size_t per_block = only_scans ? scan_block_rows(width, scan_overhang) : frames_at_once(width);
    return ((only_scans ? scan_piece_rows : piece_rows - 1) / per_block + 1) * per_block;
  }

  template <std::size_t I>
  void forget() {
    detail::get<I>(paths_).forget();
  }

  template <std::size_t I, class Rows, class Results>
  method fill(const pack<Plans...>& plans, const Rows& rows, const Frames& frames, bool only_grows,
              const Results& results) {
    const batch_source<Rows, plan_at<I>> source{rows, &detail::get<I>(plans)};
    auto& path = detail::get<I>(paths_);
    if constexpr (takes_percentile_kernels<plan_at<I>>) {
      if (answered_[I] != method::declined) return std::exchange(answered_[I], method::declined);
      for_same_column<I>(plans, [&]<std::size_t J>(std::size_t /*number*/) {
        path.request(detail::get<J>(plans), std::get<J>(results), frames.size());
      });
      const method used = path.fill(source, frames, only_grows);
      if (used == method::declined) return used;
      for_same_column<I>(plans, [&]<std::size_t J>(std::size_t number) {
        path.collect(number, std::get<J>(results), frames.size());
        if (J != I) answered_[J] = used;
      });
      return used;
    } else {
      return path.fill(source, frames, only_grows, std::get<I>(results));
    }
  }

 private:
  /// Visits percentile `I`, and the later ones that read the same cells.
  template <std::size_t I, std::size_t J = I>
  static void for_same_column(const pack<Plans...>& plans, auto visit, std::size_t number = 0) {
    if constexpr (takes_percentile_kernels<plan_at<J>> &&
                  std::same_as<typename plan_at<I>::path_type, typename plan_at<J>::path_type>) {
      if (J == I || detail::get<J>(plans).path.same_as(detail::get<I>(plans).path))
        visit.template operator()<J>(number++);
    }
    if constexpr (J + 1 < sizeof...(Plans)) for_same_column<I, J + 1>(plans, visit, number);
  }

  pack<typename decltype(tuned::choose_path<Frames, Plans, percentiles>())::type...> paths_;
  method answered_[sizeof...(Plans)] = {};  // along with an earlier percentile
};

}  // namespace oriel::detail::tuned
