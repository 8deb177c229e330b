"""A pixel's explanation as text and as JSON."""

from math import inf
from typing import Any

from attrs import asdict

from purert.checking import explain
from purert.pipelines import pipeline_of
from purert.reports.words import printable
from purert.scene_parser import AnyScene


def describe_pixel(scene: AnyScene, x: int, y: int) -> str:
    pixel = explain(scene, x, y)
    body = pipeline_of(scene).describe(pixel)
    lines = [f"pixel ({x}, {y})", *body, "bytes {} {} {}".format(*pixel.bytes)]
    return "\n".join(map(printable, lines))


def pixel_record(scene: AnyScene, x: int, y: int) -> dict[str, Any]:
    record = asdict(explain(scene, x, y), value_serializer=lambda _, __, n: None if n == inf else n)
    return {"x": x, "y": y, **record}
