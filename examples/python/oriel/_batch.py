"""Windows over rows that are all there."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from . import _columns, _native, _words
from ._columns import Frame
from ._query import Query
from ._words import Length, Statistics, Word


def rolling(array: ArrayLike, frame: Word, statistics: Statistics) -> Any:
    """A result for each element, over a frame of rows: an array, or a tuple for several statistics.

    Each column of a 2-D array is a series of its own. NaN is missing, in the input and in the results.

    >>> rolling([1, 9, 2, 7], "rows:-2,0", "median")
    array([1., 5., 2., 7.])
    """
    given = _array_of(array)
    if given.dtype.kind not in "biufO":
        raise TypeError(f"the array must hold numbers, not {given.dtype}")
    if given.ndim not in (1, 2):
        raise _native.Error(f"oriel: the array must have one or two dimensions, not {given.ndim}")
    values = given.astype(np.float64, copy=False)
    if type(values) is not np.ndarray:
        values = np.asarray(np.ma.filled(values, np.nan))
    flat = values.ravel("F")
    query = _native.Query(
        _words.window(frame), ",".join(_words.statistics(statistics)), None, False, None, None
    )
    results = query.rolling(
        flat if flat.flags.aligned else flat.copy(), 1 if values.ndim == 1 else values.shape[1]
    )
    shaped = tuple(each.reshape(values.shape, order="F") for each in results)
    return shaped[0] if len(shaped) == 1 else shaped


def _array_of(given: Any) -> NDArray[Any]:
    """NumPy's own conversion fails on pandas' NA, and fills in the nulls of Arrow's dictionaries."""
    if isinstance(given, pa.Array | pa.ChunkedArray):
        return _columns.numbers(pa.table({"array": given}), "array")
    found = np.asanyarray(given)
    return (
        np.where(given.isna(), np.nan, found) if found.dtype == object and hasattr(given, "isna") else found
    )


def run(
    frame: Frame,
    window: Word,
    statistics: Statistics,
    *,
    time: str = "timestamp",
    by: str | None = None,
    values: str | Sequence[str] = "value",
    min_rows: int | None = None,
    keep_empty: bool = False,
    max_gap: Length | None = None,
    zone: str | tzinfo | None = None,
) -> pa.Table:
    """Windows the columns `values` of a table whose rows are in any order, each key of `by` on its own.

    The result has the key, the time (or `start` and `end`), and a column for each statistic of each value. A
    frame's results are in the input's order; the others come key by key, and then by time. Null and NaN are
    missing values, and a missing result is null. `Query` explains the last four options.
    """
    query = Query(window, statistics, min_rows=min_rows, keep_empty=keep_empty, max_gap=max_gap, zone=zone)
    return query.run(frame, time=time, by=by, values=values)
