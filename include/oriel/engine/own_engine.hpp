// Runs the engine that an aggregator brings, and answers for the members that it lacks.
#pragma once

#include <cstddef>
#include <optional>
#include <oriel/engine/merged.hpp>
#include <oriel/protocol/engine.hpp>
#include <span>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// Gives every source the members of `any_rows`.
template <class Source>
class shown_rows {
 public:
  shown_rows(const Source& source, bool grows) : source_(&source), grows_(grows) {}

  [[nodiscard]] std::size_t size() const { return source_->size(); }
  [[nodiscard]] std::size_t oldest() const {
    if constexpr (Source::keeps_rows) {
      return 0;
    } else {
      return source_->oldest();
    }
  }
  [[nodiscard]] auto time(std::size_t row) const { return source_->time(row); }
  [[nodiscard]] decltype(auto) cell(std::size_t row) const { return source_->cell(row); }
  [[nodiscard]] bool only_grows() const { return grows_; }
  [[nodiscard]] static std::size_t shown(std::size_t row) { return row; }

  /// For a batch call whose cells lie side by side.
  [[nodiscard]] auto cells() const
    requires Source::contiguous
  {
    return std::span(source_->rows.values, size());
  }

 private:
  const Source* source_;
  bool grows_;
};

/// A stream numbers its panes afresh whenever it holds none. These go on from `oldest`.
template <class Source>
struct shown_panes {
  const Source* source;
  std::size_t first;

  [[nodiscard]] std::size_t oldest() const { return first; }
  [[nodiscard]] std::size_t size() const { return shown(source->size()); }
  [[nodiscard]] const auto& pane(std::size_t place) const {
    return source->pane(place - first + source->oldest());
  }
  [[nodiscard]] std::size_t shown(std::size_t place) const { return place - source->oldest() + first; }
};

template <class Plan>
class own_engine {
  using engine_type = made_engine_t<typename Plan::aggregator_type>;
  using model_rows = any_rows<typename Plan::cell_type, typename Plan::time_type>;
  static_assert(!Plan::gated, "oriel: min_count cannot wrap an aggregator that brings its own engine");

 public:
  using result_type =
      std::remove_cvref_t<decltype(std::declval<engine_type&>().evaluate(model_rows{}, frame{}))>;

  template <class Source>
  ORIEL_DETAIL_INLINE result_type evaluate(const Plan& plan, const Source& source, const frame& window) {
    const auto held = view_of(source);
    return of(plan).evaluate(held, shown(held, window));
  }

  template <class Source, class Frames, class Result>
  void evaluate_all(const Plan& plan, const Source& source, const Frames& frames, bool only_grows,
                    Result* results) {
    const shown_rows rows(source, only_grows);
    if constexpr (provides::evaluate_all<engine_type, decltype(rows), Frames, Result>) {
      of(plan).evaluate_all(rows, frames, results);
    } else {
      if (!only_grows) restart(plan);
      engine_type& engine = of(plan);
      for (std::size_t number = 0; number < frames.size(); ++number)
        results[number] = engine.evaluate(rows, frames[number]);
    }
  }

  template <class Source>
    requires Plan::reads_signal
  ORIEL_DETAIL_INLINE bool ready(const Plan& plan, const Source& source, const frame& window,
                                 const timeline auto& times) {
    const auto held = view_of(source);
    return of(plan).ready(held, shown(held, window), times);
  }

  void prepare(const Plan& plan, const auto& source, std::size_t most, auto list)
    requires provides::prepare<engine_type, model_rows>
  {
    of(plan).prepare(view_of(source), most, list);
  }

  void release([[maybe_unused]] const Plan& plan, const auto& source, std::size_t end) {
    const auto held = view_of(source);
    if constexpr (provides::release<engine_type, decltype(held)>) of(plan).release(held, held.shown(end));
    oldest_pane_ = held.shown(end);
  }

  [[nodiscard]] ticks matters_until(const Plan& /*plan*/) const {
    if constexpr (provides::matters_until<engine_type>)
      return engine_ ? engine_->matters_until() : first_tick;
    return Plan::reads_signal ? last_tick : first_tick;
  }

  [[nodiscard]] std::size_t taken() const {
    if constexpr (provides::taken<engine_type>) return engine_ ? engine_->taken() : 0;
    return 0;
  }

  void restart(const Plan& /*plan*/) { engine_.reset(); }
  void resume(engine_type engine) { engine_.emplace(std::move(engine)); }
  void reserve(std::size_t rows) {
    reserved_ = rows;
    if constexpr (requires { engine_->reserve(rows); }) {
      if (engine_) engine_->reserve(rows);
    }
  }

  /// Saving changes nothing, so it works on a copy.
  template <class Archive>
  void transfer([[maybe_unused]] const Plan& plan, const auto& source, [[maybe_unused]] Archive& archive) {
    [[maybe_unused]] const auto held = view_of(source);
    if constexpr (requires { engine_->serialize(held, archive); })
      Archive::loading ? of(plan).serialize(held, archive)
                       : own_engine(*this).of(plan).serialize(held, archive);
  }

 private:
  engine_type& of(const Plan& plan) {
    if (!engine_) [[unlikely]] {
      engine_.emplace(plan.aggregator->make_engine());
      if (reserved_ > 0) reserve(reserved_);
    }
    return *engine_;
  }

  template <class Source>
  [[nodiscard]] auto view_of(const Source& source) const {
    if constexpr (pane_source<Source>) {
      return shown_panes<Source>{&source, oldest_pane_};
    } else {
      return shown_rows(source, source.only_grows);
    }
  }

  template <class Source>
  static frame shown(const shown_panes<Source>& held, const frame& window) {
    return {held.shown(window.first), held.shown(window.last), window.start, window.end};
  }
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a copy of a frame that was just written stalls
  static const frame& shown(const auto& /*rows*/, const frame& window) { return window; }

  std::optional<engine_type> engine_;
  std::size_t oldest_pane_ = 0;
  std::size_t reserved_ = 0;
};

}  // namespace oriel::detail
