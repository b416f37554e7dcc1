"""Cuts each sensor into time slices, so that no executor has to hold a whole sensor."""

from collections.abc import Callable
from datetime import timedelta

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.types import StructType

from .context import Reach, plan_context
from .readings import in_time_order

MICROSECOND = timedelta(microseconds=1)
DEFAULT_SLICE = timedelta(days=7)

# More buckets make the borrowed context tighter, and the table of counts longer.
_BUCKETS_PER_SLICE = 100


def apply_to_slices(
    readings: DataFrame,
    compute: Callable[[pa.Table, range], pa.Table],
    schema: StructType,
    *,
    length: timedelta,
    reach: Reach,
) -> DataFrame:
    """Calls `compute(rows, own)` for each slice of each sensor that has a row.

    `rows` is in time order and includes at least `reach` on each side; `own` indexes the rows that
    belong to the slice itself.
    """
    if length <= timedelta(0) or length % timedelta(seconds=1):
        raise ValueError(f"a slice must be a positive whole number of seconds, not {length}")
    span = length // MICROSECOND

    def compute_slice(rows: pa.Table) -> pa.Table:
        start = rows["slice"][0].as_py()
        rows = in_time_order(_in_utc(rows.drop_columns("slice")))
        times = rows["time"].to_numpy().view(np.int64)
        return compute(rows, range(*np.searchsorted(times, [start, start + span])))

    own = readings.withColumn("slice", _floor_time(span))
    with_context = own.unionByName(_context(readings, span, reach))
    return with_context.groupBy("sensor", "slice").applyInArrow(compute_slice, schema)


def _context(readings: DataFrame, span: int, reach: Reach) -> DataFrame:
    """A copy of each row for every other slice that needs it."""

    def plan_sensor(counts: pa.Table) -> pa.Table:
        return plan_context(counts, reach)

    bucketed = readings.withColumn("bucket", _floor_time(span // _BUCKETS_PER_SLICE))
    counts = (
        bucketed.groupBy("sensor", "bucket")
        .agg(
            sql.count("*").alias("rows"),
            sql.count_if(sql.col("value").isNotNull() & ~sql.isnan("value")).alias("values"),
        )
        .withColumn("slice", _floor(sql.col("bucket"), span))
    )
    plan = counts.groupBy("sensor").applyInArrow(
        plan_sensor, counts.select("sensor", "bucket", "slice").schema
    )
    return bucketed.join(sql.broadcast(plan), ["sensor", "bucket"]).drop("bucket")


def _in_utc(rows: pa.Table) -> pa.Table:
    # Spark labels timestamps with the session's zone, but accepts only UTC back.
    times = rows["time"].cast(pa.timestamp("us", "UTC"))
    return rows.set_column(rows.schema.get_field_index("time"), "time", times)


def _floor_time(step: int) -> Column:
    return _floor(sql.unix_micros("time"), step)


def _floor(microseconds: Column, step: int) -> Column:
    # pmod, unlike %, also rounds down before 1970.
    return microseconds - sql.pmod(microseconds, sql.lit(step))
