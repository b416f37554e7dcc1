#pragma once

#include <cstddef>
#include <oriel/container/ring.hpp>
#include <oriel/query/statistic.hpp>
#include <utility>
#include <vector>

namespace oriel::detail {

/// Runs a statistic that does not merge over panes. Its subtotal is a pane's values, which this lays end to
/// end for its engine over rows. A checkpoint holds nothing of it, since such results are exact.
class gathered_panes final : public live_engine {
 public:
  using subtotal = std::vector<double>;

  explicit gathered_panes(owned_engine over_rows) : over_rows_(std::move(over_rows)) {}

  [[nodiscard]] live_engine* new_copy() const override { return new gathered_panes(*this); }

  void evaluate(const held_column& panes, listed_frames windows, strided out) override {
    for (std::size_t number = 0; const frame& window : windows) {
      release(panes, window.first);
      while (starts_.last() < window.last)
        gather(static_cast<const subtotal*>(panes.subtotal(starts_.last())));
      const frame among_rows{values_.first(), values_.last(), window.start, window.end};
      over_rows_->evaluate(rows(), {&among_rows, 1}, {&out[number++], 1});
    }
  }

  void release(const held_column& /*panes*/, std::size_t end) override {
    starts_.drop_before(end);
    const std::size_t first = starts_.empty() ? values_.last() : starts_.front();
    over_rows_->release(rows(), first);
    values_.drop_before(first);
  }

 private:
  [[nodiscard]] held_column rows() const { return {values_.first(), values_.last(), false, &values_}; }

  void gather(const subtotal* pane) {
    const std::size_t count = pane == nullptr ? 0 : pane->size();
    values_.reserve(values_.size() + count);
    starts_.push(values_.last());
    values_.push_each(count, [&](std::size_t number) { return query_row{0, (*pane)[number]}; });
  }

  owned_engine over_rows_;
  ring<query_row> values_;
  ring<std::size_t> starts_;  // for each pane, the number of its first value
};

}  // namespace oriel::detail
