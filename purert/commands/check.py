"""`purert check SCENE IMAGE...`"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from purert.checking import Checker
from purert.commands import COULD_NOT, DONE, WRONG, say
from purert.commands.console import progress_bar, warn
from purert.commands.judging import add_terms, check_files, save_conventions, terms_of
from purert.commands.options import course_of, expanded, scene_command, settings_of
from purert.commands.outputs import remember
from purert.conventions import Value
from purert.errors import PurertError, SceneError
from purert.pictures.files import save_image
from purert.pictures.ppm_reader import Broken
from purert.reports.difference import difference
from purert.reports.page import page, verdict_section
from purert.reports.verdicts import csv_row, csv_text, details, headline, verdict_record
from purert.reports.words import printable
from purert.scene_parser import AnyScene
from purert.system.files import write_text
from purert.verdict.verdict import NOT_JUDGED, Verdict, unusable


def parser() -> ArgumentParser:
    parser = scene_command("check", "Say whether pictures of a scene are right and, if not, why.")
    parser.usage = "purert check SCENE IMAGE... [flags]"
    add = parser.add_argument
    add("scene", metavar="SCENE")
    add("images", nargs="+", metavar="IMAGE", help="PPM, PGM, PNG, TIFF, BMP or TGA")
    add("--json", action="store_true", help="print a line of JSON for each image")
    add("--csv", metavar="FILE", help="write a row for each image")
    add("--diff", metavar="FILE", help="mark the pixels that differ (numbered, for several images)")
    add("--report", metavar="FILE.html", help="write a page to zoom into")
    add("--save-conventions", metavar="FILE.toml", help="keep the conventions that make it pass")
    add_terms(parser)
    return parser


def run(options: Namespace) -> int:
    bar = partial(progress_bar, unit="row", label="reference", quiet=options.quiet)
    checker = Checker(options.scene, settings_of(options), terms_of(options), options.jobs, bar)
    scene, sources = checker.first.scene, checker.sources
    warn(scene.warnings)
    images = expanded(options.images)
    diffs = _diff_paths(options.diff, len(images))
    check_files(options, [*sources, *images], csv=[options.csv], page=[options.report], diff=diffs)
    statuses, rows, sections, needed = [], [], [], []
    for name, diff in zip(images, diffs, strict=True):
        verdict, was_read = _judged(checker, name, bool if options.json else _announce)
        if options.json:
            print(json.dumps(verdict_record(verdict)), flush=True)
        elif was_read:
            print("".join(f"{line}\n" for line in details(verdict)), end="", flush=True)
        if diff and verdict.marking:
            save_image(diff, difference(verdict.marking))
            remember(diff)
        if options.report:
            sections.append(verdict_section(verdict))
        statuses.append(DONE if verdict else COULD_NOT if verdict.cause == NOT_JUDGED else WRONG)
        rows.append(csv_row(verdict))
        shown = {k: v for k, v in verdict.accepted if v != getattr(scene.conventions, k)}
        needed.append(shown | dict(verdict.choices) if verdict.passed or verdict.choices else None)

    summary = f"{statuses.count(DONE)} of {len(statuses)} passed"
    if len(statuses) > 1 and not options.json:
        print(summary)
    if options.csv:
        write_text(Path(options.csv), csv_text(rows))
    if options.report:
        write_text(Path(options.report), page(f"{options.scene}: {summary}", sections))
    if options.save_conventions:
        _save(options, dict(checker.settings.conventions), needed, verdict.scene)
    return max(statuses)


def _announce(verdict: Verdict) -> None:
    """At once, as the findings take longer."""
    print(f"{printable(verdict.image)}: {headline(verdict)}", flush=True)


def _judged(checker: Checker, name: str, told: Callable[[Verdict], object]) -> tuple[Verdict, bool]:
    try:
        return checker.verdict(name, told), True
    except SceneError:
        raise
    except PurertError as error:
        say(str(error))
        return unusable(checker.first.scene, name, Broken(NOT_JUDGED, str(error))), False


def _diff_paths(name: str | None, count: int) -> list[Path | None]:
    if name is None or count == 1:
        return [None if name is None else Path(name)] * count
    path = Path(name)
    return [path.parent / f"{path.stem}-{number}{path.suffix}" for number in range(1, count + 1)]


def _save(
    options: Namespace,
    given: dict[str, Value],
    needed: list[dict[str, Value] | None],
    scene: AnyScene,
) -> None:
    """`needed` holds, for each picture, the further choices under which it passes, if any do."""
    if needed[0] is not None and needed.count(needed[0]) == len(needed):
        save_conventions(options, course_of(options), given | needed[0], [scene])
    else:
        path = options.save_conventions
        say(f"{path}: not written, as no one set of conventions makes every picture pass")
