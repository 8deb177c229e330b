"""Step 6: the z-buffer."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import Self

from attrs import frozen

from purert.zbuffer.edge_lists import EdgeList, End, first_sample, sample_offset

NOTHING = -1

Span = tuple[int, int, int, End, End]  # row, first column, stop column, left end, right end


@frozen
class ZBuffer:
    """For each pixel of some rows, the nearest z so far and the label of the triangle that has it.

    Colours are worked out afterwards from the labels, so that no hidden pixel is ever shaded.
    """

    rows: range
    depths: tuple[tuple[float, ...], ...]
    labels: tuple[tuple[int, ...], ...]

    @classmethod
    def empty(cls, width: int, rows: range, depth: float = inf) -> Self:
        return cls(rows, ((depth,) * width,) * len(rows), ((NOTHING,) * width,) * len(rows))


def spans(edges: EdgeList, width: int, rows: range, pixel: str = "centre") -> Iterator[Span]:
    """The runs of samples that a triangle covers. Left and top edges are in, right and bottom out."""
    offset = sample_offset(pixel)
    for row, (left, right) in enumerate(zip(edges.left, edges.right, strict=True), edges.first_row):
        if row in rows and row + offset < edges.bottom:
            first, stop = first_sample(left[0], offset), first_sample(right[0], offset)
            if first < stop and first < width and stop > 0:
                yield (
                    row,
                    (first if first > 0 else 0),
                    (stop if stop < width else width),
                    left,
                    right,
                )


def fill(
    buffer: ZBuffer, labelled: Iterable[tuple[int, EdgeList]], pixel: str = "centre"
) -> ZBuffer:
    """The buffer after these triangles, in order. Only a strictly nearer z paints."""
    offset = sample_offset(pixel)
    depths, labels = list(map(list, buffer.depths)), list(map(list, buffer.labels))
    width, top = len(depths[0]) if depths else 0, buffer.rows.start
    for label, edges in labelled:
        for row, first, stop, left, right in spans(edges, width, buffer.rows, pixel):
            row_depths, row_labels = depths[row - top], labels[row - top]
            slope = (right[1] - left[1]) / (right[0] - left[0])
            left_z, across = left[1], first + offset - left[0]
            for column in range(first, stop):
                z = left_z + across * slope
                across += 1.0
                if z < row_depths[column]:
                    row_depths[column] = z
                    row_labels[column] = label
    return ZBuffer(buffer.rows, tuple(map(tuple, depths)), tuple(map(tuple, labels)))


def along_row(edges: EdgeList, row: int, columns: Iterable[int], pixel: str) -> list[End]:
    """What the edge list carries after x (z, then colour or normal) at some columns of a row."""
    left, right = edges.left[row - edges.first_row], edges.right[row - edges.first_row]
    start, width = sample_offset(pixel) - left[0], right[0] - left[0]
    shares = [(column + start) / width for column in columns]
    pairs = zip(left[1:], right[1:], strict=True)
    return list(zip(*([a + share * (b - a) for share in shares] for a, b in pairs), strict=True))
