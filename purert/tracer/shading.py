"""The colour of a ray.

    ambient
    + Σ over lights with N·L > 0:  light · spot · shadow · (diffuse·(N·L) + highlight·(R·L)^shine)
    + reflect  · colour(mirror ray,    depth - 1)      if depth > 0
    + transmit · colour(refracted ray, depth - 1)      if depth > 0

Each line is a function, and they call one another through `Steps`. Whoever wants to count rays,
record them or plant a mistake wraps or replaces a step; the tracer itself knows of none of that.
"""

from collections.abc import Callable
from math import sqrt

from attrs import frozen

from purert.conventions import Conventions
from purert.physics import (
    BLACK,
    Colour,
    Light,
    Point,
    Spot,
    Vector,
    clamp,
    cos_sin,
    dot,
    mirror,
    multiply,
    normalise,
    refract,
    subtract,
    zero_time,
)
from purert.ray_trace import Crossing, nearest_crossing, shadow_crossings, shadow_filter
from purert.world_base import Object, Scene

# Where a ray has landed: the object, the point, the unit normal turned to face the ray, the ray's
# direction, whether this is the object's front, and the zero time of rays that leave from here.
# A plain tuple, because a record would cost more than the rest of a simple hit.
Hit = tuple[Object, Point, Vector, Vector, bool, float]
Bounce = Callable[["Steps", Scene, Hit, int], Colour]


@frozen
class Steps:
    colour: "Callable[[Steps, Scene, Point, Vector, float, int], Colour]"
    nearest: Callable[[Scene, Point, Vector, float], Crossing | None]
    light: "Callable[[Steps, Scene, Hit, Light], Colour]"
    shadow: Callable[[Scene, Point, Vector, float, float], list[Crossing]]
    reflected: Bounce
    refracted: Bounce


def ray_colour(
    steps: Steps, scene: Scene, origin: Point, direction: Vector, zero: float, depth: int
) -> Colour:
    """The colour seen along a unit direction, with `depth` bounces left."""
    crossing = steps.nearest(scene, origin, direction, zero)
    if crossing is None:
        return scene.background
    conventions = scene.conventions
    if depth == 0 and conventions.last_ray == "black":
        return BLACK
    hit = land(origin, direction, crossing)
    material = hit[0].material
    red, green, blue = material.ambient
    for light in scene.lights:
        r, g, b = steps.light(steps, scene, hit, light)
        red, green, blue = red + r, green + g, blue + b
    if depth > 0 and material.reflect != BLACK:
        r, g, b = steps.reflected(steps, scene, hit, depth)
        red, green, blue = red + r, green + g, blue + b
    if depth > 0 and material.transmit != BLACK:
        r, g, b = steps.refracted(steps, scene, hit, depth)
        red, green, blue = red + r, green + g, blue + b
    return clamp((red, green, blue)) if conventions.clamp == "every_ray" else (red, green, blue)


def land(origin: Point, direction: Vector, crossing: Crossing) -> Hit:
    """The hit at a crossing. This is the one place where normals are turned."""
    time, obj = crossing
    ox, oy, oz = origin
    dx, dy, dz = direction
    point = (ox + time * dx, oy + time * dy, oz + time * dz)
    nx, ny, nz = normal = obj.shape.normal(point)
    zero = zero_time(point, obj.reach)
    if nx * dx + ny * dy + nz * dz > 0.0:
        return obj, point, (-nx, -ny, -nz), direction, False, zero
    return obj, point, normal, direction, True, zero


def light_term(steps: Steps, scene: Scene, hit: Hit, light: Light) -> Colour:
    """light · spot · shadow · (diffuse·(N·L) + highlight·(R·L)^shine), or black if N·L <= 0."""
    obj, point, (nx, ny, nz), _, _, zero = hit
    x, y, z = light.position
    x, y, z = x - point[0], y - point[1], z - point[2]
    facing = nx * x + ny * y + nz * z
    if facing <= 0.0:
        return BLACK
    distance = sqrt(x * x + y * y + z * z)
    if distance <= zero:  # a light on this very point comes from no direction
        return BLACK
    to_light = (x / distance, y / distance, z / distance)

    arriving = light.colour
    if blockers := steps.shadow(scene, point, to_light, zero, distance):
        share = shadow_filter(scene, blockers)
        if share == BLACK:
            return BLACK
        arriving = multiply(arriving, share)
    conventions = scene.conventions
    strength = 1.0 if light.spot is None else spot_factor(light.spot, to_light, conventions)
    if conventions.falloff != "none":
        strength /= distance if conventions.falloff == "linear" else distance * distance

    material = obj.material
    cosine = facing / distance
    red, green, blue = material.diffuse
    red, green, blue = red * cosine, green * cosine, blue * cosine
    if material.highlight != BLACK:
        gleam = highlight_factor(scene, hit, to_light)
        r, g, b = material.highlight
        red, green, blue = red + r * gleam, green + g * gleam, blue + b * gleam
    r, g, b = arriving
    return (r * strength * red, g * strength * green, b * strength * blue)


def spot_factor(spot: Spot, to_light: Vector, conventions: Conventions) -> float:
    """cos^exponent of the angle from the beam's axis, within the cutoff; 0 outside it."""
    cosine = min(1.0, -dot(spot.direction, to_light))
    widest = spot.cutoff / 2.0 if conventions.spot_cutoff == "full" else spot.cutoff
    if widest < 180.0 and cosine < cos_sin(widest)[0]:
        return 0.0
    return float(max(cosine, 0.0) ** spot.exponent)


def highlight_factor(scene: Scene, hit: Hit, to_light: Vector) -> float:
    """(R·L)^shine, or Blinn's (N·H)^shine; 0 where the cosine is not positive."""
    obj, point, normal, view, _, _ = hit
    conventions = scene.conventions
    if conventions.highlight_view == "eye":
        view = normalise(subtract(point, scene.camera.eye))
    if conventions.highlight == "blinn":
        cosine = dot(normal, normalise(subtract(to_light, view)))
    else:
        cosine = dot(mirror(view, normal), to_light)
    if cosine <= 0.0:
        return 0.0
    # Rounding can pass 1, and a large power of that overflows.
    gleam: float = cosine**obj.material.shine if cosine < 1.0 else 1.0
    return gleam


def reflected_term(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
    """reflect · colour(mirror ray, depth - 1)"""
    obj, point, normal, direction, _, zero = hit
    weight = mirror_weight(scene, obj)
    if weight == BLACK:
        return BLACK
    seen = steps.colour(steps, scene, point, mirror(direction, normal), zero, depth - 1)
    return multiply(weight, seen)


def mirror_weight(scene: Scene, obj: Object) -> Colour:
    if scene.conventions.reflect_tint == "surface":
        return multiply(obj.material.reflect, obj.colour)
    return obj.material.reflect


def refracted_term(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
    """transmit · colour(refracted ray, depth - 1), or black under total internal reflection."""
    obj, point, normal, direction, front, zero = hit
    material = obj.material
    bent = refract(direction, normal, 1.0 / material.index if front else material.index)
    if bent is None:
        return BLACK
    return multiply(material.transmit, steps.colour(steps, scene, point, bent, zero, depth - 1))


STEPS = Steps(
    ray_colour, nearest_crossing, light_term, shadow_crossings, reflected_term, refracted_term
)
