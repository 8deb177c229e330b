import pytest

from purert.conventions import Conventions
from purert.pictures.film import encode
from purert.ppm_writer import Image, write_ppm


def test_the_handouts_grey_example(tmp_path):
    grey = (97.5 / 255,) * 3
    write_ppm(tmp_path / "a.ppm", Image.from_columns((2, 2), [[grey, grey], [grey, grey]]))
    assert (tmp_path / "a.ppm").read_bytes() == b"P6\n2 2\n255\n" + b"a" * 12


def test_the_handouts_coloured_example(tmp_path):
    red, green, blue = (0.496, 0.13, 0.13), (0.13, 0.496, 0.13), (0.13, 0.13, 0.496)
    write_ppm(
        str(tmp_path / "a.ppm"),
        Image.from_columns((2, 3), [[red, green, blue], [blue, green, red]]),
    )
    assert (tmp_path / "a.ppm").read_bytes() == b"P6\n2 3\n255\n~!!!!~!~!!~!!!~~!!"


def test_colours_are_clamped_scaled_and_floored():
    assert list(encode([(1.1, -0.2, 0.3), (1.0, 0.999, 0.5)])) == [255, 0, 76, 255, 254, 127]


def test_rounding_and_gamma():
    assert list(encode([(0.999, 0.5, 0.001)], Conventions(rounding="nearest"))) == [255, 128, 0]
    assert list(encode([(0.25, -1, 4)], Conventions(gamma=2))) == [127, 0, 255]


def test_pixels_must_fill_the_size():
    with pytest.raises(ValueError, match="do not fill 3x2"):
        Image.from_columns((3, 2), [[(0, 0, 0)] * 3] * 2)
