#pragma once

#include <oriel/oriel.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "generators.hpp"
#include "panels.hpp"
#include "policies.hpp"
#include "results.hpp"

// Puts a scenario through a batch verb and compares the outcome with the oracle's.
namespace trial {

struct columns {
  std::vector<int> keys;
  std::vector<ticks> times;
  std::vector<double> values;

  explicit columns(const std::vector<row>& rows) {
    for (const row& each : rows) {
      keys.push_back(each.key);
      times.push_back(each.time);
      values.push_back(each.value);
    }
  }
};

template <class Cell>
void add_cells(results& records, const std::vector<Cell>& column) {
  records.resize(std::max(records.size(), column.size()));
  for (std::size_t index = 0; index < column.size(); ++index) {
    records[index].cells.push_back(as_number(column[index]));
  }
}

inline void add_bounds(results& records, const std::vector<ticks>& column) {
  records.resize(std::max(records.size(), column.size()));
  for (std::size_t index = 0; index < column.size(); ++index) {
    records[index].bounds.push_back(column[index]);
  }
}

template <class... Cell>
results records_of(const std::tuple<std::vector<Cell>...>& values) {
  results records;
  std::apply([&](const auto&... column) { (add_cells(records, column), ...); }, values);
  return records;
}

template <class Table>
results records_of(const Table& table) {
  results records = records_of(table.values);
  if constexpr (requires { table.starts; }) {
    add_bounds(records, table.starts);
    add_bounds(records, table.ends);
  } else {
    add_bounds(records, table.times);
  }
  if constexpr (requires { table.keys.size(); }) {
    for (std::size_t index = 0; index < records.size(); ++index) {
      records[index].key = table.keys.at(index);
    }
  }
  return records;
}

template <shape Kind, class Panel, class Input>
results call_verb(const Input& input, const scenario& given) {
  const auto verb = [&](const auto&... each) {
    if constexpr (Kind == shape::rows || Kind == shape::range) {
      return oriel::rolling(input, policy<Kind>(given.plan), each...);
    } else if constexpr (Kind == shape::every || Kind == shape::at) {
      return oriel::resample(input, policy<Kind>(given.plan), each...);
    } else {
      return oriel::aggregate(input, policy<Kind>(given.plan), each...);
    }
  };
  return records_of(std::apply(verb, Panel::aggregators(given)));
}

/// One instantiation of a verb, behind a plain function.
struct batch_subject {
  shape kind;
  bool keyed;
  statistics (*wanted)(const scenario&);
  results (*call)(const scenario&);
};

template <shape Kind, class Panel>
batch_subject over_series() {
  return {Kind, false, &Panel::wanted, [](const scenario& given) {
            const columns data(given.rows);
            return call_verb<Kind, Panel>(oriel::series{data.times, data.values}, given);
          }};
}

template <shape Kind, class Panel>
batch_subject over_partitions() {
  return {Kind, true, &Panel::wanted, [](const scenario& given) {
            const columns data(given.rows);
            return call_verb<Kind, Panel>(oriel::partition_by(data.keys, data.times, data.values), given);
          }};
}

/// `rolling` answers in the input's order, with neither key nor time.
inline expectations in_input_order(const expectations& by_key, const std::vector<row>& rows) {
  const std::vector<std::size_t> order = time_order(rows);
  expectations placed(rows.size());
  std::size_t next = 0;
  for (const int key : keys_of(rows)) {
    for (const std::size_t position : order) {
      if (rows[position].key == key) {
        placed[position].cells = by_key[next++].cells;
      }
    }
  }
  return placed;
}

inline std::string batch_fault(const batch_subject& subject, const scenario& given) {
  verdict all;
  for (const int key : subject.keyed ? keys_of(given.rows) : std::vector{0}) {
    const verdict one = judge(given, subject.wanted(given), key);
    all.records.insert(all.records.end(), one.records.begin(), one.records.end());
    all.laid_out += one.laid_out;
    all.overflows = all.overflows || one.overflows;
    all.may_overflow = all.may_overflow || one.may_overflow;
  }
  // A `within` that overflows is refused even if there is no key to apply it to.
  if (given.rows.empty()) all.may_overflow = judge(given, {}, 0).may_overflow;
  const bool too_many = given.plan.has_limit() && all.laid_out > given.plan.limit;
  try {
    const results got = subject.call(given);
    if (too_many || all.overflows) {
      return too_many ? "too many windows, but no error" : "a bound overflows, but no error";
    }
    return compare(got, given.plan.is_frame() ? in_input_order(all.records, given.rows) : all.records);
  } catch (const oriel::error& refusal) {
    // The oracle stops at the limit, so it cannot tell whether a later bound would overflow.
    const bool is_right = refusal.kind() == oriel::error_kind::overflow
                              ? all.may_overflow || too_many
                              : refusal.kind() == oriel::error_kind::too_many_windows && too_many;
    return is_right ? "" : refusal.what();
  }
}

/// Draws one scenario and describes what the library gets wrong in it, if anything.
inline std::string try_once(const batch_subject& subject, choices& draw) {
  scenario given = generator(draw).make(subject.kind, subject.keyed ? 3 : 1);
  if (subject.keyed) {
    draw.shuffle(given.rows);
  }
  const std::string fault = batch_fault(subject, given);
  return fault.empty() ? fault : fault + describe(given);
}

}  // namespace trial
