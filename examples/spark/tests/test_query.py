"""Every kind of window, over the sensors that are awkward to cut."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import job
import one_process
from awkward import SLICE
from compare import require_same
from oriel_spark import OrielError, run_query
from oriel_spark.words import Query

PLAIN = "count,avg,first_value,percentile_cont:0.9"
WEIGHTED = "count,median,twa_linear,increase_fill_forward,value_at_end_nearest"
FILLS = "linear,fill_backward,nearest"
BERLIN = ZoneInfo("Europe/Berlin")

SLICED = [
    Query("rows:-7,2", PLAIN),
    Query("range:-100min,30min", WEIGHTED),
    Query("tumbling:50min,closed=right,missing=break", WEIGHTED, max_gap=timedelta(hours=3)),
    Query("hopping:5h,70min", PLAIN, keep_empty=True),
    Query("sliding:90min", WEIGHTED, min_rows=2),
    Query("sliding_anchored:90min", PLAIN),
    Query("snapshot", PLAIN),
    Query("calendar:3h", WEIGHTED, zone=BERLIN),
    Query(
        "boundaries:1969-12-31T20:00,1969-12-31T21:30,1970-01-01,1970-01-01T02:00,1970-01-01T05:00", WEIGHTED
    ),
    Query("every:40min,outside=hold", FILLS),
    Query("at:1960-01-01,1970-01-01T02:00,1970-01-01T13:00,1980-01-01", FILLS),
]
WHOLE = [
    Query("expanding", PLAIN),
    Query("session:2h,5h", WEIGHTED),
    Query("by_count:7,3", PLAIN),
    Query("by_total:10", PLAIN),
    Query("runs", PLAIN),
]


@pytest.fixture(scope="module")
def results(spark, readings):
    """The jobs run side by side, since each spends most of its time starting."""
    frame = spark.createDataFrame(readings).coalesce(1).cache()

    def planned(query):
        return run_query(frame, slice_length=SLICE, **vars(query))

    jobs = [planned(query) for query in SLICED]
    with pytest.warns(UserWarning, match="cannot be cut into slices") as warned:
        jobs += [planned(query) for query in WHOLE]
    assert len(warned) == len(WHOLE)
    with ThreadPoolExecutor(4) as threads:
        return dict(zip(SLICED + WHOLE, threads.map(lambda each: each.toArrow(), jobs), strict=True))


@pytest.mark.parametrize("query", SLICED + WHOLE, ids=lambda query: query.window.partition(":")[0])
def test_it_equals_one_process(results, readings, query):
    expected = one_process.query_results(readings, query)
    assert len(expected) > 0
    assert results[query].column_names == expected.column_names
    for name in query.names:
        others = [other for other in query.names if other != name]
        require_same(results[query].drop_columns(others), expected.drop_columns(others), name, 1e-9)


def test_only_a_window_with_a_reach_is_sliced():
    assert [query for query in SLICED + WHOLE if query.reach is None] == WHOLE


def test_a_line_across_slices_without_rows(results):
    points = results[SLICED[-2]].filter(pc.field("sensor") == "slices of nulls").sort_by("time")
    assert points["linear"].to_pylist() == pytest.approx([step * 2 / 3 for step in range(31)])


def utc(*fields):
    return datetime(*fields, tzinfo=timezone.utc)


def run_on(query, *times):
    rows = pa.table({"sensor": [1] * len(times), "time": times, "value": [1.0] * len(times)})
    return query.results_of(rows).drop_columns("sensor").to_pylist()


def test_a_time_as_a_result_is_seconds():
    (found,) = run_on(Query("tumbling:1h", "time_of_maximum"), utc(1970, 1, 1, 0, 1, 2, 500_000))
    assert found["time_of_maximum"] == 62.5


def test_a_day_in_a_zone_may_have_23_hours():
    assert run_on(Query("calendar:day", "count", zone=BERLIN), utc(2040, 3, 25, 12)) == [
        {"start": utc(2040, 3, 24, 23), "end": utc(2040, 3, 25, 22), "count": 1}
    ]


def test_the_command_line(spark, tmp_path):
    times = pa.array([utc(2024, 1, 1, hour) for hour in (0, 1, 23)], pa.timestamp("us", "UTC"))
    rows = pa.table({"sensor": [7] * 3, "time": times, "sequence": [0] * 3, "value": [1, 3, 8]})
    pq.write_table(rows, tmp_path / "in.parquet")
    words = ["--window=calendar:day", "--agg=percentile_cont:0.5", "--zone=Europe/Berlin", "--min-rows=2"]
    job.run(spark, job.parse(["query", str(tmp_path / "in.parquet"), str(tmp_path / "out"), *words]))
    assert pq.read_table(tmp_path / "out").to_pylist() == [
        {"sensor": 7, "start": utc(2023, 12, 31, 23), "end": utc(2024, 1, 1, 23), "percentile_cont:0.5": 2}
    ]


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        (("tumbling:1h", "meen"), OrielError, '"meen" is not an aggregator'),
        (("rows:3\0", "avg"), OrielError, "is not a whole number"),
        (("rows:3", "avg", 2), OrielError, "min_rows does not apply"),
        (("tumbling:1h", "avg", -1), ValueError, "min_rows must be at least 0"),
        (("tumbling:1h", "avg, avg"), ValueError, "give it only once"),
        (("calendar:day", "avg", None, False, None, 1), TypeError, "must be a tzinfo"),
    ],
)
def test_bad_words_are_refused_before_the_job_runs(arguments, kind, message):
    with pytest.raises(kind, match=message):
        Query(*arguments)


def test_a_time_that_one_side_cannot_hold_is_refused():
    with pytest.raises(OrielError, match="years 1678 to 2261"):
        run_on(Query("range:3s", "avg"), utc(9999, 1, 1))
    with pytest.raises(OrielError, match="whole microseconds"):
        run_on(Query("tumbling:1500ns", "avg"), utc(1970, 1, 1))
