// From a word to the frame, window or grid that it names.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/query/any_window.hpp>
#include <oriel/query/types.hpp>
#include <oriel/query/word.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace oriel::detail {

/// Reads one word, and gives the policy each option that it has a member for.
class window_reader {
 public:
  window_reader(word& given, const query_options& options) : word_(&given), options_(&options) {}

  static any_window read(word& given, const query_options& options) {
    std::vector<std::string_view> usages;
    for (const auto& [usage, make] : words()) {
      if (given.follows(usage)) return make(window_reader(given, options));
      usages.push_back(usage);
    }
    fail(error_kind::invalid_argument, in_quotes(given.text()), " is not a window",
         offer_of(given.name(), usages));
  }

 private:
  using self = const window_reader&;
  struct entry {
    std::string_view usage;
    any_window (*make)(self);
  };

  static std::vector<entry> words() {
    return {
        {"rows:N", [](self in) { return in.row_frame(rows::centered(in.count(0))); }},
        {"rows:FROM,TO",
         [](self in) { return in.row_frame(rows::between(in.row_offset(0), in.row_offset(1))); }},
        {"expanding", [](self in) { return in.finish(rows::expanding()); }},
        {"range:D", [](self in) { return in.sized(range::trailing(in.length(0))); }},
        {"range:FROM,TO", [](self in) { return in.range_between(); }},
        {"tumbling:D", [](self in) { return in.sized(tumbling(in.length(0))); }},
        {"hopping:SIZE,HOP", [](self in) { return in.hops(); }},
        {"sliding:D", [](self in) { return in.sized(sliding(in.length(0))); }},
        {"sliding_anchored:D", [](self in) { return in.sized(sliding(in.length(0)).anchored()); }},
        {"session:TIMEOUT", [](self in) { return in.sessions(); }},
        {"session:TIMEOUT,MAX_DURATION",
         [](self in) { return in.finish(session(in.length(0)).max_duration(in.length(1))); }},
        {"snapshot", [](self in) { return in.finish(snapshot(), up_to(0)); }},
        {"calendar:PERIOD", [](self in) { return in.calendar_of_period(); }},
        {"boundaries:TIME,TIME,...", [](self in) { return in.between_edges(); }},
        {"by_count:N", [](self in) { return in.finish(by_count(in.count(0))); }},
        {"by_count:N,HOP", [](self in) { return in.finish(by_count(in.count(0), in.count(1))); }},
        {"by_total:THRESHOLD", [](self in) { return in.finish(by_total(read_real(in.argument(0)))); }},
        {"runs", [](self in) { return in.finish(runs()); }},
        {"every:D", [](self in) { return in.finish(every(in.length(0)), up_to(0)); }},
        {"at:TIME,...", [](self in) { return in.finish(at(in.times()), up_to(0)); }},
    };
  }

  [[nodiscard]] std::string_view argument(std::size_t place) const { return (*word_)[place]; }
  [[nodiscard]] bool is_unbounded(std::size_t place) const { return argument(place) == "unbounded"; }
  [[nodiscard]] std::chrono::nanoseconds length(std::size_t place) const {
    return read_length(argument(place));
  }
  [[nodiscard]] std::int64_t count(std::size_t place) const { return read_count(argument(place)); }

  [[nodiscard]] std::int64_t row_offset(std::size_t place) const {
    if (is_unbounded(place)) return place == 0 ? lowest<std::int64_t> : highest<std::int64_t>;
    const auto rows = whole_number_in(argument(place));
    require(rows.has_value(), in_quotes(argument(place)), " is not a whole number of rows, or unbounded");
    return *rows;
  }

  [[nodiscard]] std::vector<query_time> times() const {
    std::vector<query_time> all;
    for (const std::string_view each : word_->arguments()) all.push_back(read_time(each));
    return all;
  }

  /// For windows of at most this length. One more row tells whether the empty ones are reported, and whether
  /// a missing value breaks the signal.
  static std::optional<query_reach> up_to(std::uint64_t longest) {
    if (std::cmp_greater(longest, last_tick)) return std::nullopt;
    return query_reach{std::chrono::nanoseconds(longest), 1};
  }

  /// For one whose first argument is its size.
  [[nodiscard]] any_window sized(const auto& policy) const {
    return finish(policy, up_to(static_cast<std::uint64_t>(length(0).count())));
  }

  [[nodiscard]] any_window row_frame(const auto& policy) const {
    const auto [low, high] = policy.offsets();
    if (word_->arguments().size() == 2 && (is_unbounded(0) || is_unbounded(1))) return finish(policy);
    return finish(policy,
                  query_reach{.rows = saturate_to<std::size_t>(larger(-larger(low, -last_tick), high))});
  }

  [[nodiscard]] any_window range_between() const {
    if (is_unbounded(0) && is_unbounded(1)) return finish(range::between(unbounded, unbounded));
    if (is_unbounded(0)) return finish(range::between(unbounded, length(1)));
    if (is_unbounded(1)) return finish(range::between(length(0), unbounded));
    return finish(range::between(length(0), length(1)),
                  up_to(static_cast<std::uint64_t>((std::max)(-length(0), length(1)).count())));
  }

  [[nodiscard]] any_window between_edges() const {
    const std::vector<query_time> edges = times();
    std::uint64_t longest = 0;
    for (std::size_t end = 1; end < edges.size(); ++end)
      longest = larger(longest, distance(to_ticks(edges[end - 1]), to_ticks(edges[end])));
    return finish(boundaries(edges), up_to(longest));
  }

  /// Rows in the gaps between windows do not tell whether the empty ones are reported, however many they are.
  [[nodiscard]] any_window hops() const {
    const auto policy = hopping(length(0), length(1));
    return length(1) > length(0) ? finish(policy) : sized(policy);
  }

  [[nodiscard]] any_window sessions() const {
    const auto limit = word_->option("hard_limit");
    return finish(limit ? session(length(0)).hard_limit(read_length(*limit)) : session(length(0)));
  }

  [[nodiscard]] any_window calendar_of_period() const {
    using namespace std::chrono;
    const std::string_view period = argument(0);
    const std::size_t digits = lesser(period.find_first_not_of(decimal_digits), period.size());
    const int count = digits == 0 ? 1 : saturate_to<int>(read_count(period.substr(0, digits)));
    const std::string_view unit = trimmed(period.substr(digits));
    const auto is = [&](const std::string& name) { return unit == name || unit == name + 's'; };
    const auto of = [&](const calendar_window& policy, seconds longest_unit) {
      // The clocks may be put back within a window.
      const seconds longest = count * longest_unit + seconds(2 * options_->zone.greatest_offset());
      const bool fits = longest < floor<seconds>((nanoseconds::max)());
      return finish(policy.in(options_->zone),
                    fits ? up_to(static_cast<std::uint64_t>(longest / nanoseconds(1))) : std::nullopt);
    };
    if (is("minute") || unit == "min") return of(calendar(minutes(count)), minutes(1));
    if (is("hour") || unit == "h") return of(calendar(hours(count)), hours(1));
    if (is("day")) return of(calendar(days(count)), days(1));
    if (is("week")) return of(calendar(weeks(count)), weeks(1));
    if (is("month")) return of(calendar(months(count)), days(31));
    require(is("year"),
            "a period is a minute, hour, day, week, month or year, perhaps after a number, as in 3months");
    return of(calendar(years(count)), days(366));
  }

  template <class Policy>
  [[nodiscard]] any_window finish(Policy policy, std::optional<query_reach> reach = std::nullopt) const {
    if constexpr (requires { policy.closed(side::left); }) {
      if (const auto ends = word_->choice<side>("closed", {"left", "right", "both", "none"}))
        policy = policy.closed(*ends);
    }
    if constexpr (requires { policy.limit(0); }) policy = placed(policy);
    if constexpr (requires { policy.keep_empty(); }) {
      if (options_->keep_empty) policy = policy.keep_empty();
    } else {
      require(!options_->keep_empty, "keep_empty does not apply");
    }
    if constexpr (requires { policy.min_rows(0); }) {
      policy = policy.min_rows(options_->min_rows.value_or(0));
    } else {
      require(!options_->min_rows, "min_rows does not apply");
    }
    return any_window(policy, reach);
  }

  /// The options of those whose places do not depend on the rows.
  template <class Policy>
  [[nodiscard]] Policy placed(Policy policy) const {
    if (const auto origin = word_->option("origin")) {
      const query_time time = read_time(*origin);
      if constexpr (std::same_as<Policy, calendar_window>) {
        const auto day = std::chrono::floor<std::chrono::days>(time);
        require(day == time, "a calendar's origin is a date; give the time of day as an offset");
        policy = policy.origin(day);
      } else {
        policy = policy.origin(time);
      }
    }
    if (const auto offset = word_->option("offset")) policy = policy.offset(read_length(*offset));
    const auto from = word_->option("from");
    const auto to = word_->option("to");
    require(from.has_value() == to.has_value(), "give both from and to, or neither");
    if (from) policy = policy.within(bound<Policy>(*from), bound<Policy>(*to));
    if (const auto limit = word_->option("limit")) policy = policy.limit(read_count(*limit, 0));
    return policy;
  }

  /// A calendar's bare date is the midnight of its zone, as its origin is.
  template <class Policy>
  [[nodiscard]] query_time bound(std::string_view text) const {
    using std::chrono::seconds;
    const query_time time = read_time(text);
    if (!std::same_as<Policy, calendar_window> || text.find_first_of("TZ") != std::string_view::npos)
      return time;
    return query_time(seconds(options_->zone.first_showing(time.time_since_epoch() / seconds(1)).seconds));
  }

  word* word_;
  const query_options* options_;
};

}  // namespace oriel::detail
