"""The dialects of `.cli`, as tables of commands. Fields that mean the same have the same name."""

from collections.abc import Mapping
from types import MappingProxyType

from attrs import Factory, evolve, frozen

from purert.camera import Size
from purert.conventions import Conventions, Value, every_value
from purert.limits import MAX_MAGNITUDE
from purert.scene_parser.reader import (
    FOV,
    INDEX,
    RADIUS,
    SHINE,
    Field,
    Layout,
    Roles,
    rgb,
    weight,
    xyz,
)

Commands = Mapping[str, tuple[Layout, ...]]  # each command's possible layouts
NAMED = ("read", "write")  # these take a file name instead of numbers


@frozen
class Dialect:
    commands: Commands
    conventions: Conventions
    features: str
    depth: int = 5
    picture: str = "picture.png"
    left_open: Mapping[str, tuple[Value, ...]] = Factory(
        lambda: every_value("default_depth", "syntax")
    )
    small_size: Size = (56, 56)  # only the oldest course asks for pictures that are not square


ROLES = Roles(
    ("sphere", "begin", "cylinder"),
    ("light", "point_light"),
    angle="fov",
    frame=("write",),
    group=("begin", "end"),
    stack=("push", "pop"),
    is_angle_first=True,
    picture="write",
    corner="vertex",
)
_MATTE = (
    "RAYS VIEW_ALONG_Z BACKGROUND AMBIENT POLYGONS UNSAID_DEPTH LENS default-depth default-index "
    "exponents bare-points comments blank-lines tabs"
)
_SHINY = f"{_MATTE} HIGHLIGHTS MIRRORS"
_2017 = Conventions(pixel="corner", highlight="blinn", clamp="every_ray")


_KA, _KD, _KS = (rgb(name, -MAX_MAGNITUDE, MAX_MAGNITUDE) for name in ("Ka ", "Kd ", "Ks "))
_GLOSS = (*_KS, SHINE, weight("Refl"))
_SURFACE_1997 = (*_KA, *_KD, *_GLOSS, weight("Trans"))
_ANY_RGB = rgb(high=MAX_MAGNITUDE)  # only the 1997 handout keeps colours within 0 to 1

_BASE: Commands = {"fov": ((FOV,),), "begin": ((),), "vertex": (xyz(),), "end": ((),), "write": ()}
_LATER: Commands = {**_BASE, "background": (_ANY_RGB,)}
_STACK: Commands = {
    "read": (),
    "push": ((),),
    "pop": ((),),
    "translate": (xyz(),),
    "scale": (xyz(),),
    "rotate": ((Field("angle"), *xyz()),),
}
_2014: Commands = {
    **_LATER,
    "sphere": ((RADIUS, *xyz()),),
    "light": ((*xyz(), *_ANY_RGB),),
    "surface": ((*_KD, *_KA, *_GLOSS),),
}

DIALECTS: Mapping[str, Dialect] = MappingProxyType(
    {
        "cli": Dialect(
            {
                **_BASE,
                **_STACK,
                "lookat": ((*xyz("from "), *xyz("at "), *xyz("up ")),),
                "bg": (rgb(),),
                "sphere": ((*xyz(), RADIUS),),
                "light": (xyz(), (*xyz(), *rgb())),
                "surface": (_SURFACE_1997, (*_SURFACE_1997, INDEX)),
            },
            Conventions(back_faces="hidden"),
            f"{_SHINY} GLASS CAMERA OBLONG MANY_SIDES ELLIPSOIDS UNSAID_STATE",
            left_open={
                "back_faces": ("hidden", "unturned"),
                **every_value(
                    "default_depth", "default_index", "light_matrix", "after_write", "syntax"
                ),
                **every_value("back_shadows", "own_share", "total_reflection", "glass_shadow"),
            },
            picture="picture.ppm",
            small_size=(64, 48),
        ),
        "cli-2014": Dialect(_2014, Conventions(pixel="span", highlight_view="eye"), _SHINY),
        "cli-2016": Dialect(
            {
                **_LATER,
                **_STACK,
                "sphere": ((RADIUS, *xyz()),),
                "point_light": ((*xyz(), *_ANY_RGB),),
                "diffuse": ((*_KD, *_KA),),
            },
            Conventions(pixel="corner"),
            f"{_MATTE} ELLIPSOIDS",
        ),
        "cli-2017": Dialect(_2014, _2017, _SHINY, depth=20),
        "cli-2018": Dialect(
            {
                **_LATER,
                "sphere": ((*xyz(), RADIUS),),
                "light": ((*_ANY_RGB, *xyz()),),
                "surface": ((*_KA, *_KD, *_GLOSS),),
                "cylinder": ((RADIUS, Field("x"), Field("z"), Field("ymin"), Field("ymax")),),
            },
            evolve(_2017, last_ray="black"),
            f"{_SHINY} CYLINDERS",
            depth=9,
        ),
    }
)
