import enum
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._zones import Zone

_Integers: TypeAlias = NDArray[np.int64]
_Numbers: TypeAlias = NDArray[np.float64]
_Parts: TypeAlias = tuple[Any, list[_Integers], list[_Numbers]]
_Given: TypeAlias = tuple[Any, list[_Integers], list[_Numbers], NDArray[np.uint32]]

class Error(ValueError): ...

def scale_times(counts: _Integers, unit: int, scaled: _Integers, /) -> bool: ...

class Kind(enum.Enum):
    frame = ...
    window = ...
    grid = ...

class Query:
    def __init__(
        self,
        window: str,
        statistics: str,
        min_rows: int | None,
        keep_empty: bool,
        max_gap: str | None,
        zone: Zone | None,
        /,
    ) -> None: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def reads_signal(self) -> bool: ...
    @property
    def reads_times(self) -> bool: ...
    @property
    def reach(self) -> tuple[int, int] | None: ...
    def rolling(self, values: _Numbers, series: int, /) -> list[_Numbers]: ...
    def run_sorted(self, times: _Integers, values: Sequence[_Numbers], /) -> _Parts: ...
    def run_keyed(
        self, keys: NDArray[np.signedinteger[Any]], times: _Integers, values: Sequence[_Numbers], /
    ) -> _Parts: ...
    def run_by_text(
        self,
        key_offsets: _Integers,
        key_text: NDArray[np.uint8],
        times: _Integers,
        values: Sequence[_Numbers],
        /,
    ) -> _Parts: ...

class Stream:
    def __init__(
        self,
        query: Query,
        columns: int,
        has_keys: bool,
        lateness: str | None,
        revise_for: str | None,
        unique: bool,
        /,
    ) -> None: ...
    def push(
        self,
        key_offsets: _Integers,
        key_text: NDArray[np.uint8],
        times: _Integers,
        values: Sequence[_Numbers],
        /,
    ) -> _Given: ...
    def advance_to(self, time: int, /) -> _Given: ...
    def flush(self) -> _Given: ...
    def save(self) -> bytes: ...
    def restore(self, saved: bytes, /) -> None: ...
    def migrate(self, saved: bytes, /) -> list[int]: ...
    def counters(self) -> dict[str, int]: ...
