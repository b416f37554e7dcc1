"""A window and its statistics, and the columns that they give."""

from collections.abc import Sequence
from datetime import tzinfo

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from . import _columns, _native, _words
from ._columns import Frame
from ._native import Error, Kind
from ._words import Length, Statistics, Word
from ._zones import Zone, is_utc


class Query:
    """A frame, window or grid and its statistics, checked once. It never changes, so threads may share one.

    `min_rows` leaves out windows with fewer rows, and `keep_empty` reports those with none. `max_gap` is the
    longest gap that an interpolation may cross. `zone` is that of a calendar and of the results' times; by
    default it is the time column's own.
    """

    def __init__(
        self,
        window: Word,
        statistics: Statistics,
        *,
        min_rows: int | None = None,
        keep_empty: bool = False,
        max_gap: Length | None = None,
        zone: str | tzinfo | None = None,
    ) -> None:
        if min_rows is not None and min_rows < 0:
            raise Error(f"oriel: min_rows must be at least 0, not {min_rows}")
        self.names = _words.statistics(statistics)
        """The statistics, as they were written."""
        # A double holds a time only to a microsecond, so the nanosecond is asked for as well.
        self._times = [name for name in self.names if name.startswith("time_of_") and "part" not in name]
        asked = self.names + [f"{name}:part=nanosecond" for name in self._times]
        self._words = _words.window(window), ",".join(asked), min_rows, keep_empty, _words.length(max_gap)
        self._zone = None if zone is None else Zone(zone)
        self._native = self._native_in(self._zone)

    @property
    def kind(self) -> str:
        """ "frame" gives a result for each row, "window" for each window, and "grid" for each point."""
        return self._native.kind.name

    @property
    def reads_signal(self) -> bool:
        """Whether a statistic also reads the nearest values outside its window."""
        return self._native.reads_signal

    @property
    def reach(self) -> tuple[int, int] | None:
        """The nanoseconds, and then the rows, that a slice must borrow; None if there is no bound."""
        return self._native.reach

    def result_names(self, values: str | Sequence[str]) -> list[str]:
        """The columns of results for these columns of values: `avg` for one, and `flow_avg` for several."""
        names = value_names(values)
        return (
            self.names if len(names) == 1 else [f"{value}_{name}" for value in names for name in self.names]
        )

    def run(
        self,
        frame: Frame,
        *,
        time: str = "timestamp",
        by: str | None = None,
        values: str | Sequence[str] = "value",
    ) -> pa.Table:
        """The same as `oriel.run`."""
        headings = self._headings(time, by, values)
        table = _columns.table_of(frame)
        times = _columns.column(table, time)
        zone = self._zone_of(times, time)
        native = (
            self._native
            if self._zone or not self._is_local_calendar(zone)
            else self._native_in(Zone(zone or ""))
        )
        counts, in_order = _columns.nanoseconds(times, time, only_order=not native.reads_times)
        rows = counts, [_columns.numbers(table, name) for name in value_names(values)]
        keys = []
        if by is None and (in_order or (counts[:-1] <= counts[1:]).all()):
            _, places, results = native.run_sorted(*rows)
        elif by is None:  # they are put in order as the rows of one key
            _, places, results = native.run_keyed(np.zeros(len(counts), np.int32), *rows)
        else:
            own_keys = _columns.column(table, by)
            found, places, results = _run_by(native, own_keys, by, *rows)
            keys = [found if places else own_keys]
        own_times = [] if places else [times]
        return pa.Table.from_arrays(keys + own_times + self._arrays(places, results, zone), headings)

    def _native_in(self, zone: Zone | None) -> _native.Query:
        return _native.Query(*self._words, None if zone is None or is_utc(zone.name) else zone)

    def _is_local_calendar(self, zone: str | None) -> bool:
        return not is_utc(zone) and self._words[0].lstrip().startswith("calendar")

    def _zone_of(self, times: pa.Array, name: str) -> str | None:
        """That of the results."""
        own = _columns.zone_of(times)
        if self._zone is None:
            return own
        if own is None and len(times) and not is_utc(self._zone.name):
            raise Error(
                f"oriel: the times {name!r} have no zone, so they may be in UTC or in "
                f"{self._zone.name}; give the column one"
            )
        return self._zone.name

    def _headings(self, time: str, by: str | None, values: str | Sequence[str]) -> list[str]:
        places = ["start", "end"] if self._native.kind is Kind.window else [time]
        headings = ([] if by is None else [by]) + places + self.result_names(values)
        if len(set(headings)) < len(headings):
            raise Error(f"oriel: each column of the result needs its own name, but they would be {headings}")
        return headings

    def _arrays(
        self, places: list[NDArray[np.int64]], results: list[NDArray[np.float64]], zone: str | None
    ) -> list[pa.Array]:
        kind = pa.timestamp("ns", zone)
        arrays = [_columns.array_of(kind, times) for times in places]
        width = len(self.names) + len(self._times)
        for first in range(0, len(results), width):
            nanoseconds = dict(zip(self._times, results[first + len(self.names) :], strict=False))
            for name, found in zip(self.names, results[first:], strict=False):
                is_time = name in nanoseconds
                arrays.append(
                    _columns.times_array(kind, found, nanoseconds[name])
                    if is_time
                    else _columns.array_of(pa.float64(), found, nulls=found)
                )
        return arrays


def _run_by(
    native: _native.Query,
    keys: pa.Array,
    name: str,
    times: NDArray[np.int64],
    values: list[NDArray[np.float64]],
) -> tuple[pa.Array, list[NDArray[np.int64]], list[NDArray[np.float64]]]:
    if _columns.is_text(keys):
        offsets, text, kind = _columns.key_texts(keys, name)
        found, places, results = native.run_by_text(offsets, text, times, values)
        return _columns.keys_array(kind, *found), places, results
    numbers, named = _columns.key_numbers(keys, name)
    found, places, results = native.run_keyed(numbers, times, values)
    found = _columns.array_of(pa.from_numpy_dtype(found.dtype), found)
    return found if named is None else named.take(found), places, results


def value_names(values: str | Sequence[str]) -> list[str]:
    if not len(values):
        raise Error("oriel: values must name at least one column")
    return [values] if isinstance(values, str) else list(values)
