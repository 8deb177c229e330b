"""`purert view MODEL`"""

from argparse import ArgumentParser, Namespace

from purert.commands import DONE
from purert.commands.console import warn
from purert.commands.options import scene_command, settings_of
from purert.errors import PurertError
from purert.loading.scenes import load_document, scenes_of
from purert.scene_parser import build_scenes
from purert.viewer.state import first_view
from purert.zbuffer.model import TriangleScene


def parser() -> ArgumentParser:
    parser = scene_command("view", "Turn and light a triangle file in a window.")
    parser.add_argument("model", metavar="MODEL")
    return parser


def run(options: Namespace) -> int:
    settings = settings_of(options)

    def load(path: str) -> TriangleScene:
        document = load_document(path, settings.format)
        model = build_scenes(document)[-1]
        if not isinstance(model, TriangleScene):
            raise PurertError(
                f"{path}: this is a {model.format} scene; view expects a triangle file"
            )
        warn(scenes_of(document, settings)[-1].warnings)
        return model

    view = first_view(options.model, load(options.model), settings)
    try:
        import tkinter
    except ImportError:
        raise PurertError(
            "view needs Tk, which this Python lacks; install it (python3-tk on Debian, python-tk "
            "in Homebrew), or draw to a file with `purert MODEL`"
        ) from None
    from purert.viewer.window import Window

    try:
        root = tkinter.Tk()
    except tkinter.TclError as error:
        raise PurertError(
            f"view needs a display ({error}); `purert MODEL` draws to a file"
        ) from None
    # Tk would print a Ctrl-C that arrives inside a callback, and carry on.
    failures: list[BaseException] = []

    def stop(kind: type[BaseException], error: BaseException, trace: object) -> None:
        failures.append(error)
        root.quit()

    root.report_callback_exception = stop
    Window(root, view, load)
    root.mainloop()
    if failures:
        raise failures[0]
    return DONE
