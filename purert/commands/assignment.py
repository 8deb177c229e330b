"""Which scenes a program is given, and writing the course file from the staff's answers to them."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import evolve

from purert.commands import say
from purert.commands.console import warn
from purert.commands.judging import save_conventions
from purert.commands.options import course_of, expanded, whole_number
from purert.commands.outputs import check_outputs, make_folder, remember
from purert.conformance.claims import MOST_BYTES, Claims, claimed, claims_of, is_list
from purert.conformance.exercise import Exercise
from purert.conformance.outcomes import Result
from purert.conformance.scheme import Group, groups_for
from purert.conformance.suite import only, own_exercises, suite_exercises, suite_folder, with_points
from purert.conformance.trials import Trials
from purert.conformance.workspace import is_picture
from purert.conventions import CONVENTIONS, Tried, choose
from purert.loading.settings import Settings
from purert.scene_parser import FORMATS
from purert.system.files import read_text, write_whole
from purert.verdict.terms import Terms

# While the course file is being written, the staff solution may have any value of these.
ALL_CHOICES = tuple(
    key for key, each in CONVENTIONS.items() if each.tried is not Tried.NEVER or each.rewrites
)


def add_scene_choice(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--scenes",
        action="append",
        default=[],
        metavar="DIR",
        help="use these scenes, or this one, instead of purert's suite",
    )
    add(
        "--only",
        action="append",
        default=[],
        metavar="PATTERN",
        help="just the scenes whose names hold this; * stands for anything",
    )
    add(
        "--save-conventions",
        metavar="FILE.toml",
        help="write the course file under which this solution passes",
    )


def add_rule_choice(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--implements",
        action="append",
        metavar="WORD[,WORD...]",
        help="test only these: rules, keywords, electives or core; or a .txt file that lists them",
    )
    add(
        "--seed",
        type=whole_number(0, 2**63),
        metavar="N",
        help="other numbers for the rules' scenes",
    )


def implements_of(options: Namespace) -> list[str]:
    words = [word.strip() for text in options.implements or () for word in text.split(",")]
    return [word for word in words or course_of(options).implements if word]


def own_claims(options: Namespace, format: str) -> Claims:
    """For the program in this folder."""
    words = implements_of(options)
    if not options.implements:  # the course file takes this folder for a hand-in
        return claims_of(words, Path.cwd(), format)
    for name in filter(is_list, words):  # a name that was typed must be right, wherever it leads
        read_text(Path(name), MOST_BYTES)
    return claims_of(words, Path.cwd(), format, lambda _, path: path)


def seed_of(options: Namespace) -> int:
    seed: int = course_of(options).seed or 0 if options.seed is None else options.seed
    return seed


def _names_scenes(options: Namespace) -> bool:
    course = course_of(options)
    return bool(options.scenes or options.only or course.scenes or course.only or course.points)


def assignment_of(
    options: Namespace, settings: Settings, terms: Terms, can_run: bool = True
) -> tuple[dict[Trials, list[Group]], list[Exercise]]:
    """The ladders with their points, and the scenes that are marked one by one.

    Scenes that are asked for by name come alone, unless the course file gives points to rules too.
    """
    course = course_of(options)
    has_both = (course.rules is not None or course.electives) and not (
        options.scenes or options.only
    )
    if not can_run or settings.show != "colour" or (_names_scenes(options) and not has_both):
        return {}, exercises_of(options, settings)
    default = [name for name, format in FORMATS.items() if format.in_default_suite]
    ladders = {}
    for format in [settings.format] if settings.format else default:
        words, without = implements_of(options), str(settings.conventions.get("without", ""))
        claimed(format, [word for word in words if not is_list(word)])  # refuse a typo at once
        trials = Trials(evolve(settings, format=format), seed_of(options), terms)
        ladders[trials] = groups_for(format, course, words, without)
        _warn_once([trials.example()])
    return ladders, exercises_of(options, settings) if _names_scenes(options) else []


def staff_folders(options: Namespace) -> list[Path]:
    """What students are shown names none of these."""
    course = [Path(options.conventions).parent] if options.conventions else []
    places = (place if place.is_dir() else place.parent for place in _places(options))
    return [*places, *course, suite_folder(), Path.cwd()]


def _warn_once(exercises: Sequence[Exercise]) -> None:
    """A flag that has no effect on a format would otherwise be reported for every scene."""
    warn({w.partition(": ")[2]: w for e in exercises[::-1] for w in e.scene.warnings}.values())


def pair_of(pair: Sequence[Exercise], stem: str) -> dict[str, bytes]:
    """A pair's files, by name."""
    files: dict[str, bytes] = {}
    for word, exercise in zip(("before", "after"), pair, strict=True):
        (name, scene), *others = exercise.files.items()
        files |= {f"{stem}-{word}{Path(name).suffix}": scene, **dict(others)}
    return files


def write_scenes(folder: Path, files: Mapping[str, bytes], options: Namespace) -> None:
    make_folder(folder)
    paths = [folder / name for name in files]
    pictures = list(filter(is_picture, paths))  # textures, which are replaced as a diff would be
    scenes = [path for path in paths if path not in pictures]
    check_outputs([options.conventions], {"scene": scenes, "diff": pictures})
    for name, data in files.items():
        write_whole(folder / name, [data])
        remember(folder / name)


def _places(options: Namespace) -> list[Path]:
    if options.scenes:
        return [Path(name) for name in expanded(options.scenes)]
    return [Path(options.conventions).parent / name for name in course_of(options).scenes]


def exercises_of(options: Namespace, settings: Settings) -> list[Exercise]:
    course, places = course_of(options), _places(options)
    every = (
        own_exercises(places, settings, lambda note: warn([note]))
        if places
        else suite_exercises(settings)
    )
    # Other scenes than the course's have no points, and none of its patterns.
    own = not (options.scenes and course.scenes)
    chosen = only(only(every, course.only if own else ()), options.only)
    _warn_once(chosen)
    return with_points(chosen, course.points if own else {}, every)


def sources_of(exercises: Sequence[Exercise]) -> list[Path]:
    return [source for exercise in exercises for source in exercise.sources]


def for_writing(options: Namespace, terms: Terms) -> Terms:
    return terms._replace(accept=ALL_CHOICES) if options.save_conventions else terms


def write_course(options: Namespace, settings: Settings, result: Result) -> None:
    path = options.save_conventions
    failing = [outcome.exercise.name for outcome in result.outcomes if not outcome.passed]
    if failing:
        say(
            f"{path}: not written, as no one set of conventions makes {failing[0]} pass with the rest"
        )
        return
    formats = {o.exercise.scene.format for o in result.outcomes} | {
        each.format for each in result.rules
    }
    usual = [choose(FORMATS[format].conventions, settings.conventions) for format in formats]
    shown = {k: v for k, v in result.accepted if all(v != getattr(each, k) for each in usual)}
    folder = Path(path).parent
    course = evolve(
        course_of(options),
        format=settings.format,
        size=settings.size,
        depth=settings.depth,
        scenes=tuple(Path(os.path.relpath(place, folder)).as_posix() for place in _places(options)),
        only=tuple(options.only) or course_of(options).only,
    )
    save_conventions(
        options,
        course,
        {**settings.conventions, **shown},
        [o.exercise.scene for o in result.outcomes],
    )
    say(f"Wrote {path}.")
