"""Reads a .weekend file. Turn `things` into your own objects, and set up your camera."""

Line = tuple[str, list[float]]
DEFAULTS = "image 400 225 samples 100 depth 50 camera 0 0 0 0 0 -1 0 1 0 90 lens 0 1 background"


def read_scene(text: str) -> tuple[dict[str, list[float]], list[tuple[Line, Line]]]:
    """The settings, and each shape with its material. An empty background is the sky."""
    lines: list[Line] = []
    for line in (DEFAULTS, *text.splitlines()):
        for word in line.partition("#")[0].split():
            if word.isalpha():
                lines.append((word, []))
            else:
                lines[-1][1].append(float(word))
    settings, things, material = {}, [], ("lambertian", [0.5, 0.5, 0.5])
    for word, numbers in lines:
        if word in ("sphere", "quad"):
            things.append(((word, numbers), material))
        elif word in ("lambertian", "metal", "dielectric", "light", "normals"):
            material = (word, numbers)
        else:
            settings[word] = numbers
    return settings, things
