// oriel over Arrow columns, as C functions for ctypes. Each writes into the caller's memory and
// returns null, or an error message that lasts until the thread's next call.

#include <algorithm>
#include <cstdint>
#include <exception>
#include <oriel/oriel.hpp>
#include <span>
#include <string>
#include <vector>

#include "columns.hpp"

namespace {

// An exception must not unwind into the Python interpreter.
template <class Work>
const char* error_message_of(const Work& work) {
  thread_local std::string message;
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}

}  // namespace

/// Writes one median for each row of `values`.
extern "C" [[gnu::visibility("default")]] const char* oriel_centered_median(const oriel_arrow::column* values,
                                                                            std::int64_t width,
                                                                            double* medians) {
  return error_message_of([&] {
    std::vector<double> storage;
    const auto input = oriel_arrow::read_values(*values, storage);
    oriel::rolling_into(std::span{medians, input.size()}, input, oriel::rows::centered(width),
                        oriel::median());
  });
}

/// Writes one average for each window of `size` that starts at `from`, `from + size`, ... before `to`.
extern "C" [[gnu::visibility("default")]] const char* oriel_time_weighted_avg(
    const oriel_arrow::column* times, const oriel_arrow::column* values, std::int64_t from, std::int64_t to,
    std::int64_t size, double* averages) {
  return error_message_of([&] {
    std::vector<double> storage;
    const auto time_column = oriel_arrow::read_times(*times);
    const auto value_column = oriel_arrow::read_values(*values, storage);
    const auto windows = oriel::tumbling(size).origin(from).within(from, to);
    const auto bins = oriel::aggregate(oriel::series{time_column, value_column}, windows,
                                       oriel::time_weighted_avg(oriel::linear));
    std::ranges::copy(bins.values, averages);
  });
}
