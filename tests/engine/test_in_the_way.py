"""Walls, the blockade and tanks are in the way of the same things, in both games."""

import math
import random

import pytest
from msgspec.structs import replace

from engine.content.library import bundled_scenario
from engine.core.geometry import Point, Rect
from engine.core.scene import Cone
from tests.engine.battle.forces import (
    CARBINE,
    FLAMER,
    LANCE,
    battle,
    hero,
    marks,
    passengers,
    tank,
    text,
    transport,
    troopers,
    unit,
)
from tests.engine.playing import placed, play, position, refusal
from tests.engine.squads import table_with

BRIDGE = bundled_scenario("cross-the-bridge").table
WALL = (70, 4, 71, 32)
FENCE = (70, 4, 70.1, 32)  # thinner than the gap that counts as contact


def among(walls, *units, lava=(), **changes):
    walls, lava = (tuple(Rect(*area) for area in areas) for areas in (walls, lava))
    table = replace(BRIDGE, walls=walls, lava=BRIDGE.lava + lava)
    return battle(*units, table=table, **changes)


def skirmish(walls, west, east, kind="melee"):
    table = table_with(walls=tuple(Rect(*wall) for wall in walls))
    squads = (placed(n, at, type=kind) for n, at in ((1, west), (11, east)))
    return position(*squads, table=table)


def places(game, number):
    return [model.at for model in game.state.units[number].models]


def gunner(*at, weapon=CARBINE):
    return troopers(1, *at, weapons=[weapon])


@pytest.mark.parametrize(
    ("walls", "start", "end"),
    [
        ([(70, 6, 71, 12), (70, 12, 71, 18)], (66, 12), (74, 12)),
        ([(64, 10, 70, 11), (70, 10, 76, 11)], (70, 6), (70, 16)),
        ([(69, 6, 70, 12), (70, 12, 71, 18)], (66, 12), (74, 12)),
        ([(68, 10, 70, 12), (70, 12, 72, 14)], (66, 16), (74, 8)),
        ([(64, 12, 76, 13), (70, 6, 71, 12)], (62, 12), (78, 12)),
    ],
)
def test_no_line_slips_between_walls_that_touch(walls, start, end):
    game = among(walls, gunner(start), unit(11, end))
    assert "a wall is in the way" in refusal(game, "shoot 1 11")
    assert "attack 1 11" not in game.options


def test_no_line_slips_between_a_wall_and_the_blockade():
    blockade = replace(bundled_scenario("cross-the-bridge").blockade, area=Rect(46, 18, 48, 24))
    game = among([(46, 12, 48, 18)], gunner((40, 18)), unit(11, (52, 18)), blockade=blockade)
    assert "a wall and the blockade are in the way" in refusal(game, "shoot 1 11")


def test_no_line_slips_between_a_tank_and_what_it_touches():
    ends = gunner((64, 18)), unit(11, (76, 18))
    game = among([], *ends, tank(2, (70, 16)), tank(3, (70, 20)))
    assert "the tank of unit 2 and the tank of unit 3 are in" in refusal(game, "shoot 1 11")
    assert "a wall" in refusal(among([(69, 18, 71, 22)], *ends, tank(2, (70, 16))), "shoot 1 11")


def test_a_tank_shoots_the_tank_or_the_blockade_that_it_touches():
    game = among([], tank(1, (44, 18), weapons=[LANCE]), tank(11, (40, 18)))
    assert {"attack 1 11", "attack 1 blockade"} <= set(game.options)


def test_a_line_passes_through_a_slit_and_along_the_face_of_two_walls():
    slit = [(70, 6, 71, 11.99), (70, 12.01, 71, 18)]
    assert "attack 1 11" in among(slit, gunner((66, 12)), unit(11, (74, 12))).options
    row = [(70, 9, 71, 12), (70, 12, 71, 15)]
    assert "attack 1 11" in among(row, gunner((70, 6)), unit(11, (70, 18))).options


def test_a_minifig_has_no_line_along_a_seam():
    game = skirmish([(17, 6, 18, 12), (17, 12, 18, 18)], [(15, 12)], [(20, 12)], "ranged")
    assert "a wall is in the way" in refusal(game, "attack 1 11")


def test_a_flame_stops_at_the_blockade():
    game = among([], gunner((44.4, 18), weapon=FLAMER), unit(11, (49, 18)))
    game = play(game, "shoot 1 blockade", dice="1")
    assert [len(roll.dice) for roll in game.events[0].scene.rolls] == [1]
    assert 46 <= marks(game.events[0].scene, Cone)[0].end.x < 47


def test_a_flame_burns_nobody_behind_a_wall():
    behind = unit(12, (72, 18)), unit(2, (73.1, 18))
    game = among([WALL], gunner((66, 18), weapon=FLAMER), unit(11, (69, 18)), *behind)
    game = play(game, "shoot 1 11", dice="6")
    assert [game.alive(number) for number in (11, 12, 2)] == [0, 1, 1]


def test_a_flame_burns_a_tank_and_nobody_behind_it():
    game = among([], gunner((66, 18), weapon=FLAMER), tank(11, (69, 18)), unit(12, (72, 18)))
    assert len(play(game, "shoot 1 11", dice="1").events[0].scene.rolls[0].dice) == 1


def test_a_flame_does_not_reach_the_blockade_through_a_wall():
    game = among([(44, 16, 45, 20)], gunner((40, 18), weapon=FLAMER), unit(11, (42, 18)))
    assert len(play(game, "shoot 1 11", dice="1").events[0].scene.rolls[0].dice) == 1


def test_any_part_of_the_blockade_that_is_in_view_can_be_shot():
    game = among([], gunner((30, 18), weapon=LANCE), tank(2, (42, 18)))
    assert "attack 1 blockade" in game.options
    assert play(game, "shoot 1 blockade", dice="6 6 6").state.blockade is None


def test_range_to_the_blockade_is_measured_to_a_part_in_view():
    def at(x):
        return among([], gunner((x, 18)), tank(2, (42, 18)))

    assert "attack 1 blockade" in at(27.7).options
    assert "the tank of unit 2 is in the way" in refusal(at(27.6), "shoot 1 blockade")


def test_a_refusal_names_all_that_hides_the_blockade():
    game = among([(33, 12, 34, 18)], gunner((30, 18), weapon=LANCE), tank(2, (36, 19.5)))
    why = refusal(game, "shoot 1 blockade")
    assert "the tank of unit 2" in why
    assert "a wall" in why


def test_the_blockade_can_be_shot_whenever_a_slow_search_sees_some_of_it():
    chance, answers = random.Random(1), []
    for _ in range(60):
        eye = Point(chance.uniform(28, 31), chance.uniform(13, 23)).rounded()
        tanks = [Point(x, chance.uniform(14, 22)).rounded() for x in (34, 39)]
        y = round(chance.uniform(12, 19), 2)
        wall = Rect(42, y, 42.5, y + 5)
        game = among([wall], gunner(eye, weapon=LANCE), tank(2, tanks[0]), tank(3, tanks[1]))

        def hidden(y, eye=eye, tanks=tanks, wall=wall):
            east, south = 46 - eye.x, y - eye.y
            aside = (abs((at.x - eye.x) * south - (at.y - eye.y) * east) for at in tanks)
            return wall.crossed_by(eye, Point(46, y)) or min(aside) < 2 * math.hypot(east, south)

        answers.append(not all(hidden(12 + step / 50) for step in range(601)))
        assert ("attack 1 blockade" in game.options) == answers[-1]
    assert set(answers) == {True, False}


@pytest.mark.parametrize(
    ("walls", "lava", "name"), [([WALL], [], "a wall"), ([], [WALL], "lava")], ids=["wall", "lava"]
)
def test_nobody_boards_through_a_wall_or_over_lava(walls, lava, name):
    game = among(walls, transport(1, (67.9, 18)), unit(2, (71.6, 18)), lava=lava)
    assert f"{name} is in the way" in refusal(game, "embark 2 1")
    assert "embark 2 1" not in game.options


def test_nobody_boards_or_joins_through_the_blockade():
    game = among(
        [], transport(1, (44, 15)), unit(2, (48.5, 15)), hero(3, (45.5, 21)), unit(4, (48.5, 21))
    )
    assert "the blockade is in the way" in refusal(game, "embark 2 1")
    assert "the blockade is in the way" in refusal(game, "join 3 4")


def test_a_character_joins_round_the_end_of_a_wall_but_not_through_it():
    def at(y):
        return among([WALL], hero(1, (69.4, y)), unit(2, (71.6, y)))

    assert "a wall is in the way" in refusal(at(18), "join 1 2")
    assert "join 1 2" not in at(18).options
    assert play(at(3.9), "join 1 2").state.units[1].joined == 2


@pytest.mark.parametrize(
    "walls",
    [[WALL], [(70, 4, 70.2, 18), (70, 18, 70.2, 32)], [(70, 4, 70.2, 17.9), (70, 18.1, 70.2, 32)]],
)
@pytest.mark.parametrize("to", ["east", "72,20", "northeast"])
def test_passengers_get_out_only_where_they_have_a_line_to(walls, to):
    game = among(walls, transport(1, (68, 18)), passengers(2, 1, count=10))
    for at in places(play(game, f"disembark 2 {to}"), 2):
        assert not any(Rect(*wall).crossed_by(Point(68, 18), at) for wall in walls)


def test_nobody_gets_out_through_the_corner_of_a_yard():
    yard = [(65, 15.8, 71, 16), (65, 20, 71, 20.2), (65.8, 16, 66, 20), (70, 16, 70.2, 20)]
    game = among(yard, transport(1, (68, 18)), passengers(2, 1, count=1))
    assert "A wall is in the way" in refusal(game, "disembark 2 northeast")
    assert "disembark 2" not in game.options


def test_nobody_gets_out_across_lava():
    game = among([], transport(1, (68, 18)), passengers(2, 1), lava=[(70, 4, 70.5, 32)])
    assert all(at.x < 70 for at in places(play(game, "disembark 2 east"), 2))


def test_bases_with_a_thin_wall_between_them_are_not_in_a_fight():
    game = among([FENCE], unit(1, (69.5, 18)), unit(11, (70.6, 18)))
    assert "fight" not in play(game, "end").kinds
    assert play(game, "move 1 west 3").at(1) == (66.5, 18)
    assert "charge 1 11" not in game.options


@pytest.mark.parametrize("x", [66, 69.5])
def test_nobody_charges_shunts_or_runs_over_through_a_thin_wall(x):
    game = among(
        [FENCE], unit(1, (x, 18)), tank(2, (x - 1.5, 24)), unit(11, (70.6, 18), (70.6, 24))
    )
    assert "no way" in refusal(game, "charge 1 11")
    assert "a wall is in the way" in refusal(game, "runover 2 11")
    assert not [order for order in game.options if order.endswith(" 11")]


@pytest.mark.parametrize("x", [68, 69.5])
def test_a_charge_goes_round_a_thin_wall(x):
    game = among([(70, 16.5, 70.1, 19.5)], unit(1, (x, 18)), unit(11, (70.6, 18)))
    game = play(game, "charge 1 11")
    assert game.at(1).x > 70
    assert "1 engaged" in text(game)


def test_nobody_strikes_the_blockade_through_a_thin_wall():
    game = among([(45.9, 12, 46, 24)], unit(1, (45.4, 18)))
    assert "fight" not in play(game, "end").kinds
    assert "charge 1 blockade" not in game.options


def test_minifigs_do_not_fight_through_a_thin_wall():
    game = skirmish([(18, 0, 18.1, 24)], [(17.5, 12)], [(18.6, 12)])
    assert "a wall is in the way" in refusal(game, "attack 1 11")
    assert "cannot reach" in refusal(game, "charge 1 11")


def routed(walls, *others, at=(67, 18), flight="4 4", lava=()):
    """East's two fliers lose one, and the other flees. Then it rallies, if it is still there."""
    fliers = unit(11, at, (at[0], at[1] + 1.5), traits="flies")
    game = among(walls, gunner((at[0] - 8, 18)), fliers, *others, lava=lava)
    rally = "1 1" * (at[0] + sum(map(int, flight.split())) < 83.5)
    return play(game, "shoot 1 11", "end", dice=f"6 6  6 6  {flight}  {rally}")


def test_a_flier_flees_over_walls_lava_and_enemies():
    line = unit(2, *[(69.1, 10 + 1.5 * n) for n in range(12)])
    for game in routed([WALL]), routed([], lava=[(69, 0, 73, 33)]), routed([], line):
        assert game.at(11) == (75, 18)


def test_a_flier_flees_off_the_table_over_a_wall():
    assert "reaches the east edge" in text(routed([(80, 0, 81, 32)], at=(78, 18)))


def test_a_flier_that_cannot_clear_a_wall_lands_in_front_of_it():
    at = routed([(74, 10, 76, 32)]).at(11)
    assert (at.x, at.y) == (pytest.approx(73.4, abs=0.15), 18)


@pytest.mark.parametrize(
    ("walls", "lava", "x"),
    [([], [], 51), ([(50, 12, 53, 24)], [], 54), ([], [(48, 12, 54, 24)], 55)],
)
def test_fliers_with_no_room_in_front_of_a_unit_land_behind_it(walls, lava, x):
    fliers = unit(1, *[(43, 15 + 1.2 * n) for n in range(4)], traits="flies", move=20)
    line = unit(11, *[(x, 12.6 + 1.2 * n) for n in range(10)])
    game = play(among(walls, fliers, line, lava=lava), "move 1 toward 11")
    assert all(x < at.x < x + 3 for at in places(game, 1))


def test_fliers_sent_to_a_point_between_a_wall_and_the_enemy_land_there():
    fliers = unit(1, *[(62 + 2.5 * n, 18) for n in range(4)], traits="flies", move=20)
    line = unit(11, *[(76.2, 12 + 1.2 * n) for n in range(11)])
    game = play(among([(70, 4, 73, 32)], fliers, line), "move 1 73.6,18")
    assert all(73 < at.x < 75 for at in places(game, 1))


def test_a_flier_with_nowhere_to_land_is_told_so():
    game = among([(70, 0, 80, 36)], unit(1, (69.5, 10), traits="flies"))
    assert "must land together on free ground" in refusal(game, "move 1 east")


def test_fliers_that_cannot_clear_the_lava_make_for_the_bridge():
    game = among([], unit(1, (11, 2), traits="flies"), unit(11, (62, 2)), blockade=None)
    assert play(game, "move 1 toward 11").at(1).y > 7
