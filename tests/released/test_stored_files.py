"""A conventions file, the manifest and the vectors, each as version 1 stored it."""

import json
import tomllib
from hashlib import sha256
from pathlib import Path

from purert import load_conventions, load_scene
from purert.conformance.suite import read_manifest
from tests.support.corpus import ROOT

HERE = Path(__file__).parent


def test_a_conventions_file_opens_whole():
    stored = tomllib.loads((HERE / "conventions.toml").read_text())
    loaded = json.loads(json.dumps(load_conventions(HERE / "conventions.toml")))
    assert {"version": 1, **loaded} == stored


def test_a_manifest_opens_and_its_pictures_are_still_the_golden_ones():
    entries = [e for p in ("scenes", "showcase") for e in read_manifest(p, HERE / "manifest.json")]
    assert len(entries) == 114
    for entry in entries:
        load_scene(ROOT / entry.scene, size=entry.size, conventions=entry.conventions, strict=True)
        assert sha256((ROOT / entry.picture).read_bytes()).hexdigest() == entry.sha256


def test_every_stored_vector_is_still_one():
    stored, now = (json.loads((f / "vectors.json").read_text()) for f in (HERE, ROOT / "golden"))
    for name, cases in stored.pop("functions").items():
        assert now["functions"][name][: len(cases)] == cases
    assert stored.items() <= now.items()
