"""Running a program on scenes, each run in a private copy of the program's folder."""

import errno
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from threading import Event, Lock
from typing import Self

from attrs import evolve, field, frozen

from purert.conformance.command import (
    Program,
    fill,
    find_program,
    has_windows_line_ends,
    line_end_problem,
)
from purert.conformance.exercise import Exercise
from purert.conformance.workspace import Workspace, is_picture, size_of
from purert.errors import PurertError
from purert.limits import MAX_BUILD_BYTES, MAX_OUTPUT_BYTES
from purert.system.pool import Progress, no_progress
from purert.system.processes import ending, running

TAIL_LINES, TAIL_BYTES = 10, 2000
BYTES_PER_PIXEL = 20  # of a picture as text
LOOKS_PER_WALK = 5  # at the program, for each look at the files that it has made
MOST_TIMEOUTS = 3  # after so many, a program is not run again
_SHORTAGES = (errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE)  # of this machine
# A program that is being copied cannot be started by a process that was forked meanwhile.
_COPYING = Lock()


@frozen
class Run:
    """What a program left. `fault` is an id such as "crash" or "no-picture", or empty."""

    fault: str
    problem: str
    stderr: str = ""
    seconds: float = 0.0
    picture: bytes = field(default=b"", repr=False)


GIVEN_UP = Run("timeout", f"It was not run, as it had already timed out {MOST_TIMEOUTS} times.")


class Runner:
    """Runs one program. Setting `stop`, or leaving the `with`, ends whatever is still running."""

    def __init__(
        self, program: Program, jobs: int = 1, stop: Event | None = None, failure: Run | None = None
    ) -> None:
        """If there is a `failure` already, nothing is run, and that is every run's outcome."""
        self.failure = failure
        self.program, self.jobs = program, 1 if program.in_place else jobs
        self.runs: list[Run] = []  # all so far, without their pictures
        self._stop, self._is_closing = stop or Event(), False
        self._idle: list[Workspace] = []
        self._threads = ThreadPoolExecutor(self.jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closing = True
        self._threads.shutdown(cancel_futures=True)
        for workspace in self._idle:
            workspace.close()

    def __call__(
        self, exercises: Sequence[Exercise], progress: Progress = no_progress
    ) -> list[Run]:
        """Threads watch the programs, so that this one can end them on Ctrl-C."""
        futures = [self._threads.submit(self._draw, exercise) for exercise in exercises]
        pending = set(futures)
        while pending:  # Windows delivers Ctrl-C only between waits
            done, pending = wait(pending, 0.2, FIRST_COMPLETED)
            for future in done:
                future.result()
                progress(1)
        return [future.result() for future in futures]

    def _is_stopped(self) -> bool:
        return self._is_closing or self._stop.is_set()

    @contextmanager
    def _workspace(self) -> Iterator[Workspace]:
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = Workspace(self.program)
        try:
            with _COPYING:
                workspace.restore()
            yield workspace
        finally:
            self._idle.append(workspace)

    def _draw(self, exercise: Exercise) -> Run:
        if self.failure:
            return self.failure
        if self._is_stopped() or sum(r.fault == "timeout" for r in self.runs) >= MOST_TIMEOUTS:
            return GIVEN_UP
        try:
            with self._workspace() as workspace:
                run = _draw_in(workspace, self.program, exercise, self._is_stopped)
        except PurertError as error:
            run = Run("crash", f"It did not start: {error}.")
        self.runs.append(evolve(run, picture=b""))
        return run


def _draw_in(
    workspace: Workspace, program: Program, exercise: Exercise, is_stopped: Callable[[], bool]
) -> Run:
    folder, scene = workspace.folder, exercise.scene
    named = folder / (scene.output or Path(exercise.file_name).stem + ".ppm")
    out = folder / ("out.png" if scene.transparent else "out.ppm")
    given = [folder / name for name in exercise.files]
    for path in (*given, named, out):
        _make_way_for(path, folder)
        workspace.hand_over(path.parent)
    for path, data in zip(given, exercise.files.values(), strict=True):
        path.write_bytes(data)
    width, height = scene.size
    values = {"scene": str(given[0]), "out": str(out), "width": str(width), "height": str(height)}
    most = MAX_OUTPUT_BYTES + BYTES_PER_PIXEL * width * height + sum(map(size_of, given))
    run, made = run_in(workspace, program, values, most, is_stopped)
    if run.fault:
        return run
    made = [path for path in made if path not in given]
    if picture := _picture_among(made, out if program.takes("out") else named, workspace):
        return evolve(run, picture=picture)
    names = sorted(path.name for path in made)
    problem = (
        "Nothing was written to {out}."
        if program.takes("out")
        else f"There is no picture in {named.relative_to(folder)}, nor on standard output."
    )
    also = f" It wrote {', '.join(names[:5])}." if names else ""
    return evolve(run, fault="no-picture", problem=problem + also)


def _make_way_for(path: Path, folder: Path) -> None:
    """No link on the way may lead a write out of the copy."""
    for step in (*reversed(path.relative_to(folder).parents[:-1]), path.relative_to(folder)):
        if (folder / step).is_symlink() or (folder / step).is_file():
            (folder / step).unlink()
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        raise PurertError(f"it has a folder where {path.name} must go")


def run_in(
    workspace: Workspace,
    program: Program,
    values: Mapping[str, str],
    most_bytes: int,
    is_stopped: Callable[[], bool],
    tells_all: bool = False,  # whether its standard output counts as its errors, as a compiler's may
) -> tuple[Run, list[Path]]:
    """Run a command to its end; also gives the files that it wrote. PurertError if it cannot start."""
    root, folder = workspace.root, program.home if program.in_place else workspace.folder
    words = [fill(word, {**values, "folder": str(folder)}) for word in program.words]
    printed = [root / "stdout", root / "stderr"]

    def flood(made: Sequence[Path]) -> int:
        """The limit that it has passed, or 0. A build tool may fill folders of its own."""
        on_top = [path for path in made if path.parent == workspace.folder or is_picture(path)]
        if sum(map(size_of, (*printed, *on_top))) > most_bytes:
            return most_bytes
        return MAX_BUILD_BYTES if sum(map(size_of, made)) > MAX_BUILD_BYTES else 0

    start, fault, problem = time.monotonic(), "", ""
    with ExitStack() as stack:
        out, err = (stack.enter_context(path.open("wb")) for path in printed)
        try:
            first = find_program(words[0], folder)
            with _COPYING:
                process = stack.enter_context(
                    running(
                        [first, *words[1:]], folder, err if tells_all else out, err, program.user
                    )
                )
        except OSError as error:
            if error.errno in _SHORTAGES:
                raise
            raise PurertError(f"cannot start {program.words[0]!r}: {error.strerror}") from None
        except PurertError as error:
            raise PurertError(str(error).replace(str(folder), ".")) from None
        for look in count(1):
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.02)
            if process.returncode is not None:
                break
            if flood(workspace.changed() if look % LOOKS_PER_WALK == 0 else ()):
                break
            if is_stopped() or time.monotonic() > start + program.timeout:
                fault, problem = (
                    "timeout",
                    f"It was still running after {program.timeout:g} seconds.",
                )
                break
    seconds, made = time.monotonic() - start, workspace.changed()
    if limit := flood(made):
        fault, problem = "output-flood", f"It wrote more than {limit // 2**20:,} MiB."
    elif process.returncode and not fault:
        fault, problem = "crash", ending(process.returncode)
    for word in program.words if fault or not made else ():
        if word.endswith(".sh") and has_windows_line_ends(str(folder / word)):
            problem += f" Note that {line_end_problem(word)}."
    tail = _tail(printed[1]).replace(str(workspace.folder), ".")
    return Run(fault, problem, tail, seconds), made


def _tail(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - TAIL_BYTES))
        return "\n".join(file.read(TAIL_BYTES).decode(errors="replace").splitlines()[-TAIL_LINES:])
    return ""


def _picture_among(made: Sequence[Path], asked: Path, workspace: Workspace) -> bytes:
    """The file that was asked for, perhaps with another extension; or else the only picture."""
    pictures = [path for path in made if is_picture(path)]
    namesakes = [path for path in pictures if path.stem == asked.stem]
    for path in (asked, *namesakes):
        if picture := _contents(path):
            return picture
    printed = _contents(workspace.root / "stdout")
    if printed[:2] in (b"P2", b"P3", b"P5", b"P6", b"\x89P") and printed[2:3] in b" \t\r\nN#":
        return printed
    if len(pictures) == 1:
        return _contents(pictures[0])
    return printed if printed[:2] in (b"BM", b"II", b"MM") else b""


def _contents(path: Path) -> bytes:
    """Only a plain file: a link could lead to something endless, which no flood check would see."""
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return path.read_bytes()
    return b""
