"""Progress and warnings, on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


@contextmanager
def progress_bar(
    total: int | None, unit: str, label: str, quiet: bool
) -> Iterator[Callable[[int], object]]:
    tqdm.monitor_interval = 0  # its thread would make forking the workers unsafe
    hidden = quiet or not sys.stderr.isatty()
    with tqdm(total=total, unit=unit, desc=label, miniters=1, disable=hidden) as bar:
        yield bar.update


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        place, _, text = warning.partition(": ")
        print(f"{place}: warning: {text}", file=sys.stderr)
