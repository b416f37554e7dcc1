// Runs a query live. Four kinds of stream serve every query: slices, panes, windows over rows, and frames.
#pragma once

#include <cstddef>
#include <memory>
#include <oriel/live/keyed_stream.hpp>
#include <oriel/live/stream.hpp>
#include <oriel/query/feed.hpp>
#include <oriel/query/query.hpp>
#include <oriel/query/set_aggregator.hpp>
#include <string>
#include <utility>

namespace oriel {
namespace detail {

template <class Value, class Signature>
auto feed_like(const any_stream<query_time, Value, Signature>* /*erased*/, const auto& setting,
               const auto&... parts) {
  auto made = oriel::make_stream<query_time, query_values>(parts...);
  return query_feed<decltype(made), Value>(setting, std::move(made));
}

template <class Value, class Signature>
auto feed_like(const any_keyed_stream<std::string, query_time, Value, Signature>* /*erased*/,
               const auto& setting, const auto&... parts) {
  auto made = oriel::make_keyed_stream<std::string, query_time, query_values>(parts...);
  return query_feed<decltype(made), Value>(setting, std::move(made));
}

template <class Erased, class Cursor>
Erased make_query_stream(const std::shared_ptr<const stream_setting>& setting, const auto&... allowed) {
  return detail::feed_like(static_cast<const Erased*>(nullptr), setting, allowed...,
                           setting->definition->policy<Cursor>(setting->slots.width),
                           set_aggregator{&setting->slots});
}

}  // namespace detail

template <class Erased, class Rule>
Erased query::start(std::size_t columns, const Rule& allowed) const {
  using namespace detail;
  require(columns > 0, "a query needs at least one column of values");
  const auto setting = std::make_shared<const stream_setting>(definition_, columns);
  const any_window& window = definition_->window;
  if constexpr (Rule::may_revise) {
    require(window.has<slicing_cursor>(),
            "revise_for needs windows whose bounds do not depend on the rows: tumbling, hopping, calendar, "
            "boundaries or a grid");
    return make_query_stream<Erased, slicing_cursor>(setting, allowed);
  } else {
    // Only slices take a row so quickly that the code for a lateness would show.
    if (window.has<slicing_cursor>() && !allowed.options().is_given)
      return make_query_stream<Erased, slicing_cursor>(setting);
    if (window.has<slicing_cursor>()) return make_query_stream<Erased, slicing_cursor>(setting, allowed);
    if (window.has<merging_cursor>()) return make_query_stream<Erased, merging_cursor>(setting, allowed);
    if (window.has<stepping_cursor>()) return make_query_stream<Erased, stepping_cursor>(setting, allowed);
    return make_query_stream<Erased, frame_cursor>(setting, allowed);
  }
}

}  // namespace oriel
