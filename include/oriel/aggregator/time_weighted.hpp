// Aggregators that integrate the signal over the window, so the nearest sample on each side counts too.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/core/length.hpp>
#include <oriel/interpolation/signal.hpp>
#include <oriel/protocol/aggregator.hpp>
#include <oriel/protocol/signal.hpp>
#include <oriel/protocol/window.hpp>
#include <type_traits>

namespace oriel {
namespace detail {

enum class area_result { average, integral, coverage };

template <area_result Result, rule Rule, class Value>
struct area_aggregator final {
  using sample_type = signal_sample<Value>;
  using state = sample_run<Value, area>;

  signal<Rule, Value> line;
  double unit;

  [[nodiscard]] bool keeps_missing() const { return line.keeps_missing(); }
  [[nodiscard]] ticks matters_until(const sample_type& last) const { return line.matters_until(last); }

  void describe(auto& words) const {
    constexpr std::array names{"time_weighted_avg", "time_integral", "coverage"};
    words(std::get<static_cast<std::size_t>(Result)>(names), line, unit);
  }

  static state lift(const sample_type& sample) { return {{}, sample, sample}; }

  [[nodiscard]] ORIEL_DETAIL_INLINE state combine(const state& a, const state& b) const {
    return {a.inside + (line.between(a.last, b.first) + b.inside), a.first, b.last};
  }

  /// The state of rows `[first, last)` from one plain loop, unless a gap or a value needs a closer look.
  template <class Source>
  [[nodiscard]] ORIEL_DETAIL_INLINE std::optional<state> lift_run(const Source& source, std::size_t first,
                                                                  std::size_t last) const {
    const auto time = [&](std::size_t row) { return to_ticks(source.time(row)); };
    if (first == last || detail::is_missing(source.cell(last - 1))) return std::nullopt;
    const std::uint64_t length = distance(time(first), time(last - 1));
    if (!line.spans(length)) return std::nullopt;
    double total = 0;
    for (std::size_t row = first + 1; row < last; ++row) {
      source.prefetch_ahead(row);
      const auto before = static_cast<double>(source.cell(row - 1));
      total += to_double(distance(time(row - 1), time(row))) *
               (Rule == rule::forward ? before : before / 2 + static_cast<double>(source.cell(row)) / 2);
    }
    if (!is_finite(total)) return std::nullopt;
    const auto sample = [&](std::size_t at) { return sample_type{time(at), source.cell(at)}; };
    area start;  // of the run, as far as it is flat
    for (std::size_t row = first + 1; row < last && (start.length == 0 || start.level.exists()); ++row)
      start = start + line.between(sample(row - 1), sample(row));
    return state{{total, length, start.level}, sample(first), sample(last - 1)};
  }

  /// Each pointer is null where there is no sample.
  auto lower(const sample_type* before, const state* held, const sample_type* after,
             const frame& window) const {
    const area whole = held == nullptr
                           ? line.clipped(before, after, window.start, window.end)
                           : line.clipped(before, &held->first, window.start, window.end) + held->inside +
                                 line.clipped(&held->last, after, window.start, window.end);
    if constexpr (Result == area_result::coverage) {
      if (window.start >= window.end) return missing<ratio_t<Value>>();
      return static_cast<ratio_t<Value>>(to_double(whole.length) /
                                         to_double(distance(window.start, window.end)));
    } else {
      if (whole.length == 0) return missing<maybe_t<real_t<Value>>>();
      if constexpr (Result == area_result::integral) return detail::in_unit_of<Value>(whole.total / unit);
      return detail::in_unit_of<Value>(whole.level.value_or(whole.total / to_double(whole.length)));
    }
  }

  /// With no sample after `last` yet: the last time at which one would still change the result.
  [[nodiscard]] ticks waits_until(const sample_type* last, const frame& window) const {
    const ticks awaited = line.area_waits_until(last, window);
    const bool known = Result == area_result::coverage && last != nullptr && line.defined_past_last();
    return known && window.start < window.end ? lesser(awaited, window.end - 1) : awaited;
  }
};

template <area_result Result, rule Rule, class Unit = no_unit>
struct area_of {
  static_assert(has_area<Rule>::value);

  interpolation<Rule> method;
  Unit unit;

  template <class Value, class Time>
  [[nodiscard]] area_aggregator<Result, Rule, Value> bind_to() const {
    require_amount<Value>();
    return {{method, std::type_identity<Time>{}}, unit.template in_ticks<Time>()};
  }
};

}  // namespace detail

/// The area under the signal, over the length for which it is defined.
///
///     aggregate(s, tumbling(1h), time_weighted_avg(fill_forward))
template <detail::rule Rule>
[[nodiscard]] constexpr auto time_weighted_avg(detail::interpolation<Rule> method) {
  return detail::area_of<detail::area_result::average, Rule>{method, {}};
}

/// The area under the signal, with time counted in `unit`s: watts and `1h` give watt-hours.
template <detail::rule Rule, class Unit>
[[nodiscard]] auto time_integral(detail::interpolation<Rule> method, Unit unit) {
  using unit_type = detail::time_unit<detail::family_of<Unit>>;
  return detail::area_of<detail::area_result::integral, Rule, unit_type>{method,
                                                                         {unit, "an integral's unit"}};
}

/// The share of the window over which the signal is defined.
template <detail::rule Rule>
[[nodiscard]] constexpr auto coverage(detail::interpolation<Rule> method) {
  return detail::area_of<detail::area_result::coverage, Rule>{method, {}};
}

// These only say what is missing.
template <class... None>
auto time_weighted_avg() {
  return detail::lacks_interpolation<None...>{};
}
template <class Unit>
auto time_integral(Unit /*unit*/) {
  return detail::lacks_interpolation<Unit>{};
}
template <class... None>
auto coverage() {
  return detail::lacks_interpolation<None...>{};
}

}  // namespace oriel
