import math
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from oriel_spark import OrielError, native


def times(*microseconds):
    return pa.array(microseconds, pa.timestamp("us", "UTC"))


def values(*numbers):
    return pa.array(numbers, pa.float64())


def test_the_median_is_centred_and_cut_at_the_ends():
    assert native.centered_median(values(1, 9, 2, 7), 3).to_pylist() == [5, 2, 7, 4.5]


def test_nulls_and_nans_are_missing_but_count_as_rows():
    medians = native.centered_median(values(4, None, math.nan, None, 8), 3)
    assert medians.to_pylist() == [4, 4, None, 8, 8]


@pytest.mark.parametrize("null_share", [0, 0.5])
def test_an_array_that_is_a_slice_is_read_from_its_offset(null_share):
    random = np.random.default_rng(1)
    column = pa.array(random.random(40), mask=random.random(40) < null_share).slice(11, 20)
    assert native.centered_median(column, 1).equals(column)


def test_a_column_may_come_in_chunks():
    column = pa.chunked_array([values(1, 9), values(2, 7)])
    assert native.centered_median(column, 3).to_pylist() == [5, 2, 7, 4.5]


def peak_memory():
    return int(re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[1]) * 1024


@pytest.mark.parametrize(("nulls", "copies"), [(0, 0), (1, 1)])
def test_only_a_column_with_nulls_is_copied(nulls, copies):
    rows = np.arange(8_000_000)  # so large that a copy cannot reuse freed memory
    table = pa.table(
        {
            "time": pa.array(rows, pa.timestamp("us", "UTC")),
            "value": pa.array(np.ones(len(rows)), mask=rows < nulls),
        }
    )
    pa.default_memory_pool().release_unused()
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = peak_memory()
    native.time_weighted_avg(table["time"], table["value"], range(0, len(rows), len(rows)))
    assert round((peak_memory() - before) / rows.nbytes) == copies


def test_an_integer_beyond_64_bits_is_refused():
    with pytest.raises(OverflowError):
        native.centered_median(values(1), 2**64 + 1)
    with pytest.raises(OverflowError):
        native.time_weighted_avg(times(0), values(1), range(2**64, 2**64 + 1))


def test_empty_input_gives_empty_output():
    assert native.centered_median(values(), 3).to_pylist() == []


def test_the_average_follows_the_line_between_values():
    averages = native.time_weighted_avg(times(0, 15, 30), values(0, None, 30), starts=range(-10, 40, 10))
    assert averages.to_pylist() == pytest.approx([None, 5, 15, 25, 30])


def test_oriels_message_reaches_python():
    with pytest.raises(OrielError, match="oriel: row 2 goes back in time"):
        native.time_weighted_avg(times(0, 5, 3), values(1, 2, 3), range(0, 10, 10))


def test_columns_of_different_lengths_are_refused():
    with pytest.raises(OrielError, match="oriel: "):
        native.time_weighted_avg(times(0, 5), values(1), range(0, 10, 10))


@pytest.mark.parametrize(
    ("time_column", "value_column", "message"),
    [
        (times(0, None), values(1, 2), "row 1 has a null time"),
        (pa.array([0], pa.timestamp("ns")), values(1), "times must be timestamps in microseconds"),
        (times(0), pa.array([1], pa.float32()), "values must be float64"),
    ],
)
def test_unfit_columns_are_refused(time_column, value_column, message):
    with pytest.raises(OrielError, match=message):
        native.time_weighted_avg(time_column, value_column, range(0, 10, 10))
