"""Generates readings with what makes cutting hard: ties, missing values and long silences."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

SMALL_SENSORS = 50

_SECOND = 1_000_000
_DAY = 86_400 * _SECOND
_START = np.datetime64("2024-01-01", "us").astype(np.int64)


def generate(rows: int) -> pa.Table:
    """Sensor 0 has half of the rows; sensors 1 to SMALL_SENSORS share the rest evenly."""
    random = np.random.default_rng(seed=1)
    small = rows // 2 // SMALL_SENSORS
    sizes = [rows - small * SMALL_SENSORS] + [small] * SMALL_SENSORS
    return pa.concat_tables(_sensor(key, size, random) for key, size in enumerate(sizes))


def write_in_files(readings: pa.Table, folder: Path, files: int = 8) -> None:
    """Interleaves the sensors in time order, as a collector would write them."""
    folder.mkdir()
    ordered = readings.sort_by("time")
    size = -(-len(ordered) // files)
    for part in range(files):
        pq.write_table(ordered.slice(part * size, size), folder / f"part-{part}.parquet")


def _sensor(key: int, rows: int, random: np.random.Generator) -> pa.Table:
    steps = random.integers(0, 5, rows) * _SECOND  # one in five ties with the row before
    steps[random.integers(0, rows, 3)] = random.integers(_DAY, 30 * _DAY, 3)
    values = 20 + np.cumsum(random.normal(0, 0.01, rows)) + random.normal(0, 1, rows)
    missing = random.random(rows) < 0.01
    outage = random.integers(0, rows)
    missing[outage : outage + rows // 100] = True
    return pa.table(
        {
            "sensor": np.full(rows, key),
            "time": pa.array(_START + np.cumsum(steps), pa.timestamp("us", "UTC")),
            "sequence": np.arange(rows),
            "value": pa.array(values, mask=missing),
        }
    )
