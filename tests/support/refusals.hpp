#pragma once

#include <oriel/checkpoint.hpp>

#include <concepts>
#include <cstddef>
#include <string>

#include "choices.hpp"
#include "live_subject.hpp"

namespace trial {

/// A keyed stream or pipeline whose sink now and then refuses a result.
template <class Stream>
struct refusing {
  Stream fresh;
  ticks disorder = 0;  // how far a row may go back in time
};

template <class Stream>
refusing(Stream, ticks) -> refusing<Stream>;

/// Makes the same random calls on three streams. One has no refusals, one has, and one is also restarted
/// after every call. A call that follows a refusal is itself refused only in some trials, since it may then
/// change results that are still owed.
template <class Stream>
std::string try_once(const refusing<Stream>& subject, choices& draw) {
  struct {
    Stream stream;
    recorder sink{};
    bool has_refused = false;
  } steady{subject.fresh}, refused{subject.fresh}, restarted{subject.fresh};
  const bool refuses_in_a_row = draw.one_in(2);
  ticks now = 100;
  for (int calls_left = 40; calls_left >= 0; --calls_left) {
    now += draw.between(0, draw.one_in(8) ? 40 : 3);
    const auto kind = draw.below(10);
    const auto key = static_cast<int>(draw.between(1, 3));
    const ticks time = now - draw.between(0, subject.disorder);
    const double value = static_cast<double>(draw.below(1000)) / 7;
    const bool refuses = calls_left > 0 && draw.one_in(2) && (refuses_in_a_row || !refused.has_refused);
    const auto taken_first = static_cast<std::size_t>(draw.below(3));
    const auto make_call = [&](Stream& stream, recorder& sink) {
      if (calls_left == 0) return stream.flush(sink);
      if (kind == 0) return stream.advance_to(time, sink);
      if constexpr (requires { stream.key_count(); }) {
        if (kind == 1) return stream.erase(key, sink);
      } else if constexpr (std::same_as<typename Stream::right_type, double>) {
        if (kind < 5) return void(stream.push_right(key, time, value, sink));
      }
      stream.push(key, time, value, sink);
    };
    make_call(steady.stream, steady.sink);
    for (auto* each : {&refused, &restarted}) {
      each->sink.fails_at.reset();
      if (refuses) each->sink.fails_at = each->sink.records.size() + taken_first;
      try {
        make_call(each->stream, each->sink);
        each->has_refused = false;
      } catch (const sink_failure&) {
        each->has_refused = true;
      }
    }
    const auto saved = oriel::save(restarted.stream);
    oriel::restore(restarted.stream, saved);
    if (!same_bits(restarted.sink.records, refused.sink.records)) return "a restart changes the results";
    if (!refuses_in_a_row && !refused.has_refused && !same_bits(refused.sink.records, steady.sink.records))
      return "a refusal changes the results";
  }
  return steady.sink.records.empty() ? "there is no result" : "";
}

}  // namespace trial
