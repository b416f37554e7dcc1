"""Turns Arrow's columns into the arrays that the native module takes, and its arrays back."""

from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ._native import Error, scale_times

_NANOSECONDS_IN = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


class Frame(Protocol):
    """A table of pandas, Polars, pyarrow, DuckDB or any other library that speaks Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


def table_of(frame: Frame) -> pa.Table:
    if isinstance(frame, pa.Table):
        return frame
    if not hasattr(frame, "__arrow_c_stream__"):
        raise TypeError(
            f"expected a table with __arrow_c_stream__, such as a DataFrame, not {type(frame).__name__}"
        )
    return pa.RecordBatchReader.from_stream(frame).read_all()


def column(table: pa.Table, name: str) -> pa.Array:
    places = table.schema.get_all_field_indices(name)
    if len(places) != 1:
        how_many = "more than one column" if places else "no column"
        raise Error(f"oriel: the table has {how_many} {name!r}; its columns are {table.column_names}")
    found = table.column(places[0])
    if found.num_chunks == 1:
        return found.chunk(0)
    # One `string` array holds only 2 GiB.
    return (
        found.cast(pa.large_string()) if found.nbytes >= 2**31 and pa.types.is_string(found.type) else found
    ).combine_chunks()


def numbers(table: pa.Table, name: str) -> NDArray[np.float64]:
    """Arrow's own memory, if it holds doubles and no nulls."""
    found = _plain(column(table, name))
    if found.type != pa.float64():
        kinds = (
            pa.types.is_integer,
            pa.types.is_floating,
            pa.types.is_decimal,
            pa.types.is_boolean,
            pa.types.is_null,
        )
        if not any(is_kind(found.type) for is_kind in kinds):
            raise TypeError(f"the values {name!r} must be numbers, not {found.type}")
        if pa.types.is_decimal(found.type):
            found = found.cast(pa.large_string())  # A direct cast may miss the nearest double.
        found = found.cast(pa.float64(), safe=False)
    return found.to_numpy(zero_copy_only=False) if found.null_count else _view(found, np.float64)


def nanoseconds(times: pa.Array, name: str, only_order: bool = False) -> tuple[NDArray[np.int64], bool]:
    """The times, and whether converting them showed that they are in order.

    If only their order matters, they are left in their own unit.
    """
    _require_no_null(times, name, "time")
    if not (
        pa.types.is_timestamp(times.type) or pa.types.is_date(times.type) or pa.types.is_null(times.type)
    ):
        raise TypeError(f"the times {name!r} must be timestamps, not {times.type}")
    if not pa.types.is_timestamp(times.type):
        times = times.cast(pa.timestamp("ms"))
    counts, unit = _view(times, np.int64), _NANOSECONDS_IN[times.type.unit]
    if unit == 1 or only_order or len(counts) == 0:
        return counts, False
    scaled = np.empty_like(counts)
    in_order = scale_times(counts, unit, scaled)
    ends = (counts[0], counts[-1]) if in_order else (counts.min(), counts.max())
    if not all(-(2**63) <= int(end) * unit < 2**63 for end in ends):
        raise Error(f"oriel: the times {name!r} must lie in the years 1678 to 2261")
    return scaled, in_order


def zone_of(times: pa.Array) -> str | None:
    return getattr(times.type, "tz", None)


def key_numbers(keys: pa.Array, name: str) -> tuple[NDArray[np.signedinteger[Any]], pa.Array | None]:
    """A number for each row's key, and the key that each number stands for unless that is itself."""
    _require_no_null(keys, name, "key")
    if keys.type in (pa.int32(), pa.int64()):
        return _view(keys, np.int32 if keys.type == pa.int32() else np.int64), None
    if pa.types.is_dictionary(keys.type):
        # A dictionary may hold a key twice, or a null.
        entries = _without_negative_zero(_without_views(keys.dictionary)).dictionary_encode()
        codes = entries.indices.take(keys.indices)
        _require_no_null(codes, name, "key")
        return _view(codes, np.int32), entries.dictionary
    encoded = _without_negative_zero(keys).dictionary_encode()
    return _view(encoded.indices, np.int32), encoded.dictionary


def is_text(keys: pa.Array) -> bool:
    return keys.type in (pa.string(), pa.large_string(), pa.string_view())


def key_texts(keys: pa.Array, name: str) -> tuple[NDArray[np.int64], NDArray[np.uint8], pa.DataType]:
    """The offsets and bytes of the keys as text, and the type that the text is to be read back as."""
    keys = _without_negative_zero(_plain(_without_views(keys)))
    _require_no_null(keys, name, "key")
    texts = keys.cast(pa.large_string())
    _, offsets, text = texts.buffers()
    bounds = (
        np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
        if len(texts)
        else np.zeros(1, np.int64)
    )
    return bounds, np.frombuffer(text or b"", np.uint8), keys.type


def array_of(kind: pa.DataType, values: NDArray[Any], nulls: NDArray[np.float64] | None = None) -> pa.Array:
    """It is null wherever `nulls` is NaN."""
    bits = None
    if nulls is not None and (missing := np.isnan(nulls)).any():
        bits = pa.py_buffer(~np.packbits(missing, bitorder="little"))
    return pa.Array.from_buffers(kind, len(values), [bits, pa.py_buffer(values)])


def keys_array(kind: pa.DataType, offsets: NDArray[np.int64], text: NDArray[np.uint8]) -> pa.Array:
    """They stay text if that type cannot hold them all, as when earlier tables had another."""
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    texts = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)
    try:
        keys = texts.cast(kind)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return texts
    return keys if keys.cast(pa.large_string()).equals(texts) else texts


def times_array(kind: pa.DataType, seconds: NDArray[np.float64], nanosecond: NDArray[np.float64]) -> pa.Array:
    """From the two results of a statistic that is a time."""
    within = np.nan_to_num(nanosecond)
    whole = np.rint(np.nan_to_num(seconds) - within / 1e9).astype(np.int64)
    return array_of(kind, whole * 10**9 + within.astype(np.int64), seconds)


def _view(array: pa.Array, kind: type[np.generic]) -> NDArray[Any]:
    if len(array) == 0:
        return np.empty(0, kind)
    found = np.frombuffer(array.buffers()[1], kind, len(array), array.offset * np.dtype(kind).itemsize)
    return found if found.flags.aligned else found.copy()


def _plain(array: pa.Array) -> pa.Array:
    if not pa.types.is_dictionary(array.type):
        return array
    return _without_views(array.dictionary).take(array.indices)


def _without_views(array: pa.Array) -> pa.Array:
    """Few of Arrow's functions take Polars' string views."""
    return array.cast(pa.large_string()) if pa.types.is_string_view(array.type) else array


def _without_negative_zero(keys: pa.Array) -> pa.Array:
    """Arrow tells keys apart by their bits."""
    return pc.add(keys, pa.scalar(0, keys.type)) if keys.type in (pa.float32(), pa.float64()) else keys


def _require_no_null(array: pa.Array, name: str, role: str) -> None:
    if array.null_count:
        row = pc.index(array.is_null(), True)
        raise Error(f"oriel: row {row} has a null {role} in {name!r}; drop such rows or fill them in")
