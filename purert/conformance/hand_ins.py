"""The one way to read a file that a student has handed in."""

import os
from contextlib import suppress
from pathlib import Path

from purert.errors import PurertError


def handed_in(folder: Path, path: Path) -> Path:
    """The plain file of this name, in any letter case. PurertError if it is not the student's own."""
    if not os.path.lexists(path):
        with suppress(OSError):
            alike = (p for p in path.parent.iterdir() if p.name.lower() == path.name.lower())
            path = min(alike, default=path)
    # Staff may keep a student's file outside the folder. Then the file itself must be no link.
    is_inside = Path(os.path.abspath(path)).is_relative_to(os.path.abspath(folder))
    home = os.path.realpath(folder if is_inside else path.parent)
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(home) or (os.path.islink(path) and not is_inside):
        raise PurertError(f"{path.name} is a link that leads out of the hand-in")
    if not os.path.isfile(real):  # a pipe would never end
        raise PurertError(f"there is no file {path.name}")
    return real
