"""What is true of a pixel of the triangle pipeline, and what a wrong one shows in its place."""

from collections.abc import Iterator

from purert.physics import dot
from purert.pictures.film import Pixel
from purert.pipeline import FEW, Fact, Facts
from purert.verdict.marks import alike
from purert.verdict.triangles.tolerance import Facets
from purert.zbuffer import NOTHING, TriangleScene
from purert.zbuffer.pipeline import rotated_lights, to_bytes

ANY = Fact("lie anywhere in the picture", ("output", "framing"), "picture")
FACE = Fact("show a face", ("output", "ambient"), "face outline fit front-face any-face ambient")
LIT = Fact("show a lit face", ("normal", "diffuse", "lights"), "diffuse light-direction normal")
UNLIT = Fact(
    "show a face that the light misses", ("ambient", "normal", "diffuse"), f"unlit-side {LIT.rules}"
)
BRIGHT = Fact("are brighter than white", ("output",), "clamp")
EXTRA = Fact("are painted where no face is", ("framing", "coverage", "hiding"), telling=FEW)
LOST = Fact(
    "show the background where a face should be", ("coverage", "hiding", "depth"), telling=FEW
)
FARTHER = Fact(
    "show a face that lies behind the right one", ("depth", "hiding", "coverage"), telling=FEW
)
BACK = Fact("show a face that looks away", ("hiding", "coverage", "depth"), telling=FEW)

DARKENED = Fact(
    "show their face as if the light missed it", ("lights", "normal", "hiding"), telling=FEW
)


def facts_of(scene: TriangleScene, backdrop: Pixel | None) -> Facts:
    view, lights = Facets.of(scene), rotated_lights(scene)
    hidden = sum(facet.hidden for facet in view.frame.facets)
    overlapping = " nearest depth-within-a-face" * (len(scene.triangles) - hidden > 1)
    of_scene = Fact("", rules="back-face" * bool(hidden) + overlapping)

    def unlit(label: int) -> Pixel:
        levels = view.frame.shader((0.0, 0.0, 0.0), view.frame.facets[label].reflectance)
        red, green, blue = to_bytes(scene, [levels])
        return red, green, blue

    def facts(x: int, y: int, got: Pixel | None) -> Iterator[Fact]:
        yield from (ANY, of_scene)
        if (label := view.layout.labels[y][x]) == NOTHING:
            yield from [EXTRA] if got else ()
            return
        is_lit = any(dot(view.frame.facets[label].normal, way) > 0.0 for way, _ in lights)
        yield from (FACE, LIT if is_lit else UNLIT, *[BRIGHT] * (255 in view.colour(label, x, y)))
        if got and alike(got, view.background):
            yield LOST
        elif got and alike(got, unlit(label)):  # as a face behind it may well look too
            yield DARKENED
        elif got and (others := [view.frame.facets[each] for each in view.facets_like(x, y, got)]):
            yield BACK if all(facet.hidden for facet in others) else FARTHER

    return facts
