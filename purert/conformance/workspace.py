"""A private copy of a program's folder, which is put back as it was after every run."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from errno import EACCES, ENOENT, EPERM
from itertools import islice
from pathlib import Path
from stat import S_ISDIR
from tempfile import gettempdir, mkdtemp

from purert.conformance.command import Program
from purert.errors import PurertError
from purert.limits import MAX_BUILD_BYTES, MAX_HAND_IN_FILES
from purert.pictures.files import READ_EXTENSIONS
from purert.system.files import entries_under, identity, remove_tree
from purert.system.processes import link

WATCHED_FILES = 300  # in a larger subfolder, only the pictures are looked at after every run
SCRATCH_PREFIX = "purert-"
LONGEST_PATH = 1000  # characters. No system could open a much longer one in the copy.
HISTORIES = (".git", ".hg", ".svn")
Stamp = tuple[int, ...]  # it changes whenever a file does; empty for a folder


class Workspace:
    """`folder` is where the program runs. `root` also holds what it prints."""

    def __init__(self, program: Program) -> None:
        self.root = Path(mkdtemp(prefix=SCRATCH_PREFIX)).resolve()
        self._top = self.root / "copy"  # so that what is written to .. is cleared away too
        self.folder = self._top / "work"
        self._program, self._home = program, Path(os.path.realpath(program.home))
        self._sources: dict[str, Path] = {}
        self._unwatched: set[str] = set()
        self._is_whole = False  # whether the unwatched files have been copied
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
            if (self._is_whole and target in self._unwatched) or os.path.lexists(target):
                continue
            try:
                self._copy(source, Path(target))
                self.hand_over(target)
                self._stamps[target] = _stamp(os.lstat(target))
            except OSError as error:
                if error.errno not in (EACCES, EPERM, ENOENT):  # such as a full disk
                    raise
        self._is_whole = True

    def hand_over(self, *paths: str | Path) -> None:
        """To the account that the program runs under."""
        for path in paths:
            if (user := self._program.user) and not os.path.islink(path):
                shutil.chown(path, user)

    def changed(self, folders_too: bool = False) -> list[Path]:
        """The files that are new, or are no longer as they were copied."""
        found = []
        for entry in (e for e in entries_under(self._top) if e.path not in self._unwatched):
            with suppress(OSError):  # the program may remove it meanwhile
                stamp = _stamp(os.lstat(entry.path))
                is_new = self._stamps.get(entry.path) != stamp and entry.path != str(self.folder)
                if is_new and (stamp or folders_too):
                    found.append(Path(entry.path))
        return found

    def _copy(self, source: Path, target: Path) -> None:
        os.makedirs(target.parent, exist_ok=True)
        real = Path(os.path.realpath(source))
        if source.is_symlink() and real.is_relative_to(self._home):
            link(self.folder / real.relative_to(self._home), target)
        elif source.is_symlink() and self._is_a_tool(source):
            link(real, target)
        elif source.is_symlink() and self._program.is_hand_in:
            return
        elif source.is_dir():
            target.mkdir()
        elif source.is_file():
            shutil.copy2(source, target)

    def _is_a_tool(self, name: Path) -> bool:
        """Whether a link is a virtual environment's interpreter, which may not run as a copy."""
        path = Path(os.path.realpath(name))
        courses = (Path.cwd().resolve(), (self._program.origin or self._home).resolve().parent)
        is_program = path.is_file() and os.access(path, os.X_OK) and not is_picture(path)
        is_the_courses = self._program.is_hand_in and any(map(path.is_relative_to, courses))
        return is_program and not is_the_courses and (name.parent.parent / "pyvenv.cfg").is_file()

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
        """Nothing is linked, as a write would go through. What is too large is left out."""
        for paths in own_files(self._program)[0]:
            for path in paths:
                self._plan(path, self._home)
                if len(paths) > WATCHED_FILES and not is_picture(path) and os.path.isfile(path):
                    self._unwatched.add(str(self.folder / path.relative_to(self._home)))


def own_files(program: Program) -> tuple[list[list[Path]], list[Path]]:
    """What is copied of each entry in the user's folder, and the entries that there is no room for."""
    home, scratch = Path(os.path.realpath(program.home)), Path(gettempdir()).resolve()
    trees = [
        list(islice(_through_links(entry, home), MAX_HAND_IN_FILES + 1))
        for entry in home.iterdir()
        if entry.name not in HISTORIES
        and not (entry.parent == scratch and entry.name.startswith(SCRATCH_PREFIX))
        and not scratch.is_relative_to(entry)
    ]
    command, copied, left_out, files, size = " ".join(program.words), [], [], 0, 0
    for paths in sorted(trees, key=lambda tree: (tree[0].name not in command, len(tree))):
        own_size = sum(os.path.getsize(path) for path in paths if os.path.isfile(path))
        if files + len(paths) > MAX_HAND_IN_FILES or size + own_size > MAX_BUILD_BYTES:
            left_out.append(paths[0])
        else:
            files, size = files + len(paths), size + own_size
            copied.append(paths)
    return copied, left_out


def _through_links(top: Path, home: Path) -> Iterator[Path]:
    """A tree, with what its links to folders outside `home` hold. Each such folder is entered once."""
    waiting, entered = [top], {identity(each) for each in (home, *home.parents)}
    while waiting:
        yield (path := waiting.pop())
        leads_home = os.path.islink(path) and Path(os.path.realpath(path)).is_relative_to(home)
        if os.path.isdir(path) and not leads_home and identity(path) not in entered:
            entered.add(identity(path))
            with suppress(OSError):
                waiting += (each for each in path.iterdir() if len(str(each)) < LONGEST_PATH)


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
