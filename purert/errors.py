"""What purert raises, and how it points at a line of a file."""

from collections.abc import Iterable
from difflib import get_close_matches

from attrs import frozen


@frozen
class Place:
    """A line of a file. Line 0 stands for the file as a whole."""

    file: str = "<scene>"
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


NOWHERE = Place()


class PurertError(Exception):
    """The job cannot be done. The message is meant for the user as it is."""


class InvalidValue(PurertError, ValueError):
    """A setting or a convention has a value that it cannot take."""


class NotInstalled(PurertError):
    """This machine lacks something. That is never held against a picture or a program."""


class SceneError(PurertError):
    """A scene is malformed, degenerate or past a limit."""

    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(place, problem)
        self.place = place
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}"


def quoted(text: str) -> str:
    """A user's text, made short and safe to print inside a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def expected_one_of(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the likely one, or else all of them."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word[:40].lower(), by_lower_case, n=1)
    if close:
        return f"did you mean '{by_lower_case[close[0]]}'?"
    return "expected one of " + ", ".join(by_lower_case.values())
