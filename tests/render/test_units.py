"""Telling one unit from another, and what ails it, at the size of a phone."""

import math
from collections import Counter
from itertools import combinations

import pytest
from msgspec.structs import replace
from PIL import Image

from engine.core.geometry import Point
from engine.core.scene import Aim, Kit, Loss, Score, Trail
from render.art.livery import LIVERIES, tints_of
from render.art.models import model
from render.paint.palette import EAST_GROUND, PALETTE
from render.table.camera import NUMBERED
from tests.engine.battle import forces
from tests.engine.playing import play
from tests.engine.squads import in_contact
from tests.render.scenes import FIELD, drawn, named, numbered, pixels, scene, shown, unit
from tests.render.test_figures import difference, on_a_phone, seen_with

BLINDNESSES = ("red", "green", "blue")


def apart(blindness, *colours):
    swatches = (seen_with(blindness, Image.new("RGB", (1, 1), colour)) for colour in colours)
    return math.dist(*(swatch.getpixel((0, 0)) for swatch in swatches))


@pytest.mark.parametrize("blindness", BLINDNESSES)
def test_a_sides_tints_stay_apart_and_easts_stand_out_on_its_zone(blindness):
    for livery in LIVERIES.values():
        assert min(apart(blindness, *pair) for pair in combinations(livery.tints, 2)) > 50
    zone = tuple(PALETTE[3 * EAST_GROUND.shade(7) :][:3])
    assert min(apart(blindness, tint, zone) for tint in LIVERIES["east"].tints) > 100


def test_neighbours_never_share_a_tint_and_a_character_has_its_hosts():
    far = tints_of((unit(1, 4, 4), unit(6, 30, 4)))
    assert far[1] == far[6]
    near = tints_of((unit(1, 4, 4), unit(6, 6.4, 4), unit(11, 4, 8), unit(2, 9, 4, 1, joined=6)))
    assert len({near[1], near[6], near[11]}) == 3
    assert near[2] == near[6]


def test_a_vehicle_keeps_its_tint_whoever_comes_near():
    tank = unit(6, 8, 4, 1, figure="tank", base=4, kit=Kit(front=12))
    assert tints_of((unit(1, 4, 4), tank)) == tints_of((unit(1, 30, 4), tank))


def test_a_units_tint_joins_its_models_and_not_those_of_the_next():
    crowd = scene(unit(1, 14, 10, 3), unit(2, 16, 10, 3), table=FIELD)
    picture, tints = pixels(crowd), tints_of(crowd.groups)
    columns = sorted(box.centre for _, box in shown(crowd, "model") if box.top > 200)

    def between(one, another):
        return picture.getpixel(((one[0] + another[0]) / 2, (one[1] + another[1]) / 2))

    assert (between(*columns[:2]), between(*columns[3:5])) == (tints[1], tints[2])
    assert between(columns[1], columns[4]) not in tints.values()


def test_unlike_tanks_a_transport_and_a_flier_look_different():
    kits = [
        Kit(front=14, guns=((24, 8),)),
        Kit(front=13, guns=((48, 9), (24, 5))),
        Kit(front=13, guns=((36, 5),)),
        Kit(front=12, guns=((24, 5),), transport=True),
    ]
    tanks = [on_a_phone(model("tank", "west", 120, 90, kit)) for kit in kits]
    assert min(difference(*pair) for pair in combinations(tanks, 2)) > 3
    walking, flying = (model("trooper", "west", 30, 90, Kit(flies)) for flies in (False, True))
    assert flying.mask.histogram()[255] > 1.3 * walking.mask.histogram()[255]


def test_a_transport_shows_its_load():
    mule = unit(6, 14, 10, 1, figure="tank", base=4, name="Mule", kit=Kit(transport=True))
    loaded = scene(mule, unit(2, 0, 0, pieces=(), inside=6), table=FIELD)
    assert "#2 in Mule #6" in named(loaded, "label")
    assert "load" in named(loaded, "effect")
    assert "load" not in named(scene(mule, table=FIELD), "effect")


def test_the_disarmed_are_marked_one_by_one():
    orders = ("attack 1 11", "parry", "suggest disarm", "accept")
    last = play(in_contact(), *orders, dice="1 2 2 2 2 2").events[-1].scene
    assert named(last, "effect").count("sign disarmed") == 1
    assert any(label.endswith("1 disarmed") for label in named(last, "label"))


def test_the_strays_that_a_split_would_kill_are_marked():
    line = forces.unit(11, *((32, 14 + 2.5 * n) for n in range(4)))
    game = forces.open_battle(forces.unit(1, (30, 16.5), traits="scoring"), line)
    game = play(game, "standing split ask", "shunt 1 11 lava", dice="6 6 1")
    assert game.state.waiting == ("east", "split")
    assert named(game.events[-1].scene, "effect").count("sign stray") == 1


@pytest.mark.parametrize("state", ["fleeing", "stumbled"])
def test_what_ails_a_whole_unit_is_on_each_model_and_its_label(state):
    ailing = scene(unit(1, 14, 10, signs=(state,) * 6), table=FIELD)
    assert named(ailing, "effect").count(f"sign {state}") == 6
    assert f"Rifles #1 · {state}" in named(ailing, "label")


@pytest.mark.parametrize("marks", [(), (Aim(1),)])
def test_the_score_takes_the_place_of_the_count_of_models(marks):
    led = scene(unit(1, 40, 16), marks=marks, score=Score("east", '19.5" to go', ""))
    texts = dict(shown(led, "text"))
    assert '19.5" to go' in texts
    assert "6 left" not in texts
    assert abs(dict(shown(led, "label"))["LEADS"].centre[1] - texts["Tomás"].centre[1]) < 2
    assert "6 left" in named(replace(led, score=None), "text")


def test_a_hand_over_shows_the_whole_table_its_crowd_enlarged_and_the_losses():
    units = (unit(1, 40, 14), unit(2, 40, 18), unit(21, 44, 14), unit(22, 80, 2, 1))
    trail = Trail(21, (), (Point(52, 15), Point(44.6, 15)), 7.4)
    losses = (Loss(1, "west", "Rifles", 2, 6), Loss(3, "west", "Rifles", 4, 0))
    handover = scene(*units, kind="turn", marks=(trail,), losses=losses, destroyed=(4,))
    texts, labels = named(handover, "text"), named(handover, "label")
    assert {*handover.table.columns, "Mara lost 6 models:", "Tomás lost none"} <= set(texts)
    assert {"#1 −2", "#3 −4, destroyed"} <= set(labels)
    assert {"Destroyed earlier:", "#4"} <= set(texts)
    assert numbered(labels) >= {1, 2, 21, 22}
    assert "Rifles #21 ×6" in labels
    sizes = [subject.size for subject, _ in drawn(handover).shown if subject.role == "model"]
    assert sizes.count(NUMBERED) == 18
    assert "counter" not in named(handover, "effect")


def test_in_a_small_game_only_the_models_in_a_crowd_have_their_units_number():
    units = (unit(12, 14, 10), unit(23, 16.3, 10, 4), unit(24, 28, 4))
    texts = Counter(named(scene(*units, table=FIELD, losses=()), "text"))
    assert (texts["12"], texts["23"], texts["24"]) == (6, 4, 0)
    assert "counter" not in named(scene(*units, table=FIELD), "effect")


def test_a_middling_table_is_enlarged_only_where_there_is_a_crowd():
    table = replace(FIELD, width=48, depth=32)
    apart, crowd = (
        scene(unit(12, 14, 10), unit(23, x, 10), table=table, losses=()) for x in (30, 16.3)
    )
    assert drawn(apart).box.height + 300 < drawn(crowd).box.height
    assert named(crowd, "text").count("23") == 6


def test_a_hand_over_has_pale_lines_between_its_squares():
    def across_the_grass(**facts):
        picture = pixels(scene(unit(1, 2, 2), table=FIELD, **facts))
        return [max(picture.getpixel((x, 700))) > 125 for x in range(330, 910)].count(True)

    assert (across_the_grass(losses=()), across_the_grass()) == (2 * 4, 0)


def test_with_more_units_than_tints_each_model_of_a_hand_over_has_its_units_number():
    squads = (unit(21 + n, 44 + 2.4 * (n // 3), 12 + 4 * (n % 3)) for n in range(9))
    mule = unit(16, 36, 16, 1, figure="tank", base=4, name="Mule", kit=Kit(transport=True))
    handover = scene(*squads, mule, unit(13, 0, 0, pieces=(), left=6, inside=16), losses=())
    texts = Counter(named(handover, "text"))
    assert [texts[str(number)] for number in range(21, 30)] == [6] * 9
    assert (texts["16"], texts["13"]) == (1, 1)
    assert "#13 ×6 in Mule #16" in named(handover, "label")
    counters = [box for name, box in shown(handover, "effect") if name == "counter"]
    assert not any(box.overlaps(at) for box in counters for _, at in shown(handover, "label"))
