#pragma once

#include <concepts>
#include <cstddef>
#include <oriel/live/keyed_stream.hpp>
#include <oriel/pipeline/right_feed.hpp>
#include <ranges>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oriel::detail {

/// All parts of a live pipeline, with the members that a stream calls on an operator.
template <class Key, class Plan, class Flow, class RightFeed>
struct pipeline_operator {
  using key_type = Key;
  using plan_type = Plan;

  struct definition_type : whole_rows<typename Plan::time_type, typename Plan::row_type> {
    static constexpr policy_kind kind = Flow::output::kind;
  };

  mutable Flow flow;  // for the members that only read it
  RightFeed right;
  bool is_behind = false;  // it has changed since `give` last returned

  ORIEL_DETAIL_INLINE arrival add(key_view_t<Key> key, ticks time, const auto& value) {
    is_behind = true;
    const arrival outcome = flow.add(key, time, value);
    close_silent_keys();
    return outcome;
  }
  arrival add_apart(key_view_t<Key> key, ticks time, const auto& value) { return add(key, time, value); }

  ORIEL_DETAIL_INLINE arrival push(key_view_t<Key> key, ticks time, const auto& value, auto deliver) {
    const arrival outcome = add(key, time, value);
    give(deliver);
    return outcome;
  }

  std::size_t add_run(const auto& rows, std::size_t row) {
    is_behind = true;
    return flow.first().add_run(rows, row);
  }

  ORIEL_DETAIL_INLINE arrival add_right(key_view_t<Key> key, ticks time, const auto& value) {
    is_behind = true;
    const arrival outcome = right.add(flow, key, time, flow.project_right(value));
    close_silent_keys();
    return outcome;
  }

  ORIEL_DETAIL_INLINE void close_silent_keys() {
    using left = std::remove_reference_t<decltype(flow.first())>;
    if constexpr (left::has_fleet && joins_feeds<decltype(left::windower)>)
      right.close_silent_keys(flow.first());
  }

  void advance_to(ticks time) {
    is_behind = true;
    right.advance_to(time);
    right.pass_on(flow);
    flow.first().advance_to(time);
    close_silent_keys();
  }

  void finish() {
    is_behind = true;
    right.finish();
    right.pass_on(flow);
    flow.first().finish();
  }

  [[nodiscard]] const auto& ordering() const { return flow.first().order; }
  [[nodiscard]] bool has_work() const { return is_behind; }
  void wake_due() {
    flow.each_operator([](auto& live) { live.wake_due(); });
  }

  ORIEL_DETAIL_INLINE void give(auto deliver) {
    flow.give([deliver](const Key& key, const auto& row) ORIEL_DETAIL_INLINE_LAMBDA {
      deliver(key, row.start(), row.end(),
              row.cells.apply([](const auto&... all) { return std::tie(all...); }));
    });
    is_behind = false;
  }

  /// What became of the rows of both feeds together.
  [[nodiscard]] stream_counters counters() const {
    stream_counters all = right.order().counters;
    for (const auto each : {&stream_counters::accepted, &stream_counters::adjusted, &stream_counters::late,
                            &stream_counters::too_early, &stream_counters::duplicate})
      all.*each += flow.first().order.counters.*each;
    flow.each_operator([&](const auto& live) { all.skipped_windows += live.windower.skipped_windows; });
    return all;
  }

  /// First writes what the stream is made of, or refuses a checkpoint of another.
  void transfer(const Plan& plan, auto& archive) {
    const auto same = [&](const char* what, const auto&... parts) {
      description ours;
      ours(parts...);
      std::string saved = ours.text();
      archive(saved);
      require_same_text(what, saved, ours.text());
    };
    using held_key = std::conditional_t<std::same_as<Key, no_key>, nothing<0>, Key>;
    using held_value =
        std::conditional_t<decltype(flow.first().order)::reorders, typename Plan::row_type, nothing<0>>;
    const signature time = detail::signature_of_time<true, typename Plan::time_type>();
    same("another kind of object", "pipeline");
    same("other types", time.time, time.tick,
         detail::layout_of_type<true, true, pack<held_key, held_value>>());
    same("other stages", plan);
    same("another lateness", flow.first().order.allowed(), right.order().allowed());
    flow.transfer(archive);
    right.transfer(archive);
  }
};

template <class Operator, class Key = typename Operator::key_type>
using stream_for =
    std::conditional_t<std::same_as<Key, no_key>, stream<Operator>, keyed_stream<Key, Operator>>;

/// A pipeline that is fed a row at a time: a stream, with the same calls for its right feed.
template <class Operator>
class pipeline_stream : stream_for<Operator> {
  using base = stream_for<Operator>;
  using common = stream_base<Operator>;
  using plan_type = typename Operator::plan_type;
  static constexpr bool keyed = !std::same_as<typename Operator::key_type, no_key>;

 public:
  using key_type = typename Operator::key_type;
  using right_type = typename plan_type::right_type;
  using base::push, base::push_all, common::advance_to, common::flush, common::counters;
  using typename common::definition_type, typename common::row_type, typename common::time_type;

  pipeline_stream(plan_type plan, Operator parts)
      : base(parts), plan_(std::move(plan)), fresh_(std::move(parts)) {}

  template <class Sink>
  ORIEL_DETAIL_INLINE_FOR_SPEED arrival push_right(key_view_t<key_type> key, time_argument<time_type> time,
                                                   const right_type& value, Sink&& sink) {
    static_assert(
        !std::same_as<right_type, no_right>,
        "oriel: this pipeline has no right feed; name its type, as in pipeline<Time, Left, Right>()");
    Operator& parts = this->operator_;
    const ticks at = to_ticks(time.time);
    if (parts.has_work()) [[unlikely]]
      return common::push_after_break(parts.right.order(), at, sink,
                                      [&parts, key, at, &value] { return parts.add_right(key, at, value); });
    const arrival outcome = parts.add_right(key, at, value);
    common::give(sink);
    return outcome;
  }

  template <class Sink>
    requires(!keyed)
  arrival push_right(time_argument<time_type> time, const right_type& value, Sink&& sink) {
    return push_right({}, time, value, sink);
  }

  void push_all_right(std::ranges::sized_range auto&& keys, std::ranges::sized_range auto&& times,
                      std::ranges::sized_range auto&& values, auto&& sink)
    requires keyed
  {
    detail::for_each_row<time_type>([&](key_view_t<key_type> key, auto time,
                                        const right_type& value) { push_right(key, time, value, sink); },
                                    times, values, keys);
  }

  void push_all_right(std::ranges::sized_range auto&& times, std::ranges::sized_range auto&& values,
                      auto&& sink)
    requires(!keyed)
  {
    detail::for_each_row<time_type>(
        [&](auto time, const right_type& value) { push_right(time, value, sink); }, times, values);
  }

 private:
  friend payload_access;

  void save_to(auto& archive) const {
    const_cast<Operator&>(this->operator_).transfer(plan_, archive);  // which a writer leaves as it is
  }

  void load_from(auto& archive) {
    require(archive.matched() == nullptr, "a pipeline cannot be migrated; restore it into the same stages");
    Operator loaded = fresh_;
    loaded.transfer(plan_, archive);
    archive.expect(archive.left() == 0);
    loaded.right.pass_on(loaded.flow);
    loaded.is_behind = true;
    this->operator_ = std::move(loaded);
  }

  plan_type plan_;
  Operator fresh_;  // from which a restore begins
};

}  // namespace oriel::detail
