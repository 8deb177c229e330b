"""A pool of worker processes that cannot hang and leaves nothing behind.

The standard pools share one result queue, and wait for ever on a worker that is killed while it
writes to it. Here each worker has a pipe of its own, so its death is an end of file.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

from purert.errors import PurertError
from purert.limits import MAX_JOBS
from purert.system import ENDING_SIGNALS

Item = TypeVar("Item")
Result = TypeVar("Result")
Starter = Callable[[], Callable[[Item], Result]]  # called once in each worker, to make its task

Progress = Callable[[int], object]  # told of each batch of steps as it is finished

WINDOWS_MOST_WORKERS = 61
_NO_START = (
    "a worker process could not start; a script that renders with several jobs must do so under "
    "`if __name__ == '__main__':`, or pass jobs=1"
)
_DIED = "a worker process died (killed, or out of memory?), so the picture was not finished"


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return most_workers(min(cores or 1, cpu_quota() or MAX_JOBS))


def cpu_quota(
    groups: Path = Path("/sys/fs/cgroup"), own: Path = Path("/proc/self/cgroup")
) -> int | None:
    """The cores' worth of time that a container allows, rounded up. None if it sets no limit."""

    def words(*paths: Path) -> list[str]:
        with suppress(OSError):
            return " ".join(path.read_text() for path in paths).split()
        return []

    # The limit may be set on this process's group, or on any group above it.
    names = [Path(line.split(":", 2)[-1].lstrip("/")) for line in words(own)]
    quotas = []
    for group in {Path(), *names, *(above for name in names for above in name.parents)}:
        old = groups / "cpu" / group
        for found in (
            words(groups / group / "cpu.max"),
            words(old / "cpu.cfs_quota_us", old / "cpu.cfs_period_us"),
        ):
            if len(found) == 2 and all(word.isdigit() and int(word) for word in found):
                quotas.append(-(-int(found[0]) // int(found[1])))
    return min(quotas, default=None)


def most_workers(wanted: int) -> int:
    return min(wanted, WINDOWS_MOST_WORKERS) if sys.platform == "win32" else wanted


def spread(
    start: Starter[Item, Result], items: Sequence[Item], jobs: int, method: str | None = None
) -> Generator[tuple[int, Result], None, None]:
    """Each item's position and result, as they are finished. Closing it ends the workers."""
    jobs = min(most_workers(jobs), len(items))
    if jobs <= 1:
        yield from enumerate(map(start(), items))
        return
    with _workers(start, items, jobs, method) as pipes:
        waiting = iter(range(len(items)))
        with _death_reported():
            # Each worker is kept one item ahead, so that it never waits for this process.
            for pipe, position in zip(pipes * 2, waiting, strict=False):
                pipe.send(position)
        left = len(items)
        while left:
            ready = wait(pipes)
            for pipe in (pipe for pipe in pipes if pipe in ready):
                with _death_reported():
                    position, result = pipe.recv()
                    if (following := next(waiting, None)) is not None:
                        pipe.send(following)
                if isinstance(result, Exception):
                    raise result
                left -= 1
                yield position, result


@contextmanager
def _death_reported() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise PurertError(_DIED) from None


@contextmanager
def _workers(
    start: Starter[Item, Result], items: Sequence[Item], jobs: int, method: str | None
) -> Iterator[list[Connection]]:
    context: Any = multiprocessing.get_context(method)
    # A forked worker inherits the work for nothing. Any other gets it through its pipe, not as an
    # argument, because writing a large argument to a worker that failed to start blocks for ever.
    forked = context.get_start_method() == "fork"
    processes, pipes = [], []
    try:
        try:
            with _signals_held(forked):
                for _ in range(jobs):
                    ours, theirs = context.Pipe()
                    pipes.append(ours)
                    work = (start, items) if forked else None
                    process = context.Process(target=_serve, args=(theirs, work), daemon=True)
                    process.start()
                    processes.append(process)
                    theirs.close()
            for pipe in pipes:
                pipe.recv()
                if not forked:
                    pipe.send((start, items))
        except (EOFError, ConnectionError):
            raise PurertError(_DIED if forked else _NO_START) from None
        yield pipes
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()
        for pipe in pipes:
            pipe.close()


@contextmanager
def _signals_held(forked: bool) -> Iterator[None]:
    """Workers inherit this mask, so a signal while one starts prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    if not forked:
        resource_tracker.ensure_running()  # it would otherwise start later, and lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, *ENDING_SIGNALS})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, work: tuple[Starter[Any, Any], Sequence[Any]] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in ENDING_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING_SIGNALS)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        pipe.send("ready")
        start, items = work or pipe.recv()
        task = start()
        while True:
            position = pipe.recv()
            try:
                result = task(items[position])
            except Exception as error:  # the parent raises it
                result = error
            pipe.send((position, result))
    except (EOFError, OSError):
        return


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def no_progress(steps: int) -> None:
    """Take no notice."""


def gathered(
    start: Starter[Item, Result],
    items: Sequence[Item],
    jobs: int | None,
    finished: Callable[[Item], object] = bool,
    method: str | None = None,
) -> list[Result]:
    """The results in order, by default from every usable core. `finished` hears of each item."""
    results = {}
    with closing(spread(start, items, jobs or usable_cores(), method)) as arriving:
        for position, result in arriving:
            results[position] = result
            finished(items[position])
    return [results[position] for position in range(len(items))]


def each(task: Callable[[Item], Result], items: Sequence[Item], jobs: int) -> list[Result]:
    """The task's results, in order."""
    return gathered(partial(_as_it_is, task), items, jobs)


def _as_it_is(task: Callable[[Item], Result]) -> Callable[[Item], Result]:
    return task
