"""`purert SCENE [OUT]`"""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from purert.commands import COMMANDS, DONE
from purert.commands.console import progress_bar, warn
from purert.commands.options import scene_command, settings_of
from purert.errors import PurertError, SceneError, expected_one_of, quoted
from purert.loading.scenes import load_with_sources, ready, scenes_of
from purert.pictures.files import IMAGE_EXTENSIONS, check_image_path, save_image
from purert.pictures.image import ppm_parts
from purert.pipelines import pipeline_of
from purert.renderer import render
from purert.scene_parser import EXTENSIONS, AnyScene
from purert.system.files import identity

OTHER_COMMANDS = """\
other commands, each with its own --help:
  purert view MODEL                     turn and light a triangle file in a window
  purert convert IN OUT                 write a scene in another format, such as json
  purert check SCENE IMAGE...           say whether pictures are right and, if not, why
  purert explain SCENE X Y              show how one pixel is worked out
  purert test --run "CMD {scene} {out}" find your renderer's bugs by experiment
  purert rules --format F               list the rules, in the order in which to build a renderer
  purert fuzz --run "..." --format F    run it on random scenes, and shrink the first failure
  purert shrink SCENE --run "..."       cut a failing scene down to the least that still fails
  purert grade FOLDER... --run "..."    give marks to a whole class

exit status: 0 done or passed, 1 wrong picture or program, 2 could not do it, 130 interrupted"""


def parser() -> ArgumentParser:
    parser = scene_command("", "Draw a scene, in any of the formats.", OTHER_COMMANDS)
    parser.usage = "purert SCENE [OUT] [flags]"
    parser.add_argument("scene", metavar="SCENE")
    parser.add_argument(
        "out",
        nargs="?",
        metavar="OUT",
        help="a .ppm, .png, .tif or .bmp, or - for PPM on standard output "
        "(default: the name in the scene, or else SCENE's stem with .ppm)",
    )
    parser.add_argument("--stats", action="store_true", help="print ray counts as JSON")
    return parser


def run(options: Namespace) -> int:
    source, settings = Path(options.scene), settings_of(options)
    _check_arguments(source, options.out)
    document, sources = load_with_sources(source, settings.format)
    scenes = scenes_of(document, settings)
    warn(scenes[-1].warnings)
    if options.out is not None:
        scenes = scenes[-1:]
    draw_counting = pipeline_of(scenes[0]).draw_counting
    if options.stats and (options.out == "-" or not draw_counting):
        raise PurertError("--stats counts rays on standard output; expected a ray scene and no '-'")
    targets = [_target(scene, sources, options) for scene in scenes]

    rays: Counter[str] = Counter()
    for scene, target in zip(map(ready, scenes), targets, strict=True):
        with progress_bar(scene.size[1], "row", str(target or "-"), options.quiet) as progress:
            if options.stats and draw_counting:
                image, counts = draw_counting(scene, options.jobs, progress)
                rays.update(counts)
            else:
                image = render(scene, options.jobs, progress)
        if target is None:
            sys.stdout.buffer.writelines(ppm_parts(image))
        else:
            save_image(target, image)
    if options.stats:
        print(json.dumps(rays))
    return DONE


def _check_arguments(source: Path, out: str | None) -> None:
    out_is_scene = out is not None and Path(out).suffix.lower() in EXTENSIONS
    if source.suffix.lower() in IMAGE_EXTENSIONS and out_is_scene:
        raise PurertError(f"{source}: the arguments look swapped; expected SCENE and then OUT")
    if not source.suffix and not os.path.exists(source) and ":" not in source.name:
        hint = expected_one_of(source.name, COMMANDS)
        raise PurertError(f"{source}: there is no such file or command; {hint}")
    if out == "-" and sys.stdout.isatty():
        raise PurertError(
            "standard output is a terminal; expected a pipe or a file for the picture"
        )


def _target(scene: AnyScene, sources: list[Path], options: Namespace) -> Path | None:
    """Where a picture goes, once that is known to be safe. None is standard output."""
    out, stem = options.out, Path(options.scene).stem.rpartition(":")[2]
    if out == "-":
        return None
    target = Path(out if out is not None else scene.output or f"{stem}.ppm")
    named_by_scene = out is None and scene.output is not None
    if named_by_scene and not Path(os.path.realpath(target)).is_relative_to(Path.cwd().resolve()):
        raise SceneError(
            scene.place,
            f"the picture's name {quoted(str(target))} leads out of the working directory; "
            "expected a name inside it, or give OUT",
        )
    if options.conventions and identity(target) == identity(options.conventions):
        raise PurertError(f"{target}: this command uses that file; expected another name")
    if identity(target) in map(identity, sources):
        raise PurertError(
            f"{target}: the picture would replace its own scene; expected another name"
        )
    check_image_path(target, any_name=named_by_scene)
    return target
