import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal

import oriel

NAMES = {"time": "t", "by": "site", "values": "flow"}


def rows(*cells):
    """Each is a site, minutes since 1970 and a flow."""
    sites, minutes, flows = zip(*cells, strict=True)
    return pa.table(
        {"site": sites, "t": pa.array([60 * at for at in minutes], pa.timestamp("s")), "flow": flows}
    )


@pytest.mark.parametrize(
    ("window", "statistics", "options"),
    [
        ("tumbling:1h", "avg,twa_linear,time_of_minimum", {"by": "site", "values": ["flow", "heat"]}),
        ("calendar:day", "median", {"by": "site", "values": "flow", "zone": "Europe/Berlin"}),
        ("rows:5", "maximum", {"values": "flow"}),
        ("every:2h", "linear", {"values": ["heat", "flow"]}),
    ],
)
def test_pushes_with_restarts_give_the_rows_of_a_run(readings, window, statistics, options):
    given, saved = [], None
    for batch in readings.to_batches(97):
        live = oriel.Stream(window, statistics, time="t", lateness=timedelta(seconds=5), **options)
        if saved:
            live.restore(saved)
        given.append(live.push(batch))
        saved = live.save()
    found = pl.from_arrow(pa.concat_tables([*given, live.flush()]))
    expected = pl.from_arrow(oriel.run(readings, window, statistics, time="t", **options))
    order = found.columns[: 2 if "by" in options else 1]
    assert_frame_equal(found.sort(order), expected.sort(order), check_dtypes=window != "rows:5")


def test_cpp_carries_on_from_a_checkpoint():
    live = oriel.Stream("tumbling:1h", "avg,count", lateness="5s", **NAMES)
    live.push(rows(("north", 10, 1), ("south", 20, 2), ("north", 30, 3)))
    printed = subprocess.run(
        [os.environ["ORIEL_CARRY_ON"]], input=live.save(), capture_output=True, check=True
    )
    assert sorted(printed.stdout.decode().splitlines()) == ["north 0 4 3", "south 0 2 1"]


def test_silence_closes_a_window_and_keys_keep_their_type():
    live = oriel.Stream("tumbling:1h", "sum", **NAMES)
    assert len(live.push(rows((7, 10, 1)))) == 0
    assert live.advance_to(datetime(1970, 1, 1, 1)).select(["site", "sum"]).to_pylist() == [
        {"site": 7, "sum": 1}
    ]


def test_a_batch_that_goes_back_is_refused_whole():
    live = oriel.Stream("tumbling:1h", "sum", **NAMES)
    live.push(rows(("a", 10, 1)))
    with pytest.raises(oriel.Error, match=r"row 1 goes back.*lateness"):
        live.push(rows(("a", 70, 2), ("a", 65, 4)))
    assert live.flush()["sum"].to_pylist() == [1]


def test_late_rows_are_counted():
    live = oriel.Stream("tumbling:1h", "sum", time="t", values="flow", lateness="5min")
    live.push(rows(("a", 20, 1), ("a", 21, 1), ("a", 18, 2), ("a", 1, 4)))
    assert (live.counters["accepted"], live.counters["late"]) == (3, 1)
    assert live.flush()["sum"].to_pylist() == [4]


def test_a_backlog_revises_its_window_and_counts_once():
    live = oriel.Stream(
        "tumbling:1h", "sum", lateness="10min", revise_for=timedelta(hours=3), unique=True, **NAMES
    )
    backlog = rows(("a", 10, 16), ("a", 20, 32))
    given = [live.push(rows(("a", 0, 1), ("a", 40, 2), ("a", 75, 4), ("a", 80, 8)))]
    found = pa.concat_tables([*given, live.push(backlog), live.push(backlog), live.flush()])
    assert found.select(["sum", "revision"]).to_pydict() == {"sum": [3, 51, 12], "revision": [0, 1, 0]}
    assert (live.counters["revised"], live.counters["duplicate"]) == (2, 2)
    with pytest.raises(oriel.Error, match="unique needs a lateness"):
        oriel.Stream("tumbling:1h", "sum", unique=True)


def test_a_new_statistic_is_missing_in_the_windows_that_have_begun():
    before, after = (oriel.Stream("tumbling:1h", words, **NAMES) for words in ("sum", "maximum,sum"))
    before.push(rows(*(("a", minute, 1) for minute in range(50))))
    assert after.migrate(before.save()) == ["maximum"]
    found = pa.concat_tables([after.push(rows(("a", 55, 2), ("a", 60, 4))), after.flush()])
    assert found.select(["maximum", "sum"]).to_pydict() == {"maximum": [None, 4], "sum": [52, 4]}


def test_a_checkpoint_that_does_not_fit_changes_nothing():
    live = oriel.Stream("tumbling:1h", "sum", **NAMES)
    live.push(rows(("a", 10, 1)))
    for other in (oriel.Stream("tumbling:2h", "sum", **NAMES).save(), live.save()[:-1], b""):
        with pytest.raises(oriel.Error):
            live.restore(other)
    assert live.flush()["sum"].to_pylist() == [1]


def test_a_calendar_must_be_told_a_zoned_column_s_zone(readings):
    local = pl.from_arrow(readings).with_columns(pl.col("t").dt.convert_time_zone("Asia/Tokyo"))
    with pytest.raises(oriel.Error, match="zone='Asia/Tokyo'"):
        oriel.Stream("calendar:day", "sum", **NAMES).push(local)


def test_threads_may_share_a_stream(readings):
    live = oriel.Stream(
        "calendar:day", "count", time="t", by="site", values="heat", lateness="30d", zone="Europe/Berlin"
    )
    with ThreadPoolExecutor(4) as threads:
        given = [*threads.map(live.push, readings.to_batches(10)), live.flush()]
    assert sum(pa.concat_tables(given)["count"].to_pylist()) == len(readings)


@pytest.mark.parametrize("first", ["A7", "007"])
def test_keys_that_the_last_table_s_type_cannot_hold_come_as_text(first):
    stream = oriel.Stream("tumbling:1h", "sum", **NAMES)
    stream.push(rows((first, 0, 1.0), ("17", 1, 2.0)))
    closed = stream.push(rows((17, 70, 4.0)))
    assert closed.select(["site", "sum"]).to_pydict() == {"site": [first, "17"], "sum": [1.0, 2.0]}


def test_it_is_advanced_to_a_time_and_not_to_a_number():
    stream = oriel.Stream("tumbling:1h", "sum", **NAMES)
    stream.push(rows((0.0, 0, 1.0), (-0.0, 1, 2.0)))
    with pytest.raises(TypeError, match="datetime"):
        stream.advance_to(7200.0)
    assert stream.advance_to(np.datetime64(7200, "s"))["sum"].to_pylist() == [3.0]
