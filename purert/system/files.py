"""Reading files within a limit, and writing them whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from json import detect_encoding
from pathlib import Path
from typing import TextIO

from purert.errors import PurertError


@contextmanager
def explained(path: Path, doing: str) -> Iterator[None]:
    """Turn the system's refusal into a message that names the file."""
    try:
        if path.is_dir():
            raise PurertError(f"{path}: this is a folder; expected a file")
        yield
    except BrokenPipeError:
        raise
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
    try:
        return decoded(read_bytes(path, most))
    except UnicodeDecodeError:
        raise PurertError(f"{path}: this is no text; expected UTF-8 or UTF-16") from None


def decoded(data: bytes) -> str:
    return data.decode(detect_encoding(data), "surrogateescape")


def identity(path: str | Path) -> object:
    """The same for every name of one file, whatever the links or the letter case."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return os.path.normcase(os.path.realpath(path))
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def entries_under(folder: Path) -> Iterator[os.DirEntry[str]]:
    """Without following links, and without recursion, which deep folders would overflow."""
    folders = [str(folder)]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                yield entry
                if _is_own_folder(entry):
                    folders.append(entry.path)


def files_under(folder: Path) -> Iterator[Path]:
    return (
        Path(entry.path)
        for entry in entries_under(folder)
        if not os.path.isdir(entry) and os.path.lexists(entry)
    )


def _is_own_folder(entry: os.DirEntry[str]) -> bool:
    """A Windows junction passes for a folder, but is a link."""
    is_folder = entry.is_dir(follow_symlinks=False)
    return is_folder and not getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0)


def remove_tree(folder: Path) -> None:
    """Each folder within is first moved to the top, so that no path grows past the system's limit."""
    folders, moved = [folder], count()
    while folders:
        current = folders.pop()
        with suppress(OSError):
            current.chmod(0o700)
            for entry in list(os.scandir(current)):
                with suppress(OSError):
                    if _is_own_folder(entry):
                        os.chmod(entry.path, 0o700)
                        os.rename(entry.path, top := folder / f".purert-{next(moved)}")
                        folders.append(top)
                    else:
                        os.unlink(entry.path)
            if current != folder:
                current.rmdir()
    with suppress(OSError):
        folder.rmdir()


def _standard_stream(path: Path) -> TextIO | None:
    """Standard output or error, if that is this very file. Replacing it would lose what it holds."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            if os.path.samestat(os.fstat(stream.fileno()), path.stat()) and path.stat().st_ino:
                return stream
    return None


def is_stream(path: Path) -> bool:
    """Such as /dev/null, a pipe or /dev/stdout, which is written to and must never be replaced."""
    return (path.exists() and not path.is_file()) or _standard_stream(path) is not None


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    scratch = target.with_name(f".purert-{os.urandom(6).hex()}.tmp")
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Raise now what writing this file would raise after the work is done."""
    with explained(path, "write"):
        if path.exists() and not os.access(path, os.W_OK):
            raise PurertError(f"{path}: cannot write it: the file is read-only")
        if not is_stream(path):
            with _scratch_beside(Path(os.path.realpath(path))) as scratch:
                scratch.touch(exist_ok=False)


def write_whole(path: Path, parts: Iterable[bytes]) -> None:
    """Write to a scratch file and rename it, so that a failure leaves the old file as it was."""
    with explained(path, "write"):
        if stream := _standard_stream(path):
            stream.flush()
            stream.buffer.writelines(parts)
            stream.flush()
            return
        if is_stream(path):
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
