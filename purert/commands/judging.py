"""What the commands that judge pictures share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import asdict, evolve

from purert.checking import read_mask
from purert.commands.options import course_of, whole_number
from purert.commands.outputs import Names, check_outputs
from purert.conventions import CONVENTIONS, Value, parse_accepted
from purert.limits import MAX_PIXELS
from purert.loading.course import Course, save_course, saved_course
from purert.pictures.image import Image
from purert.pipelines import pipeline_of
from purert.renderer import render
from purert.scene_parser import FORMATS
from purert.scene_parser.format import AnyScene
from purert.verdict.terms import Terms


def add_terms(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("what passes").add_argument
    add(
        "--allow",
        type=whole_number(0, MAX_PIXELS),
        metavar="N",
        help="let N wrong pixels through",
    )
    add(
        "--accept",
        action="append",
        default=[],
        metavar="KEY[,KEY...]",
        help="pass any value of these conventions",
    )
    add("--mask", metavar="FILE", help="a picture that is white where nothing is to be judged")


def terms_of(options: Namespace) -> Terms:
    accept = parse_accepted([*course_of(options).accept, *options.accept])
    allow = course_of(options).allow or 0 if options.allow is None else options.allow
    return Terms(allow, read_mask(options.mask) if options.mask else None, accept)


def check_files(options: Namespace, inputs: Names, **outputs: Names) -> None:
    """`--save-conventions` may add to the conventions file, and nothing else may touch it."""
    saved = getattr(options, "save_conventions", None)
    inputs = [*inputs, options.mask]
    check_outputs(inputs, {"course": [saved]})
    if saved:
        saved_course(saved)
    check_outputs([*inputs, options.conventions, saved], outputs)


def save_conventions(
    options: Namespace, course: Course, choices: Mapping[str, Value], scenes: Sequence[AnyScene]
) -> None:
    """Add to the file. A convention in it stays, unless these passing scenes would look different."""

    def shows(key: str, value: Value) -> bool:
        def picture(scene: AnyScene, choice: Mapping[str, Value]) -> Image:
            return render(pipeline_of(scene).varied(scene, {**choices, **choice}), options.jobs)

        applies = (
            s for s in scenes if CONVENTIONS[key].applies(value, FORMATS[s.format].vocabulary)
        )
        return any(picture(scene, {}) != picture(scene, {key: value}) for scene in applies)

    old = saved_course(options.save_conventions)
    kept = {k: v for k, v in old.conventions.items() if k not in choices and not shows(k, v)}
    given = {
        key: value for key, value in asdict(course, recurse=False).items() if value or value == 0
    }
    accept = parse_accepted([*old.accept, *course.accept, *options.accept])
    changes: dict[str, Any] = {"conventions": kept | dict(choices), "accept": accept}
    save_course(options.save_conventions, evolve(old, **given | changes))
