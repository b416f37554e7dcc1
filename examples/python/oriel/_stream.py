"""Windows over rows that are still coming."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from typing import Any

import numpy as np
import pyarrow as pa

from . import _columns, _native, _words
from ._columns import Frame
from ._native import Error, Kind
from ._query import Query, value_names
from ._words import Length, Statistics, Word


class Stream:
    """Takes tables of rows, and gives each result once it is final, in the columns of `oriel.run`.

    With no `lateness`, a row that goes back in time is an error. With one, rows that are no further behind
    are put in order, and later ones are dropped and counted. The results' keys and times have the types of
    the last table pushed, even an empty one; before any, they are text and have no zone. Keys that
    this type cannot hold come as text.

    `revise_for` keeps rows that are that much later still, and gives their windows again with a higher number
    in a last column, `revision`. With `unique`, a row replaces an earlier one with its key and time.
    """

    def __init__(
        self,
        window: Word,
        statistics: Statistics,
        *,
        time: str = "timestamp",
        by: str | None = None,
        values: str | Sequence[str] = "value",
        lateness: Length | None = None,
        revise_for: Length | None = None,
        unique: bool = False,
        min_rows: int | None = None,
        keep_empty: bool = False,
        max_gap: Length | None = None,
        zone: str | tzinfo | None = None,
    ) -> None:
        self._query = query = Query(
            window, statistics, min_rows=min_rows, keep_empty=keep_empty, max_gap=max_gap, zone=zone
        )
        if unique and lateness is None and revise_for is None:
            raise Error("oriel: unique needs a lateness or revise_for, within which a row can be replaced")
        self._time, self._by, self._values = time, by, value_names(values)
        self._revises = revise_for is not None
        self._headings = query._headings(time, by, values) + (["revision"] if self._revises else [])
        self._zone = query._zone.name if query._zone else None
        self._key_type = pa.large_string()
        self._native = _native.Stream(
            query._native,
            len(self._values),
            by is not None,
            _words.length(lateness),
            _words.length(revise_for),
            unique,
        )

    def push(self, frame: Frame) -> pa.Table:
        """Takes the rows in turn. If one is refused, none is taken."""
        table = _columns.table_of(frame)
        times = _columns.column(table, self._time)
        zone = self._query._zone_of(times, self._time)
        if self._query._zone is None and self._query._is_local_calendar(zone):
            raise Error(
                f"oriel: a stream's calendar is fixed before any row; give it zone={zone!r} or zone='UTC'"
            )
        rows = (
            _columns.nanoseconds(times, self._time)[0],
            [_columns.numbers(table, name) for name in self._values],
        )
        offsets, text, key_type = np.empty(0, np.int64), np.empty(0, np.uint8), self._key_type
        if self._by is not None:
            offsets, text, key_type = _columns.key_texts(_columns.column(table, self._by), self._by)
        parts = self._native.push(offsets, text, *rows)
        self._zone = self._zone if pa.types.is_null(times.type) else zone
        self._key_type = self._key_type if pa.types.is_null(key_type) else key_type
        return self._table(*parts)

    def advance_to(self, time: datetime | np.datetime64) -> pa.Table:
        """Promises that no earlier row will come, so that silence closes windows. A naive time is UTC."""
        if isinstance(time, datetime):
            count = pa.scalar(time, pa.timestamp("ns", "UTC")).value
        elif isinstance(time, np.datetime64):
            count = int(_columns.nanoseconds(pa.array(np.array([time])), "time")[0][0])
        else:
            raise TypeError(f"the time must be a datetime, not {type(time).__name__}")
        return self._table(*self._native.advance_to(count))

    def flush(self) -> pa.Table:
        """Promises that no row will come at all, and gives the windows that are still open."""
        return self._table(*self._native.flush())

    def save(self) -> bytes:
        """A checkpoint, which is that of the same query's stream in C++."""
        return self._native.save()

    def restore(self, saved: bytes) -> None:
        """Carries on as the saved stream would have. Bytes that are refused change nothing."""
        self._native.restore(bytes(memoryview(saved)))

    def migrate(self, saved: bytes) -> list[str]:
        """Restores a stream that had other statistics or another lateness.

        Gives the statistics that will be missing in the windows that had begun.
        """
        names = self._query.names
        return [
            names[place] for place in self._native.migrate(bytes(memoryview(saved))) if place < len(names)
        ]

    @property
    def counters(self) -> dict[str, int]:
        """What became of the rows so far, and how many windows were skipped in long silences."""
        return self._native.counters()

    def _table(self, keys: Any, places: Any, results: Any, revisions: Any) -> pa.Table:
        arrays = self._query._arrays(
            places if self._query._native.kind is Kind.window else places[:1], results, self._zone
        )
        if self._by is not None:
            arrays.insert(0, _columns.keys_array(self._key_type, *keys))
        if self._revises:
            arrays.append(_columns.array_of(pa.uint32(), revisions))
        return pa.Table.from_arrays(arrays, self._headings)
