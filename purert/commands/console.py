"""Progress and warnings, on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from purert.commands import say
from purert.reports.words import printable


@contextmanager
def progress_bar(
    total: int | None, unit: str, label: str, quiet: bool
) -> Iterator[Callable[[int], object]]:
    if quiet or not sys.stderr.isatty():
        yield lambda done: None
        return
    from tqdm import tqdm  # only now, as it is a quarter of the time that starting takes

    tqdm.monitor_interval = 0  # its thread would make forking the workers unsafe
    with tqdm(total=total, unit=unit, desc=printable(label), miniters=1) as bar:
        yield bar.update


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        place, _, text = warning.partition(": ")
        say(f"{place}: warning: {text}")
