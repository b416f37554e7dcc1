#pragma once

#include <oriel/oriel.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <oriel/checkpoint.hpp>
#include <string>
#include <utility>
#include <vector>

#include "generators.hpp"
#include "live_subject.hpp"

// Feeds a stream rows out of order, among calls to advance_to, peeks, copies, restarts and failures of the
// sink. What it emits must be the oracle's answer for the rows that it should keep, and must come promptly.
namespace trial {

inline constexpr std::size_t live_keys = 3;

/// The rules of clocks and of arrival, restated for at most three keys, of which two end a round.
struct watermarks {
  static constexpr wide never = -oracle::forever;

  struct own_clock {
    wide time = never;
    wide suspect = never;
    wide in_round = never;
  };

  tolerance allowed;
  bool keyed = false;
  wide advanced = never;
  wide shared = never;
  std::array<own_clock, live_keys> clocks{};

  /// Once there is a watermark, it is cut at the start of time.
  [[nodiscard]] wide of(int key) const {
    const wide clock = std::max(own(key).time, allowed.per_key ? never : shared);
    return std::max(advanced, clock == never ? clock : oracle::cut(clock - allowed.lateness));
  }

  void count_in_round(const row& next) {
    if (!has_rounds()) return;
    own(next.key).in_round = next.time;
    std::vector<wide> seated;
    for (const own_clock& each : clocks) {
      if (each.in_round != never) seated.push_back(each.in_round);
    }
    if (seated.size() < 2) return;
    shared = std::max(shared, std::ranges::min(seated));
    for (own_clock& each : clocks) each.in_round = never;
  }

  [[nodiscard]] oriel::arrival judge(const row& next) const {
    const wide mark = of(next.key);
    if (next.time < mark) {
      return allowed.adjust ? oriel::arrival::adjusted : oriel::arrival::late;
    }
    const bool is_ahead =
        allowed.max_ahead && mark > oracle::earliest && next.time > mark + *allowed.max_ahead;
    const wide common = std::max(shared, advanced);
    const bool leads = allowed.max_lead && common > oracle::earliest &&
                       next.time > std::max(common, own(next.key).time) + *allowed.max_lead;
    return is_ahead || leads ? oriel::arrival::too_early : oriel::arrival::accepted;
  }

  void see(const row& kept) {
    own_clock& clock = own(kept.key);
    // A clock at the start of time is as good as none.
    const auto is_far = [&] {
      const wide reach = clock.time > oracle::earliest ? 10 * wide{allowed.lateness} : 0;
      return allowed.lateness > 0 && kept.time - std::max<wide>(clock.time, oracle::earliest) > reach &&
             10 * wide{allowed.lateness} < 2 * wide{oracle::latest};
    };
    if (is_far()) clock.time = std::max(clock.time, std::min<wide>(clock.suspect, kept.time));
    clock.suspect = is_far() ? kept.time : never;
    if (clock.suspect == never) clock.time = std::max<wide>(clock.time, kept.time);
    if (!has_rounds()) shared = std::max(shared, clock.time);
  }

  /// A key that has been freed counts as new.
  void forget(int key) { own(key) = {}; }

 private:
  [[nodiscard]] bool has_rounds() const { return keyed && (allowed.lateness > 0 || allowed.per_key); }
  [[nodiscard]] const own_clock& own(int key) const { return clocks.at(static_cast<std::size_t>(key)); }
  own_clock& own(int key) { return clocks.at(static_cast<std::size_t>(key)); }
};

class live_trial {
 public:
  template <class Stream>
  live_trial(const live_subject<Stream>& subject, choices& draw)
      : keyed_(has_keys<Stream>), has_lateness_(subject.has_lateness), wanted_(subject.wanted), draw_(&draw) {
    generator source(draw);
    given_ = source.make(subject.kind, keyed_ ? static_cast<int>(live_keys) : 1);
    given_.plan.limit = oracle::layout{}.limit;
    marks_.allowed = {.lateness = draw.one_in(3) ? 0 : source.length(),
                      .adjust = draw.one_in(3),
                      .per_key = keyed_ && draw.one_in(3),
                      .max_ahead = draw.one_in(5) ? std::optional{source.length()} : std::nullopt,
                      .max_lead = draw.one_in(6) ? std::optional{source.length()} : std::nullopt};
    if (!has_lateness_) marks_.allowed = {};
    marks_.keyed = keyed_;
    disorder_ = draw.among({0, 2, 8});
    advances_ = draw.among<std::uint64_t>({0, 8, 2});
    sink_fails_ = draw.one_in(4);
  }

  template <class Stream>
  std::string run(const live_subject<Stream>& subject) {
    if (is_too_long()) {
      return "";
    }
    Stream fresh;
    try {
      fresh = subject.make(given_, marks_.allowed);
    } catch (const oriel::error& refusal) {
      // The windows of `within` are known from the start, and so is their overflow.
      const bool is_right = refusal.kind() == oriel::error_kind::overflow && given_.plan.within &&
                            judge(given_, {}, 0).may_overflow;
      return is_right ? "" : refusal.what() + describe(given_);
    }
    Stream stream = fresh;
    std::vector<row> arriving = std::exchange(given_.rows, {});
    for (std::size_t next = 0; next < arriving.size() && fault_.empty(); ++next) {
      const auto ahead = static_cast<std::size_t>(draw_->between(0, disorder_));
      std::swap(arriving[next], arriving[std::min(next + ahead, arriving.size() - 1)]);
      push(stream, arriving[next]);
      promises_.emplace_back(sink_.records.size(), stream.output_watermark());
      interrupt(stream, fresh, arriving[next]);
      promises_.emplace_back(sink_.records.size(), stream.output_watermark());
    }
    flush(stream);
    if (fault_.empty()) check_promises();
    for (int key = 0; key < (keyed_ ? static_cast<int>(live_keys) : 1) && fault_.empty(); ++key) {
      compare_key(key);
    }
    return fault_.empty() ? fault_ : fault_ + describe(given_) + describe_calls();
  }

 private:
  /// The state of affairs after a call.
  struct moment {
    watermarks marks;
    std::size_t kept = 0;
    std::size_t emitted = 0;
  };

  static constexpr ticks furthest_advance = 30;

  /// A stream skips what batch would refuse; tests of their own cover that.
  [[nodiscard]] bool is_too_long() const {
    const oracle::layout& plan = given_.plan;
    const wide span = given_.rows.empty() ? 0 : wide{given_.rows.back().time} - given_.rows.front().time;
    return plan.has_limit() &&
           (span + plan.size + (2 * wide{furthest_advance}) + 200) / plan.hop >= plan.limit;
  }

  /// Makes a call, and gives false if the sink threw.
  template <class Call>
  bool attempt(Call call) {
    const std::size_t before = sink_.records.size();
    if (sink_fails_ && draw_->one_in(3)) {
      sink_.fails_at = before + static_cast<std::size_t>(draw_->between(0, 2));
    }
    try {
      call();
    } catch (const sink_failure&) {
      calls_ += " (throws)";
      has_thrown_ = true;
      return false;
    }
    const auto by_end = [](const auto& a, const auto& b) { return a.bounds.back() < b.bounds.back(); };
    const auto fresh = sink_.records.begin() + static_cast<std::ptrdiff_t>(before);
    if (!std::exchange(has_thrown_, false) && !std::is_sorted(fresh, sink_.records.end(), by_end)) {
      fault_ = "the results of one call are not in order of their end";
    }
    return true;
  }

  void note_moment() { moments_.push_back({marks_, given_.rows.size(), sink_.records.size()}); }

  /// A key is held if erasing it leaves fewer keys than erasing one that never came.
  template <class Stream>
  void forget_freed_keys([[maybe_unused]] Stream& stream) {
    if constexpr (has_keys<Stream>) {
      const auto count_without = [&](int key) {
        Stream copy = stream;
        copy.erase(key, recorder{});
        return copy.key_count();
      };
      const std::size_t all = count_without(-1);
      // The model cannot tell which keys a sink that throws again and again would leave.
      if (all != stream.key_count()) {
        sink_.fails_at.reset();
        stream.erase(-1, sink_);
      }
      for (int key = 0; key < static_cast<int>(live_keys); ++key) {
        if (count_without(key) == all) marks_.forget(key);
      }
    }
  }

  /// Whether a row at this time may be dropped for the sake of its windows' bounds.
  [[nodiscard]] bool is_near_an_end(wide time) const {
    const oracle::layout& plan = given_.plan;
    const wide reach = wide{plan.size} + (plan.kind == shape::session ? plan.cap.value_or(0) : 0);
    const bool reports_lengths =
        plan.kind == shape::hopping || plan.kind == shape::sliding || plan.kind == shape::session;
    return reports_lengths && !(oracle::fits(time - reach) && oracle::fits(time + reach));
  }

  void push_unsorted(auto& stream, const row& next) {
    const std::vector<std::byte> before = oriel::save(stream);
    try {
      push_row(stream, next, sink_);
      fault_ = "a row that went back was no error";
    } catch (const oriel::error& refusal) {
      if (refusal.kind() != oriel::error_kind::unsorted) fault_ = refusal.what();
    }
    if (oriel::save(stream) != before) fault_ = "a row that went back changed the stream";
  }

  void push(auto& stream, row next) {
    calls_ += " push " + std::to_string(next.key) + '@' + std::to_string(next.time);
    if (!has_lateness_ && marks_.judge(next) == oriel::arrival::late) return push_unsorted(stream, next);
    static constexpr std::array outcomes{oriel::arrival::accepted, oriel::arrival::adjusted,
                                         oriel::arrival::late, oriel::arrival::too_early};
    tally counted = tally_of(stream.counters());
    oriel::arrival returned{};
    const bool finished = attempt([&] { returned = push_row(stream, next, sink_); });
    const tally now = tally_of(stream.counters());
    const auto index = static_cast<std::size_t>(
        std::mismatch(now.begin(), now.end() - 1, counted.begin()).first - now.begin());
    ++counted.at(index);
    const oriel::arrival got = outcomes.at(index);
    if (counted != now || (finished && returned != got)) {
      fault_ = "a push did not add one to its own counter";
    }

    marks_.count_in_round(next);
    const oriel::arrival wanted = marks_.judge(next);
    const bool is_kept = got == oriel::arrival::accepted || got == oriel::arrival::adjusted;
    next.time = oracle::cut(std::max<wide>(next.time, marks_.of(next.key)));
    if (got != wanted && (is_kept || !is_near_an_end(next.time))) {
      fault_ = "a push was counted as arrival " + std::to_string(index);
    }
    if (is_kept) {
      marks_.see(next);
      given_.rows.push_back(next);
    }
    if (finished) {
      note_moment();
    }
    forget_freed_keys(stream);
  }

  template <class Stream>
  void interrupt(Stream& stream, const Stream& fresh, const row& last) {
    if (advances_ > 0 && draw_->one_in(advances_)) {
      const ticks time =
          oracle::cut(wide{last.time} + draw_->between(-10, draw_->among({ticks{2}, furthest_advance})));
      calls_ += " advance_to " + std::to_string(time);
      marks_.advanced = std::max<wide>(marks_.advanced, time);
      if (attempt([&] { stream.advance_to(time, sink_); })) {
        note_moment();
      }
      forget_freed_keys(stream);
    }
    if (draw_->one_in(16)) {
      // The original goes its own way first, which must not disturb the copy.
      calls_ += " copy";
      Stream original = std::exchange(stream, Stream(stream));
      recorder peeked;
      recorder flushed;
      stream.peek(peeked);
      original.flush(flushed);
      if (!same_bits(peeked.records, flushed.records)) fault_ = "peek and flush differ";
    }
    if (draw_->one_in(16)) {
      calls_ += " restore";
      const std::vector<std::byte> bytes = oriel::save(std::exchange(stream, fresh));
      oriel::restore(stream, bytes);
    }
  }

  void flush(auto& stream) {
    bool finished = false;
    while (!finished) {
      calls_ += " flush";
      finished = attempt([&] { stream.flush(sink_); });
    }
  }

  void check_promises() {
    for (const auto& [emitted, watermark] : promises_) {
      for (std::size_t later = emitted; later < sink_.records.size(); ++later) {
        if (sink_.records[later].bounds.back() >= watermark) continue;
        fault_ = "result " + std::to_string(later) + " is behind the output watermark " +
                 std::to_string(watermark);
        return;
      }
    }
  }

  void compare_key(int key) {
    results got;
    for (const auto& record : sink_.records) {
      if (record.key == key) {
        got.push_back(record);
      }
    }
    const statistics wanted = wanted_(given_);
    const oracle::samples rows = samples_of(given_.rows, key);
    verdict right = keyed_ && rows.times.empty() ? verdict{} : judge(given_, wanted, key, marks_.advanced);
    // Empty windows whose bounds do not fit cannot be reported.
    for (std::size_t index = right.windows.size(); index-- > 0;) {
      const oracle::window& window = right.windows[index];
      if (window.size() == 0 && !(oracle::fits(window.start) && oracle::fits(window.end))) {
        right.windows.erase(right.windows.begin() + static_cast<std::ptrdiff_t>(index));
        right.records.erase(right.records.begin() + static_cast<std::ptrdiff_t>(index));
      }
    }
    fault_ = compare(got, right.records);
    if (fault_.empty()) {
      check_promptness(key, right.windows, rows, reads_signal(wanted));
    }
  }

  /// Whether nothing at or after the watermark can change the result, once `settled` rows are in order.
  [[nodiscard]] bool is_due(const oracle::window& window, std::size_t index,
                            const oracle::time_column& instants, wide mark, std::size_t settled,
                            wide newest) const {
    const oracle::layout& plan = given_.plan;
    if (plan.kind == shape::rows) {
      return plan.high && index + wide{std::max<ticks>(*plan.high, 0)} < settled;
    }
    if (plan.kind == shape::range) {
      return index < settled &&
             mark >= wide{instants[index]} + plan.high.value_or(0) + (plan.open_end ? 0 : 1);
    }
    if (plan.is_grid()) {
      return mark > window.end && settled > 0 && (plan.kind == shape::at || newest >= window.end);
    }
    if (plan.follows_rows()) {
      return window.last < settled ||
             (plan.kind == shape::by_count && window.last == settled && wide{window.size()} == plan.size);
    }
    if (window.size() == 0) {
      return false;  // whether it is reported may depend on later rows
    }
    const bool is_cut_session =
        plan.kind == shape::session && window.end < wide{instants[window.last - 1]} + plan.size;
    const bool open_end = plan.kind == shape::boundaries || (plan.is_regular() && !plan.open_start);
    return mark >= window.end + (open_end || is_cut_session ? 0 : 1);
  }

  /// Whether the signal up to `end` is surely final: a later sample has settled, or none could be bridged to.
  [[nodiscard]] bool is_signal_due(wide end, const oracle::samples& rows, wide mark,
                                   std::size_t settled) const {
    for (std::size_t index = settled; index-- > 0 && rows.times[index] > end;) {
      if (!std::isnan(rows.values[index])) return true;
    }
    // With edge::missing, the stretch after a sample is defined only if another ever comes.
    return given_.signal.outside != oracle::ends::undefined && given_.signal.max_gap &&
           mark > end + *given_.signal.max_gap;
  }

  void check_promptness(int key, const oracle::windows& windows, const oracle::samples& rows,
                        bool has_signal) {
    std::size_t seen = 0;
    std::size_t emitted = 0;
    for (const moment& then : moments_) {
      for (; seen < then.emitted; ++seen) {
        emitted += sink_.records[seen].key == key ? 1U : 0U;
      }
      const wide mark = then.marks.of(key);
      std::size_t settled = 0;
      wide newest = watermarks::never;
      for (std::size_t index = 0; index < then.kept; ++index) {
        if (given_.rows[index].key != key) continue;
        settled += given_.rows[index].time <= mark ? 1U : 0U;
        newest = std::max<wide>(newest, given_.rows[index].time);
      }
      std::size_t next = emitted;
      while (!given_.plan.is_frame() && !given_.plan.is_grid() && next < windows.size() &&
             windows[next].size() == 0) {
        ++next;
      }
      // A watermark at the start of time is as good as none.
      if (mark > oracle::earliest && next < windows.size() &&
          is_due(windows[next], next, rows.times, mark, settled, newest) &&
          (!has_signal || is_signal_due(windows[next].end, rows, mark, settled))) {
        fault_ = "key " + std::to_string(key) + ": result " + std::to_string(next) +
                 " was due at watermark " + std::to_string(oracle::cut(mark));
        return;
      }
    }
  }

  [[nodiscard]] std::string describe_calls() const {
    const tolerance& allowed = marks_.allowed;
    return "\nlateness " + std::to_string(allowed.lateness) + (allowed.adjust ? ", adjust" : "") +
           (allowed.per_key ? ", per_key" : "") + ", max_ahead " + text_of(allowed.max_ahead) + "\ncalls" +
           calls_;
  }

  bool keyed_;
  bool has_lateness_;
  statistics (*wanted_)(const scenario&);
  choices* draw_;
  scenario given_;  // once the run starts, its rows are those kept so far
  watermarks marks_;
  ticks disorder_ = 0;
  std::uint64_t advances_ = 0;
  bool sink_fails_ = false;
  bool has_thrown_ = false;
  recorder sink_;
  std::vector<moment> moments_;
  std::vector<std::pair<std::size_t, ticks>>
      promises_;  // how many results had come, and the output watermark
  std::string calls_;
  std::string fault_;
};

template <class Stream>
std::string try_once(const live_subject<Stream>& subject, choices& draw) {
  return live_trial(subject, draw).run(subject);
}

}  // namespace trial
