"""Sensors that are awkward to cut. They share one job, since starting a job is what takes time."""

import math
from datetime import timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import one_process
from compare import ROUNDING, require_same
from oriel_spark import hourly_average, rolling_median
from oriel_spark.hourly import HOUR

SLICE = timedelta(hours=2)
random = np.random.default_rng(1)


def noisy(hours, null_share=0.0):
    return [(hour, None if random.random() < null_share else 1 + random.random()) for hour in hours]


# Each sensor's (hours since 1970, value), in order. Slices are cut at the even hours.
SENSORS = {
    "one reading": [(0.5, 7)],
    "dense": noisy(np.arange(0, 6, 0.004), null_share=0.1),
    "one reading a slice": noisy(range(1, 60, 2)),
    "on and beside the cuts": noisy(cut + tick / HOUR for cut in (2, 4, 8) for tick in (-1, 0, 1)),
    "ties at the cuts": noisy(np.repeat([2 - 1 / HOUR, 2, 4, 10], 15)),
    "ties across empty slices": [(0, 99), (0, 0), (8, 8), (8, 20), (9, 20)],
    "neighbours years away": noisy([-20_000.5, 0.5, 1.5, 20_000.5]),
    "slices of nulls": [(0, 0), *[(hour, None) for hour in range(1, 20)], (20, 20)],
    "slices of NaNs": [(0, 0), *[(hour, math.nan) for hour in range(1, 20)], (20, 20)],
    "nulls at both ends": [(-5, None), (0.5, 3), (5, None)],
    "no value at all": [(0, None), (7, None)],
    "before 1970": noisy(np.arange(-7, 3, 0.3)),
    **{
        f"random {number}": noisy(np.sort(random.integers(-60, 60, 50)) / 2, number / 10)
        for number in range(10)
    },
}


@pytest.fixture(scope="module")
def readings():
    rows = [
        {"sensor": sensor, "time": round(hour * HOUR), "sequence": sequence, "value": value}
        for sensor, samples in SENSORS.items()
        for sequence, (hour, value) in enumerate(samples)
    ]
    schema = pa.schema(
        {
            "sensor": pa.string(),
            "time": pa.timestamp("us", "UTC"),
            "sequence": pa.int64(),
            "value": pa.float64(),
        }
    )
    return pa.Table.from_pylist(rows, schema).take(random.permutation(len(rows)))


@pytest.fixture(scope="module")
def averages(spark, readings):
    return hourly_average(spark.createDataFrame(readings), SLICE).toArrow()


@pytest.mark.parametrize("width", [1, 4, 21])
def test_medians_equal_one_process(spark, readings, width):
    medians = rolling_median(spark.createDataFrame(readings), width, SLICE).toArrow()
    require_same(medians, one_process.medians(readings, width), "median")


def test_a_bucket_may_come_in_many_packs(spark, readings):
    batch_rows = "spark.sql.execution.arrow.maxRecordsPerBatch"
    spark.conf.set(batch_rows, 7)
    try:
        medians = rolling_median(spark.createDataFrame(readings).coalesce(2), 5, SLICE).toArrow()
    finally:
        spark.conf.unset(batch_rows)
    require_same(medians, one_process.medians(readings, 5), "median")


def test_averages_equal_one_process(averages, readings):
    require_same(averages, one_process.hourly_averages(readings), "average", ROUNDING)


@pytest.mark.parametrize(
    ("sensor", "expected"),
    [
        ("one reading", [7]),
        ("ties across empty slices", [*np.arange(0.5, 8), 20, 20]),
        ("slices of nulls", [*np.arange(0.5, 20), 20]),
        ("slices of NaNs", [*np.arange(0.5, 20), 20]),
        ("nulls at both ends", [None] * 5 + [3] * 6),
        ("no value at all", [None] * 8),
    ],
)
def test_averages_equal_the_area_under_the_line(averages, sensor, expected):
    hours = averages.filter(pc.field("sensor") == sensor).sort_by("hour")
    assert hours["average"].to_pylist() == pytest.approx(expected)


def test_no_readings_give_no_results(spark, readings):
    nothing = spark.createDataFrame(readings).limit(0)
    assert rolling_median(nothing, 3).count() == 0
    assert hourly_average(nothing).count() == 0
