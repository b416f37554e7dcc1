#pragma once

#include <cstddef>
#include <memory>
#include <oriel/query/statistic.hpp>
#include <string>
#include <utility>
#include <vector>

namespace oriel::detail {

/// The statistics of one query.
struct statistic_set {
  /// The result at `place` is missing for a window with fewer values.
  struct min_count_rule {
    std::size_t place;
    double fewest;
  };

  /// The result at `place` is the extreme of its own and the one at `other`.
  struct extreme_rule {
    std::size_t place;
    std::size_t other;
    bool greatest;
  };

  std::vector<std::string> names;
  /// One for each name, and then those that the rules read. If there is a `min_count`, the last is a count.
  std::vector<std::unique_ptr<const statistic>> all;
  std::vector<extreme_rule> extremes;
  std::vector<min_count_rule> min_counts;
  bool reads_signal = false;
  bool reads_times = false;
  bool merges = true;
  bool releases = false;
  bool keeps_missing = false;

  void add(std::unique_ptr<const statistic> made) {
    reads_signal = reads_signal || made->reads_signal;
    reads_times = reads_times || made->reads_times;
    merges = merges && made->merges;
    releases = releases || made->releases;
    all.push_back(std::move(made));
  }

  [[nodiscard]] bool has_rules() const { return all.size() > names.size(); }

  /// `found` gives a reference to one window's result at each place.
  void apply_rules(auto found) const {
    for (const auto& [place, other, greatest] : extremes) {
      if (is_missing(found(other))) continue;
      if (is_missing(found(place)) || (greatest ? found(place) < found(other) : found(other) < found(place)))
        found(place) = found(other);
    }
    for (const auto& [place, fewest] : min_counts) {
      if (found(all.size() - 1) < fewest) found(place) = missing<double>();
    }
  }

  /// Calls `visit` with the place of each named result that the statistic at `place` has a share in.
  void each_reader(std::size_t place, auto visit) const {
    if (place < names.size()) return visit(place);
    for (const extreme_rule& rule : extremes) {
      if (rule.other == place) visit(rule.place);
    }
    for (const min_count_rule& rule : min_counts) {
      if (place + 1 == all.size()) visit(rule.place);
    }
  }
};

}  // namespace oriel::detail
