// Aggregators of two fields of each row. They skip rows that lack either.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <oriel/core/aggregator.hpp>
#include <oriel/core/moments.hpp>
#include <oriel/core/projection.hpp>
#include <oriel/core/total.hpp>
#include <utility>

namespace oriel {
namespace detail {

template <class FirstOf, class SecondOf>
struct both_fields {
  FirstOf first_of;
  SecondOf second_of;

  template <class Row>
  auto operator()(const Row& row) const {
    const auto first = detail::project(first_of, row);
    const auto second = detail::project(second_of, row);
    using pair =
        std::pair<value_t<projection_result_t<FirstOf, Row>>, value_t<projection_result_t<SecondOf, Row>>>;
    if (detail::is_missing(first) || detail::is_missing(second)) return std::optional<pair>();
    return std::optional(pair(detail::value_of(first), detail::value_of(second)));
  }
};

template <class Pair>
struct weighted_avg_aggregator {
  struct state {
    double weighted;
    double scaled;  // the same sum scaled down, for when that one overflows
    double weight;
  };

  static state lift(const Pair& row) {
    const auto value = static_cast<double>(row.first);
    const auto weight = static_cast<double>(row.second);
    return {value * weight, value * real_total::shrink * weight, weight};
  }
  static state combine(const state& a, const state& b) {
    return {a.weighted + b.weighted, a.scaled + b.scaled, a.weight + b.weight};
  }
  static auto lower(const state& all) {
    using result = real_t<typename Pair::first_type>;
    if (all.weight == 0) return missing<result>();
    return static_cast<result>(is_finite(all.weighted) ? all.weighted / all.weight
                                                       : all.scaled / all.weight / real_total::shrink);
  }
};

template <class Pair>
struct correlation_aggregator {
  using state = joint_moments<typename Pair::first_type, typename Pair::second_type>;
  using result = std::common_type_t<real_t<typename Pair::first_type>, real_t<typename Pair::second_type>>;

  static state lift(const Pair& row) { return state::of(row.first, row.second); }
  static state combine(const state& a, const state& b) { return a.merged(b); }
  static result lower(const state& all) {
    const double scale = std::sqrt(all.x.variance) * std::sqrt(all.y.variance);
    if (!is_finite(scale) || scale == 0) return missing<result>();
    return static_cast<result>(larger(lesser(all.covariance / scale, 1.0), -1.0));
  }
};

}  // namespace detail

/// The sum of value x weight over the sum of the weights; missing if that is 0.
///
///     weighted_avg(&Trade::price, &Trade::volume)
template <class ValueOf, class WeightOf>
[[nodiscard]] constexpr auto weighted_avg(ValueOf value_of, WeightOf weight_of) {
  return oriel::on(detail::both_fields<ValueOf, WeightOf>{std::move(value_of), std::move(weight_of)},
                   detail::for_any_value<detail::weighted_avg_aggregator>{});
}

/// Pearson's correlation; missing if either field is constant.
template <class XOf, class YOf>
[[nodiscard]] constexpr auto correlation(XOf x_of, YOf y_of) {
  return oriel::on(detail::both_fields<XOf, YOf>{std::move(x_of), std::move(y_of)},
                   detail::for_any_value<detail::correlation_aggregator>{});
}

}  // namespace oriel
