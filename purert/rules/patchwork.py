"""A texture of flat patches, which are so large that it hardly matters how a texel is picked."""

from collections.abc import Sequence

from purert.camera import Size
from purert.physics import Texture
from purert.pictures.image import Image
from purert.pictures.png import png_of
from purert.scene_parser.dice import Dice


def patchwork(
    dice: Dice, patches: Size, side: int, alphas: Sequence[int] = (), is_plain: bool = False
) -> Texture:
    """Each patch has `side` texels a side, and one of the `alphas` if there are any."""
    levels, (across, down) = range(90, 250, 22), patches
    plain, rows, alpha = bytes(dice.sample(levels, 3)), [], []
    for _ in range(down):
        colours = (plain if is_plain else bytes(dice.sample(levels, 3)) for _ in range(across))
        rows += [b"".join(colour * side for colour in colours)] * side
        shares = dice.choices(alphas, k=across) if alphas else ()
        alpha += [b"".join(bytes([share]) * side for share in shares)] * side
    image = Image((across * side, down * side), rows, filter(None, alpha))
    name = f"patches-{dice.randrange(16**6):06x}.png"
    return Texture(name, image.size, b"".join(rows), png_of(image, 0), alpha=b"".join(alpha))
