// What a query takes and gives.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/erased/stream.hpp>
#include <oriel/window/wall_clock.hpp>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace oriel {

using query_time = std::chrono::sys_time<std::chrono::nanoseconds>;

namespace detail {

template <bool Revises, class... Key>
using query_sink =
    std::conditional_t<Revises, void(Key..., query_time, query_time, std::span<const double>, std::uint32_t),
                       void(Key..., query_time, query_time, std::span<const double>)>;

template <class Value, bool Revises>
using query_stream_of = any_stream<query_time, Value, query_sink<Revises>>;
template <class Value, bool Revises>
using keyed_query_stream_of =
    any_keyed_stream<std::string, query_time, Value, query_sink<Revises, const std::string&>>;

}  // namespace detail

/// The sink is given a window's bounds and its results. For a frame or a grid, both bounds are the one time.
using query_stream = detail::query_stream_of<double, false>;
using keyed_query_stream = detail::keyed_query_stream_of<double, false>;

/// The same two for rows of several columns. The results are all those of the first column, then of the next.
using column_query_stream = detail::query_stream_of<std::span<const double>, false>;
using keyed_column_query_stream = detail::keyed_query_stream_of<std::span<const double>, false>;

/// Columns of values, of one length.
using query_columns = std::vector<std::span<const double>>;

/// A column for each statistic, and as many again for each further column of values. A frame's results are
/// one for each row, in the input's own order, and so have no keys or times here.
template <class Key>
struct keyed_query_table {
  std::vector<Key> keys;           ///< if the input has any
  std::vector<query_time> starts;  ///< of windows
  std::vector<query_time> ends;
  std::vector<query_time> times;  ///< of a grid's points
  std::vector<std::string> names;
  std::vector<std::vector<double>> columns;

  [[nodiscard]] std::size_t size() const { return columns.empty() ? 0 : columns.front().size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
};

using query_table = keyed_query_table<std::string>;

/// How far a result may look, either way, from its row, grid point or window's start: over `time`, and then
/// over `rows` more rows, however far away they are.
struct query_reach {
  std::chrono::nanoseconds time{};
  std::size_t rows = 0;
};

namespace detail {

/// The kind of object by which `restore_columns` hands a stream several checkpoints. It is never stored.
inline constexpr const char* several_columns = "several columns";

}  // namespace detail

/// Except for the zone, an option that would do nothing is an error.
struct query_options {
  std::optional<std::size_t> min_rows{};
  bool keep_empty = false;
  std::optional<std::chrono::nanoseconds> max_gap{};
  detail::wall_clock
      zone{};  ///< a pointer to a calendar's zone, which must outlive the query and its streams
};

}  // namespace oriel
