#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "catch.hpp"
#include "results.hpp"

#include <oriel/oriel.hpp>

// Short ways to state what a call gives.
namespace trial {

using times = std::vector<ticks>;
using numbers = std::vector<double>;
using counts = std::vector<std::size_t>;

inline constexpr double none = oracle::missing;
inline constexpr double inf = oracle::infinity;

/// Equal to any column of these numbers, to 12 digits; NaN stands for a missing result.
struct close_to {
  numbers wanted;

  close_to(std::initializer_list<double> values) : wanted(values) {}
  explicit close_to(numbers values) : wanted(std::move(values)) {}

  template <class Cell>
  friend bool operator==(const std::vector<Cell>& got, const close_to& column) {
    bool equal = got.size() == column.wanted.size();
    for (std::size_t index = 0; equal && index < got.size(); ++index) {
      const double value = column.wanted[index];
      equal = oracle::about(value, 1e-12 * std::abs(value)).admits(as_number(got[index]));
    }
    return equal;
  }

  friend std::ostream& operator<<(std::ostream& out, const close_to& column) {
    return out << Catch::Detail::stringify(column.wanted);
  }
};

/// The error that a call throws, if any.
template <class Call>
std::optional<oriel::error> error_of(Call call) {
  try {
    call();
  } catch (const oriel::error& thrown) {
    return thrown;
  }
  return std::nullopt;
}

inline bool is_kind(const std::optional<oriel::error>& thrown, oriel::error_kind kind) {
  return thrown && thrown->kind() == kind;
}

inline std::string message_of(const std::optional<oriel::error>& thrown) {
  return thrown ? thrown->what() : "";
}

}  // namespace trial

#define ERROR_OF(...) ::trial::error_of([&] { static_cast<void>(__VA_ARGS__); })
#define CHECK_REFUSED(kind, ...) CHECK(::trial::is_kind(ERROR_OF(__VA_ARGS__), ::oriel::error_kind::kind))
