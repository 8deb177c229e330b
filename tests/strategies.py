"""Hypothesis strategies. They favour round numbers, because that is where faces and edges lie."""

from math import inf, nextafter

from hypothesis import assume
from hypothesis import strategies as st

from purert.physics import Ray, add, add_scaled, dot, length, normalise, scale, subtract
from purert.scene_parser.solids import polygon
from purert.shapes import Cone, Cylinder, Ellipsoid, Plane, Sphere, transform
from purert.shapes.voxel import Voxel, midpoint

quarters = st.integers(-16, 16).map(lambda n: n / 4)
coordinates = st.one_of(quarters, st.floats(-4, 4), st.sampled_from([0.0, -0.0]))
points = st.tuples(coordinates, coordinates, coordinates)
radii = st.one_of(st.sampled_from([0.25, 0.5, 1.0]), st.floats(0.05, 2))
directions = points.filter(lambda v: length(v) > 1e-3).map(normalise)
rays = st.builds(Ray, points, directions)
any_floats = st.floats(allow_nan=False, allow_infinity=False)


@st.composite
def voxels(draw):
    """Cubes of ordinary size, and boxes between any floats at all."""
    if draw(st.booleans()):
        return Voxel.cube(draw(points), draw(st.floats(1e-18, 100)))
    low, high = zip(*(sorted(draw(st.tuples(any_floats, any_floats))) for _ in "xyz"), strict=True)
    return Voxel(low, high)


@st.composite
def voxels_and_points(draw):
    """Each coordinate is on a face, a float's width off one, inside, or anywhere."""
    voxel = draw(voxels())
    point = []
    for low, middle, high in zip(voxel.low, midpoint(voxel), voxel.high, strict=True):
        near = [nextafter(face, way) for face in (low, middle, high) for way in (-inf, face, inf)]
        inside = st.floats(low, high) if low < high else st.just(low)
        point.append(draw(st.one_of(st.sampled_from(near), inside, inside, st.floats())))
    return voxel, tuple(point)


spheres = st.builds(Sphere, points, radii)
planes = st.builds(Plane, directions, coordinates)


@st.composite
def ellipsoids(draw):
    turn = transform.rotation(draw(st.floats(0, 360)), draw(directions))
    stretch = transform.scaling(draw(st.tuples(radii, radii, radii)))
    return Ellipsoid(draw(points), transform.compose(turn, stretch).matrix)


@st.composite
def polygons(draw, warp=0.0):
    """Triangles, parallelograms and concave darts."""
    a, b, c = draw(points), draw(points), draw(points)
    u, v = subtract(b, a), subtract(c, a)
    assume(length(transform.cross(u, v)) > 0.05)
    lift = scale(warp, normalise(transform.cross(u, v)))
    fourth = draw(st.sampled_from([[], [add(b, v)], [add_scaled(a, 0.25, add(u, v))]]))
    return polygon([a, b, *(add(p, lift) for p in fourth), c], None).shapes[0]


@st.composite
def cones(draw):
    base = draw(points)
    apex = add_scaled(base, draw(radii), draw(directions))
    return Cone.between(base, draw(radii), apex, draw(st.one_of(radii, st.just(0.0))))


@st.composite
def cylinders(draw):
    x, bottom, z = draw(points)
    return Cylinder(x, z, draw(radii), bottom, bottom + draw(radii))


shapes = st.one_of(spheres, planes, ellipsoids(), polygons(), cones(), cylinders())


@st.composite
def shapes_and_rays(draw, kinds=shapes):
    """A shape, and a ray that is aimed near enough to have a good chance of hitting it."""
    shape, origin = draw(kinds), draw(points)
    if isinstance(shape, Plane):
        return shape, Ray(origin, draw(directions))
    low, high = shape.bounds()
    target = tuple(a + draw(st.floats(0.2, 0.8)) * (b - a) for a, b in zip(low, high, strict=True))
    assume(length(subtract(target, origin)) > 1e-3)
    return shape, Ray(origin, normalise(subtract(target, origin)))


@st.composite
def shapes_on_a_ray(draw):
    """Spheres and a plane that a ray is sure to cross, the ray, and a point among the crossings."""
    ray = draw(rays)
    balls = [
        Sphere(
            add_scaled(add_scaled(ray.origin, time, ray.direction), radius / 2, draw(directions)),
            radius,
        )
        for time, radius in draw(
            st.lists(st.tuples(st.floats(2.5, 7), radii), min_size=2, max_size=5)
        )
    ]
    target = add_scaled(ray.origin, draw(st.floats(3, 6)), ray.direction)
    return [*balls, Plane(ray.direction, dot(ray.direction, target))], ray, target
