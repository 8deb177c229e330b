"""Other people's scenes and pictures, and the figures that were published with them."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CORPUS = Path(os.environ.get("PURERT_CORPUS", ROOT.parent / "shared" / "corpus"))
needs_corpus = pytest.mark.skipif(
    not CORPUS.is_dir(), reason="the outside corpus is absent; point PURERT_CORPUS at it"
)

# Eric Haines's counts at 513x513: eye hits, reflected, refracted and shadow rays. He also counts
# rays of zero weight, which only gears has; its last three are from an independent program.
SPD_KINDS = ("eye_hits", "reflected", "refracted", "shadow")
SPD_COUNTS = {
    "balls": (263169, 175095, 0, 954368),
    "mount": (173125, 354769, 354769, 412922),
    "rings": (263169, 315236, 0, 1085002),
    "teapot": (161120, 225248, 0, 407656),
    "tetra": (49788, 0, 0, 46112),
    "tree": (169836, 0, 0, 1097419),
    "gears": (245086, 85467, 96662, 1528455),
}

# COMP261's own pictures: side, ambient, rotation and placement.
COURSE_PICTURES = {
    "tetras": (800, 165.75, (0, 0), (1, 150, 300.5)),
    "shapes": (800, 127.5, (0, 0), (1, 87.4, 157.5)),
    "bigboxes": (800, 165.75, (0, 0), (0.3604, 459.4, 965.3)),
    "ball": (317, 140.25, (-10.6, -44.7), (1, 80.5, 59.4)),
    "monkey": (350, 165.75, (0, -51.6), (1, 107.2, 97.5)),
}


def student_pictures():
    """The entries of gatech-students; none if the corpus is absent."""
    index = CORPUS / "gatech-students" / "index.json"
    return json.loads(index.read_text()) if index.is_file() else []


def student_settings(each):
    conventions = dict(choice.split("=") for choice in each["conventions"])
    return {"format": each["format"], "conventions": conventions, "depth": each.get("depth")}
