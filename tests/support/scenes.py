"""Short ways to make scenes in tests."""

from purert.conventions import Conventions
from purert.loading.scenes import scene_of
from purert.loading.settings import Settings
from purert.pictures.image import Image
from purert.pipelines import pipeline_of
from purert.scene_parser import parse_document
from purert.system.pool import no_progress
from purert.tracer.picture import pixel_colours, steps_for
from purert.world import with_octree
from purert.world_base import Object, Scene
from tests.support.corpus import ROOT

SCENES = ROOT / "scenes"
SCN_HEADER = "file out.ppm\ndepth 3\nfov 60\nsize 16 12\nambient 0.2 0.2 0.2\n"
SCN = (
    SCN_HEADER
    + "light 4 5 -3 1 1 1\nsphere 0 0 3 1.5 0.8 0.2 1 0.5 0.25\nplane -2 0 1 0 0.5 0.1 1 1 1\n"
)
RT2 = """\
RESOLUTION: 16 12
FIELD_OF_VIEW: 60
BACKGROUND: 0.1 0.2 0.3
MAX_BOUNCES: 2
NUM_LIGHTS: 1
LIGHT
POSITION: 0 4 1
DIRECTION: 0 -4 -5
INTENSITY: 1 0.9 0.8
EXPONENT: 2
CUTOFF: 90
ENDLIGHT
NUM_SPHERES: 1
SPHERE
CENTER: 0 0 -4
RADIUS: 1.5
DIFFUSE_COLOR: 1 0.5 0.25
DIFFUSE_COEFFICIENT: 0.8
SPECULAR_COLOR: 1 1 0.5
SPECULAR_COEFFICIENT: 0.2
SPECULAR_EXPONENT: 10
TRANSMISSION_COLOR: 0.5 1 1
TRANSMISSION_COEFFICIENT: 0.4
REFRACTION_INDEX: 1.5
ENDSPHERE
"""
SURFACE = "surface 0.1 0.1 0.1 0.8 0.5 0.25 0 0 0 1 0 0\n"
CLI = (
    f"fov 60\nbg 0.1 0.2 0.3\nlight 4 5 3\n{SURFACE}push\ntranslate 0 0 -4\nscale 1.5 1 1\n"
    "sphere 0 0 0 1\npop\nbegin\nvertex -3 -1 0\nvertex 3 -1 0\nvertex 0 -1 -9\nend\nwrite out\n"
)
NFF = (
    "v\nfrom 0 -5 0\nat 0 0 0\nup 0 0 1\nangle 45\nhither 1\nresolution 16 12\nb 0.1 0.2 0.3\n"
    "l 3 -5 4\nf 1 0.5 0.25 0.8 0.1 10 0 0\ns 0 0 0 1\nc 1 0 -1 0.5 1.5 0 1 0.25\n"
    "p 3\n-3 -3 -1\n3 -3 -1\n0 3 -1\npp 3\n-2 0 0 0 -1 0\n-1 0 0 1 -1 0\n-1 0 1 0 -1 1\n"
)
TRIANGLES = "2\n200,100,50,0,0,0,0,10,0,10,0,1.5\n50,100,200,10,0,0,0,10,0,10,10,-2\n0.5,-0.5,-1\n"
SAMPLES = {"a.scn": SCN, "a.rt2": RT2, "a.cli": CLI, "a.nff": NFF, "a.txt": TRIANGLES}


def from_text(text, name="a", **settings):
    wanted = Settings(**settings)
    return scene_of(parse_document(text, name, wanted.format), wanted)


def numbered(shapes):
    return tuple(Object(shape, order=order) for order, shape in enumerate(shapes))


def scene_with(*pairs, lights=(), depth=0, background=(0.0, 0.0, 0.0), **conventions):
    """A one-pixel scene of (shape, material) pairs. Its one ray runs from the origin along -z."""
    objects = tuple(Object(shape, material, order) for order, (shape, material) in enumerate(pairs))
    return with_octree(
        Scene(
            objects,
            lights,
            size=(1, 1),
            background=background,
            depth=depth,
            conventions=Conventions(**conventions),
        )
    )


def colour_of(scene, x=0, y=0):
    return pixel_colours(steps_for(scene), scene, [x], y)[0]


def pixels_of(image):
    return [image.pixel(x, y) for y in range(image.size[1]) for x in range(image.size[0])]


def far_apart(first, second):
    """The positions at which two pictures differ by more than one level."""
    width = first.size[0]
    pairs = enumerate(zip(pixels_of(first), pixels_of(second), strict=True))
    return [
        (at % width, at // width)
        for at, (a, b) in pairs
        if a != b and max(abs(p - q) for p, q in zip(a, b, strict=True)) > 1
    ]


def some_rows(scene, picture, step):
    """Every so many rows of a scene's picture, from the last up, and the same of another picture."""
    (width, height), row = scene.size, pipeline_of(scene).reference(scene, None, None).row
    rows = range(height - 1, -1, -step)
    size = (width, len(rows))
    return Image(size, [row(range(width), y) for y in rows]), Image(
        size, [picture.rows[y] for y in rows]
    )


def render_counting(scene):
    """The picture, and how many rays of each kind it took."""
    return pipeline_of(scene).draw_counting(scene, None, no_progress)
