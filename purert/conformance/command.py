"""A user's command, split once into words. No shell ever sees it."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from purert.errors import NotInstalled, PurertError, expected_one_of

PLACEHOLDERS = ("scene", "out", "width", "height")
_SHELL_WORDS = ("|", "<", ">", ">>", "2>", "&&", ";")
_WINDOWS_PATH = re.compile(r"""(?<!\S)(?:[A-Za-z]:|\.\.?|\{folder\})\\[^\s"]*""")


class NoProgram(PurertError):
    """The command's program could never start."""


@frozen
class Program:
    """`home` is the folder that it runs in a copy of: the user's own, or else one hand-in."""

    words: tuple[str, ...]
    timeout: float
    home: Path
    in_place: bool = False  # whether to run in the home itself
    is_hand_in: bool = False
    lent: tuple[tuple[Path, Path], ...] = ()  # what the staff's command names, and by what name
    user: str | None = None  # the account to run under
    origin: Path | None = None  # the hand-in, if the home is a copy that it was built in

    def takes(self, placeholder: str) -> bool:
        return any("{" + placeholder + "}" in word for word in self.words)

    @property
    def is_told_the_size(self) -> bool:
        return self.takes("width") or self.takes("height")


def fill(text: str, values: Mapping[str, str]) -> str:
    """All at once, so that nothing in a value is ever taken for a placeholder."""
    return re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], name[0]), text)


def words_of(command: str, flag: str, names: Sequence[str]) -> list[str]:
    """Split as a shell would, but a Windows path keeps its backslashes and its apostrophes."""

    def as_it_stands(path: re.Match[str]) -> str:
        is_quoted = command.count('"', 0, path.start()) % 2
        return path[0] if is_quoted else f'"{path[0]}"'

    lexer = shlex.shlex(_WINDOWS_PATH.sub(as_it_stands, command), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise PurertError(f"{flag}: {str(error).lower()}; expected a command") from None
    if not words:
        raise PurertError(f"{flag} is empty; expected a command")
    for word in words:
        if word in _SHELL_WORDS or word.startswith(("<{", ">{")):
            raise PurertError(
                f"{flag}: {word!r} needs a shell, and none is used; without {{out}} the picture is "
                "taken from standard output, and anything more belongs in a script"
            )
        if (name := re.fullmatch(r"\{(\w+)\}", word)) and name[1] not in names:
            raise PurertError(f"{flag}: {word} is unknown; {expected_one_of(name[1], names)}")
    return words


def _drawing_words(command: str, names: Sequence[str]) -> list[str]:
    words = words_of(command, "--run", names)
    if not any("{scene}" in word for word in words):
        raise PurertError('--run: {scene} is missing; expected such as "./tracer {scene} {out}"')
    return words


def own_program(command: str, timeout: float, in_place: bool = False) -> Program:
    """The user's own, as it would run if it were typed here."""
    words = _drawing_words(command, PLACEHOLDERS)
    program = Program(tuple(map(_outside_made_absolute, words)), timeout, Path.cwd(), in_place)
    if in_place and not program.takes("out"):
        raise PurertError(
            "--in-place needs {out} in the command, to keep pictures out of your folder"
        )
    return program


def class_program(command: str, timeout: float, staff: Path) -> Program:
    """The command that runs each hand-in. Its `home` is still to be set."""
    return for_hand_ins(_drawing_words(command, (*PLACEHOLDERS, "folder")), timeout, staff)


def for_hand_ins(words: Sequence[str], timeout: float, staff: Path) -> Program:
    """Before {folder}, a name is the staff's if they have such a file. After it, only data is.

    A command without {folder} is wholly the hand-in's own.
    """
    first = next((at for at, word in enumerate(words) if "{folder}" in word), None)
    if first is None:
        if (staff / words[0]).is_file():
            raise PurertError(
                f"{words[0]!r} is a file of yours and {{folder}} is missing, so every student "
                "could get the same mark; expected {folder} in the command"
            )
        return Program(tuple(words), timeout, staff, is_hand_in=True)

    def anchored(at: int, word: str) -> str:
        flag, equals, value = word.rpartition("=")
        parts = (
            os.path.abspath(staff / part) if is_the_staffs(at, part) else part
            for part in value.split(os.pathsep)
        )
        return flag + equals + os.pathsep.join(parts)

    def is_the_staffs(at: int, name: str) -> bool:
        path = staff / name
        if at and words[at - 1] == "-m":
            return False
        is_data = os.path.isfile(path) and not os.access(path, os.X_OK)
        is_outside = Path(name).parts[:1] == (os.pardir,)
        return is_data or (at <= first and (is_outside or os.path.isfile(path)))

    harness = _paths_in(" ".join(words).partition("{folder}")[0], staff)
    folders = (staff / word for word in words if "/" in word and os.path.isdir(staff / word))
    inside = (path for path in (*harness, *folders) if staff in path.parents)
    lent = [(path, path.relative_to(staff)) for path in inside if os.pardir not in path.parts]
    anchored_words = tuple(anchored(at, word) for at, word in enumerate(words))
    return Program(anchored_words, timeout, staff, is_hand_in=True, lent=tuple(lent))


def _paths_in(text: str, folder: Path) -> Iterator[Path]:
    """The files and folders there that some words name, also as a Python module or a Java class."""
    for name in re.split(rf"[\s={os.pathsep}]+", text):
        module = name.replace(".", os.sep)
        for each in (name, f"{module}.py", f"{module}.class") if name else ():
            if os.path.exists(folder / each):
                yield folder / each


def files_of(program: Program) -> list[Path]:
    """The program, and the scripts and archives that its command names."""
    words = [fill(word, {"folder": str(program.home)}) for word in program.words]
    named = (*(program.home / word for word in words), *_paths_in(" ".join(words), program.home))
    return [path for path in (*named, *dict(program.lent)) if os.path.isfile(path)]


def check_installed(program: Program, folders: Sequence[Path]) -> None:
    """A tool that is on neither the path nor in any hand-in is missing here, and not from them."""
    word = program.words[0]
    is_tool = os.path.isabs(word) or not (os.path.dirname(word) or "{" in word)
    if is_tool and not (shutil.which(word) or any((each / word).exists() for each in folders)):
        raise NotInstalled(f"the program {word!r} was not found; install it, and grade again")


def find_program(word: str, folder: Path) -> str:
    """Its absolute path, as seen from a folder. PurertError if it could never start."""
    there = os.path.join(folder, word)
    found = (None if os.path.dirname(word) else shutil.which(word)) or shutil.which(there)
    if found is None and sys.platform == "win32":  # a path's extension is not guessed before 3.12
        found = next(
            filter(None, (shutil.which(there + e) for e in (".exe", ".bat", ".cmd"))), None
        )
    if found is None:
        why = "is not executable" if os.path.exists(there) else "was not found"
        raise NoProgram(f"the program {word!r} {why}")
    if sys.platform != "win32" and has_windows_line_ends(found):
        raise NoProgram(line_end_problem(word))
    return os.path.abspath(found)


def has_windows_line_ends(path: str) -> bool:
    """A system, or a shell, takes the carriage return for part of a name."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                line = file.readline(1000)
            is_script = line.startswith(b"#!") or path.endswith((".sh", ".bash"))
            return is_script and line.endswith(b"\r\n")
    return False


def line_end_problem(name: str) -> str:
    return f"the script {name!r} has Windows (CRLF) line ends; save it with LF ones"


def _outside_made_absolute(word: str) -> str:
    """The program runs in a copy of this folder, but not of its parents."""
    flag, equals, value = word.rpartition("=")
    parts = (
        os.path.abspath(part) if Path(part).parts[:1] == (os.pardir,) else part
        for part in value.split(os.pathsep)
    )
    return flag + equals + os.pathsep.join(parts)
