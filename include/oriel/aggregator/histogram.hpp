#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <oriel/core/error.hpp>
#include <oriel/core/integer.hpp>
#include <oriel/core/key.hpp>
#include <oriel/core/missing.hpp>
#include <oriel/protocol/aggregator.hpp>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel {
namespace detail {

template <class Edge>
class histogram_aggregator final {
 public:
  template <class Value>
  static constexpr bool commutes = true;

  /// One value is only its bin, so that it needs no allocation.
  struct state {
    std::size_t bin = 0;
    std::vector<std::size_t> counts;
    void serialize(auto& archive) { archive(bin, counts); }
  };

  explicit histogram_aggregator(std::vector<Edge> edges) : edges_(std::move(edges)) {
    for (std::size_t at = 0; at < edges_.size(); ++at) {
      require(!detail::is_missing(edges_[at]) && (at == 0 || edges_[at - 1] < edges_[at]),
              "a histogram's edges must increase, but edge ", at, " is missing or not above the one before");
    }
  }

  template <class Value>
  [[nodiscard]] state lift(const Value& value) const {
    std::size_t bin = 0;
    for (std::size_t left = edges_.size() + 1; left > 1; left -= left / 2)
      bin += is_below(value, edges_[bin + left / 2 - 1]) ? 0 : left / 2;
    return {bin, {}};
  }

  template <class Rows>
  [[nodiscard]] std::optional<state> lift_run(const Rows& rows, std::size_t first, std::size_t last) const {
    state all{0, empty_result()};
    for (; first < last; ++first) {
      if (detail::is_missing(rows.cell(first))) return std::nullopt;
      ++all.counts[lift(rows.cell(first)).bin];
    }
    return all;
  }

  [[nodiscard]] state combine(state a, const state& b) const {
    state both{0, lower(std::move(a))};
    require_own(b);
    if (b.counts.empty()) ++both.counts[b.bin];
    for (std::size_t bin = 0; bin < b.counts.size(); ++bin) both.counts[bin] += b.counts[bin];
    return both;
  }

  [[nodiscard]] std::vector<std::size_t> lower(state all) const {
    require_own(all);
    if (all.counts.empty()) {
      all.counts = empty_result();
      all.counts[all.bin] = 1;
    }
    return std::move(all.counts);
  }

  [[nodiscard]] std::vector<std::size_t> empty_result() const {
    return std::vector<std::size_t>(edges_.size() + 1);
  }

  void describe(auto& words) const {
    words("histogram");
    for (const Edge& each : edges_) words(each);
  }

 private:
  template <class Value>
  static bool is_below(const Value& value, const Edge& edge) {
    if constexpr (integer<Value> && integer<Edge>) {
      return std::cmp_less(value, edge);
    } else if constexpr (requires { requires integer<typename Value::rep> && integer<typename Edge::rep>; }) {
      // Their common type may be unsigned, or too narrow for the finer unit.
      using wide = std::chrono::duration<std::int64_t, typename std::common_type_t<Value, Edge>::period>;
      return wide(value) < wide(edge);
    } else {
      using common = std::common_type_t<Value, Edge>;
      return static_cast<const common&>(value) < static_cast<const common&>(edge);
    }
  }

  void require_own(const state& held) const {
    require(held.counts.empty() ? held.bin <= edges_.size() : held.counts.size() == edges_.size() + 1,
            "a state of histogram was made with other edges; roll it up with the same ones");
  }

  std::vector<Edge> edges_;
};

}  // namespace detail

/// How many values lie below the first edge, in each [edge, next edge), and from the last edge on. It merges.
///
///     aggregate(latencies, tumbling(1min), histogram({0.01, 0.1, 1.0}))
template <std::ranges::input_range Edges>
[[nodiscard]] auto histogram(Edges&& edges) {
  std::vector<detail::owned_key_t<std::ranges::range_value_t<Edges>>> copied;
  for (auto&& each : std::forward<Edges>(edges)) copied.emplace_back(each);
  return detail::histogram_aggregator(std::move(copied));
}

template <class Edge>
[[nodiscard]] auto histogram(std::initializer_list<Edge> edges) {
  return detail::histogram_aggregator(std::vector<detail::owned_key_t<Edge>>(edges.begin(), edges.end()));
}

}  // namespace oriel
