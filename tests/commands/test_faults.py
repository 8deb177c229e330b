"""Signals, dead workers and failing disks, with real processes."""

import errno
import multiprocessing
import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from purert import load_scene, render
from purert.system import pool
from tests.support.processes import PURERT, children_of, eventually, needs_linux, parent_of
from tests.support.scenes import SCENES, SCN

pytestmark = needs_linux
SPHERES = SCENES / "lotsa_spheres.scn"


@pytest.fixture
def long_render(folder):
    """A render over an older picture, and its workers, once they have started."""
    (folder / "a.ppm").write_text("older")
    command = [*PURERT, SPHERES, "a.ppm", "--size", "3000x3000", "--jobs", "2"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        try:
            workers = eventually(lambda: found if len(found := children_of(run.pid)) == 2 else None)
            yield run, workers
            eventually(lambda: not any(map(parent_of, workers)))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("a.ppm", "older")]


def test_ctrl_c(long_render):
    run, _ = long_render
    os.killpg(run.pid, signal.SIGINT)
    assert (run.wait(60), run.stderr.read()) == (130, "interrupted\n")


@pytest.mark.parametrize(("number", "status"), [("SIGTERM", 143), ("SIGHUP", 129), ("SIGKILL", -9)])
def test_workers_end_with_the_parent(long_render, number, status):
    run, _ = long_render
    run.send_signal(getattr(signal, number))
    assert (run.wait(60), run.stderr.read()) == (status, "")


def test_a_killed_worker(long_render):
    run, workers = long_render
    os.kill(workers[0], signal.SIGKILL)
    assert run.wait(60) == 2
    assert run.stderr.read().startswith("a worker process died")


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_the_bytes_do_not_depend_on_the_pool(method):
    rays = load_scene(SCENES / "stage_glass.rt2", size=(50, 41))
    smooth = load_scene(SCENES / "solids.txt", size=(800, 260), conventions={"shading": "gouraud"})
    for scene in (rays, smooth):
        rows = []
        assert render(scene, 3, rows.append, method) == render(scene, jobs=1)
        assert sum(rows) == scene.size[1]


def test_the_default_number_of_workers(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(99)))
    monkeypatch.setattr(pool, "cpu_quota", lambda: 3)
    assert pool.usable_cores() == 3
    monkeypatch.setattr(pool, "cpu_quota", lambda: None)
    assert pool.usable_cores() == 99
    monkeypatch.setattr(pool.sys, "platform", "win32")
    assert pool.usable_cores() == 61


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_script_without_a_main_guard_works_or_says_why(method, folder):
    (folder / "script.py").write_text(
        f"import purert\nscene = purert.load_scene({str(SPHERES)!r}, size=(50, 40))\n"
        f"print(purert.render(scene, jobs=2, start_method={method!r}).size)\n"
    )
    run = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=60)
    assert run.stdout == "(50, 40)\n" or "__name__ == '__main__'" in run.stderr.splitlines()[-1]


def test_the_bar_shows_only_on_a_terminal(folder):
    import pty
    import termios

    def shown(*flags):
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 100))
        subprocess.run([*PURERT, SPHERES, "--size", "20x10", *flags], stderr=theirs, check=True)
        os.write(theirs, b"end")
        text = os.read(ours, 65536).decode()
        os.close(ours)
        os.close(theirs)
        return text

    assert all(part in shown() for part in ("10/10", "row/s", "<00:00"))
    assert shown("--quiet") == "end"


def test_standard_output_a_closed_pipe_and_a_full_device(folder):
    (folder / "a.scn").write_text(SCN)
    command = [*PURERT, "a.scn", "-"]
    run = subprocess.run(command, capture_output=True)
    assert (run.stdout[:13], len(run.stdout), run.stderr) == (b"P6\n16 12\n255\n", 13 + 576, b"")
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as closed, open("/dev/full", "wb") as full:
        for target, message in (
            (closed, ""),
            (full, "purert: cannot go on: No space left on device\n"),
        ):
            run = subprocess.run(command, stdout=target, stderr=subprocess.PIPE, text=True)
            assert (run.returncode, run.stderr) == (2, message)


def test_a_disk_that_fills_up_leaves_the_old_picture(folder):
    import resource

    (folder / "a.ppm").write_text("older")
    run = subprocess.run(
        [*PURERT, SCENES / "solids.txt", "a.ppm"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr) == (2, "a.ppm: cannot write it: File too large\n")
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("a.ppm", "older")]


def test_a_read_only_folder(purert_command, monkeypatch):
    def refuse(*_, **__):  # permissions do not bind root, so the system's answer is played
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr("pathlib.Path.touch", refuse)
    assert purert_command(SPHERES, "a.ppm") == (
        2,
        "",
        "a.ppm: cannot write it: Read-only file system\n",
    )


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu.max": "max 100000"}, None),
        ({"a/b/cpu.max": "max 100000", "a/cpu.max": "50000 100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
    ],
)
def test_a_containers_quota(files, cores, folder):
    for name, text in {"own": "0::/a/b", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n")
    assert pool.cpu_quota(folder, folder / "own") == cores


def test_a_tasks_own_os_error_is_no_dead_worker():
    with pytest.raises(FileNotFoundError, match="nowhere"):
        list(pool.spread(lambda: os.stat, ["/nowhere/a", "/nowhere/b"], 2, "fork"))


@pytest.mark.parametrize("closing", [">&-", "2>&-", "| true", "2>&1 | true"])
def test_a_closed_stream_is_never_a_wrong_picture(closing, folder):
    (folder / "a.scn").write_text(SCN.replace("0.8", ".8"))  # which gives a warning
    subprocess.run([*PURERT, "a.scn", "a.ppm"], capture_output=True, check=True)
    command = shlex.join([*PURERT, "check", "a.scn", "a.ppm"])
    line = f"set -o pipefail; (sleep 0.1; {command}) {closing}"
    run = subprocess.run(["bash", "-c", line], capture_output=True, text=True)
    assert run.returncode in (0, 2) and "Traceback" not in run.stderr and "pipe" not in run.stderr


def test_writing_to_standard_output_adds_to_a_log(folder):
    (folder / "a.scn").write_text(SCN)
    (folder / "log").write_text("earlier\n")
    subprocess.run([*PURERT, "a.scn", "a.ppm"], check=True)
    with open("log", "a") as log:
        subprocess.run(
            [*PURERT, "check", "a.scn", "a.ppm", "--csv", "/dev/stdout"], stdout=log, check=True
        )
    lines = (folder / "log").read_text().splitlines()
    assert [line[:7] for line in lines] == ["earlier", "a.ppm: ", "image,v", '"a.ppm"']
