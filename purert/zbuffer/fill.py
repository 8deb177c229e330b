"""Step 6: the z-buffer."""

from collections.abc import Iterable
from math import ceil, inf
from typing import Self

from attrs import frozen

from purert.zbuffer.edge_lists import EdgeList, End, first_sample, sample_offset

NOTHING = -1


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


def fill(
    buffer: ZBuffer, labelled: Iterable[tuple[int, EdgeList]], pixel: str = "centre"
) -> ZBuffer:
    """The buffer after these triangles, in order.

    Left and top edges are in, right and bottom edges are out, and only a strictly nearer z paints.
    """
    offset = sample_offset(pixel)
    depths, labels = list(map(list, buffer.depths)), list(map(list, buffer.labels))
    width, top = len(depths[0]) if depths else 0, buffer.rows.start
    for label, edges in labelled:
        stop_row = min(buffer.rows.stop, first_sample(edges.bottom, offset))
        rows = range(edges.first_row - top, stop_row - top)
        for row, left, right in zip(rows, edges.left, edges.right, strict=False):
            first, stop = ceil(left[0] - offset), ceil(right[0] - offset)
            if first < 0:
                first = 0
            if stop > width:
                stop = width
            if first >= stop or row < 0:
                continue
            row_depths, row_labels = depths[row], labels[row]
            slope = (right[1] - left[1]) / (right[0] - left[0])
            z = left[1] + (first + offset - left[0]) * slope
            for column in range(first, stop):
                if z < row_depths[column]:
                    row_depths[column] = z
                    row_labels[column] = label
                z += slope
    return ZBuffer(buffer.rows, tuple(map(tuple, depths)), tuple(map(tuple, labels)))


def along_row(edges: EdgeList, row: int, columns: Iterable[int], pixel: str) -> list[End]:
    """What the edge list carries after x (z, then colour or normal) at some columns of a row."""
    left, right = edges.left[row - edges.first_row], edges.right[row - edges.first_row]
    start, width = sample_offset(pixel) - left[0], right[0] - left[0]
    shares = [(column + start) / width for column in columns]
    pairs = zip(left[1:], right[1:], strict=True)
    return list(zip(*([a + share * (b - a) for share in shares] for a, b in pairs), strict=True))
