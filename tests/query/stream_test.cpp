// A query's streams give what its batch call gives, however the rows come.
#include <array>
#include <bit>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <map>
#include <numeric>
#include <oriel/checkpoint.hpp>
#include <random>
#include <tuple>

#include "query/support.hpp"

namespace queries::streams {
namespace {

struct readings {
  std::vector<std::string> keys;
  std::vector<query_time> times;
  numbers values;

  readings(std::size_t rows, unsigned key_count) {
    std::mt19937 random(key_count);
    for (query_time time{-40s}; times.size() < rows;) {
      time += random() % 150 == 0 ? 90'000ms : 250ms * static_cast<int>(random() % 4);
      keys.emplace_back(1, static_cast<char>('a' + random() % key_count));
      times.push_back(time);
      values.push_back(random() % 8 == 0 ? none : static_cast<double>(random() % 5));
    }
  }
};

recorder recorded(const query& asked, const readings& rows, const query_table& out) {
  const bool per_row = asked.kind() == policy_kind::frame;
  const auto& starts = per_row ? rows.times : asked.kind() == policy_kind::grid ? out.times : out.starts;
  recorder found;
  for (std::size_t row = 0; row < out.size(); ++row) {
    numbers results;
    for (const numbers& column : out.columns) results.push_back(column[row]);
    found((per_row ? rows.keys : out.keys)[row], starts[row], (out.ends.empty() ? starts : out.ends)[row],
          results);
  }
  return found;
}

recorder in_batch(const query& asked, const readings& rows) {
  return recorded(asked, rows, asked.run(rows.keys, rows.times, rows.values));
}

void check_same(const recorder& got, const recorder& wanted) {
  REQUIRE(!wanted.keys[0].empty());
  for (std::size_t key = 0; key < got.keys.size(); ++key)
    CHECK(nearly_equal(got.keys[key], wanted.keys[key]));
}

/// Pushes some rows singly and some in chunks, goes through a checkpoint after each, and peeks at the end.
void check_stream(auto make, auto push, auto push_all, std::size_t rows, const recorder& wanted) {
  recorder got;
  auto stream = make();
  for (std::size_t row = 0, turn = 0; row < rows; ++turn) {
    const std::size_t count = std::min(rows - row, 1 + turn * 37 % 170);
    for (std::size_t each = row; turn % 2 == 0 && each < row + count; ++each) push(stream, each, got);
    if (turn % 2 == 1) push_all(stream, row, count, got);
    row += count;
    auto again = make();
    restore(again, save(stream));
    stream = again;
  }
  recorder peeked = got;
  stream.peek(peeked);
  stream.flush(got);
  check_same(got, wanted);
  check_same(peeked, wanted);
  CHECK(stream.counters().accepted == rows);
}

void check_live(const std::string& window, const std::string& statistics, const query_options& options = {}) {
  CAPTURE(window, statistics);
  const query asked{window, statistics, options};
  static const readings one(600, 1);
  check_stream(
      [&] { return asked.make_stream(); },
      [](auto& stream, std::size_t row, auto& sink) { stream.push(one.times[row], one.values[row], sink); },
      [](auto& stream, std::size_t row, std::size_t count, auto& sink) {
        stream.push_all(std::span(one.times).subspan(row, count), std::span(one.values).subspan(row, count),
                        sink);
      },
      one.times.size(), in_batch(asked, one));
  static const readings three(600, 3);
  check_stream([&] { return asked.make_keyed_stream(lateness(2s)); },
               [](auto& stream, std::size_t row, auto& sink) {
                 stream.push(three.keys[row], three.times[row], three.values[row], sink);
               },
               [](auto& stream, std::size_t row, std::size_t count, auto& sink) {
                 stream.push_all(std::span(three.keys).subspan(row, count),
                                 std::span(three.times).subspan(row, count),
                                 std::span(three.values).subspan(row, count), sink);
               },
               three.times.size(), in_batch(asked, three));
}

const std::string merging =
    "count,avg:min_count=3,stddev,time_of_minimum,last_value,exact_sum,ema:0.3,increase_own_rows,ewma:5s";
const std::string few = "count,avg,minimum,stddev";
const std::string ranking = "sum,median,mad,rank_of_last,approx_percentile:0.5";
const std::string areas = "count,twa_linear,coverage_fill_forward,rate_linear:1s:min_count=2";
const std::string newer = "minimum_fill_forward,mode,maximum_linear:min_count=2,count_distinct,ema:0.3:4";
const std::string points = "maximum,twa_fill_forward,value_at_start_nearest,value_at_end_linear";

TEST_CASE("a query's frames are the same live") {
  for (const char* window : {"rows:5", "rows:2,4", "rows:0,unbounded", "expanding", "range:unbounded,1s"}) {
    for (const std::string& statistics : {merging, ranking}) check_live(window, statistics);
  }
  for (const char* window : {"range:3s", "range:1s,4s"}) {
    for (const std::string& statistics : {merging, ranking, areas, points, newer})
      check_live(window, statistics);
  }
}

TEST_CASE("a query's windows are the same live") {
  for (const std::string window :
       {"tumbling:1s", "tumbling:2min", "hopping:100s,30s", "hopping:2s,7s,closed=right", "sliding:3s",
        "session:5s", "snapshot", "calendar:minute", "by_count:9,4", "by_total:30", "runs",
        "boundaries:1970-01-01,1970-01-01T00:01,1970-01-01T00:05"}) {
    for (const std::string& statistics : {few, merging, ranking, areas, points})
      check_live(window, statistics);
    check_live(window + ",missing=break", areas, {.min_rows = 2, .max_gap = 1s});
  }
}

TEST_CASE("a query's grids are the same live") {
  const std::string all = "fill_forward,fill_backward,nearest,linear,max_neighbor";
  for (const char* grid :
       {"every:2s", "every:50s,missing=break", "at:1969-12-31,1970-01-01,1970-01-02,outside=hold"}) {
    check_live(grid, all);
    check_live(grid, all, {.max_gap = 600ms});
  }
}

TEST_CASE("a query takes long chunks as its batch call takes the rows") {
  const readings rows(5000, 1);
  const auto check_chunks = [&](const char* window, const std::string& statistics) {
    CAPTURE(window, statistics);
    const query asked{window, statistics};
    recorder got;
    query_stream stream = asked.make_stream();
    for (std::size_t row = 0; row < rows.times.size(); row += 1250) {
      stream.push_all(std::span(rows.times).subspan(row, 1240), std::span(rows.values).subspan(row, 1240),
                      got);
      for (std::size_t each = row + 1240; each < row + 1250; ++each)
        stream.push(rows.times[each], rows.values[each], got);
    }
    stream.flush(got);
    check_same(got, in_batch(asked, rows));
  };
  for (const char* window :
       {"rows:-9,2", "range:3s", "tumbling:5s", "hopping:9s,2s", "session:500ms", "sliding:3s", "runs"}) {
    for (const std::string& statistics : {few, merging, ranking}) check_chunks(window, statistics);
  }
  for (const char* window : {"tumbling:5s", "hopping:2s,7s,missing=break"}) check_chunks(window, areas);
  check_chunks("every:2s", "linear,nearest");
}

/// Three columns: the second has long holes of its own, and the third has no value for key "b".
struct wide_readings : readings {
  std::array<numbers, 3> columns;

  wide_readings(std::size_t rows, unsigned key_count) : readings(rows, key_count) {
    for (std::size_t row = 0; row < rows; ++row) {
      columns[0].push_back(values[row]);
      columns[1].push_back(row / 70 % 2 == 1 ? none : static_cast<double>(row % 7));
      columns[2].push_back(keys[row] == "b" ? none : values[rows - 1 - row]);
    }
  }

  [[nodiscard]] std::array<double, 3> at(std::size_t row) const {
    return {columns[0][row], columns[1][row], columns[2][row]};
  }
  [[nodiscard]] query_columns all() const { return {columns[0], columns[1], columns[2]}; }
};

void check_columns(const std::string& window, const std::string& statistics) {
  CAPTURE(window, statistics);
  const query asked{window, statistics};
  static const wide_readings three(400, 3);
  const query_table out = asked.run_columns(three.keys, three.times, three.all());
  const std::size_t count = asked.names().size();
  REQUIRE(out.columns.size() == 3 * count);
  for (std::size_t column = 0; column < 3; ++column) {
    const query_table alone = asked.run(three.keys, three.times, three.columns.at(column));
    for (std::size_t place = 0; place < count; ++place)
      CHECK(nearly_equal(out.columns[column * count + place], alone.columns[place]));
  }
  const auto push_keyed = [](auto& stream, std::size_t row, auto& sink) {
    stream.push(three.keys[row], three.times[row], three.at(row), sink);
  };
  check_stream([&] { return asked.make_keyed_column_stream(3, lateness(2s)); }, push_keyed,
               [&](auto& stream, std::size_t row, std::size_t rows, auto& sink) {
                 for (const std::size_t end = row + rows; row < end; ++row) push_keyed(stream, row, sink);
               },
               three.times.size(), recorded(asked, three, out));

  static const wide_readings one(400, 1);
  check_stream(
      [&] { return asked.make_column_stream(3); },
      [](auto& stream, std::size_t row, auto& sink) { stream.push(one.times[row], one.at(row), sink); },
      [](auto& stream, std::size_t row, std::size_t rows, auto& sink) {
        std::vector<std::array<double, 3>> chunk;
        while (chunk.size() < rows) chunk.push_back(one.at(row + chunk.size()));
        stream.push_all(std::span(one.times).subspan(row, rows), chunk, sink);
      },
      one.times.size(), recorded(asked, one, asked.run_columns(one.keys, one.times, one.all())));
}

TEST_CASE("each of a query's columns has the results that it would have alone") {
  for (const char* window : {"rows:5", "expanding"}) {
    for (const std::string& statistics : {merging, ranking}) check_columns(window, statistics);
  }
  for (const char* window : {"range:3s", "tumbling:5s", "hopping:9s,2s", "session:5s", "by_count:9,4"}) {
    for (const std::string& statistics : {merging, ranking, areas, points, newer})
      check_columns(window, statistics);
  }
  check_columns("tumbling:5s,missing=break", areas);
  check_columns("every:2s", "fill_forward,nearest,linear");
}

TEST_CASE("a long silence leaves no column's result at another's time") {
  const query asked{"every:1s,limit=5", "linear"};
  column_query_stream stream = asked.make_column_stream(2);
  recorder got;
  stream.push(query_time(0s), std::array{0.0, 0.0}, got);
  stream.push(query_time(4s), std::array{4.0, none}, got);
  stream.push(query_time(8s), std::array{8.0, none}, got);
  stream.push(query_time(100s), std::array{100.0, none}, got);
  stream.push(query_time(102s), std::array{102.0, 204.0}, got);
  stream.flush(got);
  const numbers& all = got.keys[0];
  REQUIRE(all.size() >= 4 * 11);
  for (std::size_t at = 0; at < all.size(); at += 4)
    CHECK(nearly_equal({all[at + 2], all[at + 3]}, {all[at], 2 * all[at]}));
  CHECK(stream.counters().skipped_windows > 80);
}

TEST_CASE("columns that do not fit a query are refused") {
  const query asked{"tumbling:1s", "avg"};
  const numbers two{1, 2};
  const numbers three{1, 2, 3};
  const auto times = at_seconds({0, 1});
  CHECK_THAT(refusal([&] { return asked.run_columns(times, {}); }), ContainsSubstring("at least one column"));
  CHECK_THAT(refusal([&] { return asked.make_column_stream(0); }), ContainsSubstring("at least one column"));
  CHECK_THAT(refusal([&] { return asked.run_columns(times, {two, three}); }, error_kind::length_mismatch),
             ContainsSubstring("2 values and another 3"));
  column_query_stream stream = asked.make_column_stream(2);
  CHECK_THAT(refusal([&] { return stream.push(times[0], three, recorder()); }, error_kind::length_mismatch),
             ContainsSubstring("3 values"));
  CHECK(stream.counters().accepted == 0);
  CHECK(refusal([&] {
          restore(stream, save(asked.make_column_stream(3)));
          return 0;
        }) != "no error");

  column_query_stream single = asked.make_column_stream(1);
  CHECK_NOTHROW(restore(single, save(asked.make_stream())));
}

TEST_CASE("a restart changes no bit of a query's results, nor the push that gives them") {
  const readings rows(300, 3);
  const auto bits_of = [&](const query& asked, bool restarts) {
    std::vector<std::uint64_t> bits;
    std::size_t row = 0;
    const auto keep = [&](const std::string& /*key*/, query_time, query_time,
                          std::span<const double> results) {
      bits.push_back(row);
      for (const double each : results)
        bits.push_back(std::isnan(each) ? 0 : std::bit_cast<std::uint64_t>(each));
    };
    auto stream = asked.make_keyed_column_stream(2, lateness(1s));
    for (; row < rows.times.size(); ++row) {
      const double value = rows.values[row] / 7 + std::sqrt(static_cast<double>(row));
      stream.push(rows.keys[row], rows.times[row], std::array{value, 1 / value}, keep);
      if (restarts && row % 7 == 0) restore(stream, save(stream));
    }
    stream.flush(keep);
    return bits;
  };
  for (const char* window : {"range:20s", "hopping:20s,1s", "tumbling:20s", "session:2s", "sliding:20s"}) {
    CAPTURE(window);
    const query asked{window, "sum,z_score,skewness,ewma:5s,twa_linear,median,mode"};
    CHECK(bits_of(asked, true) == bits_of(asked, false));
  }
  const query growing{"expanding", "sum,z_score,count_distinct"};
  CHECK(bits_of(growing, true) == bits_of(growing, false));
}

TEST_CASE("a query's chunks give the bits of single rows, also if a sink throws and the stream restarts") {
  readings rows(6000, 1);
  for (std::size_t row = 0; row < rows.values.size(); ++row)
    rows.values[row] += std::sqrt(static_cast<double>(row));
  struct refused {};
  const auto bits_of = [&](const query& asked, bool in_chunks, std::size_t refuses_each, bool restarts) {
    std::vector<std::uint64_t> bits;
    std::size_t calls = 0;
    const auto keep = [&](query_time, query_time, std::span<const double> results) {
      if (++calls % refuses_each == 0) throw refused{};
      for (const double each : results)
        bits.push_back(std::isnan(each) ? 0 : std::bit_cast<std::uint64_t>(each));
    };
    query_stream stream = asked.make_stream();
    for (bool is_flushed = false; !is_flushed;) {
      const auto row = static_cast<std::size_t>(stream.counters().accepted);
      const std::size_t count = std::min<std::size_t>(rows.times.size() - row, 1500);
      try {
        if (count == 0) {
          stream.flush(keep);
          is_flushed = true;
        } else if (in_chunks) {
          stream.push_all(std::span(rows.times).subspan(row, count),
                          std::span(rows.values).subspan(row, count), keep);
        } else {
          stream.push(rows.times[row], rows.values[row], keep);
        }
      } catch (const refused&) {
        if (restarts) restore(stream, save(stream));
      }
    }
    return bits;
  };
  constexpr std::size_t never = 1'000'000;
  for (const char* window : {"rows:-9,2", "rows:-599,0", "range:20s", "sliding:3s", "by_count:9,4"}) {
    CAPTURE(window);
    const query asked{window, "sum,stddev:min_count=5,ewma:5s,maximum,median,mad,approx_percentile:0.9,mode"};
    const auto wanted = bits_of(asked, false, never, false);
    CHECK(bits_of(asked, true, never, false) == wanted);
    CHECK(bits_of(asked, true, 701, false) == wanted);
    CHECK(bits_of(asked, true, 701, true) == wanted);
  }
}

TEST_CASE("a query's stream refuses a row that goes back, unless it has a lateness") {
  const query asked{"tumbling:10s", "sum"};
  recorder got;
  query_stream strict = asked.make_stream();
  strict.push(query_time(5s), 1, got);
  CHECK_THAT(refusal([&] { return strict.push(query_time(4s), 1, got); }, error_kind::unsorted),
             ContainsSubstring("lateness"));
  auto keyed = asked.make_keyed_stream();
  const auto ignore = [](const auto&... /*result*/) {};
  keyed.push("known", query_time(5s), 1, ignore);
  CHECK_THROWS_AS(keyed.push("new", query_time(4s), 1, ignore), error);
  CHECK(keyed.key_count() == 1);
  query_stream dropping = asked.make_stream(lateness(0s));
  dropping.push(query_time(5s), 1, got);
  CHECK(dropping.push(query_time(4s), 1, got) == arrival::late);
}

TEST_CASE("under unique, a query counts a row that is sent twice once") {
  for (const char* window : {"tumbling:10s", "session:5s", "by_count:2"}) {
    recorder got;
    keyed_query_stream stream = query(window, "count,sum").make_keyed_stream(lateness(2s).unique());
    stream.push("a", query_time(1s), 1, got);
    stream.push("a", query_time(2s), 10, got);
    CHECK(stream.push("a", query_time(1s), 5, got) == arrival::duplicate);
    stream.flush(got);
    REQUIRE(got.keys[0].size() == 4);
    CHECK(numbers{got.keys[0][2], got.keys[0][3]} == numbers{2, 15});
  }
}

TEST_CASE("the last revision of each of a query's windows is its batch result") {
  const wide_readings rows(300, 3);
  std::vector<std::size_t> order(rows.times.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  for (std::size_t row = 3; row + 30 < order.size(); row += 11) {
    // Rows of one key and time must keep their order.
    if (rows.times[row] != rows.times[row + 1]) std::rotate(&order[row], &order[row + 1], &order[row + 10]);
  }
  const std::vector<std::array<std::string, 2>> cases{{"tumbling:1s", few},
                                                      {"hopping:3s,1s", ranking},
                                                      {"tumbling:1s", areas},
                                                      {"every:1s", "linear,nearest"}};
  for (const auto& [window, statistics] : cases) {
    CAPTURE(window, statistics);
    const query asked{window, statistics};
    std::map<std::tuple<std::string, query_time, query_time>, numbers> last;
    std::uint32_t revised = 0;
    const auto keep = [&](const std::string& key, query_time start, query_time end,
                          std::span<const double> results, std::uint32_t revision) {
      last[{key, start, end}].assign(results.begin(), results.end());
      revised += revision;
    };
    auto stream = asked.make_keyed_column_stream(3, lateness(0s).revise_for(1h));
    for (const std::size_t row : order) {
      stream.push(rows.keys[row], rows.times[row], rows.at(row), keep);
      if (row % 50 == 0) restore(stream, save(stream));
    }
    stream.flush(keep);
    recorder got;
    for (const auto& [place, results] : last)
      std::apply([&, all = results](const auto&... each) { got(each..., all); }, place);
    check_same(got, recorded(asked, rows, asked.run_columns(rows.keys, rows.times, rows.all())));
    CHECK(revised > 0);
  }
}

TEST_CASE("a query revises only the windows that a late row changes") {
  auto stream = query("tumbling:10s", "sum").make_stream(lateness(0s).revise_for(1h));
  numbers revised;
  const auto keep = [&](query_time, query_time, std::span<const double> results, std::uint32_t revision) {
    if (revision > 0) revised.push_back(results[0]);
  };
  for (const query_time time : at_seconds({1, 15, 25, 35, 9})) stream.push(time, 1, keep);
  stream.flush(keep);
  CHECK(revised == numbers{2});
  CHECK_THAT(refusal([] { return query("session:1s", "sum").make_stream(lateness(0s).revise_for(1h)); }),
             ContainsSubstring("revise_for"));
}

TEST_CASE("a query's stream and its copy go their own ways") {
  for (const int shared : {1, 2, 8, 9, 32, 33, 70}) {
    CAPTURE(shared);
    std::array<recorder, 2> got;
    query_stream original = query("tumbling:1h", "count,sum").make_stream();
    for (int row = 0; row < shared; ++row) original.push(query_time(1s), 1, got[0]);
    query_stream copy = original;
    for (int row = 0; row < 40; ++row) {
      original.push(query_time(2s), 100, got[0]);
      if (row >= 35) copy.push(query_time(2s), 1000, got[1]);
    }
    original.flush(got[0]);
    copy.flush(got[1]);
    CHECK(got[0].keys[0] == numbers{0, 3600, shared + 40.0, shared + 4000.0});
    CHECK(got[1].keys[0] == numbers{0, 3600, shared + 5.0, shared + 5000.0});
  }
}

TEST_CASE("a query's result comes as soon as it is final") {
  for (const char* statistics : {"avg", "median", "twa_fill_forward"}) {
    recorder got;
    query_stream stream = query("tumbling:10s", statistics).make_stream(lateness(2s));
    stream.push(query_time(0s), 4, got);
    stream.advance_to(query_time(10s - 1ns), got);
    CHECK(got.keys[0].empty());
    stream.advance_to(query_time(10s), got);
    CHECK(got.keys[0] == numbers{0, 10, 4});
    CHECK(stream.push(query_time(9s), 1, got) == arrival::late);
  }
}

TEST_CASE("a query forgets the keys and the rows that it no longer needs") {
  recorder got;
  for (const char* window : {"tumbling:1s", "sliding:1s", "range:1s"}) {
    keyed_query_stream stream = query(window, "avg").make_keyed_stream();
    stream.push("a", query_time(0s), 1, got);
    stream.push("b", query_time(1h), 1, got);
    CHECK(stream.key_count() == 1);
  }
  for (const char* window : {"calendar:year", "session:1min", "expanding"}) {
    query_stream stream = query(window, "avg,stddev").make_stream();
    for (int row = 0; row < 5000; ++row) stream.push(query_time(1s * row), row, got);
    CHECK(save(stream).size() < 2000);
  }
}

std::vector<char> bytes_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

// These files stand for checkpoints that users hold, so they are never written again.
TEST_CASE("a query's stored checkpoints still open") {
  const std::string subtotals =
      "count,sum,avg:min_count=3,exact_sum,exact_avg,minimum,maximum,time_of_minimum,time_of_maximum,first_"
      "value,"
      "last_value,variance,stddev_pop,skewness,kurtosis,z_score,approx_percentile:0.5,slope:1s,ewma:5s,"
      "ew_stddev:5s,ema:0.3,increase_own_rows:resets_below=1";
  const std::vector<std::array<std::string, 3>> stored{
      {"panes", "hopping:20min,10min", subtotals + ",twa_linear,rate_fill_forward:1s:resets_below=1"},
      {"shared_windows", "tumbling:20min", few},
      {"rows", "session:5s", ranking + ",value_at_end_linear"},
      {"frames", "range:9s", areas},
      {"growing", "expanding", subtotals},
      {"grid", "every:7s", "linear,nearest"}};
  const readings rows(600, 3);
  constexpr std::size_t saved_after = 400;
  for (const auto& [name, window, statistics] : stored) {
    INFO(name);
    const query asked{window, statistics};
    const auto push = [&](auto& stream, recorder& sink, std::size_t from, std::size_t to) {
      for (; from < to; ++from) stream.push(rows.keys[from], rows.times[from], rows.values[from], sink);
    };
    recorder got;
    keyed_query_stream earlier = asked.make_keyed_stream(lateness(2s));
    push(earlier, got, 0, saved_after);
    // The saved stream's watermark followed the last row of any key.
    if (asked.kind() == policy_kind::frame) earlier.advance_to(rows.times[saved_after - 1] - 2s, got);

    const std::vector<char> bytes = bytes_of(STORED_CHECKPOINTS "/version_1/query_" + name + ".bin");
    keyed_query_stream later = asked.make_keyed_stream(lateness(2s));
    restore(later, std::as_bytes(std::span(bytes)));
    push(later, got, saved_after, rows.times.size());
    later.flush(got);
    check_same(got, in_batch(asked, rows));
  }
}

/// The file has a checkpoint of each of three columns, and how many windows each had given for each key.
void check_stored_columns(const std::string& path, const query& asked, std::size_t saved_after,
                          std::chrono::seconds late) {
  INFO(path);
  static const wide_readings rows(400, 3);
  std::pair<std::vector<std::vector<std::byte>>, std::array<std::array<std::size_t, 3>, 3>> stored;
  restore(stored, std::as_bytes(std::span<const char>(bytes_of(path))));
  keyed_column_query_stream stream = asked.make_keyed_column_stream(3, lateness(late));
  query::restore_columns(stream, stored.first);
  restore(stream, save(stream));
  recorder got;
  for (std::size_t row = saved_after; row < rows.times.size(); ++row)
    stream.push(rows.keys[row], rows.times[row], rows.at(row), got);
  stream.flush(got);

  recorder wanted = recorded(asked, rows, asked.run_columns(rows.keys, rows.times, rows.all()));
  const std::size_t count = asked.names().size();
  const std::size_t width = 2 + 3 * count;
  for (std::size_t key = 0; key < 3; ++key) {
    const auto& given = stored.second.at(key);
    const std::size_t by_all = std::ranges::min(given);
    numbers& rest = wanted.keys[key];
    rest.erase(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(by_all * width));
    REQUIRE(got.keys[key].size() == rest.size());
    for (std::size_t at = 0; at < rest.size(); ++at) {
      const bool was_given = at % width >= 2 && by_all + at / width < given.at((at % width - 2) / count);
      if (was_given) got.keys[key][at] = rest[at];
    }
    CHECK(nearly_equal(got.keys[key], rest));
  }
}

TEST_CASE("the stored checkpoints of single columns open as one stream") {
  const std::vector<std::array<std::string, 3>> stored{{"plain", "tumbling:20s", few},
                                                       {"panes", "hopping:9s,2s", areas},
                                                       {"grid", "every:2s", "linear,nearest"},
                                                       {"sessions", "session:1s", areas},
                                                       {"frames", "range:3s", points}};
  for (const auto& [name, window, statistics] : stored)
    check_stored_columns(STORED_CHECKPOINTS "/version_1/query_columns_" + name + ".bin", {window, statistics},
                         120, 2s);

  keyed_column_query_stream stream = query("tumbling:20min", few).make_keyed_column_stream(2, lateness(2s));
  CHECK_THAT(refusal([&] {
               restore(stream, std::as_bytes(std::span<const char>(
                                   bytes_of(STORED_CHECKPOINTS "/version_1/query_shared_windows.bin"))));
               return 0;
             }),
             ContainsSubstring("restore_columns"));
}

/// Gives the statistics that `migrate` calls incomplete. Only those may differ from batch, and only by being
/// missing at first.
std::vector<std::size_t> check_migration(const std::string& window, const std::string& before,
                                         const std::string& after) {
  CAPTURE(window, before, after);
  static const wide_readings rows(400, 3);
  const query asked{window, after};
  const std::size_t count = asked.names().size();
  auto earlier = query(window, before).make_keyed_column_stream(3, lateness(1s));
  auto later = asked.make_keyed_column_stream(3, lateness(2s));
  recorder got;
  std::size_t row = 0;
  for (; row < 150; ++row) earlier.push(rows.keys[row], rows.times[row], rows.at(row), recorder());
  const std::vector<std::size_t> incomplete = migrate(later, save(earlier)).incomplete;
  for (; row < rows.times.size(); ++row) {
    later.push(rows.keys[row], rows.times[row], rows.at(row), got);
    if (row % 20 == 0) restore(later, save(later));
  }
  later.flush(got);

  const recorder wanted = recorded(asked, rows, asked.run_columns(rows.keys, rows.times, rows.all()));
  const std::size_t width = 2 + 3 * count;
  for (std::size_t key = 0; key < 3; ++key) {
    numbers& own = got.keys[key];
    REQUIRE((own.size() >= 2 * width && own.size() <= wanted.keys[key].size()));
    const numbers rest(wanted.keys[key].end() - std::ssize(own), wanted.keys[key].end());
    for (std::size_t at = 0; at < own.size() - (window == "expanding" ? 0 : width); ++at) {
      const bool may_lack = at % width >= 2 && std::ranges::count(incomplete, (at % width - 2) % count) > 0;
      if (may_lack && std::isnan(own[at])) own[at] = rest[at];
    }
    CHECK(nearly_equal(own, rest));
  }
  return incomplete;
}

TEST_CASE("a query's stream migrates to other statistics") {
  using places = std::vector<std::size_t>;
  for (const char* window : {"tumbling:20s", "hopping:9s,2s", "session:1s"}) {
    CHECK(check_migration(window, "avg,median,twa_linear", "twa_linear,p95,mode,avg") == places{});
    CHECK(check_migration(window, "avg,sum", "max,avg,median") == places{0, 2});
    CHECK(check_migration(window, "avg,sum", "sum,avg:min_count=2,twa_fill_forward") == places{1, 2});
  }
  CHECK(check_migration("range:3s", "avg", "stddev,median,mode,avg") == places{});
  CHECK(check_migration("sliding:3s", "avg", "avg,twa_linear") == places{1});
  CHECK(check_migration("every:2s", "linear", "fill_forward,linear") == places{0});
  CHECK(check_migration("expanding", "avg,sum", "max,sum,median,mode") == places{0, 2, 3});
}

TEST_CASE("a stored checkpoint of a query migrates to another lateness") {
  const std::vector<char> bytes = bytes_of(STORED_CHECKPOINTS "/version_1/query_shared_windows.bin");
  auto stream = query("tumbling:20min", few).make_keyed_stream(lateness(5s).revise_for(1h));
  CHECK(migrate(stream, std::as_bytes(std::span(bytes))).incomplete.empty());
  CHECK(stream.counters().accepted == 400);
  double rows = 0;
  stream.flush([&](const auto&, query_time, query_time, std::span<const double> results, std::uint32_t) {
    rows += results[0];
  });
  CHECK(rows > 200);
  CHECK(stream.output_watermark() == query_time::max());
}

TEST_CASE("a checkpoint is refused by another query") {
  const auto saved = save(query("tumbling:1min", "avg,percentile_cont:0.5").make_stream());
  const auto restoring = [&](const char* window, const char* statistics) {
    return refusal([&] {
      query_stream stream = query(window, statistics).make_stream();
      restore(stream, saved);
      return 0;
    });
  };
  CHECK(restoring("tumbling:60s", "avg, median") == "no error");
  CHECK_THAT(restoring("tumbling:2min", "avg,median"), ContainsSubstring("another window"));
  CHECK_THAT(restoring("tumbling:1min", "avg,percentile_cont:0.9"), ContainsSubstring("other aggregators"));
  CHECK_THAT(restoring("tumbling:1min", "avg,median,sum"), ContainsSubstring("see migrate"));

  const std::string many = merging + ",skewness,kurtosis,z_score,time_of_maximum,slope:1s,";
  const std::string message = refusal([&] {
    query_stream stream = query("tumbling:1min", many + "first_value").make_stream();
    restore(stream, save(query("tumbling:1min", many + "exact_avg").make_stream()));
    return 0;
  });
  CHECK_THAT(message, ContainsSubstring("exact_avg") && ContainsSubstring("first_value"));
}

}  // namespace
}  // namespace queries::streams
