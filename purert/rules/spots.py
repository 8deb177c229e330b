"""Looks at the middle of a picture, which no fault of the camera's can move."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from purert.camera import Size
from purert.physics import as_triple, clamp, subtract
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.rules.looks import (
    BRIGHT,
    COLOURING,
    Look,
    Shot,
    View,
    at_pixel,
    levels,
    middle_of,
    shows_an_object,
)
from purert.rules.setup import Setup
from purert.tracer.picture import exposed, pixel_colours, steps_for
from purert.verdict.marks import At, alike, distance, is_between

LEAST = 5  # of the 25 pixels in the middle. Acne may darken the rest, and a wrong lens shift them.
STEADY = 14  # the levels by which a spot may vary
SAME_LEVELS = 4  # two spots that are meant to be alike may each be off a little
ELSEWHERE = frozenset(("camera", "every-pixel", "no-acne"))


def centre(size: Size) -> At:
    return size[0] // 2, size[1] // 2


def steady_pixel(image: Image) -> Pixel:
    """The pixel nearest the middle that neither acne has darkened nor a stray write brightened."""
    places, (x, y) = middle_of(image.size), centre(image.size)
    ranked = sorted((image.pixel(*at) for at in places), key=sum)
    bright = (at for at in places if distance(image.pixel(*at), ranked[-2:][0]) <= 2 * STEADY)
    return image.pixel(*min(bright, key=lambda at: abs(at[0] - x) + abs(at[1] - y)))


class Spot(Look):
    """The colour in the middle."""

    blind, is_costly = ELSEWHERE, False

    def places(self, size: Size) -> Sequence[At]:
        return [centre(size)]

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        view, places = shot.view, middle_of(shot.got.size)
        window, middle = [shot.got.pixel(*at) for at in places], view.pixel(*centre(view.size))
        if all(alike(own, view.pixel(*at)) for at, own in zip(places, window, strict=True)):
            return True
        near = [at for at in places if distance(shot.got.pixel(*at), middle) <= STEADY]
        if not near:
            return False
        matching = sum(is_between(shot.got.pixel(*at), _around(view, *at)) for at in near)
        around = [view.pixel(*at) for at in middle_of(view.size, 3)]
        least, most = (as_triple(map(pick, zip(*around, strict=True))) for pick in (min, max))
        brighter = sum(max(subtract(pixel, most)) > STEADY for pixel in window)
        darker = sum(max(subtract(least, pixel)) > STEADY for pixel in window)
        is_speckled = matching > 0 and matching + darker == len(window)  # as by heavy acne
        if is_speckled or (matching >= min(LEAST, len(window)) and brighter < LEAST):
            return True
        # Over several bounces, an offset moves the spot. That is costly to try, so it needs a hint.
        is_offset = view.judge.scene.conventions.epsilon != "automatic"
        is_offset |= alike(shot.got.pixel(*centre(view.size)), middle)
        inner = middle_of(view.size, 1)
        return is_offset and all(view.tolerates(*at, shot.got.pixel(*at)) for at in inner)

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        def error(at: At) -> int:
            return distance(shot.view.pixel(*at), shot.got.pixel(*at))

        at = centre(shot.got.size)
        at = at if error(at) > 1 else max(middle_of(shot.got.size), key=error)
        name = "the middle pixel" if at == centre(shot.got.size) else f"pixel {at}"
        return at_pixel(name, shot, at, shot.got.pixel(*at))

    def shows(self, before: View, after: View) -> bool:
        return not alike(before.pixel(*centre(before.size)), after.pixel(*centre(after.size)))

    def is_unchanged(self, before: Image, after: Image) -> bool:
        return alike(steady_pixel(before), steady_pixel(after))

    def is_clear(self, before: View, after: View) -> bool:
        """Whether the spot is steady, and the change either plain to see or not there."""
        middle = after.pixel(*centre(after.size))
        steady = sum(distance(after.pixel(*at), middle) <= STEADY for at in middle_of(after.size))
        return not 1 < distance(before.pixel(*centre(before.size)), middle) < 8 and steady > 12

    def instead(self, setup: Setup, scene: Any) -> tuple[Look, Any] | None:
        if "bytes" in setup.works or "bytes" in setup.cell or "shown-eye-ray" not in setup.works:
            return None
        x, y = centre(scene.size)
        (colour,) = exposed(pixel_colours(steps_for(scene), scene, [x], y), scene)
        return MATCHING, setup.head_on(clamp(colour))


def _around(view: View, x: int, y: int) -> list[Pixel]:
    near = product(range(x - 1, x + 2), range(y - 1, y + 2))
    return [view.pixel(a, b) for a, b in near]


class Matching(Spot):
    """Where bytes are wrong: that the spot comes out as its colour does when it is given outright."""

    blind, compares = ELSEWHERE | {"bytes"}, True

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        if super().is_right(shot, ()) or not others:
            return True
        own, plain = steady_pixel(shot.got), steady_pixel(others[0].got)
        is_bright = max(shot.view.pixel(*centre(shot.view.size))) >= 2 * BRIGHT
        middle = shot.got.pixel(*centre(shot.got.size))
        is_same = min(distance(own, plain), distance(middle, plain)) <= SAME_LEVELS
        return is_same and (max(own) >= BRIGHT or not is_bright)

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        plain = levels(steady_pixel(others[0].got))
        return (
            f"{super().evidence(shot, ())} Given that colour outright, your program writes {plain}."
        )


class Seen(Spot):
    """Whether anything is drawn in the middle."""

    blind = ELSEWHERE | COLOURING

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        view, places = shot.view, middle_of(shot.got.size)
        right, own = (
            sum(not view.is_empty(each.pixel(*at)) for at in places) for each in (view, shot.got)
        )
        return (right >= min(LEAST, len(places))) == (own >= min(LEAST, len(places)))

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        view, places = shot.view, middle_of(shot.got.size)
        at = next(
            at
            for at in (centre(view.size), *places)
            if view.is_empty(view.pixel(*at)) != view.is_empty(shot.got.pixel(*at))
        )
        what = "the object" if shows_an_object(view, view.pixel(*at)) else "the background"
        return (
            f"pixel {at}, in the middle, should show {what}, which is {levels(view.pixel(*at))}. "
            f"Yours is {levels(shot.got.pixel(*at))}."
        )

    def is_clear(self, before: View, after: View) -> bool:
        return True

    def instead(self, setup: Setup, scene: Any) -> None:
        return None


class Changed(Spot):
    """Whether the change alters the middle, whatever colours the program gives things."""

    compares = True

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        before = steady_pixel(others[0].got)
        has_changed = distance(before, steady_pixel(shot.got)) > SAME_LEVELS
        return self.is_fair(others[0]) and has_changed == self.shows(others[0].view, shot.view)

    def is_fair(self, before: Shot) -> bool:
        return not before.view.is_empty(steady_pixel(before.got))

    def instead(self, setup: Setup, scene: Any) -> None:
        return None


SPOT, MATCHING, SEEN, CHANGED = Spot(), Matching(), Seen(), Changed()
