// A window policy of one's own: a bar for every few rows. The same policy runs in batch and live.
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <oriel/oriel.hpp>
#include <vector>

using namespace oriel;

struct every_rows {
  std::size_t size;

  struct cursor {
    std::size_t size;
    std::size_t first = 0;

    std::optional<frame> next(const timeline auto& rows) {
      const std::size_t last = std::min(first + size, rows.size());
      // A short bar is reported only once no row can fill it.
      const bool complete = last - first == size || (last > first && rows.finished());
      if (!complete) return std::nullopt;
      const frame bar{first, last, rows[first], rows[last - 1]};
      first = last;
      return bar;
    }

    [[nodiscard]] std::size_t oldest() const { return first; }
  };

  [[nodiscard]] cursor start(auto /*scale*/) const { return {size}; }
};

static_assert(window_policy<every_rows, int>);

void print_bar(int start, int end, double high) { fmt::print("  {:2} to {:2}  high {}\n", start, end, high); }

int main() {
  const std::vector times{1, 2, 5, 9, 10, 11, 30, 34};
  const std::vector prices{10.0, 12.0, 11.0, 13.0, 15.0, 14.0, 9.0, 8.0};

  fmt::print("batch\n");
  for (auto [start, end, high] : aggregate(series{times, prices}, every_rows{3}, maximum())) {
    print_bar(start, end, high);
  }

  fmt::print("live\n");
  auto bars = make_stream<int, double>(every_rows{3}, maximum());
  for (std::size_t row = 0; row < times.size(); ++row) bars.push(times[row], prices[row], print_bar);
  bars.flush(print_bar);
}
