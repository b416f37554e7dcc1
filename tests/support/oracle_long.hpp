#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "oracle.hpp"

// Answers for frames too wide to recompute afresh, by methods that the library does not use.
namespace oracle {

/// The moments of any stretch of a column, from a binary tree over it.
class moment_tree {
 public:
  explicit moment_tree(const value_column& values) : leaves_(values.size()), nodes_(2 * leaves_) {
    for (std::size_t row = 0; row < leaves_; ++row) {
      if (const double value = values[row]; !std::isnan(value)) {
        nodes_[leaves_ + row] = {
            {1, value / total_unit, std::abs(value) / total_unit, 0, value, value}, value, 0};
      }
    }
    for (std::size_t parent = leaves_; parent-- > 1;) {
      nodes_[parent] = nodes_[2 * parent];
      nodes_[parent].add(nodes_[(2 * parent) + 1]);
    }
  }

  [[nodiscard]] moments between(std::size_t first, std::size_t last) const {
    node found;
    for (first += leaves_, last += leaves_; first < last; first /= 2, last /= 2) {
      if (first % 2 == 1) {
        found.add(nodes_[first++]);
      }
      if (last % 2 == 1) {
        found.add(nodes_[--last]);
      }
    }
    return found.all;
  }

 private:
  struct node {
    moments all;
    double anchor = 0;  // the mean is anchor + offset, which keeps its digits when the values are large
    double offset = 0;

    void add(const node& other) {
      if (all.count == 0) {
        *this = other;
      } else if (other.all.count > 0) {
        const double apart = (other.anchor - anchor) + (other.offset - offset);
        const double share = other.all.count / (all.count + other.all.count);
        offset += apart * share;
        all.squares += other.all.squares + (apart * apart * all.count * share);
        all.count += other.all.count;
        all.total += other.all.total;
        all.magnitude += other.all.magnitude;
        all.least = std::min(all.least, other.all.least);
        all.greatest = std::max(all.greatest, other.all.greatest);
      }
    }
  };

  std::size_t leaves_;
  std::vector<node> nodes_;
};

/// The sorted values of a stretch that only moves forward.
class sorted_stretch {
 public:
  const value_column& move_to(const value_column& values, std::size_t first, std::size_t last) {
    for (; last_ < last; ++last_) {
      if (!std::isnan(values[last_])) {
        sorted_.insert(place_of(values[last_]), values[last_]);
      }
    }
    for (; first_ < first; ++first_) {
      if (!std::isnan(values[first_])) {
        sorted_.erase(place_of(values[first_]));
      }
    }
    return sorted_;
  }

 private:
  value_column::iterator place_of(double value) {
    return sorted_.begin() +
           (std::lower_bound(sorted_.data(), sorted_.data() + sorted_.size(), value) - sorted_.data());
  }

  value_column sorted_;
  std::size_t first_ = 0;
  std::size_t last_ = 0;
};

inline answer of_moments(measure kind, const moments& all) {
  switch (kind) {
    case measure::sum: return sum(all);
    case measure::avg: return average(all);
    case measure::minimum: return exactly(all.least);
    case measure::maximum: return exactly(all.greatest);
    case measure::variance: return variance(all, 1);
    case measure::stddev: return deviation(all, 1);
    case measure::variance_pop: return variance(all, 0);
    default: return deviation(all, 0);
  }
}

/// The answers for each window in turn, one for each statistic: percentiles, or what moments give.
inline std::vector<answer> evaluate_long(const value_column& values, const windows& laid_out,
                                         const std::vector<statistic>& wanted) {
  const auto is_order = [](const statistic& column) { return column.kind >= measure::percentile_cont; };
  const bool sorts = std::any_of(wanted.begin(), wanted.end(), is_order);
  const bool adds = !std::all_of(wanted.begin(), wanted.end(), is_order);
  const moment_tree tree(adds ? values : value_column{});
  sorted_stretch stretch;
  std::vector<answer> answers(laid_out.size() * wanted.size());
  answer* next = answers.data();
  for (const window& bounds : laid_out) {
    const moments all = adds ? tree.between(bounds.first, bounds.last) : moments{};
    const value_column& sorted = stretch.move_to(values, sorts ? bounds.first : 0, sorts ? bounds.last : 0);
    const std::size_t present = sorts ? sorted.size() : static_cast<std::size_t>(all.count);
    for (const statistic& column : wanted) {
      *next++ = present < std::max<std::size_t>(column.min_count, 1) ? answer{}
                : column.kind == measure::percentile_cont ? percentile_cont(sorted, column.parameter)
                : column.kind == measure::percentile_disc ? percentile_disc(sorted, column.parameter)
                                                          : of_moments(column.kind, all);
    }
  }
  return answers;
}

}  // namespace oracle
