"""Commands that are printed for people to run."""

import re
import shlex
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    """Words as they would be typed. Double quotes work in cmd.exe and PowerShell, and single ones do not."""
    if sys.platform != "win32":
        return shlex.join(words)
    plain = re.compile(r"[\w@+=:,./\\-]+")
    return " ".join(w if plain.fullmatch(w) else '"' + w.replace('"', '\\"') + '"' for w in words)
