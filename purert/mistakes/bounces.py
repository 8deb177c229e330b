"""Mistakes in mirror rays and refracted rays."""

from collections.abc import Callable
from functools import partial
from itertools import product

from attrs import evolve

from purert.limits import MAX_DEPTH, MAX_RAYS_PER_PIXEL
from purert.mistakes.mistake import Mistake, rewired, rewiring
from purert.physics import (
    BLACK,
    WHITE,
    Colour,
    add_scaled,
    dot,
    mirror,
    negate,
    normalise,
    scale,
    subtract,
)
from purert.tracer.materials import changing_materials, without
from purert.tracer.picture import budgeted
from purert.tracer.shading import Hit, Steps
from purert.verdict.tracer import changing_hits, lifted
from purert.world_base import Scene

LEAST_BUDGET = 200  # rays for one pixel, in a replay that goes deeper than the scene
# As (a, b) in a·D + b·(D·N)·N, where the right one is (1, -2).
_WRONG_MIRRORS = ((-1.0, 2.0), (1.0, 2.0), (1.0, -1.0), (0.0, -1.0))


def _with_depth(change: int, most: int, scene: Scene) -> Scene:
    if not any(any(obj.material.reflect + obj.material.transmit) for obj in scene.objects):
        return scene
    # A ray that is trapped in shiny glass forks at each bounce, and would take minutes to follow.
    budget = min(MAX_RAYS_PER_PIXEL, max(LEAST_BUDGET, 2 << scene.depth))
    limited = partial(budgeted, budget=budget, when_spent=lambda _: BLACK)
    depth = max(0, min(most, scene.depth + change))
    return rewired(evolve(scene, depth=depth), limited)


def _depth(change: int, most: int = MAX_DEPTH) -> Callable[[Scene], Scene]:
    return partial(_with_depth, change, most)


def _unweighted(plain: Steps) -> Steps:
    return changing_materials(plain, lambda _, material: evolve(material, reflect=WHITE))


def _from_the_near_side(plain: Steps) -> Steps:
    return changing_hits(plain, refracted=lifted(1e-5))


def _refracting(front: bool | None, turned: bool, plain: Steps) -> Steps:
    """Every surface counts as this side, or for None as the other. The normal may stay outward."""

    def change(hit: Hit) -> Hit:
        normal = hit.normal if turned or hit.front else negate(hit.normal)
        return hit._replace(normal=normal, front=not hit.front if front is None else front)

    return changing_hits(plain, refracted=change)


def _with_no_inside(front: bool, plain: Steps) -> Steps:
    """No term knows of a surface's back."""

    def change(hit: Hit) -> Hit:
        outward = hit.normal if hit.front or hit.material.transmit == BLACK else negate(hit.normal)
        return hit._replace(normal=outward, front=front)

    return changing_hits(plain, change, change, change)


def _mirroring(weights: tuple[float, float], where: str, plain: Steps) -> Steps:
    along, across = weights

    def change(hit: Hit) -> Hit:
        normal, direction = hit.normal, hit.direction
        wrong = normalise(
            add_scaled(scale(along, direction), across * dot(direction, normal), normal)
        )
        return hit._replace(direction=mirror(wrong if any(wrong) else normal, normal))

    def lifted_too(hit: Hit) -> Hit:
        return lifted(1e-5)(change(hit))

    ray = {"highlight": None, "lifted": lifted_too}.get(where, change)
    return changing_hits(
        plain, light=change if where in ("both", "highlight") else None, reflected=ray
    )


def _mirroring_the_eye_vector(near_roots: bool, plain: Steps) -> Steps:
    """Such a ray may dive into its own ball, and pass out unseen if only nearer roots count."""

    def reflected(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
        from_eye = normalise(subtract(hit.point, scene.camera.eye))
        view = from_eye if any(from_eye) else hit.direction
        t_min = hit.t_min
        if near_roots and (
            first := plain.nearest(scene, hit.point, mirror(view, hit.normal), t_min)
        ):
            t_min += first[0] if first[1] is hit.obj else 0.0
        return plain.reflected(steps, scene, hit._replace(direction=view, t_min=t_min), depth)

    return evolve(plain, reflected=reflected)


MISTAKES = (
    Mistake(
        "no-reflection",
        "reflection",
        "Mirrors show nothing of their surroundings. The mirror ray is not cast, or its colour is "
        "not added. Look at the recursive call and at its weight.",
        (rewiring(without, "reflection"),),
        term="reflection",
        covers=("mirror-direction",),
    ),
    Mistake(
        "mirror-unweighted",
        "reflection",
        "Everything is a perfect mirror. The mirror ray's colour is added as it is. Multiply it "
        "by the surface's weight, which is 0 for a matte one.",
        (rewiring(_unweighted),),
    ),
    Mistake(
        "depth-too-deep",
        "reflection",
        "Reflections go on for longer than they should. More bounces are followed than the scene "
        "allows: depth 0 means none at all. Look at the comparison that ends your recursion.",
        (_depth(1), _depth(2), _depth(6)),
    ),
    Mistake(
        "depth-too-shallow",
        "reflection",
        "The last reflections are missing. Fewer bounces are followed than the scene allows: the "
        "eye ray is not a bounce. Look at the comparison that ends your recursion.",
        (_depth(-1), _depth(-2), _depth(0, most=1), _depth(0, most=5), _depth(0, most=10)),
        # Against a black background they are one picture, and a bounce too few is far more common.
        covers=("last_ray=black",),
    ),
    Mistake(
        "mirror-direction",
        "reflection",
        "Reflections or highlights show the wrong things. The mirror direction is D - 2(D.N)N, "
        "where D points towards the surface. Look at the signs and at the 2.",
        tuple(
            rewiring(_mirroring, *way)
            for way in product(_WRONG_MIRRORS, ("ray", "lifted", "highlight", "both"))
        ),
        also_in=("highlight",),
    ),
    Mistake(
        "mirrors-eye-vector",
        "reflection",
        "First reflections are right, but reflections within them are not. The vector from the "
        "eye is mirrored, where it should be the ray that has just arrived. Look at the direction "
        "that you pass down the recursion.",
        tuple(rewiring(_mirroring_the_eye_vector, way) for way in (False, True)),
    ),
    Mistake(
        "no-refraction",
        "refraction",
        "Glass shows nothing of what is behind it. The refracted ray is not cast, or its colour "
        "is not added. Look at the recursive call and at its weight.",
        (rewiring(without, "refraction"),),
        term="refraction",
    ),
    Mistake(
        "refraction-starts-outside",
        "refraction",
        "Glass shows only its own colour, too brightly. The refracted ray starts on the near side "
        "of the surface, and meets it again. Move its start along -N, where a mirror ray's goes "
        "along N.",
        (rewiring(_from_the_near_side),),
    ),
    Mistake(
        "index-not-inverted",
        "refraction",
        "The view through glass is bent wrongly. The ratio in Snell's law is 1/index on the way "
        "in, and index on the way out. Look at how you tell entering from leaving.",
        (
            *(rewiring(_refracting, *way) for way in product((True, False, None), (True, False))),
            *(rewiring(_with_no_inside, front) for front in (True, False)),
        ),
    ),
)
