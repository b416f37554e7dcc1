"""Times a job on a cluster that runs on this machine."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Cost:
    """Microseconds a row. Processor time is the steadier figure on a busy machine."""

    elapsed: float
    processor: float


def cluster_processes() -> list[psutil.Process]:
    """spark-submit's JVM and all that it started: this driver, the executors and their workers."""
    submit = psutil.Process().parent()
    if submit is None or "org.apache.spark.deploy.SparkSubmit" not in submit.cmdline():
        raise RuntimeError("this program must be started by spark-submit; use run.sh")
    return [submit, *submit.children(recursive=True)]


def measure(job: Callable[[], None], rows: int) -> Cost:
    used_before, start = _processor_seconds(), time.perf_counter()
    job()
    elapsed = time.perf_counter() - start
    used = sum(now - used_before.get(pid, 0) for pid, now in _processor_seconds().items())
    return Cost(elapsed * 1e6 / rows, used * 1e6 / rows)


def _processor_seconds() -> dict[int, float]:
    seconds = {}
    for process in cluster_processes():
        with contextlib.suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            seconds[process.pid] = times.user + times.system
    return seconds
