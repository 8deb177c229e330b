"""Vectors, colours, rays, materials and lights."""

from collections.abc import Iterable
from math import cos, radians, sin, sqrt

from attrs import field, frozen

from purert.errors import NOWHERE, Place

Vector = tuple[float, float, float]
Point = tuple[float, float, float]
Colour = tuple[float, float, float]

ORIGIN: Point = (0.0, 0.0, 0.0)
BLACK: Colour = (0.0, 0.0, 0.0)
WHITE: Colour = (1.0, 1.0, 1.0)

DOUBLE_RES = 1e-10
# The share of a zero time that rounding alone can account for: some 450 units in the last place.
ROUNDING_SHARE = 1e-3
_SAME_TIME = 1.0 + ROUNDING_SHARE * DOUBLE_RES


def as_triple(given: Iterable[float]) -> Vector:
    x, y, z = given
    return x, y, z


def approx_eq(a: float, b: float) -> bool:
    """The handout's `==*`: equal within DOUBLE_RES times the largest of 1, |a| and |b|."""
    return a == b or abs(a - b) / max(1.0, abs(a), abs(b)) <= DOUBLE_RES


def zero_time(origin: Point, reach: float = 1.0) -> float:
    """The latest time that counts as zero, and so as no hit, for a ray from `origin`.

    It is DOUBLE_RES times the largest coordinate involved. `reach`, which is at least 1, is the
    largest coordinate of what the ray leaves.
    """
    x, y, z = origin
    if -reach <= x <= reach and -reach <= y <= reach and -reach <= z <= reach:
        return DOUBLE_RES * reach
    return DOUBLE_RES * max(abs(x), abs(y), abs(z))


def last_tie(time: float, t_min: float) -> float:
    """The latest time that rounding cannot tell from this one."""
    return time * _SAME_TIME + ROUNDING_SHARE * t_min


def add(a: Vector, b: Vector) -> Vector:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def subtract(a: Vector, b: Vector) -> Vector:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def negate(a: Vector) -> Vector:
    return (-a[0], -a[1], -a[2])


def scale(factor: float, a: Vector) -> Vector:
    return (factor * a[0], factor * a[1], factor * a[2])


def add_scaled(a: Vector, factor: float, b: Vector) -> Vector:
    """a + factor·b"""
    return (a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2])


def multiply(a: Colour, b: Colour) -> Colour:
    """The product, channel by channel."""
    return (a[0] * b[0], a[1] * b[1], a[2] * b[2])


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def length(a: Vector) -> float:
    return sqrt(dot(a, a))


def magnitude(a: Vector) -> float:
    """The largest coordinate, without its sign."""
    return max(abs(a[0]), abs(a[1]), abs(a[2]))


def normalise(a: Vector) -> Vector:
    """The unit vector along `a`. A vector with no direction stays (0, 0, 0)."""
    x, y, z = a
    size = sqrt(x * x + y * y + z * z)
    return (x / size, y / size, z / size) if size else ORIGIN


def clamp(colour: Colour, top: float = 1.0) -> Colour:
    red, green, blue = colour
    return (min(max(red, 0.0), top), min(max(green, 0.0), top), min(max(blue, 0.0), top))


def cos_sin(degrees: float) -> tuple[float, float]:
    """The cosine and sine of an angle, exact at every quarter turn."""
    quarters, rest = divmod(degrees, 90.0)
    if rest == 0.0:
        return ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))[int(quarters) % 4]
    angle = radians(degrees if abs(degrees) < 360.0 else degrees % 360.0)
    return cos(angle), sin(angle)


def mirror(direction: Vector, normal: Vector) -> Vector:
    """`direction` mirrored about a unit normal: D - 2(D·N)N."""
    dx, dy, dz = direction
    nx, ny, nz = normal
    twice = 2.0 * (dx * nx + dy * ny + dz * nz)
    return (dx - twice * nx, dy - twice * ny, dz - twice * nz)


def refract(direction: Vector, normal: Vector, ratio: float) -> Vector | None:
    """Snell's law for a unit direction; None under total internal reflection.

    `normal` points back at the ray, and `ratio` is sin(out) / sin(in).
    """
    (dx, dy, dz), (nx, ny, nz) = direction, normal
    cosine = dx * nx + dy * ny + dz * nz
    x, y, z = ratio * (dx - cosine * nx), ratio * (dy - cosine * ny), ratio * (dz - cosine * nz)
    if (sine_squared := x * x + y * y + z * z) > 1.0:
        return None
    inwards = sqrt(1.0 - sine_squared)
    return x - inwards * nx, y - inwards * ny, z - inwards * nz


@frozen
class Ray:
    """The points origin + time·direction, for positive times."""

    origin: Point
    direction: Vector


def position_at(ray: Ray, time: float) -> Point:
    return add_scaled(ray.origin, time, ray.direction)


@frozen
class Texture:
    """A picture in sRGB: three bytes for each texel, row by row from the top."""

    name: str  # as the scene file has it
    size: tuple[int, int]
    texels: bytes = field(repr=False)
    file: bytes = field(default=b"", repr=False, eq=False)  # for a program under test
    path: str = field(default="", eq=False)  # where it was found
    alpha: bytes = field(default=b"", repr=False)  # a byte for each texel, if it has any


@frozen
class Chequer:
    """Space is filled with cubes of two colours. The even one has a corner at the origin."""

    even: Colour
    odd: Colour
    side: float


@frozen
class Material:
    """The weights of the shading formula's terms, the highlight's power and the refractive index.

    A `texture` multiplies `ambient` and `diffuse`. `roughness` is the deviation of a normal's noise.
    """

    ambient: Colour = BLACK
    diffuse: Colour = BLACK
    highlight: Colour = BLACK
    reflect: Colour = BLACK
    transmit: Colour = BLACK
    shine: float = 1.0
    index: float = 1.0
    roughness: float = 0.0
    texture: Texture | Chequer | None = None
    # A path tracer's kind of surface. `diffuse` is then its colour, and `roughness` its fuzz.
    scatter: str = ""


@frozen
class Spot:
    """A light's beam: the unit direction it shines in, its falling-off, and CUTOFF in degrees."""

    direction: Vector
    exponent: float
    cutoff: float


@frozen
class Light:
    """A `distant` light is infinitely far away, and its `position` is the direction towards it.

    With an `attenuation` of (a, b, c), a light at distance d is divided by a + b·d + c·d².
    """

    position: Point = field(converter=as_triple)
    colour: Colour = WHITE
    spot: Spot | None = None
    place: Place = field(default=NOWHERE, eq=False)
    distant: bool = False
    attenuation: Vector | None = None
