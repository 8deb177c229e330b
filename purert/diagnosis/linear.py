"""Whether some values are a weighted sum of their features, and with what weights."""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

KEPT = 0.85  # of the points, in the second round; the rest may be on edges, or another bug's
_RIDGE = 1e-9  # features that move together then share a weight


class Point(NamedTuple):
    features: Sequence[float]
    value: float  # what is below 0 shows as 0
    slack: float
    given: float = 0.0  # a part of the value that has no weight to fit

    def error(self, weights: Sequence[float]) -> float:
        """In units of the slack."""
        fitted = self.given + sum(map(mul, weights, self.features))
        return abs(max(0.0, fitted) - self.value) / self.slack


def fit(points: Sequence[Point]) -> tuple[list[float], float]:
    """The weights, and the share of the points that they give."""
    size = len(points[0].features)
    positive = [point for point in points if point.value > point.slack]
    weights = _least_squares(positive, size)
    if len(positive) >= 4 * size:
        positive.sort(key=lambda point: point.error(weights))
        weights = _least_squares(positive[: round(KEPT * len(positive))], size)
    return weights, sum(point.error(weights) <= 1.0 for point in points) / len(points)


def _least_squares(points: Sequence[Point], size: int) -> list[float]:
    """By Gauss-Jordan elimination on the normal equations."""
    columns = [[point.features[k] / point.slack for point in points] for k in range(size)]
    columns.append([(point.value - point.given) / point.slack for point in points])
    rows = [[sum(map(mul, own, other)) for other in columns] for own in columns[:size]]
    for k, row in enumerate(rows):
        row[k] += _RIDGE * (row[k] + 1.0)
    for k in range(size):
        pivot = [entry / rows[k][k] if rows[k][k] else 0.0 for entry in rows[k]]
        rows = [[a - row[k] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[k] = pivot
    return [row[size] for row in rows]
