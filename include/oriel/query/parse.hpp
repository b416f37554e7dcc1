// Makes a query of its words.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <oriel/query/any_window.hpp>
#include <oriel/query/query.hpp>
#include <oriel/query/statistic_set.hpp>
#include <oriel/query/statistic_words.hpp>
#include <oriel/query/window_words.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace oriel {
namespace detail {

inline void require_short(std::string_view text) {
  require(text.size() <= query::longest_text, "a query's text may have ", query::longest_text,
          " bytes, but this has ", text.size());
}

/// The extreme of a signal is that of its own values and of two statistics that are not shown.
inline void add_bounds_of_extreme(statistic_set& set, std::size_t place, const statistic_context& context) {
  const std::string_view name = word(set.names[place], ':').name();
  if (!name.starts_with("minimum_") && !name.starts_with("maximum_")) return;
  for (std::string text : {"value_at_start", "value_at_end"}) {
    word bound(text.append(name.substr(name.find('_'))), ':');
    set.extremes.push_back({place, set.all.size(), name.starts_with("maximum")});
    set.add(statistic_reader::read(bound, context));
  }
}

inline statistic_set read_statistics(std::string_view text, const statistic_context& context) {
  statistic_set set;
  for (const std::string_view name : split_at_each(text, ',')) {
    word given(name, ':');
    set.add(given.read_with([&](word& in) {
      auto made = statistic_reader::read(in, context);
      if (const auto fewest = context.use == window_use::grid ? std::nullopt : in.option("min_count"))
        set.min_counts.push_back({set.names.size(), static_cast<double>(read_count(*fewest, 0))});
      return made;
    }));
    set.names.emplace_back(name);
  }
  for (std::size_t place = 0; place < set.names.size(); ++place) add_bounds_of_extreme(set, place, context);
  if (word count("count", ':'); !set.min_counts.empty()) set.add(statistic_reader::read(count, context));
  set.keeps_missing = context.signal.breaks;
  return set;
}

inline query_definition read_query(std::string_view window_text, std::string_view statistics,
                                   const query_options& options) {
  require_short(window_text);
  require_short(statistics);
  signal_options signal;
  if (options.max_gap) signal = options_of(linear.max_gap(*options.max_gap));
  const char* signal_option = options.max_gap ? "max_gap" : nullptr;

  any_window window = word(window_text, ',').read_with([&](word& in) {
    any_window made = window_reader::read(in, options);
    const auto outside = in.choice<edge>("outside", {"hold_last", "hold", "missing"});
    const auto breaks = in.choice<bool>("missing", {"skip", "break"});
    if (outside || breaks) signal_option = outside ? "outside" : "missing";
    signal.outside = outside.value_or(signal.outside);
    signal.breaks = breaks.value_or(false);
    return made;
  });
  const window_use timed = window.bounded_in_time ? window_use::time_weighted : window_use::values;
  statistic_set set =
      read_statistics(statistics, {window.kind == policy_kind::grid ? window_use::grid : timed, signal,
                                   window.kind == policy_kind::frame});
  if (signal_option != nullptr)
    require(set.reads_signal, signal_option, " needs a time-weighted aggregator or a grid");
  return {std::move(window), std::move(set)};
}

}  // namespace detail

// NOLINTBEGIN(misc-definitions-in-headers): with oriel::compiled, one file includes these
ORIEL_DETAIL_QUERY query::query(std::string_view window, std::string_view statistics,
                                const query_options& options)
    : definition_(
          std::make_shared<detail::query_definition>(detail::read_query(window, statistics, options))) {}

ORIEL_DETAIL_QUERY std::chrono::nanoseconds query::parse_length(std::string_view text) {
  detail::require_short(text);
  return detail::read_length(detail::trimmed(text));
}

ORIEL_DETAIL_QUERY policy_kind query::kind() const { return definition_->window.kind; }
ORIEL_DETAIL_QUERY const std::vector<std::string>& query::names() const {
  return definition_->statistics.names;
}
ORIEL_DETAIL_QUERY bool query::reads_signal() const { return definition_->statistics.reads_signal; }
ORIEL_DETAIL_QUERY bool query::reads_times() const {
  return !definition_->window.offsets || definition_->statistics.reads_times;
}
ORIEL_DETAIL_QUERY std::optional<query_reach> query::reach() const { return definition_->window.reach; }

ORIEL_DETAIL_QUERY void query::restore_columns(detail::erased_owner& stream,
                                               std::span<const std::vector<std::byte>> checkpoints) {
  detail::writer<false> archive;
  archive(std::string(detail::several_columns), std::vector(checkpoints.begin(), checkpoints.end()));
  read_payload(stream, {std::move(archive).take(), detail::format_version::one}, std::true_type{});
}
// NOLINTEND(misc-definitions-in-headers)

}  // namespace oriel
