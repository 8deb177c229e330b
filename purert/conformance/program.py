"""Running a user's program on one scene, in a scratch folder that mirrors the user's own."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from threading import Event

from attrs import field, frozen

from purert.conformance.command import Program, find_program, line_end_problem
from purert.conformance.exercise import Exercise
from purert.errors import PurertError
from purert.limits import MAX_BUILD_BYTES, MAX_OUTPUT_BYTES
from purert.pictures.files import IMAGE_EXTENSIONS
from purert.system.files import files_under, remove_tree
from purert.system.processes import ending, link, running

TAIL_LINES, TAIL_BYTES = 10, 2000
BYTES_PER_PIXEL = 20  # of a picture as text
LOOKS_PER_WALK = 10  # at the program, for each look into the folders that it has made


@frozen
class Run:
    """What a program left. `fault` is "crash", "timeout", "output-flood", "no-picture" or empty."""

    fault: str
    problem: str
    stderr: str = ""
    seconds: float = 0.0
    picture: bytes = field(default=b"", repr=False)


def run_program(program: Program, exercise: Exercise, stop: Event) -> Run:
    """Setting `stop` ends the program as a time-out would."""
    root = Path(mkdtemp(prefix="purert-"))
    try:
        return _run_in(root, program, exercise, stop)
    finally:
        remove_tree(root)


def _run_in(root: Path, program: Program, exercise: Exercise, stop: Event) -> Run:
    folder = root / "work"
    for name, data in exercise.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    named = exercise.scene.output or Path(exercise.file_name).stem + ".ppm"
    if not program.in_place:
        _mirror(program.homes, folder, Path(named).parts[0])
    given = set(os.listdir(folder))
    width, height = exercise.scene.size
    values = {
        "scene": str(folder / exercise.file_name),
        "out": str(
            folder / ("out.png" if getattr(exercise.scene, "transparent", False) else "out.ppm")
        ),
        "width": str(width),
        "height": str(height),
    }
    words, start = program.filled(values), time.monotonic()
    most = MAX_OUTPUT_BYTES + BYTES_PER_PIXEL * width * height
    fault, problem = _supervise(program, words, root, given, most, stop)
    seconds, tail = time.monotonic() - start, _tail(root / "stderr")
    if not fault:
        picture = _picture_left(program, named, root, given)
        if isinstance(picture, bytes):
            return Run("", "", tail, seconds, picture)
        fault, problem = "no-picture", picture
    hint = next(filter(None, map(line_end_problem, words)), "")
    return Run(fault, f"{problem} Note that {hint}." if hint else problem, tail, seconds)


def _mirror(homes: Sequence[Path], folder: Path, picture: str) -> None:
    """Link to all that the program would find at home, but for pictures, which it might replace."""
    for home in homes:
        with suppress(OSError):
            for name in os.listdir(home):
                is_picture = name == picture or name.lower().endswith(IMAGE_EXTENSIONS)
                if not is_picture and not os.path.lexists(folder / name):
                    with suppress(OSError):
                        link(home / name, folder / name)


def _supervise(
    program: Program, words: list[str], root: Path, given: set[str], most_bytes: int, stop: Event
) -> tuple[str, str]:
    """Run the program to its end. Gives its fault and the same in words, or two empty strings."""
    deadline = time.monotonic() + program.timeout
    folder = program.homes[0] if program.in_place else root / "work"
    with ExitStack() as stack:
        out, err = (stack.enter_context((root / name).open("wb")) for name in ("stdout", "stderr"))
        try:
            first = find_program(words[0]) if program.folder else words[0]
            process = stack.enter_context(running([first, *words[1:]], folder, out, err))
        except (OSError, PurertError) as error:
            why = (
                f"cannot start {words[0]!r}: {error.strerror}"
                if isinstance(error, OSError)
                else error
            )
            if not program.folder:
                raise PurertError(f"--run: {why}") from None
            return "crash", f"It did not start: {why}."  # which costs only this student
        for look in count(1):
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.02)
            if flood := _flood(root, given, most_bytes, look % LOOKS_PER_WALK == 0):
                return "output-flood", f"It wrote more than {flood // 2**20:,} MiB."
            if process.returncode is not None:
                break
            if stop.is_set() or time.monotonic() > deadline:
                return "timeout", f"It was still running after {program.timeout:g} seconds."
    return ("crash", ending(process.returncode)) if process.returncode else ("", "")


def _flood(root: Path, given: set[str], most_bytes: int, deeply: bool) -> int:
    """The limit that the program has passed, or 0. A build tool may fill folders of its own."""
    folder = root / "work"
    made = []
    with suppress(OSError):
        made = [folder / name for name in os.listdir(folder) if name not in given]
    if sum(map(_size, (root / "stdout", root / "stderr", *made))) > most_bytes:
        return most_bytes
    below = (file for path in made if deeply for file in files_under(path))
    return MAX_BUILD_BYTES if sum(map(_size, below)) > MAX_BUILD_BYTES else 0


def _size(path: Path) -> int:
    with suppress(OSError):  # the program may remove it meanwhile
        return path.lstat().st_size
    return 0


def _tail(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - TAIL_BYTES))
        return "\n".join(file.read(TAIL_BYTES).decode(errors="replace").splitlines()[-TAIL_LINES:])
    return ""


def _picture_left(program: Program, named: str, root: Path, given: set[str]) -> bytes | str:
    """The picture's bytes or, in words, where it was looked for."""
    folder, stdout = root / "work", root / "stdout"
    made = sorted(path.name for path in folder.glob("*") if path.name not in given)
    also = f" It wrote {', '.join(made[:5])}." if made else ""
    if program.takes("out"):
        # A library that picks the format by the name may have been given another extension.
        found = (_contents(folder / f"out{extension}") for extension in IMAGE_EXTENSIONS)
        return next(filter(None, found), f"Nothing was written to {{out}}.{also}")
    # A program may keep the name and still write PNG.
    for name in (named, *(Path(named).stem + extension for extension in IMAGE_EXTENSIONS)):
        if picture := _contents(folder / name):
            return picture
    printed = _contents(stdout)
    if printed[:2] in (b"P3", b"P6", b"\x89P", b"BM", b"II", b"MM"):
        return printed
    return f"There is no picture in {named}, nor on standard output.{also}"


def _contents(path: Path) -> bytes:
    """Only a plain file: a link could lead to something endless, which no flood check would see."""
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return path.read_bytes()
    return b""


def run_all(
    work: Sequence[tuple[Program, Exercise]], jobs: int, progress: Callable[[int], object]
) -> list[Run]:
    """Threads of this process watch the programs, so that it can end them on Ctrl-C."""
    stop = Event()
    threads = ThreadPoolExecutor(jobs)
    try:
        futures = [threads.submit(run_program, *each, stop) for each in work]
        pending = set(futures)
        while pending:  # Windows delivers Ctrl-C only between waits
            done, pending = wait(pending, 0.2, FIRST_COMPLETED)
            for future in done:
                future.result()
                progress(1)
        return [future.result() for future in futures]
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)
