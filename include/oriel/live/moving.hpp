#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <oriel/batch/columns.hpp>
#include <oriel/container/pack.hpp>
#include <oriel/live/arrival.hpp>
#include <oriel/live/chunk.hpp>
#include <oriel/live/format_1/moving.hpp>
#include <oriel/live/saved/described.hpp>
#include <oriel/live/saved/gaps.hpp>
#include <oriel/live/windower/moving_frames.hpp>
#include <ranges>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace oriel::detail {

template <class Frame, bool Drops, class Results = typename Frame::definition_type::results>
class moving_window;

/// `Frame` holds the rows and computes them. With `Drops`, a row that goes back in time is no error.
template <class Frame, bool Drops, class... Results>
class moving_window<Frame, Drops, std::tuple<Results...>> {
 public:
  using definition_type = typename Frame::definition_type;
  using time_type = typename definition_type::time_type;
  using row_type = typename definition_type::row_type;
  /// A tuple for several aggregators.
  using result_type = one_or_tuple_t<Results...>;
  static constexpr bool timed = !std::same_as<time_type, no_time>;

  ORIEL_DETAIL_INLINE constexpr explicit moving_window(std::in_place_t /*tag*/, auto&& made_of)
      : frame_(std::forward<decltype(made_of)>(made_of)) {}

  /// The result for the frame that ends with this value.
  ORIEL_DETAIL_INLINE_FOR_SPEED result_type push(const row_type& value)
    requires(!timed)
  {
    return unpacked(take(0, value));
  }

  ORIEL_DETAIL_INLINE_FOR_SPEED result_type push(time_argument<time_type> time, const row_type& value)
    requires timed
  {
    return unpacked(take(to_ticks(time.time), value));
  }

  /// What pushing each value in turn would give: a vector, or a tuple of them for several aggregators.
  template <std::ranges::sized_range Values>
    requires(!timed)
  auto push_all(Values&& values) {
    if constexpr (column_range<Values>) {
      return push_chunk(detail::chunk_of<no_time, row_type>(no_time_column{}, detail::column_of(values),
                                                            detail::size_of(values)));
    } else {
      return push_all(copy_of<row_type>(values));
    }
  }

  template <std::ranges::sized_range Times, std::ranges::sized_range Values>
    requires timed
  auto push_all(Times&& times, Values&& values) {
    detail::require_one_each(times, "times", values);
    if constexpr (column_range<Times> && column_range<Values>) {
      return push_chunk(detail::chunk_of<time_type, row_type>(
          detail::column_of(times), detail::column_of(values), detail::size_of(values)));
    } else {
      return push_all(copy_of<std::ranges::range_value_t<Times>>(times), copy_of<row_type>(values));
    }
  }

  /// What `push` would give. It changes nothing.
  [[nodiscard]] result_type peek(const row_type& value) const
    requires(!timed)
  {
    return unpacked(frame_.peek(0, frame_.project(value)));
  }

  [[nodiscard]] result_type peek(time_argument<time_type> time, const row_type& value) const
    requires timed
  {
    const ticks tick = to_ticks(time.time);
    return unpacked(is_dropped(tick) ? last_results()
                                     : frame_.peek(larger(tick, latest()), frame_.project(value)));
  }

  /// After this, built-in aggregators do not allocate while the frame has at most `rows` rows.
  void reserve(integer auto rows) { frame_.reserve(count_of(rows, "reserve")); }

  [[nodiscard]] stream_counters counters() const { return {.accepted = frame_.size(), .late = late_}; }

 private:
  friend payload_access;
  using results = std::tuple<Results...>;

  ORIEL_DETAIL_INLINE static result_type unpacked(results all) {
    if constexpr (sizeof...(Results) == 1) {
      return std::move(std::get<0>(all));
    } else {
      return all;
    }
  }

  template <class T>
  static std::vector<T> copy_of(auto& range) {
    std::vector<T> column;
    for (auto&& each : range) column.push_back(each);
    return column;
  }

  [[nodiscard]] ticks latest() const { return latest_.time; }

  /// If every push so far threw, there is no result to repeat, and a row that goes back joins the latest.
  [[nodiscard]] ORIEL_DETAIL_INLINE bool is_dropped([[maybe_unused]] ticks time) const {
    if constexpr (Drops) return time < latest() && previous_.has_value();
    if constexpr (timed) {
      if (time < latest()) [[unlikely]]
        detail::fail_unsorted<time_type>(time, latest());
    }
    return false;
  }

  [[nodiscard]] results last_results() const {
    if constexpr (Drops) return detail::repacked<results>(*previous_);
    trap();
  }

  ORIEL_DETAIL_INLINE void remember([[maybe_unused]] const results& last) {
    if constexpr (Drops) previous_.emplace(detail::repacked<packed_t<results>>(last));
  }

  /// The last results that were saved may be those of other aggregators.
  void remember_missing() {
    if constexpr (std::default_initializable<results>) {
      results unknown;
      std::apply([](auto&... each) { (detail::make_missing(each), ...); }, unknown);
      remember(unknown);
    }
  }

  ORIEL_DETAIL_INLINE results take(ticks time, const row_type& value) {
    if (is_dropped(time)) [[unlikely]] {
      ++late_;
      return last_results();
    }
    auto row = frame_.project(value);
    latest_.raise(time);
    results found = frame_.answer(latest(), std::move(row));
    remember(found);
    return found;
  }

  template <class Chunk>
  auto push_chunk(const Chunk& chunk) {
    growing_columns<Results...> columns;
    columns.reserve(chunk.size);
    for (std::size_t row = 0, end = 0; row < chunk.size; row = end) {
      end = row + lesser(frame_.run_length(), chunk.size - row);
      if constexpr (timed) end = larger(chunk.end_of_run(row, end, {latest(), last_tick}), row + 1);
      const auto out = columns.extend(end - row, [] {});
      const auto take_singly = [&](std::size_t until) {
        for (std::size_t next = row; next < until; ++next) {
          std::apply(
              [&](auto*... each) {
                std::tie(each[next - row]...) = take(chunk.tick(next), chunk.value(next));
              },
              out);
        }
      };
      const std::uint64_t before = frame_.size();
      const auto note_latest = [&] {
        if (frame_.size() > before)
          latest_.raise(chunk.tick(row + static_cast<std::size_t>(frame_.size() - before) - 1));
      };
      if (detail::on_failure([&] { return frame_.take_run(chunk, row, end, out, take_singly); },
                             note_latest)) {
        note_latest();
        if constexpr (Drops)
          std::apply(
              [&](auto*... each) { remember({detail::read_written<Results>(each[end - row - 1])...}); }, out);
      } else {
        take_singly(end);
      }
    }
    return std::move(columns).take();
  }

  template <bool Strict>
  [[nodiscard]] signature make_signature() const {
    signature made = detail::signature_of_definition<Strict>(frame_.definition());
    if constexpr (Drops) {
      made.lateness = detail::spelled_lateness<time_type>({.is_given = true, .lateness = 0});
      made.derived += " giving " + detail::layout_of_type<Strict, false, results>();
    }
    made.lateness_is_optional = true;
    return made;
  }

  template <bool Strict>
  void save_to(writer<Strict>& archive) const {
    archive(std::string("moving window"), make_signature<Strict>(), late_);
    archive.part([&] {
      if constexpr (Drops) archive(previous_ ? std::optional(last_results()) : std::nullopt);
    });
    frame_.unpacked(latest()).transfer(frame_.definition(), archive);
  }

  template <bool Strict>
  void load_from(reader<Strict>& archive) {
    const definition_type& definition = frame_.definition();
    cursor_state<definition_type> key(definition);
    std::uint64_t late = 0;
    std::optional<results> last;
    detail::require_kind(archive, "moving window");
    if (archive.format() == format_version::one) {
      format_1::load_moving(archive, definition, key, late, last);
    } else {
      detail::require_signature(archive, make_signature<Strict>());
      archive(late);
      archive.part([&] {
        if (archive.matched() != nullptr) return archive.skip_rest();
        if constexpr (Drops) archive(last);
      });
      key.transfer(definition, archive);
      gap_list gaps;
      detail::open_gaps<typename definition_type::layout>(gaps, archive, key.store.latest());
      detail::require_no_gaps(gaps);
    }
    archive.expect(archive.left() == 0 && key.answered == key.store.size() && key.found.empty());
    moving_window loaded(std::in_place, frame_.packed(key));
    loaded.latest_.raise(key.store.latest());
    loaded.late_ = late;
    if (last) {
      loaded.remember(*last);
    } else if (archive.matched() != nullptr && key.answered > 0) {
      loaded.remember_missing();
    }
    *this = std::move(loaded);
  }

  /// The time of the last row. Without times it takes no room.
  struct last_time {
    ticks time = first_tick;
    void raise(ticks to) { time = larger(time, to); }
  };
  struct no_last_time {
    static constexpr ticks time = 0;
    static void raise(ticks /*to*/) {}
  };

  Frame frame_;
  std::uint64_t late_ = 0;
  [[no_unique_address]] std::conditional_t<timed, last_time, no_last_time> latest_{};
  [[no_unique_address]] std::conditional_t<Drops, std::optional<packed_t<results>>, nothing<1>> previous_{};
};

}  // namespace oriel::detail
