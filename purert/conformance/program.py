"""A user's command: split once, and run without a shell in a scratch folder."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from attrs import field, frozen

from purert.conformance.exercise import Exercise
from purert.errors import PurertError, expected_one_of
from purert.limits import MAX_OUTPUT_BYTES
from purert.pictures.files import IMAGE_EXTENSIONS

PLACEHOLDERS = ("scene", "out", "width", "height")
TAIL_LINES, TAIL_BYTES = 10, 2000
_PLACEHOLDER = re.compile(r"\{(" + "|".join(PLACEHOLDERS) + r")\}")
_PATH_FLAGS = ("-cp", "-classpath", "--class-path")


@frozen
class Program:
    words: tuple[str, ...]
    timeout: float

    def takes(self, placeholder: str) -> bool:
        return any("{" + placeholder + "}" in word for word in self.words)


@frozen
class Run:
    """What a program left. `fault` is "crash", "timeout", "output-flood", "no-picture" or empty."""

    fault: str
    problem: str
    stderr: str
    seconds: float
    picture: bytes = field(default=b"", repr=False)


def parse_program(command: str, timeout: float) -> Program:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise PurertError(f"--run: {str(error).lower()}; expected a command") from None
    for word in words:
        if word in ("|", "<", ">", ">>", "2>", "&&", ";") or word.startswith(("<{", ">{")):
            raise PurertError(
                f"--run: {word!r} needs a shell, and none is used; without {{out}} the picture is "
                "taken from standard output, and anything more belongs in a script"
            )
        if (name := re.fullmatch(r"\{(\w+)\}", word)) and name[1] not in PLACEHOLDERS:
            raise PurertError(f"--run: {word} is unknown; {expected_one_of(name[1], PLACEHOLDERS)}")
    if not Program(tuple(words), timeout).takes("scene"):
        raise PurertError("--run: {scene} is missing; expected such as './tracer {scene} {out}'")
    first = shutil.which(words[0]) or shutil.which(os.path.join(os.curdir, words[0]))
    if first is None:
        why = "is not executable" if os.path.exists(words[0]) else "was not found"
        raise PurertError(f"--run: the program {words[0]!r} {why}")
    return Program((os.path.abspath(first), *map(_anchored, words, words[1:])), timeout)


def _anchored(before: str, word: str) -> str:
    """The program runs elsewhere, so a word that names a script or a folder here is made absolute."""
    is_script = os.path.isfile(word) and before != "-m" and not word.endswith(IMAGE_EXTENSIONS)
    is_folder = os.path.isdir(word) and (before in _PATH_FLAGS or "/" in word or word[0] == ".")
    return os.path.abspath(word) if is_script or is_folder else word


def run_program(program: Program, exercise: Exercise, stop: Event) -> Run:
    """Setting `stop` ends the program as a time-out would."""
    with TemporaryDirectory(prefix="purert-", ignore_cleanup_errors=True) as scratch:
        root = Path(scratch)
        folder = root / "work"
        for name, data in exercise.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        width, height = exercise.scene.size
        values = {
            "scene": str(folder / exercise.file_name),
            "out": str(folder / "out.ppm"),
            "width": str(width),
            "height": str(height),
        }
        start = time.monotonic()
        most = MAX_OUTPUT_BYTES + 20 * width * height + sum(map(len, exercise.files.values()))
        fault, problem = _supervise(program, values, root, most, stop)
        seconds, tail = time.monotonic() - start, _tail(root / "stderr")
        if fault:
            return Run(fault, problem, tail, seconds)
        picture = _picture_left(program, exercise, root)
        if isinstance(picture, str):
            return Run("no-picture", picture, tail, seconds)
        return Run("", "", tail, seconds, picture)


def _supervise(
    program: Program, values: Mapping[str, str], root: Path, most_bytes: int, stop: Event
) -> tuple[str, str]:
    """Run the program to its end. Gives its fault and the same in words, or two empty strings."""
    words = [_PLACEHOLDER.sub(lambda name: values[name[1]], word) for word in program.words]
    deadline = time.monotonic() + program.timeout
    with (root / "stdout").open("wb") as out, (root / "stderr").open("wb") as err:
        try:
            process = subprocess.Popen(
                words,
                cwd=root / "work",
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except OSError as error:
            raise PurertError(f"--run: cannot start {words[0]!r}: {error.strerror}") from None
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.02)
            if _bytes_under(root) > most_bytes:
                return "output-flood", f"It wrote more than {most_bytes // 2**20} MiB."
            if process.returncode is not None:
                return ("crash", _ending(process.returncode)) if process.returncode else ("", "")
            if stop.is_set() or time.monotonic() > deadline:
                return "timeout", f"It was still running after {program.timeout:g} seconds."
    finally:
        _end_group(process)


def _end_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _ending(status: int) -> str:
    if status > 0:
        return f"It ended with exit status {status}."
    return f"It was ended by signal {-status} ({signal.strsignal(-status)})."


def _bytes_under(root: Path) -> int:
    total = 0
    for folder, _, names in os.walk(root):
        for name in names:
            with suppress(OSError):  # the program may remove it meanwhile
                total += os.lstat(os.path.join(folder, name)).st_size
    return total


def _tail(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - TAIL_BYTES))
        return "\n".join(file.read(TAIL_BYTES).decode(errors="replace").splitlines()[-TAIL_LINES:])
    return ""


def _picture_left(program: Program, exercise: Exercise, root: Path) -> bytes | str:
    """The picture's bytes or, in words, where it was looked for."""
    folder, stdout = root / "work", root / "stdout"
    made = sorted(p.name for p in folder.glob("*") if p.name not in exercise.files)
    also = f" It wrote {', '.join(made[:5])}." * bool(made)
    if program.takes("out"):
        return _contents(folder / "out.ppm") or f"Nothing was written to {{out}}.{also}"
    named = exercise.scene.output or Path(exercise.file_name).stem + ".ppm"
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
