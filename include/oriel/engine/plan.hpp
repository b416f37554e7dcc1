// An aggregator as the engines see it: bound to its value type, with `on` and `min_count` peeled off.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <oriel/core/aggregator.hpp>
#include <oriel/core/integer.hpp>
#include <oriel/core/missing.hpp>
#include <oriel/core/projection.hpp>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Gives copy assignment to what has only a copy constructor, such as a lambda with captures.
template <class T>
class assignable {
 public:
  explicit assignable(T value) : value_(std::move(value)) {}
  assignable(const assignable&) = default;
  assignable(assignable&&) = default;
  ~assignable() = default;
  assignable& operator=(const assignable& other) {
    if (this != &other) value_.emplace(*other);
    return *this;
  }
  assignable& operator=(assignable&& other) noexcept(std::is_nothrow_move_constructible_v<T>) {
    if (this != &other) value_.emplace(std::move(*other));
    return *this;
  }

  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

 private:
  std::optional<T> value_;
};

/// Takes a row to the cell that an aggregator reads.
struct whole_row {
  template <class Row>
  const Row& operator()(const Row& row) const {
    return row;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }
  [[nodiscard]] static bool same_as(const whole_row& /*other*/) { return true; }
};

template <class Outer, class Projection>
struct field_path {
  [[no_unique_address]] Outer outer;
  assignable<Projection> projection;

  template <class Row>
  ORIEL_DETAIL_INLINE auto operator()(const Row& row) const {
    return detail::project(*projection, outer(row));
  }

  /// Whether both are known to give the same cells.
  [[nodiscard]] bool same_as(const field_path& other) const {
    if constexpr (std::is_member_pointer_v<Projection>) {
      return outer.same_as(other.outer) && *projection == *other.projection;
    } else {
      return outer.same_as(other.outer) && std::is_empty_v<Projection>;
    }
  }
};

template <class Aggregator>
concept has_empty_result = requires(const Aggregator& aggregator) { aggregator.empty_result(); };

template <class Time, class Cell, class Aggregator, class Path, bool Gated, bool BuiltIn = false>
struct plan {
  using time_type = Time;
  using cell_type = Cell;
  using value_type = value_t<Cell>;
  using aggregator_type = Aggregator;
  static constexpr bool gated = Gated;
  static constexpr bool runs_user_code = !BuiltIn || !std::same_as<Path, whole_row>;

  /// The column's type, where the aggregator itself gives `Plain`.
  template <class Plain>
  using result_for = std::conditional_t<has_empty_result<Aggregator> && !Gated, std::remove_cvref_t<Plain>,
                                        maybe_t<std::remove_cvref_t<Plain>>>;

  assignable<Aggregator> aggregator;
  [[no_unique_address]] Path path;
  std::size_t fewest = 0;

  /// Whether the aggregator is asked about a window with `count` values.
  [[nodiscard]] bool answers(std::size_t count) const { return count > 0 && (!Gated || count >= fewest); }

  /// The result where it is not.
  template <class Result>
  [[nodiscard]] Result unanswered() const {
    if constexpr (!has_empty_result<Aggregator>) {
      return missing<Result>();
    } else if constexpr (Gated) {
      return fewest == 0 ? Result(aggregator->empty_result()) : missing<Result>();
    } else {
      return Result(aggregator->empty_result());
    }
  }
};

template <class T>
inline constexpr bool is_projected = false;
template <class Projection, class Inner>
inline constexpr bool is_projected<projected<Projection, Inner>> = true;

template <class T>
inline constexpr bool is_gated = false;
template <class Inner>
inline constexpr bool is_gated<gated<Inner>> = true;

template <class Given>
concept interpolates = requires(const Given& given) { aggregator_for(given); };

/// `OnGrid` is true for `resample`, which takes interpolations where the others take aggregators.
template <class Time, class Row, bool OnGrid, bool Gated = false, class Given, class Path = whole_row>
auto make_plan(const Given& given, Path path = {}, std::size_t fewest = 0) {
  using cell = std::remove_cvref_t<std::invoke_result_t<const Path&, const Row&>>;
  static_assert(!std::is_function_v<std::remove_pointer_t<Given>>,
                "oriel: this is a function; call it, as in avg(), or wrap it in whole_window");
  if constexpr (is_projected<Given>) {
    using projection = decltype(given.projection);
    static_assert(std::invocable<const projection&, const value_t<cell>&>,
                  "oriel: this projection does not take the values of the input; pass whole rows, as "
                  "series{rows, &Row::time}");
    return detail::make_plan<Time, Row, OnGrid, Gated>(
        given.inner, field_path<Path, projection>{std::move(path), assignable(given.projection)}, fewest);
  } else if constexpr (OnGrid) {
    static_assert(interpolates<Given>,
                  "oriel: a grid takes interpolations such as linear; for aggregators use a window");
    return detail::make_plan<Time, Row, false>(aggregator_for(given), std::move(path));
  } else if constexpr (is_gated<Given>) {
    return detail::make_plan<Time, Row, false, true>(given.inner, std::move(path),
                                                     larger(fewest, given.fewest));
  } else if constexpr (std::derived_from<Given, unbound>) {
    auto bound = given.template bind<value_t<cell>, Time>();
    return plan<Time, cell, decltype(bound), Path, Gated, true>{assignable(std::move(bound)), std::move(path),
                                                                fewest};
  } else {
    static_assert(
        !interpolates<Given>,
        "oriel: an interpolation is no aggregator; use resample, or wrap it as value_at_start(linear)");
    return plan<Time, cell, Given, Path, Gated>{assignable(given), std::move(path), fewest};
  }
}

}  // namespace oriel::detail
