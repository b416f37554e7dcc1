import sys
import threading
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import oriel

random = np.random.default_rng(1)
HOLED = np.where(random.random(300) < 0.1, np.nan, random.normal(size=300))


def test_it_agrees_with_pandas():
    found = oriel.rolling(HOLED, "rows:-19,0", "median,avg,stddev,maximum,percentile_cont:0.9")
    frames = pd.Series(HOLED).rolling(20, min_periods=1)
    expected = frames.median(), frames.mean(), frames.std(), frames.max(), frames.quantile(0.9)
    assert isinstance(found, tuple)
    assert_allclose(found, expected, atol=1e-12)


def test_it_agrees_with_polars():
    series = pl.Series(HOLED, nan_to_null=True)
    expected = series.rolling_median(11, center=True, min_samples=1).to_numpy()
    assert_allclose(oriel.rolling(series, "rows:11", "median"), expected)


@pytest.mark.parametrize("order", "CF")
def test_each_column_is_a_series(order):
    panel = np.array(HOLED.reshape(100, 3), order=order)
    sums, counts = oriel.rolling(panel, "rows:-4,0", ["sum", "count"])
    assert_allclose(sums, pd.DataFrame(panel).rolling(5, min_periods=1).sum(), atol=1e-12)
    assert_array_equal(counts, pd.DataFrame(panel).rolling(5, min_periods=0).count())


@pytest.mark.parametrize(
    "given",
    [
        [1, None, 4],
        np.ma.masked_array([1, 99, 4], [False, True, False]),
        np.array([1, 0, np.nan, 0, 4], np.float32)[::2],
        pd.Series([1, None, 4], dtype="Int64"),
        np.array([1, np.nan, 4], ">f8"),
    ],
)
def test_other_arrays(given):
    assert oriel.rolling(given, "expanding", "sum").tolist() == [1, 1, 5]


@pytest.mark.parametrize("shape", [(0,), (0, 3), (3, 0)])
def test_empty_arrays(shape):
    assert oriel.rolling(np.empty(shape), "rows:3", "avg").shape == shape


def test_doubles_are_not_copied():
    values = np.ones(200_000)
    tracemalloc.start()
    oriel.rolling(values, "rows:3", "maximum")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < values.nbytes / 10


def test_another_thread_runs_meanwhile():
    """With so long a turn, the other thread runs only if this one lets go of the GIL."""
    values, asked, ran = random.random(20_000), threading.Event(), []
    other = threading.Thread(target=lambda: asked.wait() and ran.append(True))
    other.start()
    query = oriel._native.Query("rows:101", "median", None, False, None, None)
    before = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        asked.set()
        assert any(query.rolling(values, 1) and ran for _ in range(1000))
    finally:
        sys.setswitchinterval(before)
        other.join()


def test_mistakes():
    with pytest.raises(oriel.Error, match="dimensions, not 3"):
        oriel.rolling(np.ones((2, 2, 2)), "rows:3", "avg")
    with pytest.raises(oriel.Error, match="rows"):
        oriel.rolling([1], "tumbling:1h", "avg")
    with pytest.raises(TypeError, match="must hold numbers"):
        oriel.rolling(["1"], "rows:3", "avg")


@pytest.mark.parametrize(
    "holed",
    [
        pa.chunked_array([pa.array([1, None, 0]).dictionary_encode()]),
        pd.Series([True, None, False], dtype="boolean"),
        pd.DataFrame({"a": [1, None, 0]}, dtype="Int64"),
    ],
)
def test_nulls_are_missing(holed):
    assert_array_equal(oriel.rolling(holed, "rows:1", "maximum").ravel(), [1, np.nan, 0])
