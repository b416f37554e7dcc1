// One row of a query's stream, however many columns it has.
#pragma once

#include <cstddef>
#include <oriel/container/box.hpp>
#include <oriel/core/missing.hpp>
#include <span>
#include <vector>

namespace oriel::detail {

/// One row's value in each column. Only a row of several columns is on the heap.
class query_values {
 public:
  query_values() = default;
  query_values(double only) : first_(only) {}
  /// There must be at least one.
  explicit query_values(std::span<const double> all) : first_(all.front()) {
    if (all.size() > 1) others_ = box(std::vector<double>(all.begin() + 1, all.end()));
  }

  /// A column that it lacks, which only a damaged checkpoint can cause, is missing.
  ORIEL_DETAIL_INLINE double operator[](std::size_t column) const {
    if (column == 0) return first_;
    return others_ && column <= others_->size() ? (*others_)[column - 1] : missing<double>();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    std::vector<double> others = others_ ? *others_ : std::vector<double>();
    archive(first_, others);
    if constexpr (Archive::loading) others_ = others.empty() ? decltype(others_)() : box(std::move(others));
  }

 private:
  double first_ = 0;
  box<std::vector<double>> others_;
};

/// What `by_total` and `runs` read.
struct first_column {
  double operator()(double only) const { return only; }
  double operator()(const query_values& row) const { return row[0]; }
};

}  // namespace oriel::detail
