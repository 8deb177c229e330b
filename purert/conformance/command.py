"""A user's command, split once into words. No shell ever sees it."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from purert.errors import PurertError, expected_one_of
from purert.pictures.files import IMAGE_EXTENSIONS

PLACEHOLDERS = ("scene", "out", "width", "height")
_SHELL_WORDS = ("|", "<", ">", ">>", "2>", "&&", ";")


@frozen
class Program:
    """`homes` are the folders whose contents it finds in its working directory."""

    words: tuple[str, ...]
    timeout: float
    homes: tuple[Path, ...] = ()
    in_place: bool = False  # whether to run in the first of them, and not in a scratch folder
    folder: str = ""  # what {folder} stands for

    def takes(self, placeholder: str) -> bool:
        return any("{" + placeholder + "}" in word for word in self.words)

    def filled(self, values: Mapping[str, str]) -> list[str]:
        """All at once, so that nothing in a value is ever taken for a placeholder."""
        values = {**values, "folder": self.folder} if self.folder else values
        return [fill(word, values) for word in self.words]

    def of_student(self, folder: Path) -> "Program":
        absolute = os.path.abspath(folder)
        return evolve(self, folder=absolute, homes=(*self.homes, Path(absolute)))


def fill(text: str, values: Mapping[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], name[0]), text)


def parse_program(
    command: str, timeout: float, in_place: bool = False, names: tuple[str, ...] = PLACEHOLDERS
) -> Program:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise PurertError(f"--run: {str(error).lower()}; expected a command") from None
    for word in words:
        if word in _SHELL_WORDS or word.startswith(("<{", ">{")):
            raise PurertError(
                f"--run: {word!r} needs a shell, and none is used; without {{out}} the picture is "
                "taken from standard output, and anything more belongs in a script"
            )
        if (name := re.fullmatch(r"\{(\w+)\}", word)) and name[1] not in names:
            raise PurertError(f"--run: {word} is unknown; {expected_one_of(name[1], names)}")
    given = Program(tuple(words), timeout)
    if not given.takes("scene"):
        raise PurertError('--run: {scene} is missing; expected such as "./tracer {scene} {out}"')
    if in_place and not given.takes("out"):
        raise PurertError(
            "--in-place needs {out} in the command, to keep pictures out of your folder"
        )
    first = words[0] if "{folder}" in words[0] else find_program(words[0])
    return Program((first, *map(_anchored, words, words[1:])), timeout, (Path.cwd(),), in_place)


def find_program(word: str) -> str:
    """Its absolute path. PurertError if it could never start."""
    found = shutil.which(word) or shutil.which(os.path.join(os.curdir, word))
    if found is None and sys.platform == "win32":  # a path's extension is not guessed before 3.12
        found = next(filter(None, (shutil.which(word + e) for e in (".exe", ".bat", ".cmd"))), None)
    if found is None:
        why = "is not executable" if os.path.exists(word) else "was not found"
        raise PurertError(f"the program {word!r} {why}")
    if sys.platform != "win32" and (problem := line_end_problem(found, needs_hash_bang=True)):
        raise PurertError(problem)
    return os.path.abspath(found)


def line_end_problem(path: str, needs_hash_bang: bool = False) -> str:
    """A system, or a shell, takes the carriage return for part of a name."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                line = file.readline(1000)
            is_script = (
                line.startswith(b"#!") if needs_hash_bang else path.endswith((".sh", ".bash"))
            )
            if is_script and line.endswith(b"\r\n"):
                return f"the script {path!r} has Windows (CRLF) line ends; save it with LF ones"
    return ""


def _anchored(before: str, word: str) -> str:
    """The scratch folder mirrors this one, but not its parents; and a script may look beside itself."""
    if before != "-m" and os.path.isfile(word) and not word.endswith(IMAGE_EXTENSIONS):
        return os.path.abspath(word)
    flag, equals, value = word.rpartition("=")
    parts = (
        os.path.abspath(part) if Path(part).parts[:1] == (os.pardir,) else part
        for part in value.split(os.pathsep)
    )
    return flag + equals + os.pathsep.join(parts)
