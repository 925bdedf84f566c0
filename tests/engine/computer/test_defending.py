"""The veteran as the defender in a crossing."""

import math

from tests.engine.battle.forces import RIFLE, block, open_battle, troopers, unit
from tests.engine.computer.thinking import whole_turn
from tests.engine.playing import play


def test_it_takes_up_the_end_of_the_bridge():
    game = open_battle(
        unit(1, *block(5, 5), traits="scoring"), unit(11, *block(6, 70)), side="east"
    )
    for _ in range(2):
        game = play(whole_turn(game)[0], "end")
    assert game.state.table.bridges[0].holds(game.state.units[11].centre)


def test_it_shoots_the_scoring_unit_rather_than_its_escort():
    game = open_battle(
        unit(1, *block(5, 42, 14.5)),
        unit(2, *block(5, 42, 21.5), traits="scoring"),
        troopers(11, *block(6, 57, 16), weapons=[RIFLE]),
        side="east",
        turn=5,
    )
    assert "attack 11 2" in whole_turn(game)[1]


def test_it_ignores_a_scoring_unit_that_can_no_longer_arrive():
    game = open_battle(
        unit(1, *block(2, 45), traits="scoring"),
        unit(2, *block(5, 72), traits="scoring"),
        troopers(11, *block(6, 56), weapons=[RIFLE]),
        side="east",
        turn=7,
    )
    assert "attack 11 2" in whole_turn(game)[1]


def test_it_leaves_the_bridge_to_hunt_a_unit_that_got_through():
    game = open_battle(
        unit(1, *block(3, 79, 4), traits="scoring"),
        troopers(11, *block(6, 57)),
        side="east",
        turn=5,
    )
    gaps = [
        math.dist(each.state.units[11].centre, each.state.units[1].centre)
        for each in (game, whole_turn(game)[0])
    ]
    assert gaps[1] < gaps[0] - 5
