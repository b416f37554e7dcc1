from datetime import timedelta

import pyarrow as pa
import pytest
from pyspark.errors import PySparkException, PythonException
from pyspark.sql import functions as sql

from oriel_spark import OrielError, hourly_average, native, rolling_median


@pytest.fixture
def readings(spark):
    return spark.range(3, numPartitions=1).selectExpr(
        "1 AS sensor", "timestamp_seconds(id) AS time", "id AS sequence", "double(id) AS value"
    )


def test_oriels_message_travels_from_an_executor_to_the_driver(readings):
    def average_backwards(rows):
        rows = rows.sort_by([("time", "descending")])
        return pa.table({"average": native.time_weighted_avg(rows["time"], rows["value"], range(1))})

    with pytest.raises(PythonException, match="OrielError: oriel: row 1 goes back in time"):
        readings.groupBy("sensor").applyInArrow(average_backwards, "average double").collect()


@pytest.mark.parametrize("width", [0, -3])
def test_a_bad_width_is_refused_before_the_job_runs(readings, width):
    with pytest.raises(OrielError, match=f"oriel: a frame must hold at least one row, not {width}"):
        rolling_median(readings, width)


def test_a_slice_must_have_a_length(readings):
    with pytest.raises(ValueError, match="a slice must be a positive"):
        rolling_median(readings, 3, timedelta(0))


def test_a_slice_must_not_cut_an_hour(readings):
    with pytest.raises(ValueError, match="a slice must be whole hours"):
        hourly_average(readings, timedelta(minutes=90))


def test_an_absent_column_is_named(readings):
    with pytest.raises(ValueError, match="needs a column 'sequence'"):
        hourly_average(readings.drop("sequence"))


def test_a_column_of_the_wrong_type_is_named(readings):
    with pytest.raises(TypeError, match="'time' must be a timestamp, not bigint"):
        hourly_average(readings.withColumn("time", sql.col("sequence")))


def test_a_null_time_stops_the_job(readings):
    with_null = readings.withColumn("time", sql.expr("if(sequence = 1, NULL, time)"))
    with pytest.raises(PySparkException, match="a reading has a null 'time'"):
        hourly_average(with_null).collect()


def test_a_tie_with_no_order_stops_the_job(readings):
    with pytest.raises(PythonException, match=r"sensor 1 has two readings at .* with sequence 0"):
        rolling_median(readings.union(readings), 3).collect()
