"""Reading files within a limit, and writing them whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from purert.errors import PurertError


@contextmanager
def explained(path: Path, doing: str) -> Iterator[None]:
    """Turn the system's refusal into a message that names the file."""
    try:
        if path.is_dir():
            raise PurertError(f"{path}: this is a folder; expected a file")
        yield
    except OSError as error:
        raise PurertError(f"{path}: cannot {doing} it: {error.strerror or error}") from None


def read_bytes(path: Path, most: int) -> bytes:
    with explained(path, "read"), path.open("rb") as file:
        # A pipe or a device does not know its size, so the reading is bounded too.
        known = os.fstat(file.fileno()).st_size
        data = bytearray()
        while max(known, len(data)) <= most and (chunk := file.read(2**22)):
            data += chunk
    if max(known, len(data)) > most:
        raise PurertError(f"{path}: the file is past the limit of {most // 2**20:,} MiB")
    return bytes(data)


def read_text(path: Path, most: int) -> str:
    return read_bytes(path, most).decode("utf-8-sig", "surrogateescape")


def _is_device(path: Path) -> bool:
    """Such as /dev/null or a pipe, which is written to and must never be replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    scratch = target.with_name(f".purert-{uuid4().hex[:12]}.tmp")
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Raise now what writing this file would raise after the work is done."""
    with explained(path, "write"):
        if path.exists() and not os.access(path, os.W_OK):
            raise PurertError(f"{path}: cannot write it: the file is read-only")
        if not _is_device(path):
            with _scratch_beside(Path(os.path.realpath(path))) as scratch:
                scratch.touch(exist_ok=False)


def write_whole(path: Path, parts: Iterable[bytes]) -> None:
    """Write to a scratch file and rename it, so that a failure leaves the old file as it was."""
    with explained(path, "write"):
        if _is_device(path):
            with path.open("wb") as device:
                device.writelines(parts)
            return
        target = Path(os.path.realpath(path))
        with _scratch_beside(target) as scratch:
            with scratch.open("xb") as file:
                file.writelines(parts)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)


def write_text(path: Path, text: str) -> None:
    write_whole(path, [text.encode("utf-8", "backslashreplace")])
