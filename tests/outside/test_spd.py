"""Eric Haines's ray counts. The benchmark runs all seven scenes."""

import json

import pytest

from tests.support.corpus import CORPUS, SPD_COUNTS, SPD_KINDS, needs_corpus


@needs_corpus
@pytest.mark.parametrize("name", ["tetra"])
def test_ray_counts_are_within_one_percent(name, purert_command):
    output = purert_command(CORPUS / "spd" / f"{name}.nff", "--size", "513x513", "--stats")[1]
    counts = json.loads(output)
    assert [counts[kind] for kind in SPD_KINDS] == pytest.approx(SPD_COUNTS[name], rel=0.01)
