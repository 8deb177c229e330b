"""From colours to bytes."""

from collections.abc import Iterable
from math import exp, pow

from purert.conventions import Conventions
from purert.physics import Colour

Pixel = tuple[int, int, int]

_PLAIN = Conventions()
_BRIGHTEST = 1e3  # times white; at the least gamma, much more would overflow


def encode(
    colours: Iterable[Colour], conventions: Conventions = _PLAIN, white: float = 1.0
) -> bytes:
    """Three bytes a colour: floor(255·clamp(c, 0, 1)). `white` is the value that stands for 1."""
    channels = [channel for colour in colours for channel in colour]
    if conventions.gamma != 1.0:
        channels = [corrected(c, conventions.gamma, white) for c in channels]
    half = 0.5 if conventions.rounding == "nearest" else 0.0
    gain = 255.0 / white
    return bytes([255 if c >= white else int(gain * c + half) if c > 0.0 else 0 for c in channels])


def corrected(channel: float, gamma: float | str, white: float = 1.0) -> float:
    """A channel after gamma correction, not yet clamped to white."""
    if channel <= 0.0 or gamma == 1.0:
        return channel
    share = min(channel / white, _BRIGHTEST)
    if not isinstance(gamma, str):
        return white * pow(share, 1.0 / gamma)
    if share <= 0.0031308:
        return 12.92 * channel
    # In doubles, sRGB's formula takes 1 to just below 1.
    return white * max(1.055 * pow(share, 1.0 / 2.4) - 0.055, 1.0 if share >= 1.0 else 0.0)


def uncorrected(channel: float, gamma: float | str, white: float = 1.0) -> float:
    """The channel that `corrected` takes to this one."""
    if not isinstance(gamma, str):
        return corrected(channel, 1.0 / gamma, white)
    share = channel / white
    return channel / 12.92 if share <= 0.04045 else white * pow((share + 0.055) / 1.055, 2.4)


def expose(colour: Colour, exposure: float) -> Colour:
    """1 - e^(-exposure·c) for each channel."""
    red, green, blue = (1.0 - exp(min(-exposure * channel, 700.0)) for channel in colour)
    return red, green, blue


def label_colour(number: int) -> Colour:
    """The colour of the object with this position in the file, for `--show object`."""
    red, green, blue = (64 + (number + 1) * step % 191 for step in (151, 67, 23))
    return ((red + 0.5) / 255.0, (green + 0.5) / 255.0, (blue + 0.5) / 255.0)


def normal_colour(normal: tuple[float, float, float]) -> Colour:
    """(N + 1) / 2, for `--show normal`."""
    x, y, z = normal
    return ((x + 1.0) / 2.0, (y + 1.0) / 2.0, (z + 1.0) / 2.0)


# The light that each sRGB byte stands for.
LINEAR = tuple(uncorrected(level / 255.0, "srgb") for level in range(256))
