"""The bugs that can be planted in the stand-in renderers, and the formats in which each can show."""

from pathlib import Path
from random import Random

from purert import check, load_scene
from purert.conformance.suite import read_manifest
from purert.pictures.files import decode_picture, read_picture
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Candidate
from purert.pipelines import pipeline_for, pipeline_of
from purert.scene_parser import FORMATS, recognised
from purert.verdict.cache import PictureCache, key_of
from purert.verdict.judging import Judge
from purert.verdict.terms import Terms
from tests.support.brute import Tracer
from tests.support.brute_film import stored_pixel
from tests.support.corpus import ROOT
from tests.support.scanline import Rasteriser

MISTAKES = {**pipeline_for("scn").mistakes, **pipeline_for("triangles").mistakes}
SUITES = tuple(dict.fromkeys(entry.format for entry in read_manifest() if entry.format != "json"))
SHINY_CLI = "cli cli-2014 cli-2017 cli-2018"
HIGHLIGHTS, GLASS = f"rt2 {SHINY_CLI} ucsd", "rt2 cli illinois"
MIRRORS = f"scn {HIGHLIGHTS} illinois"
RAYS = f"{MIRRORS} cli-2016"
ALL = f"{RAYS} triangles"
AMBIENT, TRANSFORMS = f"scn {SHINY_CLI} cli-2016 ucsd", "cli cli-2016 ucsd"
# cli-2017 and cli-2018 clamp each ray, so nothing is left to go wrong at the end.
UNCLAMPED = "scn rt2 cli cli-2014 cli-2016 ucsd illinois triangles"
OBLONG = "scn rt2 cli ucsd illinois"  # the later Georgia Tech courses have square pictures

# Each is named for the id that `check` should give it. A format's own value is left out.
KNOWN = {
    "flipped-vertically flipped-horizontally transposed channels-swapped": ALL,
    "colour-wraps": UNCLAMPED,
    "unwritten-border text-mode-newlines gamma=2.2 gamma=srgb": ALL,
    "negative-diffuse light-not-normalised light-misdirected normal-not-normalised": ALL,
    "fov-halved fov-doubled fov-in-radians no-shadows shadow-acne shadow-past-light": RAYS,
    "not-nearest-hit far-root hit-behind-ray": RAYS,
    "pixel=centre pixel=corner pixel=lower_corner pixel=span samples=2 samples=any": RAYS,
    "falloff=linear falloff=square": RAYS,
    "aspect-ignored fov_axis=x fov_axis=y fov_axis=longer": OBLONG,
    "depth-too-deep depth-too-shallow last_ray=shaded last_ray=black": OBLONG,
    "no-reflection mirror-direction mirrors-eye-vector": MIRRORS,
    "clamp=every_ray": "scn rt2 cli",
    "no-ambient ambient-per-light": AMBIENT,
    "look=-z": "scn",
    "look=+z": f"rt2 {SHINY_CLI} cli-2016",
    "highlight=phong highlight=blinn highlight_view=ray highlight_view=eye": HIGHLIGHTS,
    "no-highlight highlight-unlit-side": HIGHLIGHTS,
    "index-not-inverted no-refraction total_reflection=black total_reflection=mirror": GLASS,
    "glass_shadow=per_surface glass_shadow=per_object glass_shadow=opaque": GLASS,
    "spot_cutoff=half": "rt2",
    "early_up=kept": "illinois",
    "back_faces=hidden": "scn rt2 illinois",
    "back_faces=lit": "cli",
    "normal-not-transformed": TRANSFORMS,
    "gaps surface-colour-as-light": "triangles",
    "shading=gouraud shading=phong intensity=180,180,180": "triangles",
}
# `check` has no name for these, or none that is theirs alone.
UNKNOWN = {
    "cosine-squared": ALL,
    "cut-at-voxel-faces": RAYS,
    "hit-outside-voxel": "scn",
    "stray-pixels wrong-depth back-faces-shown": "triangles",
    "scaled-to-fit": UNCLAMPED,
    "sine-for-tangent radius-not-squared light-colour-ignored first-light-only": RAYS,
    "lights-averaged": RAYS,
    "no-shadows-in-mirrors mirror-weight-squared own-colour-dimmed-by-mirror": MIRRORS,
    "normal-never-turned": f"scn {GLASS}",
    "flat-things-cast-no-shadow": f"{AMBIENT} illinois",
    "no-ambient-in-shadow": AMBIENT,
    "eye-at-origin": "scn",
    "plane-normal-as-given": "scn illinois",
    "ambient-uncoloured": "scn triangles",
    "diffuse-coefficient-ignored": "scn rt2",
    "shine-doubled whole-shine highlight-times-cosine highlight-tinted": HIGHLIGHTS,
    "highlight-in-shadow": HIGHLIGHTS,
    "highlight-unclamped": "rt2 cli cli-2014",
    "no-sky-in-mirrors": f"rt2 {SHINY_CLI}",
    "no-mirror-inside no-bending glass-filters-once glass-casts-no-shadow": GLASS,
    "critical-angle-ignored near-root-only": GLASS,
    "spot-direction-as-given spot-cutoff-ignored spot-exponent-ignored mirror-uncoloured": "rt2",
    "convex-only light-not-moved mirror-turns-the-front": "cli",
    "edges-left-out": "cli cli-2016 cli-2017 cli-2018 ucsd illinois",
    "up-ignored": "cli ucsd illinois",
    "rotation-clockwise x-rotation-clockwise axis-as-given": TRANSFORMS,
    "push-starts-afresh pop-keeps-the-top multiplied-on-the-left": TRANSFORMS,
    "attenuation-ignored": "ucsd illinois",
    "no-emission": "ucsd",
    "no-exposure": "illinois",
    "rotation-reversed y-before-x light-not-turned stretched overflowing never-moved": "triangles",
    "hiding-reversed last-triangle-lost flat-tops-lost slivers-lost box-starts-at-zero": "triangles",
    "farthest-wins depth-of-one-corner sorted-by-depth later-wins-a-tie": "triangles",
    "depth-starts-at-zero": "triangles",
}
# The suite shows these only when `purert test` is given --rotate.
TURNING, TURN = ("rotation-reversed", "y-before-x", "light-not-turned"), (20, 30)

CORRECT_RASTERISERS = (
    ("float32", "truncate"),
    ("float32", "full", "white", "rounding=nearest"),
    ("truncate", "small"),
    ("truncate", "full"),
)


def correct_way(format, seed):
    """A way to be right. A tracer's offsets are drawn at random, from a tenth of the limit up."""
    if format == "triangles":
        return CORRECT_RASTERISERS[seed % 4]
    offset, start = (f"{10 ** Random(seed + k).uniform(-4, -3):.3g}" for k in (0.25, 0.5))
    return (
        ("float32", f"lift={offset}"),
        ("float32", f"lift={offset}", "rounding=nearest"),
        ("float32", f"lift={offset}", f"late-start={start}"),
        (f"late-start={float(start) ** 2:.3g}",),
    )[seed % 4]


def planted(table, formats=SUITES):
    """Each bug with each of its formats."""

    def is_usual(bug, format):
        key, _, value = bug.partition("=")
        return value and str(getattr(FORMATS[format].conventions, key)) == value

    return [
        (bug, format)
        for bugs, where in table.items()
        for bug in bugs.split()
        for format in where.split()
        if format in formats and not is_usual(bug, format)
    ]


def suite(format):
    return [entry for entry in read_manifest() if entry.format == format]


def format_of(path):
    """The suite's folders are named for their formats."""
    folder = Path(path).parent.name
    return folder if folder in FORMATS else recognised(Path(path).read_text(), str(path)).name


def renderer(path, bugs, size=None, turn=(0, 0), format=None):
    format = format or format_of(path)
    if format == "triangles":
        return Rasteriser(path, bugs, size, turn)
    return Tracer(path, [*bugs, f"format={format}"], size)


def verdict_on(path, bugs, size, /, format=None, **options):
    format = format or format_of(path)
    picture = renderer(path, bugs, size, format=format).ppm()
    return check(path, picture, jobs=1, format=format, **{"size": size} | options)


def passes(scene, candidate, right=None):
    """With no diagnosis. `right` is the scene's picture, if that is at hand."""
    cache = PictureCache()
    if right:
        cache.keep(key_of(scene), right)
    return Judge(pipeline_of(scene), scene, Terms(), cache).verdict(candidate, "").passed


def catches(entry, bug, **conventions):
    """Whether a scene of the suite fails a renderer with this bug."""
    path, turn = ROOT / entry.scene, TURN if bug in TURNING else (0, 0)
    buggy = renderer(path, [bug], entry.size, turn)
    if entry.format == "triangles":
        return not passes(load_scene(path, rotate=turn), decode_picture(buggy.ppm(), ""))
    scene = load_scene(path, format=entry.format, conventions=conventions)
    golden = read_picture(ROOT / entry.picture).image
    if bug in ("text-mode-newlines", "edges-left-out"):
        return not passes(scene, decode_picture(buggy.ppm(), ""), golden)
    # For speed, only one pixel in 13 is the buggy tracer's. Each pixel of a ray picture is judged
    # by itself, so if these fail, the whole picture would.
    raster = bytearray(b"".join(golden.rows))
    for at in range(0, len(raster) // 3, 13):
        row, column = divmod(at, entry.size[0])
        raster[3 * at : 3 * at + 3] = stored_pixel(buggy.pixel, entry.size, buggy.bugs, column, row)
    return not passes(scene, Candidate(Image.from_raster(entry.size, bytes(raster))), golden)


def suite_catches(bug, format, **conventions):
    return any(catches(entry, bug, **conventions) for entry in suite(format)[::-1])
