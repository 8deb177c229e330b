"""Clocks, and the rows of the table."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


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


def cost_of(command: Sequence[str | Path], folder: Path, status: int = 0) -> Cost:
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet)
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode != status:
        raise RuntimeError(f"{command} ended with {process.returncode}")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit
    )


def purert_cost(folder: Path, *arguments: str | Path, status: int = 0) -> Cost:
    return cost_of([sys.executable, "-m", "purert", *arguments], folder, status)
