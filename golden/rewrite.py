"""Redraw the golden pictures and update the manifest; with --check, only compare.

To add a scene, give it an entry in manifest.json with empty conventions and hash, and run this.
"""

import json
import sys
from hashlib import sha256
from pathlib import Path

from attrs import asdict, evolve

from purert import load_scene, render
from purert.conformance.suite import MANIFEST_VERSION, Entry, read_manifest
from purert.conventions import CONVENTIONS
from purert.pictures.image import ppm_parts
from purert.scene_parser import FORMATS

ROOT = Path(__file__).parents[1]
MANIFEST = ROOT / "golden" / "manifest.json"
PARTS = ("scenes", "showcase")


def drawn(entry: Entry) -> tuple[Entry, bytes]:
    """An entry with a fresh hash and, if it is new, its conventions spelt out; and its picture."""
    settings = {"format": entry.format, "size": entry.size, "conventions": entry.conventions}
    scene = load_scene(ROOT / entry.scene, strict=True, **settings)
    picture = b"".join(ppm_parts(render(scene)))
    features, every = FORMATS[entry.format].vocabulary, asdict(scene.conventions).items()
    chosen = entry.conventions or {k: v for k, v in every if CONVENTIONS[k].applies(v, features)}
    return evolve(entry, conventions=chosen, sha256=sha256(picture).hexdigest()), picture


def check() -> int:
    entries = [entry for part in PARTS for entry in read_manifest(part, MANIFEST)]
    changed = [entry.picture for entry in entries if drawn(entry)[0].sha256 != entry.sha256]
    same = f"{len(entries) - len(changed)} of {len(entries)} golden pictures are the same"
    print(f"Python {sys.version.split()[0]}: {same}", *changed, sep="\n")
    return int(bool(changed))


def rewrite() -> int:
    texts = [f'"version": {MANIFEST_VERSION}']
    for part in PARTS:
        lines = []
        for entry, picture in map(drawn, read_manifest(part, MANIFEST)):
            (ROOT / entry.picture).parent.mkdir(exist_ok=True)
            (ROOT / entry.picture).write_bytes(picture)
            lines.append(json.dumps(asdict(entry)))
        texts.append(f'"{part}": [\n' + ",\n".join(lines) + "\n]")
    MANIFEST.write_text("{\n" + ",\n".join(texts) + "\n}\n", encoding="utf-8", newline="\n")
    return 0


if __name__ == "__main__":
    commands = {(): rewrite, ("--check",): check}
    sys.exit(commands.get(tuple(sys.argv[1:]), lambda: __doc__)())
