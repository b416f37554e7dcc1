// Makes a `statistic` of an aggregator, with the engines that a compiled call would give it.
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <new>
#include <optional>
#include <oriel/engine/bulk.hpp>
#include <oriel/live/store/held_rows.hpp>
#include <oriel/live/store/pane_engine.hpp>
#include <oriel/live/windower/precomputed.hpp>
#include <oriel/query/gathered_panes.hpp>
#include <oriel/query/statistic.hpp>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// A double cannot hold both parts of a time exactly.
enum class time_part { seconds, nanosecond };

/// An aggregator, and how its results become numbers.
template <class Aggregator>
struct query_plan {
  using plan_type = plan<query_time, double, Aggregator, whole_row, false>;

  plan_type leaf;
  time_part part;

  [[nodiscard]] double as_real(const result_t<plan_type>& found) const {
    if constexpr (std::same_as<result_t<plan_type>, std::optional<query_time>>) {
      if (!found) return missing<double>();
      constexpr ticks second = 1'000'000'000;
      const auto nanosecond = static_cast<double>(floor_modulo(to_ticks(*found), second));
      const auto seconds = std::chrono::floor<std::chrono::seconds>(found->time_since_epoch()).count();
      return part == time_part::nanosecond ? nanosecond : static_cast<double>(seconds) + nanosecond / 1e9;
    } else {
      return static_cast<double>(found);
    }
  }
};

template <class Aggregator, class Frames>
class column_engine_of final : public column_engine<Frames> {
  using plan_type = typename query_plan<Aggregator>::plan_type;

 public:
  explicit column_engine_of(const query_plan<Aggregator>& given) : plan_(&given), engines_(given.leaf) {}

  void forget() override { engines_.forget(); }

  void fill(const query_rows& rows, const Frames& frames, bool only_grows, double* out) override {
    if constexpr (std::same_as<result_t<plan_type>, double>) {
      engines_.fill(rows, frames, only_grows, std::tuple{out});
    } else {
      staged_.grow_to(frames.size());
      engines_.fill(rows, frames, only_grows, std::tuple{staged_.data()});
      for (std::size_t number = 0; number < frames.size(); ++number)
        out[number] = plan_->as_real(staged_[number]);
    }
  }

 private:
  const query_plan<Aggregator>* plan_;
  bulk_engines<Frames, plan_type> engines_;
  heap_array<result_t<plan_type>> staged_;
};

/// Subtotals as the engine of their aggregator reads them.
template <class Plan>
struct held_subtotals : held_column {
  held_subtotals(const held_column& held) : held_column(held) {}

  [[nodiscard]] const merged<Plan>& pane(std::size_t place) const {
    static const merged<Plan> blank;
    const void* const total = subtotal(place);
    return total == nullptr ? blank : *std::launder(static_cast<const merged<Plan>*>(total));
  }
};

template <class Plan>
concept releases_rows = Plan::reads_signal || Plan::form == aggregator_form::incremental;

/// `Source` is what `Engine` reads a `held_column` as.
template <class Aggregator, class Engine, class Source = const held_column&>
class live_engine_of final : public live_engine {
  using plan_type = typename query_plan<Aggregator>::plan_type;

 public:
  explicit live_engine_of(const query_plan<Aggregator>& given) : plan_(&given) {}

  [[nodiscard]] live_engine* new_copy() const override { return new live_engine_of(*this); }

  void evaluate(const held_column& held, listed_frames windows, strided out) override {
    for (std::size_t number = 0; const frame& window : windows)
      out[number++] = plan_->as_real(engine_.evaluate(plan_->leaf, Source(held), window));
  }
  bool ready([[maybe_unused]] const held_column& held, [[maybe_unused]] const frame& window,
             [[maybe_unused]] const settling_timeline& times) override {
    if constexpr (plan_type::reads_signal) return engine_.ready(plan_->leaf, Source(held), window, times);
    return true;
  }
  void release([[maybe_unused]] const held_column& held, [[maybe_unused]] std::size_t end) override {
    if constexpr (releases_rows<plan_type>) engine_.release(plan_->leaf, Source(held), end);
  }
  [[nodiscard]] ticks matters_until() const override {
    if constexpr (plan_type::reads_signal) return engine_.matters_until(plan_->leaf);
    return first_tick;
  }
  [[nodiscard]] std::size_t taken() const override {
    if constexpr (provides::taken<Engine>) return engine_.taken();
    return 0;
  }
  void reserve(std::size_t rows) override { engine_.reserve(rows); }

  ORIEL_DETAIL_COLD void transfer(const held_column& held, writer<false>& archive) override {
    list(held, archive);
  }
  ORIEL_DETAIL_COLD void transfer(const held_column& held, reader<false>& archive) override {
    list(held, archive);
  }

  void resume([[maybe_unused]] const std::optional<query_row>& dropped, [[maybe_unused]] std::size_t rows,
              [[maybe_unused]] const void* total) override {
    if constexpr (plan_type::reads_signal) {
      engine_.dropped.held = dropped;
    } else if constexpr (requires(merged<plan_type> all) { engine_.resume(rows, all); }) {
      engine_.resume(rows, *static_cast<const merged<plan_type>*>(total));
    }
  }

 private:
  void list([[maybe_unused]] const held_column& held, [[maybe_unused]] auto& archive) {
    if constexpr (requires { engine_.transfer(plan_->leaf, held, archive); })
      engine_.transfer(plan_->leaf, Source(held), archive);
  }

  const query_plan<Aggregator>* plan_;
  Engine engine_;
};

/// It gives plain pointers, since a `std::unique_ptr` would be compiled for each of its classes.
template <class Aggregator>
class statistic_of final : public statistic {
  using plan_type = typename query_plan<Aggregator>::plan_type;
  static constexpr bool folds = folds_into_panes<plan_type>;
  using subtotal = std::conditional_t<folds, merged<plan_type>, gathered_panes::subtotal>;
  static_assert(alignof(subtotal) <= alignof(subtotal_word));

 public:
  statistic_of(Aggregator aggregator, time_part part) : plan_{{assignable(std::move(aggregator)), {}}, part} {
    reads_signal = plan_type::reads_signal;
    reads_times = folds && !lifts_value<Aggregator, double>;
    merges = folds;
    releases = releases_rows<plan_type>;
    is_exact = selects_exactly<plan_type> || plan_type::form == aggregator_form::rank;
    is_plain = std::is_trivially_copyable_v<subtotal>;
    subtotal_words = (sizeof(subtotal) - 1) / sizeof(subtotal_word) + 1;
  }

  ORIEL_DETAIL_COLD void describe(description& words) const override {
    words(*plan_.leaf.aggregator);
    if constexpr (folds && plan_type::form != aggregator_form::point)
      words(layout_of_type<true, false, typename merged<plan_type>::state_type>(words.format()));
    if (plan_.part == time_part::nanosecond) words("nanosecond");
  }

  [[nodiscard]] column_engine<listed_frames>* new_column_engine(listed_frames /*kind*/) const override {
    return new column_engine_of<Aggregator, listed_frames>(plan_);
  }
  [[nodiscard]] column_engine<row_frames>* new_column_engine(row_frames /*kind*/) const override {
    if constexpr (!plan_type::reads_signal) return new column_engine_of<Aggregator, row_frames>(plan_);
    return nullptr;
  }

  [[nodiscard]] owned_engine make_live_engine(engine_use use) const override {
    if (use == engine_use::frames) return make<row_engine_t<plan_type, row_use::frames>>();
    if (use == engine_use::windows) return make<row_engine_t<plan_type, row_use::windows>>();
    if constexpr (folds) {
      return make<pane_engine_t<plan_type, true>, held_subtotals<plan_type>>();
    } else {
      return owned_engine(new gathered_panes(make_live_engine(engine_use::windows)));
    }
  }

  void construct(void* total, const void* model) const override {
    model == nullptr ? ::new (total) subtotal() : ::new (total) subtotal(at(model));
  }
  void destroy(void* total) const override { at(total).~subtotal(); }

  void append(void* total, [[maybe_unused]] ticks time, double value) const override {
    if constexpr (folds) {
      at(total).append(plan_.leaf, from_ticks<query_time>(time), value);
    } else if (!detail::is_missing(value)) {
      at(total).push_back(value);
    }
  }

  void append(void* total, const query_rows& rows) const override {
    if constexpr (folds) {
      subtotal held = std::move(at(total));  // a local can live in registers
      detail::append_rows(held, plan_.leaf, batch_source<query_rows, plan_type>{rows, &plan_.leaf}, 0,
                          rows.size);
      at(total) = std::move(held);
    } else {
      if (at(total).empty()) at(total).reserve(rows.size);
      for (const double value : std::span(rows.values, rows.size)) append(total, 0, value);
    }
  }

  void merge(void* total, const void* later) const override {
    if constexpr (folds) {
      at(total).append(plan_.leaf, at(later));
    } else {
      at(total).insert(at(total).end(), at(later).begin(), at(later).end());
    }
  }

  ORIEL_DETAIL_COLD void transfer(void* total, writer<false>& archive) const override { archive(at(total)); }
  ORIEL_DETAIL_COLD void transfer(void* total, reader<false>& archive) const override {
    archive(at(total));
    if constexpr (folds) archive.expect(at(total).is_sound(plan_.leaf));
  }

  [[nodiscard]] double finish([[maybe_unused]] const void* total,
                              [[maybe_unused]] const frame& window) const override {
    if constexpr (plan_type::form == aggregator_form::mergeable) {
      return plan_.as_real(
          merging_engine<plan_type>::finish(plan_.leaf, total == nullptr ? subtotal() : at(total), window));
    } else {
      return missing<double>();
    }
  }

 private:
  template <class... EngineAndSource>
  [[nodiscard]] owned_engine make() const {
    return owned_engine(new live_engine_of<Aggregator, EngineAndSource...>(plan_));
  }

  static subtotal& at(void* place) { return *std::launder(static_cast<subtotal*>(place)); }
  static const subtotal& at(const void* place) { return *std::launder(static_cast<const subtotal*>(place)); }

  query_plan<Aggregator> plan_;
};

}  // namespace oriel::detail
