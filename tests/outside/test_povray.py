import pytest

from purert import check, render
from purert.pictures.files import read_picture
from tests.support import povray
from tests.support.scenes import far_apart, from_text

SIZE = (120, 90)


@povray.needs_povray
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("make", [povray.random_scn, povray.random_cli])
def test_povray_draws_the_same_picture(make, seed, folder):
    ours, theirs = make(seed, SIZE)
    scene = from_text(ours, size=SIZE, conventions={"back_faces": "lit"})
    picture = povray.run(theirs, SIZE, folder)
    assert len(far_apart(render(scene), read_picture(picture).image)) <= 0.001 * SIZE[0] * SIZE[1]
    assert check(scene, picture)
