// What runs a query, in batch and live. Its streams share most of their code, so they are one file.
#ifndef ORIEL_COMPILED
#define ORIEL_COMPILED
#endif

#include <oriel/query/batch.hpp>
#include <oriel/query/streams.hpp>

namespace oriel {

template query_stream query::start(std::size_t, const detail::query_lateness<false>&) const;
template column_query_stream query::start(std::size_t, const detail::query_lateness<false>&) const;
template detail::query_stream_of<double, true> query::start(std::size_t,
                                                            const detail::query_lateness<true>&) const;
template detail::query_stream_of<std::span<const double>, true> query::start(
    std::size_t, const detail::query_lateness<true>&) const;

template keyed_query_stream query::start(std::size_t, const detail::query_lateness<false>&) const;
template keyed_column_query_stream query::start(std::size_t, const detail::query_lateness<false>&) const;
template detail::keyed_query_stream_of<double, true> query::start(std::size_t,
                                                                  const detail::query_lateness<true>&) const;
template detail::keyed_query_stream_of<std::span<const double>, true> query::start(
    std::size_t, const detail::query_lateness<true>&) const;

}  // namespace oriel
