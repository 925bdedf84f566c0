"""The veteran as the attacker in a crossing."""

from engine.core.victory import is_across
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
    game = battle(tank(1, (20, 18), weapons=[LANCE, LANCE]))
    assert "attack 1 blockade" in whole_turn(game)[1]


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
