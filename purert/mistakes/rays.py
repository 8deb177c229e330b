"""All the named mistakes of ray tracers."""

from purert.mistakes import bounces, camera, hits, lighting, output, reading
from purert.mistakes.mistake import by_id

MISTAKES = by_id(
    *(each for part in (camera, hits, lighting, bounces, reading) for each in part.MISTAKES),
    *output.OF_RAYS,
    *output.OF_STORING,
)
