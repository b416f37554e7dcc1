#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <oriel/query/statistic_set.hpp>
#include <span>
#include <utility>
#include <vector>

namespace oriel::detail {

/// Each statistic of a set for each of a stream's columns, in the order of their results.
struct statistic_slots {
  struct slot {
    const statistic* of;
    std::size_t column;
    std::size_t offset;  // of its subtotal, in a block of them
  };

  statistic_slots(const statistic_set& given, std::size_t columns, engine_use kind)
      : set(&given), width(columns), use(kind) {
    for (std::size_t column = 0; column < width; ++column) {
      for (const auto& each : set->all) {
        all.push_back({each.get(), column, std::exchange(words, words + each->subtotal_words)});
        if (!each->is_plain) owning.push_back(all.size() - 1);
      }
    }
  }

  /// Makes a window's results, one for each slot, into those that are named.
  ORIEL_DETAIL_INLINE std::span<double> shown(double* results) const {
    if (!set->has_rules()) return {results, all.size()};
    double* end = results;
    for (double* own = results; own != results + all.size(); own += set->all.size()) {
      set->apply_rules([&](std::size_t place) -> double& { return own[place]; });
      for (const double each : std::span(own, set->names.size())) *end++ = each;
    }
    return {results, end};
  }

  const statistic_set* set;
  std::size_t width;
  engine_use use;
  std::vector<slot> all;
  std::vector<std::size_t> owning;  // the slots whose subtotals must be constructed and destroyed
  std::size_t words = 0;
};

/// What a query keeps of one pane: a subtotal for each slot, in one block of memory. It has no block until it
/// is opened.
class subtotals {
 public:
  subtotals() = default;
  subtotals(const subtotals& other) {
    if (other.is_open()) *this = subtotals(*other.slots_, &other);
  }
  subtotals(subtotals&& other) noexcept
      : slots_(other.slots_), block_(std::move(other.block_)), made_(std::exchange(other.made_, 0)) {}
  subtotals& operator=(subtotals other) noexcept {
    std::swap(slots_, other.slots_);
    std::swap(block_, other.block_);
    std::swap(made_, other.made_);
    return *this;
  }
  ~subtotals() {
    for (std::size_t each = 0; each < made_; ++each)
      slots_->all[slots_->owning[each]].of->destroy(at(slots_->owning[each]));
  }

  [[nodiscard]] bool is_open() const { return block_ != nullptr; }
  /// Null unless it is open.
  [[nodiscard]] const void* find(std::size_t slot) const { return is_open() ? at(slot) : nullptr; }

  /// Opens it, and calls `visit` with each slot and its subtotal.
  ORIEL_DETAIL_INLINE void change_each(const statistic_slots& slots, auto visit) {
    if (!is_open()) [[unlikely]]
      *this = subtotals(slots, nullptr);
    subtotal_word* const block = block_.get();
    for (const statistic_slots::slot& each : slots.all) visit(each, block + each.offset);
  }

 private:
  subtotals(const statistic_slots& slots, const subtotals* model) : subtotals() {
    slots_ = &slots;
    block_ = std::make_unique<subtotal_word[]>(slots.words);
    if (model != nullptr) std::memcpy(block_.get(), model->block_.get(), slots.words * sizeof(subtotal_word));
    for (const std::size_t slot : slots.owning) {
      slots.all[slot].of->construct(at(slot), model == nullptr ? nullptr : model->at(slot));
      ++made_;
    }
  }

  [[nodiscard]] void* at(std::size_t slot) const { return block_.get() + slots_->all[slot].offset; }

  const statistic_slots* slots_ = nullptr;
  std::unique_ptr<subtotal_word[]> block_;
  std::size_t made_ = 0;
};

}  // namespace oriel::detail
