"""A pixel's explanation as JSON. The keys are spelt out here, so no renamed field can change them."""

from math import isfinite
from typing import Any

from purert.checking import Explanation
from purert.explaining.coverage import Cover
from purert.explaining.ray_tree import LightTerm, Meeting, Surface, TracedPixel, TracedRay

Record = dict[str, Any]


def pixel_record(pixel: Explanation) -> Record:
    if isinstance(pixel, TracedPixel):
        body: Record = {"rays": [_ray(ray) for ray in pixel.rays], "colour": pixel.colour}
        if n := pixel.noise:
            body["noise"] = {
                "samples": n.samples,
                "mean": n.mean,
                "spread": n.spread,
                "hits": n.hits,
            }
    else:
        place = pixel.placement
        body = {
            "placement": {"scale": place.scale, "x": place.x, "y": place.y},
            "shading": pixel.shading,
            "ambient": pixel.ambient,
            "triangles": [_cover(cover) for cover in pixel.triangles],
        }
    return {"x": pixel.x, "y": pixel.y, **body, "bytes": pixel.bytes}


def _ray(ray: TracedRay) -> Record:
    return {
        "origin": ray.origin,
        "direction": ray.direction,
        "bounces_left": ray.bounces_left,
        "hit": ray.hit and _surface(ray.hit),
        "lights": [_light(term) for term in ray.lights],
        "bounces": [
            {"kind": b.kind, "weight": b.weight, "ray": b.ray and _ray(b.ray), "colour": b.colour}
            for b in ray.bounces
        ],
        "colour": ray.colour,
    }


def _surface(hit: Surface) -> Record:
    return {
        "object": _meeting(hit.object),
        "point": hit.point,
        "normal": hit.normal,
        "front": hit.front,
        "ambient": hit.ambient,
        "diffuse": hit.diffuse,
        "highlight": hit.highlight,
    }


def _meeting(met: Meeting) -> Record:
    return {"shape": met.shape, "file": met.file, "line": met.line, "time": met.time}


def _light(term: LightTerm) -> Record:
    return {
        "file": term.file,
        "line": term.line,
        "light": term.light,
        "to_light": term.to_light,
        "distance": term.distance if isfinite(term.distance) else None,
        "cosine": term.cosine,
        "highlight": term.highlight,
        "spot": term.spot,
        "fading": term.fading,
        "blocked_by": [_meeting(met) for met in term.blocked_by],
        "shadow": term.shadow,
        "colour": term.colour,
    }


def _cover(cover: Cover) -> Record:
    return {
        "file": cover.file,
        "line": cover.line,
        "state": cover.state,
        "depth": cover.depth,
        "normal": cover.normal,
        "reflectance": cover.reflectance,
        "lights": [
            {"to_light": share.to_light, "light": share.light, "cosine": share.cosine}
            for share in cover.lights
        ],
        "corner_colours": cover.corner_colours,
        "colour": cover.colour,
    }
