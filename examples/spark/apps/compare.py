"""Compares two results, whatever the order of their rows."""

import numpy as np
import pyarrow as pa

# The last bits of a floating-point sum may depend on where the window lies in the input.
ROUNDING = 1e-12


class MismatchError(Exception):
    """Two results that should agree do not."""


def require_same(actual: pa.Table, expected: pa.Table, result: str, tolerance: float = 0) -> None:
    """Every column must be equal; `result` may be off by a relative `tolerance`."""
    if len(actual) != len(expected):
        raise MismatchError(f"{result}: {len(actual)} rows, but {len(expected)} were expected")
    order = [(name, "ascending") for name in expected.column_names if name != result]
    actual, expected = actual.sort_by(order), expected.sort_by(order)
    for name in expected.column_names:
        left, right = actual[name].to_numpy(), expected[name].to_numpy()
        if pa.types.is_floating(expected[name].type):
            allowed = tolerance if name == result else 0
            same = np.isclose(left, right, rtol=allowed, atol=0, equal_nan=True)
        else:
            same = left == right
        same &= actual[name].is_null().to_numpy() == expected[name].is_null().to_numpy()
        if not same.all():
            row = int(same.argmin())
            raise MismatchError(
                f"'{name}' differs in {np.count_nonzero(~same)} rows, first "
                f"{actual.slice(row, 1).to_pylist()[0]} where "
                f"{expected.slice(row, 1).to_pylist()[0]} was expected"
            )
