"""Building a hand-in, once, in a copy of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

from attrs import evolve

from purert.conformance.command import Program
from purert.conformance.program import Run, run_in
from purert.conformance.workspace import Workspace
from purert.errors import PurertError
from purert.limits import MAX_BUILD_BYTES

BUILD_FAILED = "build-failed"
LEAST_SECONDS = 300.0  # that a build may take, however short a run's time-out is


@contextmanager
def built(program: Program, build: Program | None, stop: Event) -> Iterator[tuple[Program, Run]]:
    """The program as it stands after the build, and how the build went."""
    if build is None:
        yield program, Run("", "")
        return
    timeout = max(build.timeout, LEAST_SECONDS)
    build = evolve(build, home=program.home, user=program.user, timeout=timeout)
    workspace = None
    try:
        try:
            workspace = Workspace(build)
            workspace.restore()
            run, _ = run_in(workspace, build, {}, MAX_BUILD_BYTES, stop.is_set, tells_all=True)
            program = evolve(program, home=workspace.folder, origin=program.home)
        except PurertError as error:
            run = Run("crash", f"It did not start: {error}.")
        failed = evolve(run, fault=BUILD_FAILED, problem=f"The build failed. {run.problem}")
        yield program, failed if run.fault else run
    finally:
        if workspace:
            workspace.close()
