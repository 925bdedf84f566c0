"""Terrain and objectives, in pictures and in words."""

from itertools import combinations

import pytest
from msgspec.structs import replace
from PIL import ImageChops, ImageStat

from engine.core.geometry import Point, Rect
from engine.core.scene import Objective
from engine.core.table import USUAL_TERRAIN, Terrain
from render.art.livery import LIVERIES
from render.paint.canvas import Canvas
from render.paint.palette import GOLD, RED
from render.picture import picture
from render.table.camera import Camera
from render.table.terrain import Backdrop, draw_terrain
from render.words import alt_text, position_in_words
from tests.render.scenes import FIELD, NAMES, scene, unit

SCALE = 32  # pixels to an inch, as on the whole skirmish table
AREA = Rect(10, 10, 14, 14)


def among(*pieces, groups=(), **facts):
    return scene(*groups, table=replace(FIELD, terrain=pieces), **facts)


def ground(of):
    canvas = Canvas(36 * SCALE, 24 * SCALE)
    draw_terrain(canvas, Camera(SCALE, canvas.box.width, canvas.box.height, 0, 0), Backdrop.of(of))
    return canvas.image().convert("RGB")


def test_each_kind_differs_from_the_rest_and_from_grass_at_a_phone_s_size():
    tables = [among(), *(among(Terrain.usual(kind, AREA)) for kind in USUAL_TERRAIN)]
    looks = [ground(each).crop([SCALE * edge for edge in AREA]).reduce(3) for each in tables]
    for one, another in combinations(looks, 2):
        assert sum(ImageStat.Stat(ImageChops.difference(one, another)).mean) > 40


@pytest.mark.parametrize("kind", USUAL_TERRAIN)
def test_a_piece_is_drawn_where_it_lies_and_within_half_an_inch_of_that(kind):
    changed = ImageChops.difference(ground(among()), ground(among(Terrain.usual(kind, AREA))))
    assert [edge / SCALE for edge in changed.getbbox()] == pytest.approx(AREA, abs=0.5)


@pytest.mark.parametrize("area", [Rect(9, 9, 9.1, 9.1), Rect(9, 0, 9.0001, 24), Rect(0, 0, 36, 24)])
def test_a_piece_of_any_shape_is_drawn_within_the_size_of_a_picture(area):
    for kind in USUAL_TERRAIN:
        assert len(picture(among(Terrain.usual(kind, area)), NAMES)) < 250_000


def test_an_objective_has_the_colour_of_whoever_holds_it():
    free = Objective(Point(18, 12), 3)
    colours = {
        free: GOLD,
        replace(free, contested=True): RED,
        **{replace(free, holder=side): livery.base for side, livery in LIVERIES.items()},
    }
    for objective, colour in colours.items():
        used = {each for n, each in ground(among(objectives=(objective,))).getcolors() if n > 200}
        assert used & set(colours.values()) == {colour}


def test_the_words_name_the_pieces_who_is_in_them_and_who_holds_what():
    held, free = Objective(Point(12, 12), 3, "west"), Objective(Point(26, 6), 3)
    wood, rifles = Terrain.usual("wood", AREA), unit(1, 11, 11, cover=5)
    shown = among(wood, groups=[rifles], objectives=(held, free))
    text = "\n".join(position_in_words(shown, NAMES))
    assert "Wood in C3–D4, from 10,10 to 14,14: 5+ cover, difficult." in text
    assert "Objective in D4, at 12,12: held by Mara." in text
    assert "in a wood, in cover (5+)" in text
    assert "Objectives: D4 held by Mara, G2 not held. Terrain: wood at D4." in alt_text(
        shown, NAMES
    )
