import math

import pyarrow as pa
import pytest

from compare import ROUNDING, MismatchError, require_same


def result(keys, numbers):
    return pa.table({"key": keys, "result": pa.array(numbers, pa.float64())})


EXPECTED = result([1, 2], [1, None])


@pytest.mark.parametrize(
    "actual",
    [
        result([1], [1]),
        result([1, 3], [1, None]),
        result([1, 2], [1, 0]),
        result([1, 2], [1, math.nan]),
        result([1, 2], [1 + 1e-9, None]),
    ],
)
def test_any_difference_is_reported(actual):
    with pytest.raises(MismatchError):
        require_same(actual, EXPECTED, "result", ROUNDING)


def test_the_last_bit_counts_unless_there_is_a_tolerance():
    actual = result([2, 1], [None, math.nextafter(1, 2)])
    require_same(actual, EXPECTED, "result", ROUNDING)
    with pytest.raises(MismatchError, match="'result' differs in 1 rows"):
        require_same(actual, EXPECTED, "result")
