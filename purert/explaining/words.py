"""How numbers and places are written in an explanation."""

from collections.abc import Iterable
from pathlib import PurePath


def in_brackets(numbers: Iterable[float]) -> str:
    return "(" + ", ".join(f"{number + 0.0:.6g}" for number in numbers) + ")"


def at_line(file: str, line: int) -> str:
    return f"{PurePath(file).name}:{line}"
