"""The scenes of the book's chapters, in its order. A name with @3 is as the third edition had it."""

from types import MappingProxyType

_TWO = "sphere 0 0 -1 0.5\nsphere 0 -100.5 -1 100\n"
_RED, _BLUE = "lambertian 0.7 0.3 0.3", "lambertian 0.1 0.2 0.5"
_GLASS, _STEEL = "dielectric 1.5", "metal 0.8 0.8 0.8"
_FAR = "camera -2 2 1 0 0 -1 0 1 0"
_CORNELL = """\
samples 200
background 0 0 0
camera 278 278 -800 278 278 0 0 1 0 40
lambertian 0.12 0.45 0.15
quad 555 0 0 0 555 0 0 0 555
lambertian 0.65 0.05 0.05
quad 0 0 0 0 555 0 0 0 555
light 15 15 15
quad 343 554 332 -130 0 0 0 0 -105
lambertian 0.73 0.73 0.73
quad 0 0 0 555 0 0 0 0 555
quad 555 555 555 -555 0 0 0 0 -555
quad 0 0 555 555 0 0 0 555 0
"""


def _three(middle: str, z: float, left: str, fuzz: float, *more: str) -> str:
    """Three balls on a yellow ground. `more` goes on from the left one."""
    lines = (
        *("lambertian 0.8 0.8 0", "sphere 0 -100.5 -1 100", middle, f"sphere 0 0 {z} 0.5"),
        *(f"metal 0.8 0.6 0.2 {fuzz}", "sphere 1 0 -1 0.5", left, "sphere -1 0 -1 0.5", *more),
    )
    return "\n".join(lines) + "\n"


def _hollow(name: str, *view: str) -> dict[str, str]:
    air = ("dielectric 0.6666666666666666", "sphere -1 0 -1 0.4")
    return {
        name: _three(_BLUE, -1.2, _GLASS, 1, *air, *view),
        f"{name}@3": _three(_BLUE, -1, _GLASS, 0, "sphere -1 0 -1 -0.4", *view),
    }


CHAPTERS = MappingProxyType(
    {
        "sky": "samples 1\n",
        "red-sphere": "light 1 0 0\nsphere 0 0 -1 0.5\n",
        "normal-sphere": "normals\nsphere 0 0 -1 0.5\n",
        "normals": f"normals\n{_TWO}",
        "diffuse": f"lambertian 0.5 0.5 0.5\n{_TWO}",
        "metal": _three(_BLUE, -1.2, f"{_STEEL} 0", 0),
        "metal@3": _three(_RED, -1, f"{_STEEL} 0", 0),
        "fuzz": _three(_BLUE, -1.2, f"{_STEEL} 0.3", 1),
        "fuzz@3": _three(_RED, -1, f"{_STEEL} 0.3", 1),
        "two-glasses": _three(_GLASS, -1, _GLASS, 1),
        "glass": _three(_BLUE, -1.2, _GLASS, 1),
        "glass@3": _three(_BLUE, -1, _GLASS, 0),
        "bubble": _three(_BLUE, -1.2, "dielectric 0.7518796992481203", 1),
        **_hollow("hollow-glass"),
        "wide": "lambertian 0 0 1\nsphere -0.70710678 0 -1 0.70710678\n"
        "lambertian 1 0 0\nsphere 0.70710678 0 -1 0.70710678\n",
        **_hollow("distant", f"{_FAR} 90"),
        **_hollow("zoom", f"{_FAR} 20"),
        **_hollow("defocus", f"{_FAR} 20", "lens 10 3.4"),
        "cornell": _CORNELL,
    }
)
UNJUDGED = MappingProxyType(
    {"cover": "the cover's spheres are placed at random, so no picture of it can be judged"}
)
EDITIONS = MappingProxyType(
    {
        "gamma=1": "The book has no gamma until the end of its chapter on diffuse materials.",
        "lobe=hemisphere": "That is the fourth edition's first diffuse material.",
        "lobe=ball": "That is the diffuse material of the first edition, and the third's first one.",
        "fuzz=ball": "That is the fuzz of the editions before the fourth.",
        "film=third_edition": "That is how the third edition maps pixels to the viewport.",
        "aim=centre": "The book casts one ray a pixel until its chapter on anti-aliasing.",
    }
)
