"""The most that purert accepts. Anything beyond is refused before it costs time or memory."""

from purert.errors import InvalidValue

MAX_SIDE = 16_384
MAX_PIXELS = 8192 * 8192
MAX_DEPTH = 150  # a bounce takes up to six Python frames, of the 1,000 that Python allows
MAX_SAMPLES = 16
MAX_RANDOM_RAYS, MAX_SCATTERS = 4_096, 16  # for each pixel; and diffuse bounces for each of those
MAX_PATHS = 2**30  # in a whole picture, which is hours of work
MAX_TEXELS = 2**25  # in all of a scene's textures
MAX_RAYS_PER_PIXEL = 65_536
MAX_SCENE_BYTES = 64 * 2**20
MAX_PICTURE_BYTES = 2**30
MAX_OUTPUT_BYTES = 32 * 2**20  # from a program under test, besides 20 for each pixel
MAX_BUILD_BYTES = 2**31  # in folders that it makes, as a build tool does
MAX_HAND_IN_FILES = 50_000
MAX_CHOSEN_PIXELS = 1024 * 1024  # where a program under test picks the size itself
MAX_SCENE_OBJECTS = 500_000
MAX_LIGHTS = 1_000
MAX_STATEMENTS = 2_500_000
MAX_READ_NESTING = 32
MAX_JOBS = 1_024
MAX_WRITES = 1_000
MAX_MAGNITUDE = 1e30  # so that a product of eight coordinates is still a finite float
MIN_LENGTH = 1e-30


def check_size(width: int, height: int) -> None:
    """Refuse a picture size that is empty or past the limits."""
    if width < 1 or height < 1:
        raise InvalidValue(f"the size is {width}x{height}; expected at least 1x1")
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise InvalidValue(
            f"the size {width}x{height} is past the limit of {MAX_SIDE:,} a side "
            f"and {MAX_PIXELS:,} pixels"
        )


def check_paths(size: tuple[int, int], samples: int) -> None:
    if size[0] * size[1] * samples > MAX_PATHS:
        raise InvalidValue(
            f"{samples:,} samples for each of {size[0]}x{size[1]} pixels are past the limit of "
            f"{MAX_PATHS:,} paths"
        )
