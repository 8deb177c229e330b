"""The kinds of renderer. This is the one place that asks which kind a scene is."""

from importlib import import_module

from purert.pipeline import Pipeline
from purert.scene_parser import AnyScene, Document, format_named
from purert.scene_parser.dice import Dice


def pipeline_named(name: str) -> Pipeline:
    """Each is imported when it is first needed, so that a scene pays only for its own."""
    pipeline: Pipeline = import_module(f"{__name__}.{name}").PIPELINE
    return pipeline


def pipeline_of(scene: AnyScene) -> Pipeline:
    return pipeline_named(scene.pipeline)


def pipeline_for(format: str) -> Pipeline:
    return pipeline_named(format_named(format).pipelines[0])


def random_document(format: str, seed: int) -> Document:
    """A valid scene. The same format and seed always give the same one."""
    ladder, own = pipeline_for(format).ladder, format_named(format)
    rules = {id for id, rule in ladder.rules_for(own).items() if not rule.on_request}
    return next(ladder.net.random_documents(own, rules, Dice(seed)))
