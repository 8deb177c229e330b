"""Whether a picture agrees with a probe, in the one respect that the probe is about."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property, partial
from itertools import islice, product
from math import ceil, sqrt
from statistics import mode

from attrs import evolve

from purert.camera import Size
from purert.conventions import Conventions, Value
from purert.loading.settings import under
from purert.physics import BLACK, as_triple, subtract
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Candidate
from purert.renderer import render
from purert.rules.rule import How
from purert.verdict.gallery import Gallery
from purert.verdict.judging import Judge
from purert.verdict.marks import At, alike, anywhere, distance, is_between, is_one_colour
from purert.verdict.rays import NEARBY, tolerance
from purert.verdict.terms import Terms
from purert.verdict.tracer import Tracer, tracer_for
from purert.world_base import Scene
from purert.zbuffer.model import TriangleScene

BACKDROP: Pixel = (113, 83, 131)  # stands for a clear pixel
REACH = 2  # pixels to each side of the middle one
LEAST = 5  # of those 25. Acne may darken the rest, and a wrong lens may shift them.
DARK, BRIGHT = 8, 40  # a pixel is empty up to the one level, and surely drawn from the other
STANDING_OUT = 40  # levels
STEADY = 14  # the levels by which a spot may vary
STRAY_PIXELS = 2  # in an outline
MOST_PIXELS = 1600  # of a larger picture, a lattice is judged


def middle_of(size: Size, reach: int = REACH) -> list[At]:
    across, down = (
        range(max(0, side // 2 - reach), min(side, side // 2 + reach + 1)) for side in size
    )
    return [(x, y) for y in down for x in across]


class Sight:
    """What a tracer draws, each part worked out when it is first needed."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer, (width, height) = tracer, tracer.scene.size
        stride = ceil(sqrt(width * height / MOST_PIXELS))
        self._columns, self._rows = (
            range(stride // 2, width, stride),
            range(stride // 2, height, stride),
        )
        self._row = cache(partial(tracer.row, self._columns))
        self._tolerates = cache(tolerance(tracer))
        self._is_on_edge = cache(self._is_on_edge_anew)

    @cached_property
    def _around(self) -> dict[At, Pixel]:
        places = middle_of(self.tracer.scene.size, REACH + 1)
        columns = sorted({x for x, _ in places})
        rows = {y: self.tracer.row(columns, y) for y in {y for _, y in places}}
        return {(x, y): _pixel(rows[y], x - columns[0]) for x, y in places}

    @cached_property
    def window(self) -> list[Pixel]:
        return [self._around[at] for at in middle_of(self.tracer.scene.size)]

    @cached_property
    def _ranges(self) -> list[list[Pixel]]:
        """For each pixel of the window, the least and the greatest levels within a pixel of it."""
        near = (
            [
                self._around[at]
                for at in product((x - 1, x, x + 1), (y - 1, y, y + 1))
                if at in self._around
            ]
            for x, y in middle_of(self.tracer.scene.size)
        )
        return [
            [_pixel(bytes(map(pick, zip(*each, strict=True))), 0) for pick in (min, max)]
            for each in near
        ]

    def is_empty(self, pixel: Pixel) -> bool:
        return pixel == BACKDROP if self.tracer.backdrop else max(pixel) <= DARK

    def shows(self, how: How, got: Image, left_out: bytes, allow: int) -> bool:
        window = [got.pixel(*at) for at in middle_of(got.size)]
        if how is How.SEEN:
            return self._is_drawn(window) == self._is_drawn(self.window)
        if how is How.SPOT and all(map(alike, window, self.window)):
            return True
        if how is How.SPOT:
            middle, most = (
                self.window[len(window) // 2],
                as_triple(map(max, zip(*self._around.values(), strict=True))),
            )
            least = as_triple(map(min, zip(*self._around.values(), strict=True)))
            pairs = zip(window, self._ranges, strict=True)
            matching = sum(
                is_between(pixel, near) and distance(pixel, middle) <= STEADY
                for pixel, near in pairs
            )
            brighter = sum(max(subtract(pixel, most)) > STEADY for pixel in window)
            darker = sum(max(subtract(least, pixel)) > STEADY for pixel in window)
            is_speckled = matching > 0 and matching + darker == len(window)  # as by heavy acne
            if is_speckled or (matching >= min(LEAST, len(window)) and brighter < LEAST):
                return True
            # Over several bounces, an offset moves the spot. That is costly to try, so it needs a hint.
            is_offset = self.tracer.scene.conventions.epsilon != "automatic"
            is_offset |= alike(window[len(window) // 2], middle)
            return is_offset and all(
                self._tolerates(*at, got.pixel(*at)) for at in middle_of(got.size, 1)
            )
        allow += STRAY_PIXELS if how is How.OUTLINE else 0
        return next(islice(self.wrong(how, got, left_out), allow, None), None) is None

    def _is_drawn(self, window: list[Pixel]) -> bool:
        return sum(not self.is_empty(pixel) for pixel in window) >= min(LEAST, len(window))

    def wrong(self, how: How, got: Image, left_out: bytes) -> Iterator[At]:
        """The pixels that are wrong for EVEN, OUTLINE or WHOLE."""
        width, height = got.size
        if how is How.EVEN:
            usual = max((got.pixel(*at) for at in middle_of(got.size)), key=sum)
            is_even = is_one_colour(got, left_out, STANDING_OUT)
            places = product(range(0 if is_even else height), range(width))
            odd = ((x, y) for y, x in places if distance(got.pixel(x, y), usual) > STANDING_OUT)
            odd = (at for at in odd if not alike(got.pixel(*at), self.tracer.pixel(*at)))
            yield from ((x, y) for x, y in odd if not (left_out and left_out[y * width + x]))
            return
        for y in self._rows:
            if (row := self._row(y)) == got.rows[y]:
                continue
            for number, x in enumerate(self._columns):
                right, own = _pixel(row, number), got.pixel(x, y)
                if alike(right, own) or (left_out and left_out[y * width + x]):
                    continue
                if how is How.WHOLE:
                    yield from () if self._tolerates(x, y, own) else [(x, y)]
                elif self.is_empty(right) != self.is_empty(own) and not self._is_on_edge(x, y):
                    yield x, y

    def _is_on_edge_anew(self, x: int, y: int) -> bool:
        """Whether rounding, or a dim rim, could make the pixel drawn or empty."""
        reach = 0.5 if self.tracer.scene.conventions.samples == "any" else NEARBY
        near = [self.tracer.pixel(x + a, y + b) for a, b in product((-reach, 0.0, reach), repeat=2)]
        is_dim = not self.tracer.backdrop and 0 < max(near[4]) < BRIGHT
        return is_dim or len(set(map(self.is_empty, near))) > 1


def _pixel(row: bytes, column: int) -> Pixel:
    red, green, blue = row[3 * column : 3 * column + 3]
    return red, green, blue


class Sights:
    """One `Sight` for each scene, size and set of conventions that has lately been asked for."""

    def __init__(self) -> None:
        self._kept: dict[object, tuple[Scene, Sight]] = {}

    def of(
        self,
        scene: Scene,
        backdrop: Pixel | None,
        size: Size | None = None,
        choices: Mapping[str, Value] | None = None,
    ) -> Sight:
        key = (id(scene), backdrop, size or scene.size, *(choices or {}).items())
        if (kept := self._kept.get(key)) is None:
            if len(self._kept) > 2000:
                self._kept.clear()
            changed = under(evolve(scene, size=size or scene.size), choices or {})
            kept = self._kept[key] = scene, Sight(tracer_for(changed, backdrop))
        return kept[1]


def face_colour(image: Image) -> Pixel | None:
    """The commonest colour of a triangle picture that is not its background."""
    width, height = image.size
    border = [(x, y) for x in range(0, width, 3) for y in (0, height - 1)]
    background = mode(
        image.pixel(*at)
        for at in border + [(x, y) for y in range(0, height, 3) for x in (0, width - 1)]
    )
    drawn = [pixel for at in anywhere(image.size, 600) if (pixel := image.pixel(*at)) != background]
    return mode(drawn) if len(drawn) > STRAY_PIXELS else None


def model_shows(how: How, scene: TriangleScene, got: Image, terms: Terms) -> bool:
    """The same for the triangle pipeline, whose framing and background are the program's own."""
    if how in (How.SEEN, How.SPOT):
        right, own = (
            face_colour(render(evolve(scene, size=(40, 40), placement=None), 1)),
            face_colour(got),
        )
        return right == own if None in (right, own) else how is How.SEEN or alike(right, own)  # type: ignore[arg-type]
    if how is How.OUTLINE:
        scene, got = as_silhouettes(scene, got)
    return Judge(evolve(scene, size=got.size), terms, Gallery(1)).verdict(Candidate(got), "").passed


def as_silhouettes(scene: TriangleScene, got: Image) -> tuple[TriangleScene, Image]:
    """White on black, both."""
    white, width = (255.0, 255.0, 255.0), got.size[0]
    background = mode(row[at : at + 3] for row in got.rows for at in (0, 3 * width - 3))
    rows = (
        b"".join(
            bytes(3) if row[at : at + 3] == background else b"\xff" * 3
            for at in range(0, 3 * width, 3)
        )
        for row in got.rows
    )
    faces = tuple(evolve(face, reflectance=white) for face in scene.triangles)
    conventions = Conventions(ambient=white, border=scene.conventions.border)
    return evolve(scene, triangles=faces, background=BLACK, conventions=conventions), Image(
        got.size, rows
    )
