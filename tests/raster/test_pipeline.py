"""The rasteriser with perspective, against pixels that are worked out by hand."""

from pathlib import Path

import pytest
from pytest import approx

from purert import Image, SceneError, check, explain, load_scene, render
from purert.conformance.scheme import groups_for
from purert.loading.course import load_course
from purert.pictures.png import png_of
from tests.support import mutants
from tests.support.corpus import CORPUS, ROOT
from tests.support.experiments import with_changes
from tests.support.gpu_bugs import BUGS, ONLY_CORE
from tests.support.scenes import from_text

FORMAT, DRAW = "illinois-raster", "drawArraysTriangles 0 3\n"
CORNER = "position 2 -1 -1 1 -1 -1 1\n"  # the top left half
RED = "color 3 1 0 0 1 0 0 1 0 0\n"


def scene(text, side=4):
    return from_text(f"png {side} {side} a.png\n{text}")


def drawn(text, side=4):
    return ["".join(".#"[bool(a)] for a in row) for row in render(scene(text, side)).alpha]


def pixel(text, x=0, y=0):
    own = explain(scene(text), x, y)
    return (*own.bytes, own.alpha)


def test_an_edge_belongs_to_the_triangle_right_of_it_or_below_it():
    assert drawn(CORNER + RED + DRAW) == ["####", "###.", "##..", "#..."]
    assert drawn(f"position 2 1 1 1 -1 -1 1\n{RED}{DRAW}") == ["....", "...#", "..##", ".###"]


def test_cull_drops_what_runs_clockwise():
    assert "#" not in "".join(drawn(f"cull\n{CORNER}{RED}{DRAW}"))
    assert "#" in "".join(drawn(f"cull\nposition 2 -1 -1 -1 1 1 -1\n{RED}{DRAW}"))


@pytest.mark.parametrize(("mode", "share"), [("", 1 / 2), ("hyp", 1 / 4)])
def test_half_way_to_a_corner_with_three_times_the_w(mode, share):
    text = f"{mode}\nposition 4 -1 -1 0 1 3 -3 0 3 -1 1 0 1\ncolor 3 0 0 0 1 0 0 0 0 0\n{DRAW}"
    (fragment,) = explain(scene(text), 2, 0).fragments
    assert (fragment.colour[0], *fragment.weights) == approx((share, 0.5, 0.5, 0.0))


def test_over_is_not_premultiplied():
    layers = (f"color 4 {f'{colour} 0.5 ' * 3}\n{DRAW}" for colour in ("1 0 0", "0 0 1"))
    assert pixel(CORNER + "".join(layers)) == (85, 0, 170, 191)


def test_samples_are_weighted_by_alpha_and_srgb_leaves_alpha_alone():
    assert pixel(f"sRGB\nfsaa 2\n{CORNER}color 3{' 0.5' * 9}\n{DRAW}", 3, 0) == (187, 187, 187, 191)


def test_the_nearer_stays_and_of_equals_the_earlier():
    layers = (
        f"position 3 -1 -1 {z} 1 -1 {z} -1 1 {z}\ncolor 3{f' {level}' * 9}\n{DRAW}"
        for z, level in ((0.5, 0), (-0.5, 1), (0, 0), (-0.5, 0))
    )
    assert pixel("depth\n" + "".join(layers)) == (255, 255, 255, 255)


def test_the_far_plane_cuts_where_z_is_w():
    text = f"frustum\nposition 3 -1 -1 0 1 -1 2 -1 1 0\n{RED}{DRAW}"
    assert drawn(text) == ["##..", "##..", "##..", "#..."]


def test_the_matrix_is_given_by_columns():
    shift = "uniformMatrix 1 0 0 0 0 1 0 0 0 0 1 0 1 0 0 1\n"
    assert drawn(shift + CORNER + RED + DRAW) == ["..##", "..##", "..##", "..#."]


def test_a_point_wears_its_texture_from_the_top_left_and_a_decal_shows_what_is_under_it(folder):
    texels = Image((2, 2), [b"\xff\0\0\0\xff\0", bytes(6)], [b"\xff\0", b"\xff\xff"])
    Path("t.png").write_bytes(png_of(texels))
    point = "position 2 0 0\ncolor 3 0 0 1\npointsize 1 4\ntexture t.png\ndrawArraysPoints 0 1\n"
    for mode, second in (("", (0, 0, 0)), ("decals", (0, 0, 255))):
        Path("a.txt").write_text(f"png 4 4 a.png\n{mode}\n{point}")
        picture = render(load_scene("a.txt"))
        assert (picture.pixel(0, 0), picture.pixel(2, 0)) == ((255, 0, 0), second)


def test_a_triangle_a_billion_pixels_wide_costs_only_its_part_of_the_picture():
    assert drawn(f"position 2 -1e9 -1e9 1e9 -1e9 0 1e9\n{RED}{DRAW}") == ["####"] * 4


def test_the_fill_rule_is_not_forgiven():
    assert not check(
        scene(f"position 2 -1 -1 0 -1 0 1\n{RED}{DRAW}", 8),
        render(scene(f"position 2 -1 -1 0.001 -1 0.001 1\n{RED}{DRAW}", 8)),
    )


@pytest.mark.parametrize(("rows", "cause"), [(range(32), ""), (range(0, 32, 2), "ragged-edge")])
def test_a_clipped_edge_may_be_a_pixel_off_if_it_is_straight(rows, cause):
    # z passes w just beyond column 16, which these rows then lack.
    clipped = scene(f"frustum\nposition 3 -1 -3 0 -1 3 0 3 0 3.9\n{RED}{DRAW}", 32)
    right = render(clipped)
    assert [row.index(0) for row in right.alpha] == [17] * 32
    alpha = [row[:16] + bytes(16) if y in rows else row for y, row in enumerate(right.alpha)]
    assert check(clipped, Image(right.size, right.rows, alpha)).cause == cause


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (f"{CORNER}{RED}drawArraysTriangles 1 3", "entry 3 of 'position'.* has 3"),
        (f"{CORNER}{RED}drawElementsTriangles 3 0", "'elements'.* is missing"),
        (f"{CORNER}{RED}texture none.png", "no file 'none.png'"),
        (f"position 4 0 0 0 1 1 0 0 0 0 1 0 1\n{RED}{DRAW}", "w = 0.*frustum"),
        (f"{CORNER}{RED}color 3 1 1", "multiple of 3"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(lines, words, purert_command, folder):
    Path("a.txt").write_text(f"png 4 4 a.png\n{lines}")
    with pytest.raises(SceneError, match=f"a.txt:4: .*{words}"):
        load_scene("a.txt")
    assert purert_command("a.txt")[0] == 2 and not Path("a.png").exists()


@pytest.mark.parametrize(
    "path", sorted((CORPUS / FORMAT).glob("*.txt")), ids=lambda path: path.stem
)
def test_the_official_pictures_pass(path):
    assert check(path, path.with_suffix(".png"), jobs=1)


def test_the_course_file_offers_the_published_points():
    course = load_course(ROOT / "courses" / f"{FORMAT}.toml")
    groups = groups_for(FORMAT, course, course.implements)
    assert [sum(g.points for g in groups if g.is_elective == kind) for kind in (0, 1)] == [8, 20]


@mutants.needs_cc
@pytest.mark.net
def test_a_right_program_passes_and_one_with_only_the_core_lacks_the_rest():
    assert with_changes(FORMAT, []).is_right
    assert with_changes(FORMAT, ONLY_CORE, implements=["core"]).is_right
    assert {bug.rule.status for bug in with_changes(FORMAT, ONLY_CORE).bugs} == {"missing"}


@mutants.needs_cc
@pytest.mark.parametrize(
    "name", ["closed-span", "premultiplied", "wrapped-before-blending", "y-up"]
)
def test_a_mistake_is_one_finding_of_its_stage(name):
    stage, changes = BUGS[name]
    assert [bug.finding.stage for bug in with_changes(FORMAT, changes).bugs] == [stage]
