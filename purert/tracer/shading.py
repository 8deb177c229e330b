"""The colour of a ray.

    ambient
    + Σ over lights with N·L > 0:  light · spot · shadow · (diffuse·(N·L) + highlight·(R·L)^shine)
    + reflect  · colour(mirror ray,    depth - 1)      if depth > 0
    + transmit · colour(refracted ray, depth - 1)      if depth > 0
    + diffuse  · colour(random ray,    depth)          if it may still scatter

Each line is a function, and they call one another through `Steps`. Whoever wants to count rays,
record them or plant a mistake wraps or replaces a step; the tracer itself knows of none of that.
"""

from collections.abc import Callable
from math import cos, inf, log, sqrt, tau
from typing import NamedTuple

from attrs import evolve, frozen

from purert.camera import Chance
from purert.conventions import Conventions
from purert.physics import (
    BLACK,
    Colour,
    Light,
    Material,
    Point,
    Spot,
    Vector,
    add,
    add_scaled,
    clamp,
    cos_sin,
    dot,
    length,
    mirror,
    multiply,
    negate,
    normalise,
    refract,
    scale,
    subtract,
    zero_time,
)
from purert.tracer.search import nearest_crossing, shadow_crossings, shadow_filter
from purert.world_base import Crossing, Object, Scene


class Hit(NamedTuple):
    """Where a ray meets a surface."""

    obj: Object
    material: Material  # the object's, unless a convention changes it
    point: Point
    normal: Vector  # of length 1, and turned to face the ray
    direction: Vector  # the ray's
    front: bool  # whether this is the object's front
    t_min: float  # of the rays that leave from here


Bounce = Callable[["Steps", Scene, Hit, int], Colour]
_new = tuple.__new__  # makes a Hit in half the time that calling the class takes


@frozen
class Steps:
    colour: "Callable[[Steps, Scene, Point, Vector, float, int], Colour]"
    nearest: Callable[[Scene, Point, Vector, float], Crossing | None]
    hit: Callable[[Point, Vector, Crossing, int], Hit]
    light: "Callable[[Steps, Scene, Hit, Light], Colour]"
    shadow: Callable[[Scene, Point, Vector, float, float, Point | None], list[Crossing]]
    reflected: Bounce
    refracted: Bounce
    roughened: "Callable[[Steps, Scene, Hit], Hit]"
    scattered: Bounce
    chance: Chance | None = None  # in a scene with random rays, the numbers of this pixel
    scatters: int = 0  # the diffuse bounces that this ray has left


def ray_colour(
    steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
) -> Colour:
    """The colour seen along a unit direction, with `depth` bounces left."""
    crossing = steps.nearest(scene, origin, direction, t_min)
    if crossing is None:
        return scene.background if scene.sky is None else sky_colour(scene, scene.sky, direction)
    conventions = scene.conventions
    if depth == 0 and conventions.last_ray == "black":
        return BLACK
    hit = steps.hit(origin, direction, crossing, depth)
    material, light_term = hit.material, steps.light
    if material.roughness:
        hit = steps.roughened(steps, scene, hit)
    red, green, blue = material.ambient
    for light in scene.lights:
        r, g, b = light_term(steps, scene, hit, light)
        red, green, blue = red + r, green + g, blue + b
    if depth > 0:
        if material.reflect != BLACK:
            r, g, b = steps.reflected(steps, scene, hit, depth)
            red, green, blue = red + r, green + g, blue + b
        if material.transmit != BLACK:
            r, g, b = steps.refracted(steps, scene, hit, depth)
            red, green, blue = red + r, green + g, blue + b
    if steps.scatters and material.diffuse != BLACK:
        r, g, b = steps.scattered(steps, scene, hit, depth)
        red, green, blue = red + r, green + g, blue + b
    return clamp((red, green, blue)) if conventions.clamp == "every_ray" else (red, green, blue)


def sky_colour(scene: Scene, top: Colour, direction: Vector) -> Colour:
    """From the background straight down to `top` straight up, by the direction's y."""
    return add_scaled(scene.background, (direction[1] + 1.0) / 2.0, subtract(top, scene.background))


def hit_at(origin: Point, direction: Vector, crossing: Crossing, depth: int = 0) -> Hit:
    """The hit at a crossing. This is the one place where normals are turned."""
    time, obj = crossing
    ox, oy, oz = origin
    dx, dy, dz = direction
    point = (ox + time * dx, oy + time * dy, oz + time * dz)
    nx, ny, nz = normal = obj.shape.normal(point)
    t_min = zero_time(point, obj.reach)
    if nx * dx + ny * dy + nz * dz > 0.0:
        return _new(Hit, (obj, obj.material, point, (-nx, -ny, -nz), direction, False, t_min))
    return _new(Hit, (obj, obj.material, point, normal, direction, True, t_min))


def light_term(steps: Steps, scene: Scene, hit: Hit, light: Light) -> Colour:
    """light · spot · shadow · (diffuse·(N·L) + highlight·(R·L)^shine), or black if N·L <= 0."""
    point = hit.point
    nx, ny, nz = hit.normal
    x, y, z = light.position
    if not light.distant:
        px, py, pz = point
        x, y, z = x - px, y - py, z - pz
    facing = nx * x + ny * y + nz * z
    if facing <= 0.0:
        return BLACK
    distance = sqrt(x * x + y * y + z * z)
    to_light = (x / distance, y / distance, z / distance)
    cosine = facing / distance
    t_min = hit.t_min
    if light.distant:
        distance = inf
    elif distance <= t_min:  # a light on this very point comes from no direction
        return BLACK

    r, g, b = light.colour
    if blockers := steps.shadow(scene, point, to_light, t_min, distance, light.position):
        share = shadow_filter(scene, blockers)
        if share == BLACK:
            return BLACK
        r, g, b = multiply((r, g, b), share)
    if light.spot or light.attenuation or scene.conventions.falloff != "none":
        strength = light_strength(light, to_light, distance, scene.conventions)
        r, g, b = r * strength, g * strength, b * strength

    material = hit.material
    red, green, blue = material.diffuse
    if material.highlight == BLACK:
        return (r * (red * cosine), g * (green * cosine), b * (blue * cosine))
    gleam = highlight_factor(scene, hit, to_light)
    x, y, z = material.highlight
    return (
        r * (red * cosine + x * gleam),
        g * (green * cosine + y * gleam),
        b * (blue * cosine + z * gleam),
    )


def way_to(light: Light, point: Point) -> tuple[Vector, float]:
    """The unit vector from a point to a light, and how far away it is."""
    if light.distant:
        return normalise(light.position), inf
    way = subtract(light.position, point)
    return normalise(way), length(way)


def light_strength(
    light: Light, to_light: Vector, distance: float, conventions: Conventions
) -> float:
    """The share of a light that is left by its beam and its distance. A distant one never fades."""
    strength = spot_factor(light.spot, to_light, conventions) if light.spot else 1.0
    if light.distant:
        return strength
    if light.attenuation:
        constant, linear, square = light.attenuation
        strength /= constant + distance * (linear + distance * square)
    if conventions.falloff != "none":
        strength /= distance if conventions.falloff == "linear" else distance * distance
    return strength


def spot_factor(spot: Spot, to_light: Vector, conventions: Conventions) -> float:
    """cos^exponent of the angle from the beam's axis, within the cutoff; 0 outside it."""
    cosine = min(1.0, -dot(spot.direction, to_light))
    widest = spot.cutoff / 2.0 if conventions.spot_cutoff == "full" else spot.cutoff
    if widest < 180.0 and cosine < cos_sin(widest)[0]:
        return 0.0
    return float(max(cosine, 0.0) ** spot.exponent)


def highlight_factor(scene: Scene, hit: Hit, to_light: Vector) -> float:
    """(R·L)^shine, or Blinn's (N·H)^shine; 0 where the cosine is not positive."""
    conventions, view = scene.conventions, hit.direction
    if conventions.highlight_view == "eye":
        view = normalise(subtract(hit.point, scene.camera.eye))
    if conventions.highlight == "blinn":
        cosine = dot(hit.normal, normalise(subtract(to_light, view)))
    else:
        (rx, ry, rz), (x, y, z) = mirror(view, hit.normal), to_light
        cosine = rx * x + ry * y + rz * z
    if cosine <= 0.0:
        return 0.0
    # Rounding can pass 1, and a large power of that overflows.
    gleam: float = cosine**hit.material.shine if cosine < 1.0 else 1.0
    return gleam


def reflected_term(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
    """reflect · colour(mirror ray, depth - 1)"""
    _, material, point, normal, direction, _, t_min = hit
    seen = steps.colour(steps, scene, point, mirror(direction, normal), t_min, depth - 1)
    return multiply(material.reflect, seen)


def refracted_direction(hit: Hit) -> Vector | None:
    index = hit.material.index
    return refract(hit.direction, hit.normal, 1.0 / index if hit.front else index)


def refracted_term(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
    """transmit · colour(refracted ray, depth - 1), or black under total internal reflection."""
    bent = refracted_direction(hit)
    if bent is None:
        if scene.conventions.total_reflection == "black":
            return BLACK
        bent = mirror(hit.direction, hit.normal)
    seen = steps.colour(steps, scene, hit.point, bent, hit.t_min, depth - 1)
    return multiply(hit.material.transmit, seen)


def roughened(steps: Steps, scene: Scene, hit: Hit) -> Hit:
    """The hit with Gaussian noise on each coordinate of its normal."""
    if (chance := steps.chance) is None:
        return hit
    noise = (_gaussian(chance), _gaussian(chance), _gaussian(chance))
    normal = normalise(add_scaled(hit.normal, hit.material.roughness, noise))
    if dot(normal, hit.direction) > 0.0 and scene.conventions.rough_turn == "after":
        return hit._replace(normal=negate(normal), front=not hit.front)
    return hit._replace(normal=normal)


def _gaussian(chance: Chance) -> float:
    return sqrt(-2.0 * log(1.0 - chance())) * cos(tau * chance())


def scattered_term(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
    """diffuse · colour(a ray along N + p, depth), where p is a random point inside the unit ball."""
    chance = steps.chance
    assert chance
    inside = (1.0, 1.0, 1.0)
    while dot(inside, inside) >= 1.0:
        inside = (2.0 * chance() - 1.0, 2.0 * chance() - 1.0, 2.0 * chance() - 1.0)
    way = normalise(add(hit.normal, inside))
    onward = evolve(steps, scatters=steps.scatters - 1)
    seen = multiply(
        hit.material.diffuse, steps.colour(onward, scene, hit.point, way, hit.t_min, depth)
    )
    return scale(dot(hit.normal, way), seen) if scene.conventions.gi_weight == "cosine" else seen


STEPS = Steps(
    ray_colour,
    nearest_crossing,
    hit_at,
    light_term,
    shadow_crossings,
    reflected_term,
    refracted_term,
    roughened,
    scattered_term,
)
