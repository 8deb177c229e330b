"""Watching real processes, through Linux's /proc."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

PURERT = [sys.executable, "-m", "purert"]
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="this looks into /proc")


def parent_of(pid):
    """None once a process has ended."""
    with suppress(OSError):
        state, parent, *_ = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return None if state == "Z" else int(parent)


def children_of(pid):
    return [int(p.name) for p in Path("/proc").glob("[0-9]*") if parent_of(p.name) == pid]


def eventually(condition):
    """The condition's first true value. The deadline only keeps a failure from hanging."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value
