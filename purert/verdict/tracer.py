"""Single pixels of a scene, and small changes to the steps that draw them."""

from collections.abc import Callable, Sequence
from functools import partial
from math import log

from attrs import evolve, frozen

from purert.physics import Colour, Light, Point, Vector, add_scaled
from purert.pictures.film import Pixel, encode, uncorrected
from purert.pictures.image import over_backdrop
from purert.tracer.direction_map import for_drawing
from purert.tracer.picture import exposed, paint, steps_for
from purert.tracer.sampling import samples, samples_per_pixel
from purert.tracer.search import all_crossings
from purert.tracer.shading import Bounce, Hit, Steps
from purert.verdict.estimate import Sampler, Sampling
from purert.world_base import Crossing, Scene

HitChange = Callable[[Hit], Hit]
Pick = Callable[[list[Crossing]], Crossing | None]


@frozen
class Tracer:
    scene: Scene
    steps: Steps
    backdrop: Pixel | None = None  # the colour that stands for a transparent pixel

    def row(self, columns: Sequence[float], row: float, steps: Steps | None = None) -> bytes:
        painted = paint(steps or self.steps, self.scene, columns, row)
        return over_backdrop(painted, self.backdrop) if self.backdrop else painted.colours

    def pixel(self, x: float, y: float, steps: Steps | None = None) -> Pixel:
        red, green, blue = self.row((x,), y, steps)
        return red, green, blue


def tracer_for(scene: Scene, backdrop: Pixel | None = None) -> Tracer:
    return Tracer(scene, steps_for(scene), backdrop)


def sampling_of(scene: Scene) -> Sampling:
    rays = samples_per_pixel(scene)
    encoding, decoding = partial(_encoded, scene), partial(_decoded, scene)
    return Sampling(
        scene.size, rays, partial(_sampler, scene), encoding, decoding, scene.transparent
    )


def _sampler(scene: Scene) -> Sampler:
    """Its random numbers are not those of purert's own picture."""
    scene = for_drawing(scene)
    return partial(samples, steps_for(scene), scene, stream=1)


def _encoded(scene: Scene, colours: list[Colour]) -> bytes:
    return encode(exposed(colours, scene), scene.conventions)


def _decoded(scene: Scene, level: float) -> float:
    """No exposure quite reaches white, so the last half of a level stands for it."""
    if scene.exposure is None:
        return uncorrected(level, scene.conventions.gamma)
    exposed = uncorrected(min(level, 254.5 / 255), scene.conventions.gamma)
    return -log(1.0 - exposed) / (scene.exposure or 1e-30)


def changing_hits(
    plain: Steps,
    light: HitChange | None = None,
    reflected: HitChange | None = None,
    refracted: HitChange | None = None,
) -> Steps:
    """Steps whose terms each see a changed hit."""

    def lit(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        return plain.light(steps, scene, light(hit) if light else hit, lamp)

    def bounced(term: Bounce, change: HitChange | None) -> Bounce:
        if change is None:
            return term
        return lambda steps, scene, hit, depth: term(steps, scene, change(hit), depth)

    return evolve(
        plain,
        light=lit if light else plain.light,
        reflected=bounced(plain.reflected, reflected),
        refracted=bounced(plain.refracted, refracted),
    )


def lifted(height: float) -> HitChange:
    """Move the point along the normal, as renderers do to keep off the surface."""

    def lift(hit: Hit) -> Hit:
        obj, material, point, normal, direction, front, t_min = hit
        return Hit(
            obj, material, add_scaled(point, height, normal), normal, direction, front, t_min
        )

    return lift


def picking(pick: Pick, plain: Steps) -> Steps:
    """Steps that choose for themselves among all that a ray crosses."""

    def nearest(scene: Scene, origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        crossings = all_crossings(scene, origin, direction, t_min)
        return pick(crossings) if crossings else None

    return evolve(plain, nearest=nearest)
