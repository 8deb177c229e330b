"""How the two stand-in renderers write a picture, with the bugs that can happen on the way."""


def stored_pixel(pixel, size, bugs, column, row):
    """The bytes at one place in the file. `pixel(x, y)` gives unclamped levels, 255 being white."""
    width, height = size
    x, y = divmod(row * width + column, height) if "transposed" in bugs else (column, row)
    x = width - 1 - x if "flipped-horizontally" in bugs else x
    y = height - 1 - y if "flipped-vertically" in bugs else y
    if y == 0 and "unwritten-border" in bugs:
        return bytes(3)
    levels = list(pixel(x, y))[:: -1 if "channels-swapped" in bugs else 1]
    if "scaled-to-fit" in bugs:
        levels = [level * 255 / max(255, *levels) for level in levels]
    if "gamma=2.2" in bugs:
        levels = [255 * (max(0.0, level) / 255) ** (1 / 2.2) for level in levels]
    if "gamma=srgb" in bugs:
        levels = [
            12.92 * v if v <= 0.8 else 255 * (1.055 * (v / 255) ** (1 / 2.4) - 0.055)
            for v in levels
        ]
    if "colour-wraps" in bugs:
        return bytes(int(level) % 256 for level in levels)
    levels = [min(255.0, max(0.0, level)) for level in levels]
    return bytes(int(level + 0.5 * ("rounding=nearest" in bugs)) for level in levels)


def stored(pixel, size, bugs):
    width, height = size
    places = ((column, row) for row in range(height) for column in range(width))
    data = b"P6\n%d %d\n255\n" % size + b"".join(
        stored_pixel(pixel, size, bugs, *p) for p in places
    )
    return data.replace(b"\n", b"\r\n") if "text-mode-newlines" in bugs else data
