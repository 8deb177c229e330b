"""An assertion for test suites."""

from os import PathLike
from typing import Any

from purert.checking import Picture, check
from purert.reports.verdicts import describe_verdict
from purert.scene_parser import AnyScene


def assert_picture(scene: str | PathLike[str] | AnyScene, picture: Picture, **options: Any) -> None:
    """Fail with the words of `purert check` unless the picture passes. Options are `check`'s."""
    __tracebackhide__ = True  # pytest then points at the caller
    verdict = check(scene, picture, **options)
    if not verdict.passed:
        raise AssertionError(describe_verdict(verdict))
