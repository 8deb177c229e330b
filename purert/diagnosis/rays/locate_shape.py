"""Questions about the picture as a whole, and about where things are in it."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import product

from purert.diagnosis.rays.evidence import (
    INNER_SHARE,
    MOST,
    Evidence,
    Lead,
    lines_seen,
    named,
    share_of,
)
from purert.diagnosis.rays.locate_terms import is_one_term_reweighted
from purert.diagnosis.rays.outlines import Outline, seen_behind, share_of_telling
from purert.diagnosis.rays.readings import VISIBLE, Reading
from purert.diagnosis.warp import best_warp
from purert.physics import magnitude
from purert.pictures.image import Image
from purert.verdict.marks import alike, distance, is_between

WIDEST_GAP = 3  # lines
LEAST_CROSSED = 6  # times that scan lines cross an outline, for it to be judged by itself
MOVED, INTACT = 0.3, 0.85  # the share of an outline that is lost, or exact
SKY_SHARE = 0.06  # of the wrong pixels; with more where nothing should be seen, something has grown
WARP_SHARE = 0.8
NEARBY_SHARE, LEAST_SHIFTED = 0.85, 4
MISSING_SAMPLES, MISSING_SHARE = 60, 0.6
STRAY_PIXELS, STRAY_SHARE = 4, 0.0005


def is_a_term_wrong_in_place(evidence: Evidence) -> Lead | None:
    """A term with a wrong weight can hide an outline; but a lost object is off by one colour too."""
    return None if is_something_missing(evidence) else is_one_term_reweighted(evidence)


def is_smeared(evidence: Evidence) -> Lead | None:
    """Only a ray that ignores its row or its column can draw stripes across the whole picture."""

    def repeats(image: Image) -> str:
        rows = image.rows[1:-1]
        if len(set(rows)) <= 1:
            return "row"
        return "column" if all(row[3:-3] == row[3:6] * (len(row) // 3 - 2) for row in rows) else ""

    if (line := repeats(evidence.marking.got)) and not repeats(evidence.marking.expected):
        return Lead(("camera", "output"), f"Every {line} is the same.")
    return None


def is_a_line_unwritten(evidence: Evidence) -> Lead | None:
    """Whole rows or columns of one colour, as between tiles that do not meet."""
    got = evidence.marking.got
    is_flat_row = cache(lambda y: got.rows[y] == got.rows[y][:3] * got.size[0])
    is_flat_column = cache(lambda x: len({row[3 * x : 3 * x + 3] for row in got.rows}) == 1)

    def is_gap(is_flat: Callable[[int], bool], at: int, count: int) -> bool:
        """Between lines that are drawn, or between one and the picture's edge."""
        sides = (range(at - WIDEST_GAP, at), range(at + 1, at + 1 + WIDEST_GAP))
        return is_flat(at) and all(
            any(not (0 <= n < count and is_flat(n)) for n in s) for s in sides
        )

    width, height = got.size
    on_lines = [
        (x, y)
        for x, y in evidence.places
        if is_gap(is_flat_column, x, width) or is_gap(is_flat_row, y, height)
    ]
    if len(on_lines) < MOST * len(evidence.places):
        return None
    x, y = on_lines[0]
    line = f"column {x}" if is_flat_column(x) else f"row {y}"
    return Lead(
        ("output",),
        f"Whole lines of pixels, such as {line}, are one colour: they were never drawn.",
    )


def is_only_on_transformed_objects(evidence: Evidence) -> Lead | None:
    def is_moved(reading: Reading) -> bool:
        return bool(reading.hit and reading.hit.obj.transformed)

    moved = [o.obj for o in evidence.outlines if o.obj.transformed and o.lost >= LEAST_CROSSED]
    kept = [o for o in evidence.outlines if not o.obj.transformed and o.exact >= LEAST_CROSSED]
    if not (moved and kept) or share_of(evidence.wrong, is_moved) < 1 / 3:
        return None
    words = f"The outline of {named(moved)} is wrong; a transform applies there."
    return Lead(("geometry",), words, [obj.place.line for obj in moved])


def is_slightly_shifted(evidence: Evidence) -> Lead | None:
    """Rays that are off by under a pixel change all the shading a little, and a few outlines."""
    marking = evidence.marking

    def is_from_nearby(reading: Reading) -> bool:
        (x, y), (width, height) = reading.at, marking.got.size
        near = product(
            range(max(0, x - 1), min(width, x + 2)), range(max(0, y - 1), min(height, y + 2))
        )
        return is_between(marking.got.pixel(x, y), [marking.expected.pixel(*at) for at in near])

    if (share := share_of(evidence.wrong, is_from_nearby)) < NEARBY_SHARE:
        return None
    judged = [o for o in evidence.outlines if o.crossed >= LEAST_CROSSED]
    off = [o for o in judged if o.exact < o.crossed]
    if len(off) <= len(judged) / 2 or sum(o.crossed - o.exact for o in off) < LEAST_SHIFTED:
        return None
    words = (
        f"{share:.0%} of the wrong pixels have a colour from just beside them, and the outlines "
        "are off by a pixel or less."
    )
    if len(off) < len(judged) and all(outline.obj.transformed for outline in off):
        return Lead(("geometry", "camera"), words, [o.obj.place.line for o in off], sure=False)
    return Lead(("camera", "geometry"), words, sure=len(off) > 1)


def _sky_drawn_on(evidence: Evidence) -> float:
    """The share of the wrong pixels that should be background, and are not all of one colour."""
    got = evidence.marking.got
    sky = [got.pixel(*r.at) for r in evidence.wrong if r.hit is None]
    if sky and not any(r.hit is None for r in evidence.right):
        ((usual, _),) = Counter(sky).most_common(1)
        sky = [pixel for pixel in sky if not alike(pixel, usual)]
    return len(sky) / len(evidence.wrong)


def have_outlines_moved(evidence: Evidence) -> Lead | None:
    judged = [o for o in evidence.outlines if o.crossed >= LEAST_CROSSED]
    moved = [o for o in judged if o.lost >= MOVED * o.crossed]
    crossed, lost = (sum(getattr(o, n) for o in evidence.outlines) for n in ("crossed", "lost"))
    grown = _sky_drawn_on(evidence) >= SKY_SHARE and len(evidence.inner) >= INNER_SHARE * len(
        evidence.wrong
    )
    if not (
        grown or lost >= max(LEAST_CROSSED, MOVED / 2 * crossed) or _is_most_wrong(evidence, moved)
    ):
        # Before a black background, an outline that has shrunk is not lost: it may only be unlit.
        exact = sum(outline.exact for outline in evidence.outlines)
        return _warped(evidence, len(judged)) if 2 * exact < crossed - LEAST_CROSSED else None
    if missing := is_something_missing(evidence):
        return missing
    intact = [o.obj for o in judged if o.exact >= INTACT * o.crossed]
    objects = [o.obj for o in moved]
    lines = [obj.place.line for obj in objects]
    if intact:
        what = (
            f"The outline of {named(objects)} is lost"
            if moved
            else "Something is drawn where nothing is"
        )
        return Lead(("geometry",), f"{what}, while that of {named(intact)} is right.", lines)
    if lead := _warped(evidence, len(judged)):
        return lead
    words = f"No outline is where it should be ({lost:,} of {crossed:,} edges are lost)"
    # Each kind of shape has its own routine, but all have the one camera.
    if len({type(obj.shape) for obj in objects}) > 1 and not any(o.transformed for o in objects):
        return Lead(("camera", "geometry"), f"{words}, whatever the object.", sure=False)
    return Lead(("geometry", "camera"), f"{words}, and no zoom or shift mends that.", lines, False)


def _warped(evidence: Evidence, outlines: int) -> Lead | None:
    if all(obj.transformed for obj in evidence.tracer.scene.objects):
        return None
    warp, share = best_warp(evidence.marking, evidence.places)
    words = f"The picture is the right one, but {warp}; that fits {share:.0%} of the wrong pixels."
    return Lead(("camera", "geometry"), words, sure=outlines > 1) if share >= WARP_SHARE else None


def _is_most_wrong(evidence: Evidence, moved: list[Outline]) -> bool:
    """Whether the objects whose outlines are lost hold most of the wrong pixels."""
    objects = {id(outline.obj) for outline in moved}
    return share_of(evidence.wrong, lambda r: r.hit and id(r.hit.obj) in objects) >= 0.5


def is_something_missing(evidence: Evidence) -> Lead | None:
    tracer, marking = evidence.tracer, evidence.marking
    sample = evidence.wrong[:MISSING_SAMPLES]
    # Before a black background, an object with no ambient term looks absent when it is only unlit.
    lost = [
        pair[0]
        for r in sample
        if (pair := seen_behind(tracer, marking, *r.at))
        and (any(marking.got.pixel(*r.at)) or _would_show_unlit(evidence, r))
    ]
    share = share_of_telling(tracer, marking, len(lost), [r.at for r in sample])
    if share < MISSING_SHARE or _sky_drawn_on(evidence) >= SKY_SHARE:
        return None
    objects = list({id(obj): obj for obj in lost}.values())
    drawn = {id(r.hit.obj) for r in evidence.right if r.hit}
    whole = [obj for obj in objects if id(obj) not in drawn]
    what = named(whole) if whole else f"part of {named(objects)}"
    verb = "are" if len({obj.place.line for obj in whole}) > 1 else "is"
    words = (
        f"{what.capitalize()} {verb} missing; what is behind is drawn rightly, in "
        f"{len(lost) / len(sample):.0%} of the wrong pixels."
    )
    lines = [obj.place.line for obj in whole or objects]
    if not any(
        o.exact >= max(LEAST_CROSSED, o.crossed / 2) for o in evidence.outlines
    ) and _is_all_lost(evidence):
        words = "Hardly anything is drawn where it should be, and no outline is in its place."
        return Lead(("camera", "geometry"), words, lines, sure=False)
    return Lead(("geometry",), words, lines)


def _is_all_lost(evidence: Evidence) -> bool:
    """Whether next to nothing that differs from the background is right."""
    expected = evidence.marking.expected
    sky = {expected.pixel(*r.at) for r in evidence.right if r.hit is None}
    right = share_of(evidence.right, lambda r: r.hit and expected.pixel(*r.at) not in sky)
    return right * evidence.right_count < 0.1 * evidence.wrong_count


def _would_show_unlit(evidence: Evidence, reading: Reading) -> bool:
    """Whether it has an ambient term, and the program draws that elsewhere or lights nothing."""
    if not reading.hit or magnitude(reading.hit.material.ambient) < VISIBLE:
        return False
    return (
        not reading.is_unlit
        or any(r.hit and r.is_unlit for r in evidence.right)
        or not reading.shares
    )


def is_background_wrong(evidence: Evidence) -> Lead | None:
    if share_of(evidence.wrong, lambda r: r.hit is None) < 0.5 or any(
        r.hit is None for r in evidence.right
    ):
        return None
    at = next(r.at for r in evidence.wrong if r.hit is None)
    colours = (*evidence.marking.got.pixel(*at), *evidence.marking.expected.pixel(*at))
    words = "The background is {} {} {}, where it should be {} {} {}.".format(*colours)
    # Something that hides all else may be unlit, or lit from too near.
    if set(colours[:3]) <= {0, 255} and not any(
        r.hit and any(evidence.marking.got.pixel(*r.at)) for r in evidence.right
    ):
        return Lead(
            ("geometry", "output", "camera"), f"{words} No object is right either.", sure=False
        )
    return Lead(("output", "geometry"), words, sure=False)


def is_only_on_edges(evidence: Evidence) -> Lead | None:
    if (
        len(evidence.inner) >= INNER_SHARE * len(evidence.wrong)
        or evidence.wrong_count <= STRAY_PIXELS
    ):
        return None
    judged = [o for o in evidence.outlines if o.crossed >= LEAST_CROSSED]
    off = [o.obj for o in judged if o.exact < o.crossed]
    if not off and not any(r.hit is None for r in evidence.wrong):
        return None
    share = 1.0 - len(evidence.inner) / len(evidence.wrong)
    words = f"{share:.0%} of the wrong pixels lie on outlines, which are off by a pixel or less."
    if len(off) >= INTACT * len(judged):
        return Lead(("camera", "geometry"), words, sure=False)
    return Lead(("geometry", "camera"), words, lines_seen(evidence.wrong), sure=False)


def is_a_stray_mark(evidence: Evidence) -> Lead | None:
    """A few pixels whose colour nothing in their ray trees would give."""
    if (
        evidence.wrong_count > max(STRAY_PIXELS, STRAY_SHARE * evidence.right_count)
        or not evidence.inner
    ):
        return None
    if evidence.wrong_count > STRAY_PIXELS or any(
        distance(evidence.marking.got.pixel(*r.at), evidence.marking.expected.pixel(*r.at)) < 64
        for r in evidence.wrong
    ):
        return None
    x, y = evidence.wrong[0].at
    words = f"Only {evidence.wrong_count} of the pixels, as at ({x}, {y}), and all around is right."
    return Lead(("output", "geometry", "reflection"), f"A stray mark. {words}", sure=False)
