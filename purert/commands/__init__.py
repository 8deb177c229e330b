"""The command line: pick the command, and turn whatever stops it into a message and a status."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

COMMANDS = ("render", "view", "check", "explain", "test", "fuzz", "shrink")

DONE, WRONG, COULD_NOT, INTERRUPTED = 0, 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in COMMANDS else "render"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Scenes hold no cycles, and searching a large one for them takes a third of the loading time.
    gc.set_threshold(200_000, 50, 100)
    before = signal.signal(signal.SIGTERM, _terminated)
    try:
        return _run(name, words)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, before)


def _run(name: str, words: list[str]) -> int:
    from purert.errors import PurertError

    command = import_module(f"purert.commands.{name}")
    try:
        status: int = command.run(command.parser().parse_intermixed_args(words))
        sys.stdout.flush()
        return status
    except PurertError as error:
        print(error, file=sys.stderr)
    except MemoryError:
        print("purert: out of memory", file=sys.stderr)
    except OSError as error:
        print(f"purert: {error.filename or 'cannot go on'}: {error.strerror}", file=sys.stderr)
        _drop_unwritten_output()
    return COULD_NOT


def _drop_unwritten_output() -> None:
    """Python would try a closed pipe or a full disk once more as it exits, with a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _terminated(number: int, frame: object) -> NoReturn:
    """Unwind, so that workers and scratch files are cleared away."""
    raise SystemExit(128 + number)
