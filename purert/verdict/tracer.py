"""Single pixels of a scene, and small changes to the steps that draw them."""

from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from purert.physics import Colour, Light, Point, Vector, add_scaled
from purert.pictures.film import Pixel
from purert.pictures.image import over_backdrop
from purert.tracer.picture import paint, steps_for
from purert.tracer.search import all_crossings
from purert.tracer.shading import Bounce, Hit, Steps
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
