"""A private copy of a program's folder, which is put back as it was after every run."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from stat import S_ISDIR
from tempfile import mkdtemp

from purert.conformance.command import Program
from purert.errors import PurertError
from purert.limits import MAX_BUILD_BYTES, MAX_HAND_IN_FILES
from purert.pictures.files import READ_EXTENSIONS
from purert.system.files import entries_under, remove_tree
from purert.system.processes import link

# Of the user's own folder, so much is copied. What is larger, such as a virtual environment, is linked.
FILES_PER_ENTRY, COPIED_FILES, COPIED_BYTES = 300, 2_000, 200 * 2**20

Stamp = tuple[int, ...]  # it changes whenever a file does; empty for a folder


class Workspace:
    """`folder` is where the program runs. `root` also holds what it prints."""

    def __init__(self, program: Program) -> None:
        self.root = Path(mkdtemp(prefix="purert-")).resolve()
        self._top = self.root / "copy"  # so that what is written to .. is cleared away too
        self.folder = self._top / "work"
        self._program, self._home = program, Path(os.path.realpath(program.home))
        self._sources: dict[str, Path] = {}
        self._linked: set[Path] = set()
        self._stamps: dict[str, Stamp] = {}
        try:
            self.folder.mkdir(parents=True)
            self.root.chmod(0o711 if program.user else 0o700)
            if program.is_hand_in:
                self._plan_hand_in()
            elif not program.in_place:
                self._plan_own_folder()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        remove_tree(self.root)

    def restore(self) -> None:
        """Remove what a run has made or changed, and copy again what is then missing."""
        for path in self.changed(folders_too=True):
            if os.path.isdir(path) and not os.path.islink(path):
                remove_tree(path)
            else:
                with suppress(OSError):
                    path.unlink()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.hand_over(self._top, self.folder)
        for target, source in self._sources.items():
            if not os.path.lexists(target):
                with suppress(OSError):  # such as a file that may not be read
                    self._copy(source, Path(target))
                    self.hand_over(target)
                    self._stamps[target] = _stamp(os.lstat(target))

    def hand_over(self, *paths: str | Path) -> None:
        """To the account that the program runs under."""
        for path in paths:
            if (user := self._program.user) and not os.path.islink(path):
                shutil.chown(path, user)

    def changed(self, folders_too: bool = False) -> list[Path]:
        """The files that are new, or are no longer as they were copied."""
        found = []
        for entry in entries_under(self._top):
            with suppress(OSError):  # the program may remove it meanwhile
                stamp = _stamp(os.lstat(entry.path))
                is_new = self._stamps.get(entry.path) != stamp and entry.path != str(self.folder)
                if is_new and (stamp or folders_too):
                    found.append(Path(entry.path))
        return found

    def _copy(self, source: Path, target: Path) -> None:
        os.makedirs(target.parent, exist_ok=True)
        if source in self._linked:
            link(source, target)
        elif source.is_symlink():
            real = Path(os.path.realpath(source))
            if real.is_relative_to(self._home):
                link(self.folder / real.relative_to(self._home), target)
            elif not self._program.is_hand_in or self._is_a_tool(real):
                link(real, target)
        elif source.is_dir():
            target.mkdir()
        elif source.is_file():
            shutil.copy2(source, target)

    def _is_a_tool(self, path: Path) -> bool:
        """Such as the interpreter behind a virtual environment, and nothing of the course's."""
        courses = (Path.cwd().resolve(), (self._program.origin or self._home).resolve().parent)
        is_program = path.is_file() and os.access(path, os.X_OK)
        return is_program and not any(map(path.is_relative_to, courses))

    def _plan(self, source: Path, base: Path) -> None:
        self._sources[str(self.folder / source.relative_to(base))] = source

    def _plan_hand_in(self) -> None:
        paths = list(islice(_tree(self._home), 1, MAX_HAND_IN_FILES + 2))
        if len(paths) > MAX_HAND_IN_FILES or sum(map(size_of, paths)) > MAX_BUILD_BYTES:
            raise PurertError(
                f"the hand-in is past the limit of {MAX_HAND_IN_FILES:,} files "
                f"and {MAX_BUILD_BYTES // 2**20:,} MiB"
            )
        for path in paths:
            self._plan(path, self._home)
        for lent, name in self._program.lent:
            hand_in = (self._program.origin or self._home).resolve()
            if not hand_in.is_relative_to(lent.resolve()):  # it would hold the other students
                for path in _tree(lent):
                    self._sources[str(self.folder / name / path.relative_to(lent))] = path

    def _plan_own_folder(self) -> None:
        """Pictures never make a folder too large to copy, since runs write theirs into it."""
        trees = {}
        for entry in self._home.iterdir():
            if not self.root.is_relative_to(entry):
                paths = list(islice(_tree(entry), 10 * COPIED_FILES))
                trees[entry] = paths, [path for path in paths if not is_picture(path)]
        files = size = 0
        for entry, (paths, needed) in sorted(trees.items(), key=lambda tree: len(tree[1][1])):
            needed_size = sum(map(size_of, needed[:FILES_PER_ENTRY]))
            room = min(FILES_PER_ENTRY, COPIED_FILES - files)
            if len(needed) > room or size + needed_size > COPIED_BYTES:
                self._linked.add(entry)
                self._plan(entry, self._home)
                continue
            for path in paths:
                if not is_picture(path) or (files < COPIED_FILES and size < COPIED_BYTES / 2):
                    files, size = files + 1, size + size_of(path)
                    self._plan(path, self._home)


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in READ_EXTENSIONS


def size_of(path: Path) -> int:
    with suppress(OSError):
        return path.lstat().st_size
    return 0


def _tree(top: Path) -> Iterator[Path]:
    yield top
    if not os.path.islink(top):
        yield from (Path(entry.path) for entry in entries_under(top))


def _stamp(status: os.stat_result) -> Stamp:
    if S_ISDIR(status.st_mode):
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
