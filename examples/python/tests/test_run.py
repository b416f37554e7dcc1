import doctest
import os
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal

import oriel

NAMES = {"time": "t", "by": "site", "values": "flow"}


def small(**changed):
    columns = {
        "t": pa.array([0, 1, 3600], pa.timestamp("s")),
        "site": ["a", "b", "a"],
        "flow": [1.0, 2.0, 4.0],
    }
    return pa.table(columns | changed)


def sums(frame):
    found = oriel.run(frame, "tumbling:1d", "sum", **NAMES)
    return list(zip(found["site"].to_pylist(), found["sum"].to_pylist(), strict=True))


def test_hours_agree_with_polars(readings):
    frame = pl.from_arrow(readings)
    found = oriel.run(frame, "tumbling:1h", "avg,median", time="t", by="site", values=["flow", "heat"])
    expected = frame.group_by("site", start=pl.col("t").dt.truncate("1h").dt.cast_time_unit("ns")).agg(
        flow_avg=pl.mean("flow"),
        flow_median=pl.median("flow"),
        heat_avg=pl.mean("heat"),
        heat_median=pl.median("heat"),
    )
    assert found.column_names[:3] == ["site", "start", "end"]
    assert_frame_equal(pl.from_arrow(found).drop("end").sort("site", "start"), expected.sort("site", "start"))


@pytest.mark.parametrize("by", ["site", None])
def test_a_frame_agrees_with_pandas_in_the_order_of_the_input(readings, by):
    frame = readings.to_pandas().set_index("t")
    expected = (frame.groupby(by) if by else frame)["flow"].transform(lambda rows: rows.rolling("3h").mean())
    shuffled = frame.assign(expected=expected).sample(frac=1, random_state=1)
    found = oriel.run(
        shuffled, ("range", timedelta(hours=3)), "avg", time="t", by=by, values="flow"
    ).to_pandas()
    assert list(found["t"]) == list(shuffled.index)
    np.testing.assert_allclose(found["avg"], shuffled["expected"])


@pytest.mark.parametrize("zone", [None, "Europe/Berlin", ZoneInfo("Europe/Berlin")])
def test_local_days_agree_with_pandas(readings, zone):
    frame = readings.to_pandas().set_index("t")
    local = frame.tz_convert("Europe/Berlin")
    found = oriel.run(
        frame if zone else local, "calendar:day", "sum", time="t", values="heat", zone=zone
    ).to_pandas()
    expected = local["heat"].resample("D").sum()
    assert list(found["start"]) == list(expected.index)
    assert list(found["sum"]) == list(expected)
    assert (found["end"] - found["start"]).max() == timedelta(hours=25)
    assert str(found["start"].dt.tz) == "Europe/Berlin"


def test_a_grid_and_its_options():
    found = oriel.run(
        small(), "every:30min", ["fill_forward"], max_gap=timedelta(minutes=1), time="t", values="flow"
    )
    assert found.column_names == ["t", "fill_forward"]
    assert found["fill_forward"].to_pylist() == [1, None, 4]
    assert oriel.run(small(), "tumbling:30min", "count", keep_empty=True, time="t", values="flow")[
        "count"
    ].to_pylist() == [2, 0, 1]
    assert len(oriel.run(small(), "tumbling:30min", "count", min_rows=2, time="t", values="flow")) == 1


def test_a_time_as_a_result_is_exact():
    times = pa.array([1_700_000_000_999_999_999, -1, 5], pa.timestamp("ns", "+05:30"))
    rows = small(t=times, site=["a", "b", "c"], flow=[1, 2, None])
    found = oriel.run(rows, "tumbling:1h", "time_of_maximum,count", **NAMES)
    assert found["time_of_maximum"].type == times.type
    assert found["time_of_maximum"].cast(pa.int64()).to_pylist() == [1_700_000_000_999_999_999, -1, None]


def test_lengths_keep_their_nanoseconds():
    query = oriel.Query(
        ("hopping", pd.Timedelta(1500, "ns"), "500ns"), [("ewma", timedelta(minutes=5)), "avg"]
    )
    assert (query.kind, query.names, query.reach[0]) == ("window", ["ewma:5min", "avg"], 1500)


@pytest.mark.parametrize(
    "frame",
    [
        pa.concat_tables([small()[:1], small()[1:1], small()[1:]]),
        pa.concat_tables([small(), small()]).combine_chunks()[3:],
        small(flow=pa.array([1, 2, 4], pa.uint8())),
        small(flow=pa.array([1, 2, 4], pa.float32()).dictionary_encode()),
        small(flow=[Decimal(1), Decimal(2), Decimal(4)]),
        small(site=pa.array(["a", "b", "a"], pa.string_view())),
        small(site=pa.DictionaryArray.from_arrays([2, 1, 0], ["a", "b", "a", None])),
        small(site=pa.chunked_array([pa.array(part).dictionary_encode() for part in (["a"], ["b", "a"])])),
        small(t=[date(2024, 1, 1)] * 3),
        *(small(t=pa.array([0, 1, 2], pa.timestamp(unit, "Asia/Tokyo"))) for unit in ("ms", "us", "ns")),
        small().to_pandas().astype({"site": "category", "flow": "Int32"}),
        pl.from_arrow(small()),
        pl.from_arrow(small()).cast({"site": pl.Categorical}),
        duckdb.sql(
            "FROM (VALUES (DATE '2024-01-01', 'a', 5), (DATE '2024-01-01', 'b', 2)) rows(t, site, flow)"
        ),
    ],
    ids=lambda frame: type(frame).__module__,
)
def test_layouts(frame):
    assert sums(frame) == [("a", 5), ("b", 2)]
    live = oriel.Stream("tumbling:1d", "sum", **NAMES)
    assert len(live.push(frame)) == 0
    assert sorted(live.flush().select(["site", "sum"]).to_pylist(), key=str) == [
        {"site": "a", "sum": 5},
        {"site": "b", "sum": 2},
    ]


@pytest.mark.parametrize("kind", [pa.int8(), pa.int32(), pa.int64(), pa.uint64()])
def test_keys_keep_their_type(kind):
    rows = small(site=pa.array([7, 3, 7], kind))
    assert sums(rows) == [(7, 5), (3, 2)]
    assert oriel.run(rows, "snapshot", "sum", **NAMES)["site"].type == kind


@pytest.mark.parametrize("unit", ["s", "ms", "us"])
@pytest.mark.parametrize("window", ["tumbling:1min", "range:30s", "rows:3"])
@pytest.mark.parametrize("swapped", [None, 0, 98])
def test_times_of_any_unit_and_order_give_the_same(unit, window, swapped):
    seconds = np.arange(-350, 350, 7)
    if swapped is not None:
        seconds[[swapped, swapped + 1]] = seconds[[swapped + 1, swapped]]

    def results(own):
        times = pa.array(seconds, pa.timestamp("s")).cast(pa.timestamp(own))
        table = pa.table({"timestamp": times, "value": np.sqrt(np.arange(100.0))})
        return oriel.run(table, window, "first_value,avg").to_pydict()

    assert results(unit) == results("ns")


@pytest.mark.parametrize("seconds", [[0, 10**10], [-(10**10), 0], [1, 10**10, 0]])
def test_a_time_beyond_nanoseconds_is_refused_wherever_it_stands(seconds):
    table = pa.table({"timestamp": pa.array(seconds, pa.timestamp("s")), "value": seconds})
    with pytest.raises(oriel.Error, match="1678 to 2261"):
        oriel.run(table, "tumbling:1h", "avg")


@pytest.mark.parametrize("holes", [[], [0], [511, 512], [7, 1030, 1599, 1602]])
def test_exactly_the_missing_results_are_null(holes):
    values = np.ones(1603)
    values[[600, 601]] = np.inf, -np.inf
    values[holes] = np.nan
    table = pa.table({"timestamp": pa.array(range(1603), pa.timestamp("s")), "value": values})
    found = oriel.run(table, "rows:1", "last_value")["last_value"]
    assert np.flatnonzero(found.is_null()).tolist() == holes


def test_null_and_nan_are_missing():
    assert sums(small(flow=[None, float("nan"), 4])) == [("a", 4), ("b", None)]
    assert sums(small(flow=[None] * 3)) == [("a", None), ("b", None)]


@pytest.mark.parametrize("window", ["rows:3", "tumbling:1h"])
def test_an_empty_table_has_the_columns_of_a_full_one(window):
    for empty in (small()[:0], pa.Table.from_batches([], small().schema)):
        found = oriel.run(empty, window, "avg", **NAMES)
        assert (len(found), found.schema) == (0, oriel.run(small(), window, "avg", **NAMES).schema)


def test_doubles_and_nanoseconds_are_not_copied():
    rows = small(t=pa.array([0, 1, 2], pa.timestamp("ns")))[1:]
    views = oriel._columns.numbers(rows, "flow"), oriel._columns.nanoseconds(rows["t"].chunk(0), "t")[0]
    for view, name in zip(views, ("flow", "t"), strict=True):
        assert view.ctypes.data == rows[name].chunk(0).buffers()[1].address + 8


@pytest.mark.parametrize(
    ("frame", "options", "kind", "message"),
    [
        (small(), {"values": "flw"}, oriel.Error, "no column 'flw'; its columns are"),
        (small(), {"by": "place"}, oriel.Error, "no column 'place'"),
        (small(), {"values": []}, oriel.Error, "at least one column"),
        (small(), {"values": ["flow", "flow"]}, oriel.Error, "its own name"),
        (small(), {"values": "site"}, TypeError, "'site' must be numbers"),
        (small(), {"zone": "Europe/Berlin"}, oriel.Error, "'t' have no zone"),
        (small(), {"zone": "Mars/Olympus"}, oriel.Error, "not a known time zone"),
        (small(), {"max_gap": 5}, TypeError, "a length is a timedelta"),
        (small(t=[1, 2, 3]), {}, TypeError, "'t' must be timestamps"),
        (small(t=pa.array([0, None, 1], pa.timestamp("s"))), {}, oriel.Error, "row 1 has a null time in 't'"),
        (small(t=[datetime(9999, 1, 1, tzinfo=timezone.utc)] * 3), {}, oriel.Error, "1678 to 2261"),
        (small(site=["a", "b", None]), {}, oriel.Error, "row 2 has a null key in 'site'"),
        (small(site=pa.DictionaryArray.from_arrays([0, 1, 0], ["a", None])), {}, oriel.Error, "null key"),
        ({"t": []}, {}, TypeError, "__arrow_c_stream__"),
    ],
)
def test_mistakes_are_named(frame, options, kind, message):
    with pytest.raises(kind, match=message):
        oriel.run(frame, "tumbling:1h", "avg", **NAMES | options)
    with pytest.raises(kind, match=message):
        oriel.Stream("tumbling:1h", "avg", **NAMES | options).push(frame)


def test_the_manual_and_the_docstrings_show_what_is_printed():
    page = Path(os.environ["ORIEL_MANUAL"]).read_text().replace("```", "\n")
    runner = doctest.DocTestRunner()
    runner.run(doctest.DocTestParser().get_doctest(page, {}, "manual", None, 0))
    assert runner.tries > 5
    assert runner.failures + doctest.testmod(oriel._batch).failed == 0


def test_the_wheel_has_its_types():
    assert {"py.typed", "_native.pyi"} <= {path.name for path in Path(oriel.__file__).parent.iterdir()}


def test_zero_is_one_key_and_a_decimal_its_nearest_double():
    table = small(site=[0.0, -0.0, 0.0], flow=[Decimal("19.99")] * 3)
    assert oriel.run(table, "tumbling:1d", "count,maximum", **NAMES).select([3, 4]).to_pylist() == [
        {"count": 3, "maximum": 19.99}
    ]


def test_a_word_takes_a_datetime():
    point = datetime(1970, 1, 1, 1, 30, tzinfo=timezone(timedelta(hours=1)))
    assert oriel.run(small(), ("at", point), "linear", **NAMES)["linear"].to_pylist()[0] == 2.5
