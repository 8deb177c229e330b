import signal
import sys
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from purert.commands import main
from tests.support import mutants

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A background job starts with Ctrl-C ignored, which the processes under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
for name in {"SIGQUIT", "SIGHUP"} & set(dir(signal)):
    signal.signal(getattr(signal, name), signal.SIG_DFL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def purert_command(folder, capsys):
    """Run the command line in this process; gives the status, the output and the errors."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return (status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def c_program(tmp_path_factory):
    """A compiled C stand-in, in whose source one piece may be replaced by another."""

    @cache
    def built(triangles, old, new):
        format, changes = "triangles" if triangles else "scn", [(old, new)] if old else []
        return mutants.rewritten(format, tmp_path_factory.mktemp("c"), changes)

    return lambda format, old="", new="": built(format == "triangles", old, new)


@pytest.fixture(scope="session")
def c_command(c_program):
    """The `--run` command of such a stand-in."""

    def command(format, old="", new=""):
        return f'"{c_program(format, old, new)}" {format} {{scene}} {{out}} {{width}} {{height}}'

    return command


@pytest.fixture(scope="session", autouse=True)
def compiled_once(tmp_path_factory):
    """Where bytecode is not kept, each Python that a test starts would compile purert again."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
        yield


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """Where purert notes which files it wrote."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture(autouse=True)
def no_net(request, monkeypatch):
    """The net takes some seconds for each program, so a test has it only if it is marked `net`."""
    if not request.node.get_closest_marker("net"):
        monkeypatch.setattr("purert.conformance.plan.net_trials", lambda *_: ())
