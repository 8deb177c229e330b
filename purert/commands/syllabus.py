"""Which scenes a program is given, and writing the course file from the staff's answers to them."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from purert.commands import say
from purert.commands.console import warn
from purert.commands.judging import save_conventions
from purert.commands.options import course_of, expanded
from purert.conformance.exercise import Exercise
from purert.conformance.outcomes import Result
from purert.conformance.suite import only, own_exercises, suite_exercises, with_points
from purert.conventions import CONVENTIONS, Tried
from purert.loading.settings import Settings
from purert.oracle.theory import Terms

# While the course file is being written, the staff solution may have any value of these.
ALL_CHOICES = tuple(key for key, each in CONVENTIONS.items() if each.tried is not Tried.NEVER)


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
    # A flag that has no effect on a format would otherwise be reported for every scene.
    warn({w.partition(": ")[2]: w for e in chosen[::-1] for w in e.scene.warnings}.values())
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
    shown = {
        key: value
        for outcome in result.outcomes
        for key, value in (outcome.verdict.accepted if outcome.verdict else ())
        if value != getattr(outcome.exercise.scene.conventions, key)
    }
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
