// Columns cross between NumPy and C++ without a copy, either way.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <oriel/query.hpp>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel_python {

namespace nb = nanobind;

/// An array that Python lends for one call.
template <class T>
using lent = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const lent<T>& array) {
  return {array.data(), array.size()};
}

/// NumPy holds a time as its count of nanoseconds, which is all that a `query_time` is.
inline std::span<const oriel::query_time> times_of(const lent<std::int64_t>& array) {
  static_assert(sizeof(oriel::query_time) == sizeof(std::int64_t));
  return {reinterpret_cast<const oriel::query_time*>(array.data()), array.size()};
}

inline oriel::query_columns columns_of(const std::vector<lent<double>>& arrays) {
  oriel::query_columns columns;
  for (const lent<double>& each : arrays) columns.push_back(span_of(each));
  return columns;
}

/// A NumPy array that owns the vector's memory.
template <class T>
nb::object given_away(std::vector<T> column) {
  using element = std::conditional_t<std::is_same_v<T, oriel::query_time>, std::int64_t, T>;
  auto held = std::make_unique<std::vector<T>>(std::move(column));
  const nb::capsule owner(held.get(),
                          [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>& owned = *held.release();
  return nb::ndarray<nb::numpy, element, nb::ndim<1>>(owned.data(), {owned.size()}, owner).cast();
}

template <class... T>
nb::list all_given_away(std::vector<T>&... columns) {
  nb::list arrays;
  (arrays.append(given_away(std::move(columns))), ...);
  return arrays;
}

inline nb::list each_given_away(std::vector<std::vector<double>>& columns) {
  nb::list arrays;
  for (std::vector<double>& column : columns) arrays.append(given_away(std::move(column)));
  return arrays;
}

/// Keys that Python lends, laid out as Arrow's `large_string`.
struct lent_texts {
  std::span<const std::int64_t> offsets;
  const char* text;

  lent_texts(const lent<std::int64_t>& bounds, const lent<std::uint8_t>& bytes)
      : offsets(span_of(bounds)), text(reinterpret_cast<const char*>(bytes.data())) {}

  std::string_view operator[](std::size_t row) const {
    return {text + offsets[row], text + offsets[row + 1]};
  }
};

/// Keys for Python, in the same layout.
struct gathered_texts {
  std::vector<std::int64_t> offsets{0};
  std::vector<std::uint8_t> text;

  void push_back(std::string_view key) {
    text.insert(text.end(), key.begin(), key.end());
    offsets.push_back(std::ssize(text));
  }
};

/// Other Python threads run meanwhile, so `work` must touch no Python object.
auto without_gil(auto work) {
  const nb::gil_scoped_release released;
  return work();
}

/// Writes each count times `unit`, and gives whether the counts are in order. A query would take as long to
/// learn that as this takes for both.
inline bool scale_times(const lent<std::int64_t>& given, std::uint64_t unit,
                        const nb::ndarray<std::int64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>& scaled) {
  return without_gil([counts = span_of(given), unit, out = scaled.data()] {
    std::size_t row = 0;
    const auto scale = [&] {
      return static_cast<std::int64_t>(static_cast<std::uint64_t>(counts[row]) * unit);
    };
#pragma GCC unroll 8
    for (std::int64_t previous = INT64_MIN; row < counts.size(); ++row) {
      if (counts[row] < std::exchange(previous, counts[row])) break;
      out[row] = scale();
    }
    const bool is_in_order = row == counts.size();
    for (; row < counts.size(); ++row) out[row] = scale();
    return is_in_order;
  });
}

}  // namespace oriel_python
