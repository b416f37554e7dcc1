// What becomes of the rows that are pushed.
#pragma once

#include <concepts>
#include <cstdint>
#include <oriel/core/time.hpp>
#include <oriel/input/lengths.hpp>
#include <type_traits>

namespace oriel {

enum class arrival {
  accepted,
  adjusted,   ///< behind the watermark, and moved up to it
  late,       ///< behind the watermark, and dropped
  too_early,  ///< further ahead than `max_ahead` or `max_lead` allows, and dropped
  revised,    ///< behind the watermark, but within `revise_for`, and kept
  duplicate,  ///< under `unique`, it has replaced a row of the same key and time
};

/// What became of the rows pushed so far. Each is in the one counter that has the name of its `arrival`.
struct stream_counters {
  std::uint64_t accepted = 0;
  std::uint64_t adjusted = 0;
  std::uint64_t late = 0;
  std::uint64_t too_early = 0;
  std::uint64_t skipped_windows = 0;
  std::uint64_t revised = 0;
  std::uint64_t duplicate = 0;

  friend bool operator==(const stream_counters&, const stream_counters&) = default;
};

namespace detail {

template <class Time>
[[noreturn]] ORIEL_DETAIL_COLD void fail_unsorted(ticks time, ticks latest) {
  const auto count = [](ticks tick) { return +time_traits<Time>::count(from_ticks<Time>(tick)); };
  fail(error_kind::unsorted, "a row goes back in time (", count(time), " after ", count(latest),
       "); give a lateness first, as in lateness(2s), or lateness(0) to drop such rows");
}

template <class T>
concept chrono_value = requires { typename T::period; };

/// A `Time` as a parameter, with a message for one that does not convert.
template <class Time>
struct time_argument {
  Time time;

  constexpr time_argument(Time given) : time(given) {}

  template <class Other>
    requires std::is_class_v<Other> && std::convertible_to<const Other&, Time>
  constexpr time_argument(const Other& given) : time(given) {}

  template <chrono_value Other>
    requires(!std::convertible_to<const Other&, Time>)
  constexpr time_argument(const Other& /*given*/) {
    static_assert(std::convertible_to<const Other&, Time>,
                  "oriel: this time is finer than the stream's, or of another clock; round it with "
                  "std::chrono::floor, or make the stream with this time type");
  }
};

namespace no_adl {
/// Calls `push` with each row's key, if there are keys, and its time and value.
template <class Time>
void for_each_row(auto push, auto& times, auto& values, auto&... keys) {
  (detail::require_one_each(keys, "keys", values), ...);
  detail::require_one_each(times, "times", values);
  [&](auto time, auto... key) {
    for (auto&& value : values) {
      push(*key..., time_argument<Time>(*time), value);
      ++time;
      (static_cast<void>(++key), ...);
    }
  }(std::ranges::begin(times), std::ranges::begin(keys)...);
}
}  // namespace no_adl

}  // namespace detail
}  // namespace oriel
