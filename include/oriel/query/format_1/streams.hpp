// Makes one stream of the format 1 checkpoints of its columns.
//
// All were given rows of the same keys and times, so a key's rows line up from the last. A column that waits
// for a sample has given fewer windows than the others, and holds more rows. The stream goes on from the
// column that is furthest behind, and the others have no values in the rows that they had dropped.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <oriel/checkpoint/envelope.hpp>
#include <oriel/query/format_1/records.hpp>
#include <oriel/query/set_aggregator.hpp>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace oriel::detail::format_1 {

inline subtotals subtotals_of(const statistic_slots& slots, std::size_t column,
                              const std::vector<char>& encoded, std::span<const query_row> unmerged) {
  reader<false> archive({std::as_bytes(std::span(encoded)), format_version::one});
  subtotals all;
  all.change_each(slots, [&](const statistic_slots::slot& slot, void* total) {
    if (slot.column != column) return;
    if (!encoded.empty()) slot.of->transfer(total, archive);
    for (const query_row& row : unmerged) slot.of->append(total, row.time, row.value);
  });
  expect(archive.left() == 0);
  return all;
}

/// One key's columns, on their way into one record.
template <class Definition>
class joined_key {
  using cursor_type = typename key_record<Definition>::cursor_type;
  using layout = typename Definition::layout;

 public:
  /// A column that had forgotten the key has a new one.
  using column_type = column_key<cursor_type>;

  joined_key(const Definition& definition, const statistic_slots& slots, std::vector<column_type> columns)
      : definition_(&definition), slots_(&slots), columns_(std::move(columns)) {}

  key_record<Definition> record(bool is_paned) && {
    column_type& behind = *std::ranges::min_element(columns_, {}, progress_of);
    held_ = behind.rows_held();
    waiting_ = behind.waiting.size();
    if constexpr (paned<Definition>) {
      if (is_paned) join_panes(behind);
    }
    join_rows(behind);
    record_.latest = behind.latest;
    record_.first_row = behind.first_row;
    record_.advanced = behind.advanced;
    record_.answered = behind.answered;
    record_.cursor = std::move(behind.cursor);
    record_.is_exhausted = behind.is_exhausted;
    record_.found = std::move(behind.found);
    resume_engines();
    return std::move(record_);
  }

 private:
  /// It is least for the column that has given the fewest windows.
  static auto progress_of(const column_type& key) {
    const bool is_known = key.rows_held() > 0 || key.latest != first_tick || key.cursor;
    // Under a schedule, one pane with no value may reach back over any number of windows.
    const std::size_t held = Definition::own_cursor::has_schedule ? 0 : key.rows_held();
    const frame next = key.found.empty() ? frame{} : key.found.front();
    const std::size_t later_rows = key.found.empty() ? 0 : key.first_row + key.rows_held() - next.last;
    return std::tuple(!is_known, ~held, key.is_exhausted, key.cursor.has_value(), key.found.empty(), next.end,
                      next.start, ~later_rows);
  }

  /// The rows that lie in no pane.
  void join_rows(column_type& behind) {
    for (column_type& each : columns_)
      each.rows.insert(each.rows.end(), each.waiting.begin(), each.waiting.end());
    std::vector<double> values(columns_.size());
    for (std::size_t back = behind.rows.size(); back > 0; --back) {
      const ticks time = behind.rows[behind.rows.size() - back].time;
      for (std::size_t column = 0; const column_type& each : columns_) {
        // A signal that breaks at missing values would break at the row that was dropped last.
        const bool was_last = back == each.rows.size() + 1 && each.dropped && each.dropped->time == time;
        values[column++] = back <= each.rows.size() ? each.rows[each.rows.size() - back].value
                           : was_last               ? each.dropped->value
                                                    : missing<double>();
      }
      (back > waiting_ ? record_.rows : record_.waiting)
          .push({time, {definition_->project(query_values(values))}});
    }
  }

  /// Where one pane ends and the next starts.
  struct cut {
    ticks time_before = first_tick;
    ticks time_after = first_tick;
    std::size_t opened = 0;  // how many panes with values start here
    std::size_t closed = 0;
    subtotals starting{};
  };

  /// The panes that overlap become one. Cuts are found by how many rows follow them.
  void join_panes(column_type& behind) {
    for (const column_type& each : columns_) {
      if (!each.panes.empty() || !each.waiting.empty()) waiting_ = lesser(waiting_, each.waiting.size());
    }
    std::map<std::size_t, cut, std::greater<>> cuts;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      column_type& own = columns_[column];
      const auto taken =
          own.waiting.end() - static_cast<std::ptrdiff_t>(lesser(waiting_, own.waiting.size()));
      for (const query_row& row : std::span(own.waiting.begin(), taken))
        own.panes.push_back({row.time, row.time, 1, {}, {row}});
      own.waiting.erase(own.waiting.begin(), taken);
      std::size_t back = own.rows_held();
      if (!own.panes.empty()) cuts[back].time_before = larger(cuts[back].time_before, own.latest);
      for (const column_pane& pane : own.panes) {
        cut& start = cuts[back];
        cut& end = cuts[back -= pane.rows];
        start.time_after = pane.first;
        end.time_before = pane.last;
        if (pane.is_blank() || back + pane.rows > held_) continue;
        set_aggregator{slots_}.merge(start.starting,
                                     format_1::subtotals_of(*slots_, column, pane.subtotals, pane.unmerged));
        ++start.opened;
        ++end.closed;
      }
    }
    cuts.erase(cuts.begin(), cuts.lower_bound(held_));
    for (auto start = cuts.begin(); start != cuts.end() && std::next(start) != cuts.end();) {
      pane_record<layout> pane;
      auto end = start;
      for (std::size_t open = 0; end == start || open > 0; open -= (++end)->second.closed) {
        open += end->second.opened;
        detail::get<0>(pane.parts.each)
            .add(detail::get<0>(definition_->leaves()), {end->second.starting, end->second.opened > 0});
      }
      pane.times = {start->second.time_after, end->second.time_before};
      pane.rows = start->first - end->first;
      expect((record_.panes.empty() ? behind.latest : record_.panes.back().times.last) <= pane.times.first &&
             pane.times.first <= pane.times.last);
      record_.panes.push(std::move(pane));
      start = end;
    }
  }

  void resume_engines() {
    set_engine engine(*slots_);
    for (std::size_t slot = 0; slot < slots_->all.size();) {
      const std::size_t column = slots_->all[slot].column;
      const column_type& own = columns_[column];
      expect(own.grown.empty() || slots_->set->merges);
      expect(!own.dropped || !is_missing(own.dropped->value) || slots_->set->keeps_missing);
      const subtotals grown = format_1::subtotals_of(*slots_, column, own.grown, {});
      for (const std::size_t end = slot + slots_->set->all.size(); slot < end; ++slot) {
        if (own.dropped || own.taken > 0)
          engine.of_slot(slot).resume(own.dropped, own.taken, grown.find(slot));
      }
    }
    detail::get<0>(record_.samples).resume(std::move(engine));
  }

  const Definition* definition_;
  const statistic_slots* slots_;
  std::vector<column_type> columns_;
  std::size_t held_ = 0;
  std::size_t waiting_ = 0;
  key_record<Definition> record_;
};

/// `stored` is one stream's, or what `restore_columns` has made of several. Gives an operator like `model`.
template <class Key, class Order, class Windower>
ORIEL_DETAIL_COLD auto load_query(const live_operator<Key, Order, Windower>& model,
                                  const query_definition& query, const statistic_slots& slots,
                                  payload stored) {
  using definition_type = typename Windower::definition_type;
  using joined = joined_key<definition_type>;
  constexpr bool keyed = !std::same_as<Key, no_key>;
  const definition_type& definition = model.windower.definition();

  std::vector<std::vector<std::byte>> checkpoints;
  std::vector<payload> columns{stored};
  reader<false> whole({stored.bytes});
  std::string kind;
  if (whole(kind); kind == several_columns) {
    whole(checkpoints);
    columns.assign(checkpoints.size(), stored);
    for (std::size_t column = 0; column < columns.size(); ++column)
      columns[column] = envelope::open(checkpoints[column]);
  }
  require(columns.size() == slots.width, "this stream has ", slots.width,
          " columns, but there are checkpoints of ", columns.size(), "; give restore_columns one for each");

  stream_record<Key, definition_type> saved;
  std::vector<std::vector<typename joined::column_type>> keys;
  std::map<std::string, std::size_t> places;
  bool is_paned = false;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    require(columns[column].format == format_version::one,
            "restore_columns takes only checkpoints of version 0.1");
    reader<false> archive(columns[column]);
    detail::require_kind(archive, keyed ? "keyed stream" : "stream");
    column_reader in(archive, query, keyed, model.order.allowed());
    const auto earlier = std::tuple(saved.counters.accepted, saved.shared.watermark, is_paned);
    format_1::read_gate(saved, in.archive());
    is_paned = in.is_paned();
    require(column == 0 || earlier == std::tuple(saved.counters.accepted, saved.shared.watermark, is_paned),
            "these checkpoints are of streams that were given different rows");
    for (std::size_t left = keyed ? in.archive().length(0) : 1; left > 0; --left) {
      typename joined::column_type key;
      const auto fresh = format_1::fresh_cursor(definition);
      keyed ? in.read_key(key, fresh) : in.read_state(key, fresh);
      const std::size_t place = places.try_emplace(key.name, keys.size()).first->second;
      if (place == keys.size()) keys.emplace_back(columns.size());
      keys[place][column] = std::move(key);
    }
    expect(in.archive().left() == 0);
  }
  for (auto& key : keys) {
    const auto& named = *std::ranges::max_element(key, {}, &joined::column_type::name);  // others have none
    holder<Key> name;
    if constexpr (keyed) *name = named.name;
    const bool is_closing = named.is_closing;
    saved.keys.push(
        {std::move(name), is_closing, joined(definition, slots, std::move(key)).record(is_paned)});
  }
  live_operator<Key, Order, Windower> live(model.order.blank(), model.windower.blank());
  format_1::load(live, std::move(saved));
  return live;
}

}  // namespace oriel::detail::format_1
