// A window policy that is chosen at run time. Batch calls and streams are compiled for a few such, and not
// for each window.
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <oriel/checkpoint/description.hpp>
#include <oriel/protocol/cursor.hpp>
#include <oriel/query/any_cursor.hpp>
#include <oriel/query/statistic_set.hpp>
#include <oriel/query/types.hpp>
#include <oriel/query/values.hpp>
#include <oriel/window/by_count.hpp>
#include <oriel/window/by_total.hpp>
#include <oriel/window/calendar.hpp>
#include <oriel/window/every.hpp>
#include <oriel/window/hopping.hpp>
#include <oriel/window/listed.hpp>
#include <oriel/window/range.hpp>
#include <oriel/window/rows.hpp>
#include <oriel/window/runs.hpp>
#include <oriel/window/session.hpp>
#include <oriel/window/sliding.hpp>
#include <oriel/window/snapshot.hpp>
#include <string>
#include <utility>

namespace oriel::detail {

using query_scale = value_scale<query_time, double>;

/// For its type alone.
template <class... Policies>
one_of_cursors<decltype(std::declval<const Policies&>().start(query_scale{}))...> cursors_of(Policies...);

/// The same.
template <class... First, class... Second>
one_of_cursors<First..., Second...> operator+(one_of_cursors<First...>, one_of_cursors<Second...>);

inline constexpr query_time::duration any_length{1};

// A stream is compiled for each of these four.
using slicing_cursor =
    decltype(cursors_of(tumbling(any_length), hopping(any_length, any_length), calendar(std::chrono::days()),
                        boundaries({query_time()}), every(any_length), at({query_time()})));
using merging_cursor = decltype(cursors_of(session(any_length), snapshot()));
using stepping_cursor = decltype(cursors_of(sliding(any_length), by_count(1), by_total(1.0), runs()));
using frame_cursor = decltype(cursors_of(rows::expanding(), range::trailing(any_length)));

using any_cursor = decltype(std::declval<slicing_cursor>() + std::declval<merging_cursor>() +
                            std::declval<stepping_cursor>() + std::declval<frame_cursor>());

/// Any built-in frame, window or grid.
struct any_window {
  policy_kind kind;
  bool bounded_in_time;
  std::optional<row_offsets> offsets;
  std::optional<query_reach> reach;
  std::function<any_cursor(query_scale)> start;
  std::string name;

  template <class Policy>
  any_window(const Policy& policy, std::optional<query_reach> furthest)
      : kind(kind_of<Policy>),
        bounded_in_time(timed_bounds<Policy>),
        reach(furthest),
        start([policy](query_scale scale) { return any_cursor(policy.start(scale)); }) {
    if constexpr (provides::offsets<Policy>) offsets = policy.offsets();
    static_cast<void>(start({}));  // which checks its parameters
    description words;
    policy.describe(words);
    name = words.text();
  }

  template <class Cursor>
  [[nodiscard]] bool has() const {
    return start({}).as<Cursor>().has_value();
  }

  [[nodiscard]] engine_use use() const {
    return has<frame_cursor>()      ? engine_use::frames
           : has<stepping_cursor>() ? engine_use::windows
                                    : engine_use::panes;
  }
};

/// The policy of a window that `has` such a cursor.
template <class Cursor>
struct any_policy {
  static constexpr policy_kind kind =
      std::same_as<Cursor, frame_cursor> ? policy_kind::frame : policy_kind::window;

  const any_window* window;
  bool reads_signal;
  std::size_t columns;  // they are described here, since no migration can change them

  /// The caller cannot tell whether a statistic that is chosen at run time reads the signal.
  [[nodiscard]] Cursor start(time_scale<query_time> scale) const {
    return *window->start({{.live = scale.live, .reads_signal = reads_signal}}).template as<Cursor>();
  }

  [[nodiscard]] static first_column projection()
    requires(std::same_as<Cursor, stepping_cursor> || std::same_as<Cursor, any_cursor>)
  {
    return {};
  }

  void describe(auto& words) const {
    words(window->name);
    if (columns > 1) words("over", columns, "columns");
  }
};

struct query_definition {
  any_window window;
  statistic_set statistics;

  template <class Cursor>
  [[nodiscard]] any_policy<Cursor> policy(std::size_t columns = 1) const {
    return {&window, statistics.reads_signal, columns};
  }
};

}  // namespace oriel::detail
