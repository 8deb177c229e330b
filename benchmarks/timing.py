"""Clocks, and the rows of the table."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from purert.system.pool import spread, usable_cores


class Row(NamedTuple):
    measure: str
    value: float
    goal: str  # such as ">= 5", or empty
    detail: str

    @property
    def met(self) -> bool:
        if not self.goal:
            return True
        sign, bound = self.goal.split()
        return self.value >= float(bound) if sign == ">=" else self.value <= float(bound)


def best_of(repeats: int, *jobs: Callable[[], object]) -> list[float]:
    """Each job's least time. They take turns, so that a busy moment slows them all alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for number, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[number] = min(best[number], time.perf_counter() - start)
    return best


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the peak of the largest process


# A child's peak memory starts from its parent's, so a small process stands between.
_METER = """
import resource, subprocess, sys, time
start, quiet = time.perf_counter(), subprocess.DEVNULL
status = subprocess.run(sys.argv[1:], stdin=quiet, stdout=quiet, stderr=quiet).returncode
assert status in (0, 1), status  # 1 is a picture or a program that fails
used = resource.getrusage(resource.RUSAGE_CHILDREN)
unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / unit)
"""


def cost_of(command: Sequence[str | Path], folder: Path) -> Cost:
    figures = subprocess.check_output([sys.executable, "-S", "-c", _METER, *command], cwd=folder)
    return Cost(*map(float, figures.split()))


def purert_cost(folder: Path, *arguments: str | Path) -> Cost:
    return cost_of([sys.executable, "-m", "purert", *arguments], folder)


def each(task: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    """The task's results, from all the cores."""
    results = dict(spread(lambda: task, items, usable_cores(), "fork"))
    return [results[position] for position in range(len(items))]


def seconds(first: float, second: float) -> str:
    return f"{first:.3g} and {second:.3g} s"
