from typing import get_args

import pytest
from msgspec.structs import replace
from PIL import ImageChops

from engine.core.geometry import Point, Rect
from engine.core.scene import (
    Aim,
    Blow,
    Burst,
    Cone,
    Fallen,
    Flight,
    Fumble,
    Kind,
    Mark,
    Piece,
    Reach,
    Spotlight,
    Trail,
)
from render.action import sunk
from render.art.livery import LOOKS
from render.table.camera import Camera
from render.table.view import view
from tests.render.scenes import BLOCKADE, BRIDGE, named, scene, unit

CAMERA = Camera(30, 900, 600, 20 * 30, 8 * 30)
RIFLES, GUARD = unit(1, 30, 15), unit(21, 40, 15, name="Guard")
LONE = Piece(Point(36, 20), 1, "trooper")
WALK = Trail(1, unit(1, 23, 15).pieces, (Point(23.6, 16.2), Point(30.6, 16.2)), 7)

# Each mark, and a place where it must show.
MARKS = [
    (WALK, Point(27, 16.2)),
    (replace(WALK, style="charge"), Point(27, 16.2)),
    (replace(WALK, style="flee"), Point(27, 16.2)),
    (replace(WALK, style="track", began=(Piece(Point(23.6, 16.2), 4, "tank"),)), Point(27, 17.2)),
    (Blow("west", Point(31.2, 15), Point(40, 15), "shot"), Point(36, 15)),
    (Blow("west", Point(35, 20), Point(36, 20), "strike"), Point(35.5, 20)),
    (Aim(1, 21), Point(39.1, 14.1)),
    (Fallen("east", LONE), LONE.at),
    (Fumble(Point(30, 15)), Point(30, 14.2)),
    (Flight("east", LONE, Point(44, 20)), Point(40, 17.8)),
    *((Burst(LONE.at, 2, style), LONE.at) for style in get_args(Burst.__annotations__["style"])),
    (Cone(Point(32, 20), Point(40, 20), 3), Point(38, 20.8)),
    (Reach(1, 4, 'Move 4"'), Point(27, 16)),
    (Spotlight(LONE.at), Point(36.9, 20)),
]


def table(*marks, **facts):
    return view(scene(RIFLES, GUARD, marks=marks, **facts), CAMERA).image().convert("RGB")


def colour_at(image, point):
    return image.crop(CAMERA.circle(point, 0.8)).resize((1, 1)).getpixel((0, 0))


def test_every_mark_is_tried_here():
    assert {type(mark) for mark, _ in MARKS} == set(get_args(Mark))


@pytest.mark.parametrize(("mark", "place"), MARKS)
def test_a_mark_shows_where_it_happened(mark, place):
    change = ImageChops.difference(table(), table(mark)).crop(CAMERA.circle(place, 0.6))
    assert max(high for _, high in change.getextrema()) > 30


def test_no_two_marks_look_the_same():
    assert len({table(mark).tobytes() for mark, _ in MARKS}) == len(MARKS)


def test_every_kind_of_event_has_a_name_of_its_own():
    assert set(LOOKS) == set(get_args(Kind))
    assert len({look.name for look in LOOKS.values()}) == len(LOOKS)


def test_a_move_shows_where_each_model_began_and_how_far_it_went():
    move = scene(RIFLES, marks=(WALK,), kind="move")
    assert named(move, "effect").count("ghost") == 6
    assert '7"' in named(move, "label")


def test_the_arrow_of_a_unit_that_boards_gives_no_distance():
    boarding = scene(RIFLES, marks=(replace(WALK, inches=0),), kind="transport")
    assert not [label for label in named(boarding, "label") if label.endswith('"')]


def test_a_preview_does_not_look_like_a_move_that_was_made():
    assert table(WALK, kind="preview") != table(WALK, kind="move")


def test_the_fallen_are_crossed_out_and_counted_by_side():
    dead = [Fallen("east", replace(LONE, at=Point(36, y))) for y in (14, 16, 18)]
    fight = scene(RIFLES, GUARD, marks=(*dead, Fallen("west", replace(LONE, at=Point(33, 16)))))
    assert named(fight, "effect").count("fallen") == 4
    assert {"−3", "−1"} <= set(named(fight, "label"))


def test_a_wounded_model_shows_its_wounds():
    ogre = unit(21, 0, 0, 1, pieces=(Piece(Point(40, 18), 2, "monster", 1, 4),))
    assert "wounds 1/4" in named(scene(ogre, marks=(Aim(21),)), "effect")


def test_the_blockade_and_the_goal_are_named():
    labels = named(scene(blockade=BLOCKADE, goal="east"), "label")
    assert {"BLOCKADE · ARMOUR 13", "GOAL"} <= set(labels)


def test_lava_is_red_right_up_to_the_edge_of_the_bridge_and_no_farther():
    red, green, blue = colour_at(table(), Point(25, 11.6))
    assert red > 1.6 * green > blue
    assert max(stone := colour_at(table(), Point(25, 12.4))) - min(stone) < 15


def test_a_wall_stands_out_from_the_ground():
    walled = table(table=replace(BRIDGE, walls=(Rect(24, 19, 28, 22),)))
    assert sum(colour_at(walled, Point(26, 21))) > 1.4 * sum(colour_at(table(), Point(26, 21)))


def test_bystanders_are_dimmed_during_an_event_but_not_for_a_look_at_the_board():
    bystander = GUARD.pieces[0].at
    usual = sum(colour_at(table(), bystander))
    assert sum(colour_at(table(Aim(1), kind="nerve"), bystander)) < 0.75 * usual
    assert sum(colour_at(table(Aim(1), kind="board"), bystander)) == usual


def test_a_model_that_touches_the_lava_is_shown_falling_right_into_it():
    brink = replace(LONE, at=Point(36, 12.49))
    marks = (Flight("east", LONE, brink.at), Burst(brink.at, 1, "splash"), Fallen("east", brink))
    flight, splash, casualty = sunk(scene(marks=marks)).marks
    assert flight.end == splash.at == casualty.piece.at
    assert BRIDGE.lava[0].holds(casualty.piece.at, 0.5)
