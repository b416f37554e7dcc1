"""Runs one job, Parquet in and out. Give this file to spark-submit."""

import argparse
from collections.abc import Sequence
from datetime import timedelta

from pyspark.sql import DataFrame, SparkSession

from oriel_spark import hourly_average, rolling_median
from oriel_spark.slices import DEFAULT_SLICE


def write_parquet(results: DataFrame, path: str) -> None:
    # Spark's default, INT96, is deprecated in Parquet.
    results.sparkSession.conf.set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
    results.write.parquet(path)


def parse(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["median", "hourly"])
    parser.add_argument("input", help="Parquet with the columns sensor, time, sequence and value")
    parser.add_argument("output", help="a folder that does not exist yet")
    parser.add_argument(
        "--width", type=int, default=101, help="rows in the median's frame (default: %(default)s)"
    )
    parser.add_argument(
        "--slice-hours",
        type=int,
        default=DEFAULT_SLICE // timedelta(hours=1),
        help="how much of one sensor a task holds at once (default: %(default)s)",
    )
    return parser.parse_args(arguments)


def run(spark: SparkSession, options: argparse.Namespace) -> None:
    readings = spark.read.parquet(options.input)
    slice_length = timedelta(hours=options.slice_hours)
    if options.job == "median":
        write_parquet(rolling_median(readings, options.width, slice_length), options.output)
    else:
        write_parquet(hourly_average(readings, slice_length), options.output)


def main() -> None:
    options = parse()
    with SparkSession.builder.getOrCreate() as spark:
        run(spark, options)


if __name__ == "__main__":
    main()
