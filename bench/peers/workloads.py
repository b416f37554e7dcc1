"""How each peer computes what the benchmark of the same name does."""

import subprocess
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bottleneck
import numbagg
import numpy as np
import pandas as pd
import polars as pl
import scipy.ndimage

SECOND = 10**9
MINUTE = 60 * SECOND
TURNS = 5

# Gives the best of several turns, in seconds.
Timer = Callable[[], float]


def timers(**calls: Callable[[], object]) -> dict[str, Timer]:
    def best(call: Callable[[], object]) -> float:
        return min(timeit.repeat(call, number=1, repeat=TURNS))

    return {name: partial(best, call) for name, call in calls.items()}


class Peers:
    """The columns that `oriel_bench --write_input` saved, in each library's own form."""

    def __init__(self, file: Path) -> None:
        keys, self.times, bits = np.fromfile(file, np.int64).reshape(3, -1)
        self.values = bits.view(np.float64)
        self.file = file
        stamps = self.times.view("datetime64[ns]")
        self.table = pl.DataFrame({"key": keys, "time": stamps, "value": self.values}).set_sorted("time")
        self.indexed = pd.Series(self.values, stamps)

    def of(self, benchmark: str) -> dict[str, Timer]:
        name, *width = benchmark.split("/")
        return getattr(self, name)(*map(int, width))

    def median(self, width: int) -> dict[str, Timer]:
        return timers(
            Bottleneck=partial(bottleneck.move_median, self.values, width),
            Polars=partial(self.table["value"].rolling_median, width),
            SciPy=partial(scipy.ndimage.median_filter, self.values, width),
        )

    def p95(self, width: int) -> dict[str, Timer]:
        return timers(
            Polars=partial(self.table["value"].rolling_quantile, 0.95, "linear", width),
            SciPy=partial(scipy.ndimage.percentile_filter, self.values, 95, width),
        )

    def avg(self, width: int) -> dict[str, Timer]:
        return self._in_r("frollmean", width) | timers(
            Bottleneck=partial(bottleneck.move_mean, self.values, width),
            numbagg=partial(numbagg.move_mean, self.values, window=width),
            Polars=partial(self.table["value"].rolling_mean, width),
        )

    def maximum(self, width: int) -> dict[str, Timer]:
        return self._in_r("frollmax", width) | timers(
            Bottleneck=partial(bottleneck.move_max, self.values, width),
            Polars=partial(self.table["value"].rolling_max, width),
        )

    def stddev(self, width: int) -> dict[str, Timer]:
        return timers(
            Bottleneck=partial(bottleneck.move_std, self.values, width, ddof=1),
            numbagg=partial(numbagg.move_std, self.values, window=width),
            Polars=partial(self.table["value"].rolling_std, width),
        )

    def range_avg(self) -> dict[str, Timer]:
        by_time = pl.col("value").rolling_mean_by("time", "5m")
        return timers(Polars=partial(self.table.select, by_time), pandas=self.indexed.rolling("5min").mean)

    def range_median(self) -> dict[str, Timer]:
        by_time = pl.col("value").rolling_median_by("time", "5m")
        return timers(Polars=partial(self.table.select, by_time), pandas=self.indexed.rolling("5min").median)

    def partitioned_median(self) -> dict[str, Timer]:
        per_key = pl.col("value").rolling_median(11, center=True).over("key")
        return timers(Polars=partial(self.table.select, per_key))

    def tumbling_avg(self) -> dict[str, Timer]:
        return self._each_minute("1m", pl.mean("value")) | timers(
            pandas=lambda: self.indexed.resample("1min").mean()
        )

    def tumbling_median(self) -> dict[str, Timer]:
        return self._each_minute("1m", pl.median("value")) | timers(
            pandas=lambda: self.indexed.resample("1min").median()
        )

    def hopping_avg(self) -> dict[str, Timer]:
        return self._each_minute("30m", pl.mean("value"))

    def session_maximum(self) -> dict[str, Timer]:
        def maxima() -> Any:
            (breaks,) = np.nonzero(self.times[1:] - self.times[:-1] > 4 * SECOND)
            return np.maximum.reduceat(self.values, np.insert(breaks + 1, 0, 0))

        return timers(NumPy=maxima)

    def time_weighted_avg(self) -> dict[str, Timer]:
        def averages() -> Any:
            # Under fill-forward, the running area is a straight line from one sample to the next.
            elapsed = self.times - self.times[0]
            running = np.cumulative_sum(np.diff(elapsed) * self.values[:-1], include_initial=True)
            return np.diff(np.interp(self._grid(MINUTE), elapsed, running)) / MINUTE

        return timers(NumPy=averages)

    def resample_linear(self) -> dict[str, Timer]:
        return timers(NumPy=lambda: np.interp(self._grid(SECOND), self.times - self.times[0], self.values))

    def _grid(self, step: int) -> Any:
        """The multiples of `step` among the times, measured from the first time."""
        return np.arange(-self.times[0] % step, self.times[-1] - self.times[0], step)

    def _each_minute(self, period: str, result: Any) -> dict[str, Timer]:
        return timers(
            Polars=lambda: self.table.group_by_dynamic("time", every="1m", period=period).agg(result)
        )

    def _in_r(self, function: str, width: int) -> dict[str, Timer]:
        program = f"""
            values <- tail(readBin(commandArgs(TRUE), "double", {3 * len(self.values)}), {len(self.values)})
            turn <- function(number) {{
              gc()
              started <- Sys.time()
              data.table::{function}(values, {width})
              difftime(Sys.time(), started, units = "secs")
            }}
            cat(min(sapply(0:{TURNS}, turn)))"""
        command = ["Rscript", "-", str(self.file)]
        return {"data.table": lambda: float(subprocess.check_output(command, input=program, text=True))}
