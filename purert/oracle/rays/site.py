"""A place in a ray tracer where a typo can be made."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from purert.conventions import Stage
from purert.oracle.rays.suspect import Tracer
from purert.oracle.slips import VECTOR_SLIPS, Exchange, NumberSlip, Slip

AnySlip = Slip | Exchange | NumberSlip


class Site(NamedTuple):
    """A value, where it is used. The `needs` are traits of the pixels, without which it is idle."""

    stage: Stage
    subject: str
    change: Callable[[Any, Tracer], Tracer]  # it takes one of the slips
    needs: tuple[str, ...] = ()
    slips: Sequence[AnySlip] = VECTOR_SLIPS
