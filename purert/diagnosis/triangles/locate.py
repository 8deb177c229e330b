"""The stage in which a rasteriser's fault lies, from what each wrong pixel shows instead."""

from collections import Counter, defaultdict
from typing import NamedTuple

from purert.conventions import Stage
from purert.diagnosis.intervals import plainest
from purert.diagnosis.triangles.signs import lost_faces
from purert.pictures.film import Pixel
from purert.verdict.findings import Finding, on_lines
from purert.verdict.marks import NOT_JUDGED, WRONG, At, Marking, alike, anywhere
from purert.verdict.triangles.framing import stretch
from purert.verdict.triangles.tolerance import Facets, window
from purert.zbuffer import NOTHING

SAMPLES = 1500
MOST, NEARLY_ALL = 0.7, 0.92
LEAST_PIXELS = 3
FEW_FACES = 5
SHADING: tuple[Stage, ...] = ("diffuse", "normal", "lights", "ambient", "output")


def locate(view: Facets, marking: Marking, wrong: list[At]) -> Finding:
    frame, labels = view.frame, view.layout.labels
    shown: dict[int, list[Pixel]] = defaultdict(
        list
    )  # what the candidate has well within each facet
    for x, y in anywhere(marking.got.size, SAMPLES):
        if len(set(window(labels, x, y, 1))) == 1 and marking.mark_at(x, y) != NOT_JUDGED:
            shown[labels[y][x]].append(marking.got.pixel(x, y))
    usual = {label: Counter(pixels).most_common(1)[0] for label, pixels in shown.items()}
    # A facet that is all of one colour, though the wrong one, is at least in its place.
    recoloured = {
        label: colour
        for label, (colour, count) in usual.items()
        if label != NOTHING
        and count >= NEARLY_ALL * len(shown[label])
        and colour != view.background
    }
    kinds = Counter(_kind(view, marking, recoloured, *at) for at in wrong)
    share = {kind: count / len(wrong) for kind, count in kinds.items()}
    lines = {
        frame.scene.triangles[labels[y][x]].place.line for x, y in wrong if labels[y][x] != NOTHING
    }

    def finding(stages: tuple[Stage, ...], words: str, sure: bool = True) -> Finding:
        return Finding(stages[0], None, words, lines, suspects=stages[1:], sure=sure)

    cut = _cut(view, marking, wrong) if share.get("missing", 0.0) >= 0.5 else None
    lost = lost_faces(view, marking, wrong)
    on_lost = sum(labels[y][x] in lost for x, y in wrong) / len(wrong)
    # Among a few whole faces, some z parts the lost from the others by chance.
    if cut and (on_lost < NEARLY_ALL or len(lost) > FEW_FACES or cut.low <= 0.0 <= cut.high):
        return finding(("depth", "hiding", "coverage"), str(cut))
    if on_lost >= MOST and sum(share.get(k, 0.0) for k in ("missing", "farther", "back")) > MOST:
        names = on_lines(frame.scene.triangles[label].place.line for label in lost)
        words = f"The faces on {names} are missing altogether."
        return finding(("hiding", "coverage", "depth"), words, False)
    # A number so small is written with an exponent, which some parsers drop.
    tiny = {
        t.place.line
        for t in frame.scene.triangles
        for c in t.corners
        if any(0 < abs(n) < 1e-7 for n in c)
    }
    if len(lines & tiny) >= MOST * len(lines) > 0 and len(tiny) < len(frame.facets) / 2:
        words = "Nearly every wrong face has a number with an exponent, such as 1e-15, unlike most others."
        return finding(("parsing", "coverage"), words, False)
    kind = kinds.most_common(1)[0][0]
    # A wrong colour may be that of some other face by chance, but not all over its own face.
    whole = [recoloured.get(labels[y][x]) == marking.got.pixel(x, y) for x, y in wrong]
    if sum(whole) >= MOST * len(wrong) and share.get("back", 0) + share.get("farther", 0) < MOST:
        kind, share["recoloured"] = "recoloured", sum(whole) / len(wrong)
    of_wrong = f"{share[kind]:.0%} of the {marking.count(WRONG):,} wrong pixels"
    if kind == "recoloured" and share[kind] >= MOST:
        return finding(
            SHADING, f"{of_wrong} lie on faces that are in place, in another colour.", False
        )
    if ratio := stretch(frame.scene, marking.got):
        words = f"The model is stretched: x is scaled {ratio:.2f} times as much as y."
        return finding(("framing", "coverage"), words)
    if kind == "back":
        return finding(
            ("hiding", "coverage"), f"{of_wrong} show a face that looks away from the viewer."
        )
    if kind in ("missing", "farther") and share.get("missing", 0) + share.get("farther", 0) >= MOST:
        if kind == "farther" and sum(marking.is_thin(*at) for at in wrong) < MOST * len(wrong):
            words = f"{of_wrong} show a face that lies behind the right one."
            return finding(("depth", "hiding", "coverage"), words)
        words = f"{of_wrong} are holes in faces that are drawn in part."
        return finding(("coverage", "depth", "framing", "hiding"), words)
    if share.get("extra", 0.0) + share.get("other", 0.0) >= 0.5 and _is_all_moved(view, shown):
        words = "No face is where it should be, at any scale and place that is even in x and y."
        return finding(("framing", "coverage", "hiding"), words, False)
    if kind == "recoloured":
        return finding(SHADING, f"{of_wrong} have a colour of no face.", False)
    words = f"{of_wrong} are painted, or left out, against the edges of their faces."
    return finding(("coverage", "framing", "depth", "hiding"), words, False)


def _kind(view: Facets, marking: Marking, recoloured: dict[int, Pixel], x: int, y: int) -> str:
    label, got = view.layout.labels[y][x], marking.got.pixel(x, y)
    if alike(got, view.background):
        return "missing"
    like = [view.frame.facets[other] for other in view.facets_like(x, y, got)]
    if like:
        return "farther" if any(not facet.hidden for facet in like) else "back"
    if label == NOTHING:
        return "extra"
    near = window(view.layout.labels, x, y, 1)
    own = any(recoloured.get(other) == got for other in near) or (
        len(set(near)) > 1 and label not in recoloured
    )
    return "recoloured" if own and not _is_a_right_colour(view, got) else "other"


def _is_a_right_colour(view: Facets, got: Pixel) -> bool:
    facets = range(min(len(view.frame.facets), SAMPLES))
    return any(alike(view.colour(label, 0, 0), got) for label in facets)


def _is_all_moved(view: Facets, shown: dict[int, list[Pixel]]) -> bool:
    """Whether the faces are drawn with their own colours, but hardly one of them wholly in its place."""
    faces = {
        label: pixels
        for label, pixels in shown.items()
        if label != NOTHING and len(pixels) >= LEAST_PIXELS
    }
    whole = sum(
        all(alike(p, view.colour(label, 0, 0)) for p in pixels) for label, pixels in faces.items()
    )
    return whole <= 0.3 * len(faces)


class _Cut(NamedTuple):
    """A plane of constant z, on one side of which nothing is drawn."""

    side: str
    low: float  # the least z that it may have
    high: float

    def __str__(self) -> str:
        z = plainest((self.low, self.high), 0.0)
        return f"All that lies {self.side} z = {z:.3g} is missing, and the rest is drawn."


def _cut(view: Facets, marking: Marking, wrong: list[At]) -> _Cut | None:
    labels, zoom = view.layout.labels, view.frame.placement.scale
    right = [
        (x, y)
        for x, y in anywhere(marking.got.size, SAMPLES)
        if labels[y][x] != NOTHING and alike(marking.expected.pixel(x, y), marking.got.pixel(x, y))
    ]
    lost = [(x, y) for x, y in wrong if labels[y][x] != NOTHING]
    if not (lost and right) or all(marking.is_thin(*at) for at in lost):
        return None
    gone, kept = (sorted(view.depth(*at) / zoom for at in places) for places in (lost, right))
    few_gone, few_kept = len(gone) // 50, len(kept) // 50
    options = (
        _Cut("beyond", kept[-1 - few_kept], gone[few_gone]),
        _Cut("before", gone[-1 - few_gone], kept[few_kept]),
    )
    return next((cut for cut in options if cut.low < cut.high), None)
