"""The bugs that can be planted in the stand-in renderers, and the formats in which each can show."""

from pathlib import Path

from purert import check
from purert.conformance.suite import read_manifest
from purert.loading.scenes import load_scene
from purert.oracle.verdict import judge
from purert.pictures.files import decode_picture, read_picture
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Candidate
from tests.support.brute import Tracer
from tests.support.brute_film import stored_pixel
from tests.support.corpus import ROOT
from tests.support.scanline import Rasteriser

RAYS, ALL = "scn rt2 cli", "scn rt2 cli triangles"

# Each is named for the id that `check` should give it.
KNOWN = {
    "flipped-vertically flipped-horizontally transposed channels-swapped colour-wraps": ALL,
    "unwritten-border text-mode-newlines gamma=2.2": ALL,
    "negative-diffuse light-not-normalised light-misdirected normal-not-normalised": ALL,
    "fov-halved fov-doubled fov-in-radians aspect-ignored": RAYS,
    "no-shadows shadow-acne shadow-past-light": RAYS,
    "depth-too-deep depth-too-shallow no-reflection mirror-direction": RAYS,
    "not-nearest-hit far-root hit-behind-ray cut-at-voxel-faces": RAYS,
    "pixel=corner pixel=span fov_axis=y samples=2 falloff=linear falloff=square": RAYS,
    "clamp=every_ray last_ray=black": RAYS,
    "look=-z reflect_tint=surface plane_sign=minus hit-outside-voxel": "scn",
    "look=+z highlight=blinn highlight_view=eye index-not-inverted": "rt2 cli",
    "no-highlight glass_shadow=per_object glass_shadow=opaque": "rt2 cli",
    "spot_cutoff=half": "rt2",
    "back_faces=hidden": "scn rt2",
    "back_faces=lit normal-not-transformed": "cli",
    "gaps stray-pixels wrong-depth back-faces-shown surface-colour-as-light": "triangles",
    "shading=gouraud shading=phong ambient=90,90,90 intensity=180,180,180": "triangles",
}
# `check` has no name for these.
UNKNOWN = {
    "cosine-squared scaled-to-fit": ALL,
    "sine-for-tangent radius-not-squared light-colour-ignored first-light-only": RAYS,
    "lights-averaged no-shadows-in-mirrors mirror-weight-squared own-colour-dimmed-by-mirror": RAYS,
    "normal-never-turned": RAYS,
    "no-ambient no-ambient-in-shadow ambient-for-each-light": "scn cli",
    "eye-at-origin plane-normal-as-given": "scn",
    "ambient-uncoloured": "scn triangles",
    "diffuse-coefficient-ignored": "scn rt2",
    "shine-doubled highlight-times-cosine highlight-tinted": "rt2 cli",
    "highlight-in-shadow highlight-unclamped no-sky-in-mirrors no-mirror-inside": "rt2 cli",
    "no-refraction no-bending glass-filters-once glass-casts-no-shadow": "rt2 cli",
    "critical-angle-ignored total-reflection-mirrored near-root-only": "rt2 cli",
    "spot-direction-as-given spot-cutoff-ignored spot-exponent-ignored mirror-uncoloured": "rt2",
    "convex-only edges-left-out up-ignored rotation-clockwise axis-as-given light-not-moved": "cli",
    "push-starts-afresh pop-keeps-the-top multiplied-on-the-left mirror-turns-the-front": "cli",
    "rotation-reversed y-before-x light-not-turned stretched overflowing never-moved": "triangles",
    "hiding-reversed last-triangle-lost flat-tops-lost slivers-lost": "triangles",
    "farthest-wins depth-of-one-corner sorted-by-depth later-wins-a-tie": "triangles",
}
# The suite shows these only when `purert test` is given --rotate.
TURNING, TURN = ("rotation-reversed", "y-before-x", "light-not-turned"), (20, 30)

# Ways to be right.
CORRECT_TRACERS = (
    ("float32", "lift"),
    ("float32", "high-lift", "rounding=nearest"),
    ("float32", "lift", "late-start"),
    (),
)
CORRECT_RASTERISERS = (
    ("float32", "truncate"),
    ("float32", "full", "white", "rounding=nearest"),
    ("truncate", "small"),
    ("truncate", "full"),
)


def planted(table):
    """Each bug with each of its formats."""
    return [(bug, f) for bugs, fs in table.items() for bug in bugs.split() for f in fs.split()]


def suite(format):
    return [entry for entry in read_manifest() if entry.format == format]


def renderer(path, bugs, size=None, turn=(0, 0)):
    if Path(path).suffix == ".txt":
        return Rasteriser(path, bugs, size, turn)
    return Tracer(path, bugs, size)


def verdict_on(path, bugs, size, **options):
    return check(path, renderer(path, bugs, size).ppm(), jobs=1, **options)


def catches(entry, bug):
    """Whether a scene of the suite fails a renderer with this bug."""
    path, turn = ROOT / entry.scene, TURN if bug in TURNING else (0, 0)
    buggy = renderer(path, [bug], entry.size, turn)
    if entry.format == "triangles":
        scene, picture = load_scene(path, rotate=turn), decode_picture(buggy.ppm(), "")
        return not judge(scene, picture, diagnosed=False).passed
    if bug == "text-mode-newlines":
        return not check(path, buggy.ppm()).passed
    # For speed, only one pixel in 13 is the buggy tracer's. Each pixel of a ray picture is judged
    # by itself, so if these fail, the whole picture would.
    golden = read_picture(ROOT / entry.picture).image
    raster = bytearray(b"".join(golden.rows))
    for at in range(0, len(raster) // 3, 13):
        row, column = divmod(at, entry.size[0])
        raster[3 * at : 3 * at + 3] = stored_pixel(buggy.pixel, entry.size, buggy.bugs, column, row)
    picture = Candidate(Image.from_raster(entry.size, bytes(raster)))
    return not judge(load_scene(path), picture, reference=lambda _: golden, diagnosed=False).passed
