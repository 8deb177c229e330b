"""The command line: pick the command, and turn whatever stops it into a message and a status."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from purert.system import ENDING_SIGNALS

COMMANDS = (
    "render",
    "view",
    "check",
    "explain",
    "test",
    "fuzz",
    "shrink",
    "grade",
    "convert",
    "rules",
)

DONE, WRONG, COULD_NOT, INTERRUPTED = 0, 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in COMMANDS else "render"
    _open_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Scenes hold no cycles, and searching a large one for them takes a third of the loading time.
    if hasattr(gc, "set_threshold"):  # PyPy's collector has none
        gc.set_threshold(200_000, 50, 100)
    # A signal that is ignored, as SIGHUP is under nohup, stays so.
    heeded = [number for number in ENDING_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    before = [signal.signal(number, _terminated) for number in heeded]
    try:
        return _run(name, words)
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    finally:
        _drop_unwritten_output()
        for number, handler in zip(heeded, before, strict=True):
            signal.signal(number, handler)


def say(message: str) -> None:
    """Write a line to standard error. A file's name in it stays text, and a closed stream is no fault."""
    from purert.reports.words import printable

    with suppress(OSError):
        print(printable(message), file=sys.stderr, flush=True)


def _run(name: str, words: list[str]) -> int:
    from purert.errors import PurertError

    command = import_module(f"purert.commands.{name}")
    try:
        status: int = command.run(command.parser().parse_intermixed_args(words))
        sys.stdout.flush()
        return status
    except PurertError as error:
        say(str(error))
    except MemoryError:
        say("purert: out of memory")
    except BrokenPipeError:
        pass  # the reader, such as `head`, has all that it wants
    except OSError as error:
        say(f"purert: {error.filename or 'cannot go on'}: {error.strerror}")
    return COULD_NOT


def _open_closed_streams() -> None:
    """Otherwise the next file to be opened would take a closed stream's place."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w"))  # noqa: SIM115


def _drop_unwritten_output() -> None:
    """Python would try a closed pipe or a full disk once more as it exits, with a traceback."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _terminated(number: int, frame: object) -> NoReturn:
    """Unwind, so that workers, programs under test and scratch files are cleared away."""
    raise SystemExit(128 + number)
