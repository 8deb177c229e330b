"""Starting a program so that it can be ended with all its children, on any system."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import MappingProxyType
from typing import IO

# Windows reports a crash as the status of the exception that nothing caught.
_WINDOWS_CRASHES = MappingProxyType(
    {
        0xC0000005: "an access violation, as from a bad pointer or index",
        0xC000001D: "an illegal instruction",
        0xC0000094: "an integer division by zero",
        0xC00000FD: "a stack overflow, as from recursion without an end",
        0xC0000135: "a DLL that was not found",
        0xC000013A: "Ctrl-C",
        0xC0000374: "a corrupted heap",
        0xC0000409: "an abort, or an overrun of a buffer on the stack",
    }
)
_WINDOWS_ERRORS = 0x80000000

if sys.platform == "win32":
    import _winapi
    import ctypes
    from ctypes import wintypes

    _CREATE_SUSPENDED = 0x4

    @contextmanager
    def _with_children(
        words: Sequence[str], folder: Path, out: IO[bytes], err: IO[bytes], user: str | None
    ) -> Iterator[subprocess.Popen[bytes]]:
        """A job object holds all that the program starts, even once the program itself has ended."""
        kernel, ntdll = ctypes.WinDLL("kernel32"), ctypes.WinDLL("ntdll")
        kernel.CreateJobObjectW.restype = wintypes.HANDLE
        process = subprocess.Popen(
            words,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,
        )
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        handle = wintypes.HANDLE(int(process._handle))
        try:
            kernel.AssignProcessToJobObject(job, handle)
            ntdll.NtResumeProcess(handle)
            yield process
        finally:
            kernel.TerminateJobObject(job, 1)
            kernel.CloseHandle(job)
            process.kill()

    def link(source: Path, name: Path) -> None:
        """Symbolic links need a privilege here; junctions and hard links do not."""
        is_folder = source.is_dir()
        try:
            (_winapi.CreateJunction if is_folder else os.link)(str(source), str(name))
        except OSError:  # it is on another drive, or on one that has no links
            if not is_folder:
                shutil.copy2(source, name)
            elif source not in name.parents:
                shutil.copytree(source, name, dirs_exist_ok=True)

    def why_not_as(user: str) -> str:
        return "Windows cannot run a program under another account"

else:
    import pwd

    def why_not_as(user: str) -> str:
        """Empty if programs can be run under this account."""
        if os.geteuid():
            return "only root can run a program under another account"
        return (
            ""
            if any(each.pw_name == user for each in pwd.getpwall())
            else "there is no such account"
        )

    @contextmanager
    def _with_children(
        words: Sequence[str], folder: Path, out: IO[bytes], err: IO[bytes], user: str | None
    ) -> Iterator[subprocess.Popen[bytes]]:
        process = subprocess.Popen(
            words,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
            user=user,
            group=pwd.getpwnam(user).pw_gid if user else None,
            extra_groups=[] if user else None,
            env=os.environ | {"HOME": pwd.getpwnam(user).pw_dir} if user else None,
        )
        try:
            yield process
        finally:
            for group in {process.pid, *_groups_started_by(process.pid)}:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(group, signal.SIGKILL)

    def _groups_started_by(leader: int) -> set[int]:
        """The process groups of its session, and of any session that one of those has begun."""
        if os.path.isdir("/proc/self"):
            pids = [name for name in os.listdir("/proc") if name.isdigit()]
        else:
            pids = subprocess.getoutput("ps -A -o pid=").split()
        family = []
        for pid in map(int, filter(str.isdigit, pids)):
            with suppress(OSError):
                family += [pid] if os.getsid(pid) == leader else []
        groups = set()
        for pid in family:
            with suppress(OSError):
                groups.add(os.getpgid(pid))
                children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
                family += [child for child in map(int, children) if child not in family]
        return groups

    def link(source: Path, name: Path) -> None:
        name.symlink_to(source)


@contextmanager
def running(
    words: Sequence[str], folder: Path, out: IO[bytes], err: IO[bytes], user: str | None
) -> Iterator[subprocess.Popen[bytes]]:
    """Leaving this ends the program, and everything that it has started."""
    with ExitStack() as afterwards, _with_children(words, folder, out, err, user) as process:
        afterwards.callback(process.wait)
        yield process


def ending(status: int) -> str:
    """How a program ended, in words."""
    if status < 0:
        return f"It was ended by signal {-status} ({signal.strsignal(-status)})."
    if status >= _WINDOWS_ERRORS:
        return f"It crashed with {_WINDOWS_CRASHES.get(status, 'an exception')} (0x{status:08X})."
    return f"It ended with exit status {status}."
