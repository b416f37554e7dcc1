"""The centred rolling median of each sensor."""

from datetime import timedelta

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from . import native
from .context import Reach
from .readings import checked
from .slices import DEFAULT_SLICE, apply_to_slices


def rolling_median(readings: DataFrame, width: int, slice_length: timedelta = DEFAULT_SLICE) -> DataFrame:
    """Each reading, with the `median` of the `width` readings of its sensor around it."""
    # Lets oriel refuse a bad width before any task starts.
    native.centered_median(pa.array([], pa.float64()), width)

    def add_medians(rows: pa.Table, own: range) -> pa.Table:
        medians = native.centered_median(rows["value"], width)
        return rows.append_column("median", medians).slice(own.start, len(own))

    readings = checked(readings)
    schema = StructType([*readings.schema]).add("median", "double")
    return apply_to_slices(readings, add_medians, schema, length=slice_length, reach=Reach(rows=width // 2))
