from itertools import islice

import pytest
from attrs import evolve

from purert import PurertError
from purert.conformance.shrinking import shrink
from purert.loading.scenes import scenes_of
from purert.loading.settings import Settings
from purert.pipelines import random_document
from purert.scene_parser import (
    FORMATS,
    build_scenes,
    parse_document,
    write_document,
)
from purert.scene_parser.dice import seeds_from
from tests.support.scenes import SCENES, SCN


def shrunk(text, still_fails):
    def fails(document):
        try:
            return still_fails(
                build_scenes(parse_document(write_document(document), format=document.format))[-1]
            )
        except PurertError:
            return False

    return write_document(shrink(parse_document(text), fails))


def test_only_what_the_failure_needs_is_left_and_it_is_round():
    text = SCN.replace("16 12", "640 480").replace("1.5", "1.537")
    least = shrunk(
        text,
        lambda s: s.depth > 1 and any(1.4 < getattr(o.shape, "radius", 0) < 1.6 for o in s.objects),
    )
    assert (
        least
        == "file out.ppm\ndepth 2\nfov 60\nsize 80 60\nambient 0 0 0\nsphere 0 0 0 1.5 0 0 0 0 0\n"
    )


def test_polygons_and_the_stack_shrink_as_wholes():
    text = (SCENES / "still_life.cli").read_text()
    least = shrunk(text, lambda s: any(hasattr(obj.shape, "vertices") for obj in s.objects))
    keywords = [line.split()[0] for line in least.splitlines()]
    assert keywords == ["fov", "surface", "begin", "vertex", "vertex", "vertex", "end", "write"]


@pytest.mark.parametrize("format", FORMATS)
def test_random_scenes_are_valid_varied_and_repeatable(format):
    seeds = list(islice(seeds_from(1), 16))
    documents = [random_document(format, seed) for seed in seeds]
    assert len(set(documents)) >= 15 and documents[7] == random_document(
        format, next(seeds_from(seeds[7]))
    )
    for document in documents:
        read_back = parse_document(write_document(document), format=format)
        read_back = evolve(read_back, textures=document.textures)
        assert scenes_of(read_back, Settings())[-1].warnings == ()
