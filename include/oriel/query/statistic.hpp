// An aggregator that is chosen at run time, as the rest of a query sees it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <oriel/checkpoint/description.hpp>
#include <oriel/checkpoint/reader.hpp>
#include <oriel/checkpoint/writer.hpp>
#include <oriel/container/box.hpp>
#include <oriel/container/ring.hpp>
#include <oriel/input/column.hpp>
#include <oriel/protocol/frames.hpp>
#include <oriel/protocol/signal.hpp>
#include <oriel/query/types.hpp>
#include <utility>
#include <vector>

namespace oriel::detail {

using query_row = signal_sample<double>;
using query_rows = sorted_rows<const query_time*, const double*>;

/// The unit of memory for a subtotal, which is what a statistic keeps of one pane.
using subtotal_word = std::uint64_t;

/// Computes one column of a batch call, over `listed_frames` or `row_frames`.
template <class Frames>
struct column_engine {
  virtual ~column_engine() = default;

  /// The next frames are over other rows.
  virtual void forget() = 0;
  virtual void fill(const query_rows& rows, const Frames& frames, bool only_grows, double* out) = 0;
};

/// What a stream holds of one key for one statistic: the rows of its column, or its subtotal of each pane.
struct held_column {
  static constexpr bool keeps_rows = false;
  std::size_t first = 0;
  std::size_t last = 0;
  bool only_grows = false;
  const ring<query_row>* rows = nullptr;
  const void* panes = nullptr;
  const void* (*find)(const void* panes, std::size_t place, std::size_t slot) = nullptr;
  std::size_t slot = 0;

  [[nodiscard]] std::size_t oldest() const { return first; }
  [[nodiscard]] std::size_t size() const { return last; }
  [[nodiscard]] query_time time(std::size_t row) const { return from_ticks<query_time>((*rows)[row].time); }
  [[nodiscard]] const double& cell(std::size_t row) const { return (*rows)[row].value; }
  /// Null for a pane with no value.
  [[nodiscard]] const void* subtotal(std::size_t place) const { return find(panes, place, slot); }
};

/// A stream's timeline, of which an engine asks only what has settled.
class settling_timeline : public any_timeline {
 public:
  template <timeline Times>
  explicit settling_timeline(const Times* times)
      : times_(times),
        ask_([](const void* held, ticks time) { return static_cast<const Times*>(held)->settled(time); }) {}

  [[nodiscard]] bool settled(ticks time) const { return ask_(times_, time); }

 private:
  const void* times_;
  bool (*ask_)(const void*, ticks);
};

/// Where one statistic's results go, among those of the others.
struct strided {
  double* first;
  std::size_t stride;

  double& operator[](std::size_t window) const { return first[window * stride]; }
};

/// The engine of one statistic, for one column of one key of a stream.
struct live_engine {
  live_engine() = default;
  live_engine(const live_engine&) = default;
  virtual ~live_engine() = default;

  [[nodiscard]] virtual live_engine* new_copy() const = 0;
  virtual void evaluate(const held_column& held, listed_frames windows, strided out) = 0;
  virtual void release(const held_column& held, std::size_t end) = 0;
  virtual bool ready(const held_column& /*held*/, const frame& /*window*/,
                     const settling_timeline& /*times*/) {
    return true;
  }
  [[nodiscard]] virtual ticks matters_until() const { return first_tick; }
  [[nodiscard]] virtual std::size_t taken() const { return 0; }
  virtual void reserve(std::size_t /*rows*/) {}
  virtual void transfer(const held_column& /*held*/, writer<false>& /*archive*/) {}
  virtual void transfer(const held_column& /*held*/, reader<false>& /*archive*/) {}
  /// For a new one: takes the last sample that was dropped, or the subtotal of a growing frame's first rows.
  virtual void resume(const std::optional<query_row>& /*dropped*/, std::size_t /*rows*/,
                      const void* /*total*/) {}
};

using owned_engine = box<live_engine>;

enum class engine_use { frames, windows, panes };

/// It must outlive whatever it makes.
struct statistic {
  bool reads_signal = false;
  bool reads_times = false;
  bool merges = false;    // else its subtotal is the values themselves
  bool releases = false;  // its engine over rows must be told of those that are dropped
  bool is_exact = false;  // every engine gives it the same bits
  bool is_plain = false;  // its subtotal is only bytes, and is empty if they are zero
  std::size_t subtotal_words = 0;

  virtual ~statistic() = default;

  virtual void describe(description& words) const = 0;
  /// The argument only picks the kind of frames. No row frame comes with a signal.
  [[nodiscard]] virtual column_engine<listed_frames>* new_column_engine(listed_frames kind) const = 0;
  [[nodiscard]] virtual column_engine<row_frames>* new_column_engine(row_frames kind) const = 0;
  [[nodiscard]] virtual owned_engine make_live_engine(engine_use use) const = 0;

  /// Makes a copy of `model` at `total`, or if that is null the subtotal of no rows.
  virtual void construct(void* total, const void* model) const = 0;
  virtual void destroy(void* total) const = 0;
  virtual void append(void* total, ticks time, double value) const = 0;
  virtual void append(void* total, const query_rows& rows) const = 0;
  virtual void merge(void* total, const void* later) const = 0;
  virtual void transfer(void* total, writer<false>& archive) const = 0;
  virtual void transfer(void* total, reader<false>& archive) const = 0;
  /// For one that merges and reads no signal: the result of a window that is one pane, which may be null.
  [[nodiscard]] virtual double finish(const void* total, const frame& window) const = 0;
};

/// For an exact statistic, which reads no times.
inline void evaluate_in_batch(const statistic& of, const held_column& held, std::vector<frame> windows,
                              strided out) {
  for (frame& each : windows) each = {each.first - held.first, each.last - held.first, each.start, each.end};
  const std::vector<query_time> times(held.last - held.first);
  std::vector<double> values(times.size());
  std::vector<double> results(windows.size());
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = held.cell(held.first + row);
  const std::unique_ptr<column_engine<listed_frames>> engine(of.new_column_engine(windows));
  engine->fill({times.data(), values.data(), values.size()}, windows, false, results.data());
  for (std::size_t window = 0; window < results.size(); ++window) out[window] = results[window];
}

}  // namespace oriel::detail
