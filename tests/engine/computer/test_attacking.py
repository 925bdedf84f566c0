"""The veteran as the attacker in a crossing."""

import pytest

from engine.victory.crossing import is_across
from tests.engine.battle.forces import (
    CARBINE,
    LANCE,
    PISTOL,
    RIFLE,
    battle,
    block,
    hero,
    open_battle,
    passengers,
    tank,
    transport,
    troopers,
    unit,
)
from tests.engine.computer.thinking import choice, whole_turn
from tests.engine.playing import play


def runners(number, x, y=18, **changes):
    return troopers(number, *block(5, x, y), traits="scoring", **changes)


def test_it_turns_its_heavy_guns_on_the_blockade():
    game = battle(troopers(1, *block(3, 20), weapons=[LANCE]))
    assert "attack 1 blockade" in whole_turn(game)[1]


def test_a_tank_rams_the_blockade():
    assert "runover 1 blockade" in whole_turn(battle(tank(1, (38, 18))))[1]


@pytest.mark.parametrize(("x", "breaks_it"), [(8, False), (30, True)])
def test_the_blockade_screens_the_army_from_long_guns_until_it_is_near(x, breaks_it):
    game = battle(
        troopers(1, *block(3, 14, 14), weapons=[LANCE]),
        runners(2, x, 18),
        troopers(11, *block(3, 78), weapons=[LANCE]),
        house={"turns": 10},
    )
    assert ("attack 1 blockade" in whole_turn(game)[1]) == breaks_it


def test_a_transport_keeps_company_with_those_on_foot():
    game = open_battle(
        transport(1, (26, 15)),
        passengers(2, rides=1, traits="scoring"),
        runners(3, 14, 21),
        house={"turns": 10},
    )
    units = whole_turn(game)[0].state.units
    assert 26 < units[1].centre.x < 36
    assert units[3].centre.x > 20


def test_a_shunt_opens_the_way_before_the_scoring_unit_moves():
    game = open_battle(
        unit(1, *block(3, 53, 15), s=8, a=3, ws=6),
        runners(2, 51, 19),
        troopers(11, (57, 19), (57, 17.5), save=2, invulnerable=2),
        turn=7,
    )
    orders = whole_turn(game)[1]
    assert orders.index("shunt 1 11") < [order.split()[1:2] for order in orders].index(["2"])


@pytest.mark.parametrize("level", ["recruit", "veteran"])
def test_in_the_last_turn_passengers_jump_out_into_the_zone(level):
    game = open_battle(transport(1, (45, 18)), passengers(2, rides=1, traits="scoring"), turn=7)
    game = play(game, "move 1 east")
    assert play(game, choice(game, level), "end", "end").state.result.winner == "west"


def test_a_unit_that_is_across_starts_no_fight_in_the_last_turn():
    game = open_battle(runners(1, 62, a=3), unit(11, (68, 18)), turn=7)
    assert not [order for order in whole_turn(game)[1] if order.startswith("charge 1")]


def test_it_shoots_the_unit_in_the_open_rather_than_its_twin_in_cover():
    def target(parapets):
        game = open_battle(
            troopers(11, *block(3, 66, 16), weapons=[LANCE], move=0),
            unit(1, *block(5, 30, 18)),
            unit(2, *block(6, 78, 30)),
            side="east",
            house={"parapets": parapets},
        )
        return next(order for order in whole_turn(game)[1] if order.startswith("attack 11"))

    assert (target("off"), target("on")) == ("attack 11 1", "attack 11 2")


def test_the_recruits_scoring_units_pass_by_an_enemy_that_is_not_in_their_way():
    game = open_battle(runners(1, 52, 14, weapons=[RIFLE]), unit(11, *block(3, 52, 22)))
    assert choice(game, "recruit") == "advance 1,9 east"


def test_scoring_units_run_together_rather_than_shoot():
    game = open_battle(
        runners(1, 30, 15, weapons=[RIFLE]),
        runners(2, 30, 21, weapons=[RIFLE]),
        unit(11, *block(5, 58)),
        turn=4,
    )
    assert choice(game) == "advance 1,2 east"


def test_a_scoring_unit_finds_the_bridge_from_a_corner():
    game = open_battle(runners(1, 6, 31))
    for _ in range(2):
        game = play(whole_turn(game)[0], "end")
    assert game.state.table.bridges[0].holds(game.state.units[1].centre)


def test_passengers_stay_aboard_while_their_transport_can_take_them_across():
    game = open_battle(transport(1, (50, 18)), passengers(2, rides=1, traits="scoring"), turn=6)
    after, orders = whole_turn(game)
    assert "disembark 2" not in orders
    assert is_across(after.state, after.state.units[2])


def test_passengers_get_out_of_a_transport_that_cannot_move():
    game = open_battle(transport(1, (40, 18), move=0), passengers(2, rides=1, traits="scoring"))
    assert choice(game) == "disembark 2"


def test_a_tank_runs_a_mob_over():
    game = open_battle(tank(1, (40, 18), weapons=[CARBINE]), unit(11, *block(12, 48)))
    assert "runover 1 11" in whole_turn(game)[1]


def test_the_strong_shunt_what_they_could_hardly_hurt():
    brutes = unit(1, *block(3, 40), s=6, a=2)
    game = open_battle(brutes, troopers(11, *block(3, 45), s=3, save=2, invulnerable=2))
    assert "shunt 1 11" in whole_turn(game)[1]


def test_the_weak_fight_rather_than_shunt():
    game = open_battle(troopers(1, *block(9, 38), s=3, a=3), unit(11, *block(3, 45), s=7))
    assert "charge 1 11" in whole_turn(game)[1]


def test_pistols_are_fired_on_the_way_in():
    fighters = troopers(1, *block(6, 40), weapons=[PISTOL], a=3)
    orders = whole_turn(open_battle(fighters, unit(11, *block(15, 46), s=6, w=2)))[1]
    assert orders.index("attack 1 11") < orders.index("charge 1 11")


def test_fliers_pass_over_the_defenders():
    fliers = troopers(1, *block(3, 51), traits="scoring flies", move=12)
    wall = unit(11, *[(56, 12.6 + 1.2 * n) for n in range(10)])
    after, _ = whole_turn(open_battle(fliers, wall, turn=7))
    assert is_across(after.state, after.state.units[1])


def test_a_shunted_character_is_flung_at_the_lava():
    game = open_battle(unit(11, (41, 18), a=1), hero(1, (44, 18)), side="east")
    game = play(game, "west: standing fling ask", "shunt 11 1", dice="6 1 6")
    assert choice(game) == "fling lava"
