"""What the referee says when asked: a unit's profile, its reach, and the warnings at `end`."""

import pytest

from engine.battle.rules import RULES
from tests.engine.battle.forces import (
    FIST,
    LANCE,
    RIFLE,
    battle,
    hero,
    open_battle,
    passengers,
    transport,
    troopers,
    unit,
)
from tests.engine.playing import play


def test_a_profile_in_words():
    ours = troopers(1, (20, 18), (20, 20), weapons=[RIFLE, FIST], traits="scoring")
    state = battle(ours, hero(2, (20, 16), joins=1), unit(11, (21, 18))).state
    assert RULES.describe(state, state.units[1]) == [
        "Scoring",
        '2 × Unit: WS 4 BS 4 S 4 T 4 W 1 I 4 A 1 Ld 8, save 3+, Move 6"; Rifle and Fist',
        'Rifle: rapid, 24", S 4, AP 5',
        "Fist: melee, S 8, fist",
        "It is with Unit #2.",
        "It is locked in a fight with Unit #11.",
    ]


def test_a_transport_in_words():
    state = battle(transport(5, (20, 18)), passengers(3, 5)).state
    assert RULES.describe(state, state.units[5]) == [
        "Tank, transport, carries 10",
        '1 × Unit: BS 3, armour 13 front, 11 side, 10 rear, Move 12"',
        "It carries Unit #3.",
    ]


def test_reach_shrinks_once_a_unit_has_moved():
    def reach(game):
        return {mark.label: mark.inches for mark in RULES.reach(game.state, game.state.units[1])}

    game = battle(troopers(1, (20, 18), weapons=[RIFLE]))
    assert reach(game) == {"move": 6, "range": 24, "charge": 12}
    assert reach(play(game, "move 1 east")) == {"range": 12, "charge": 6}


def warnings_about_1(game):
    return [line for line in RULES.warnings(game.state) if line.startswith("Unit #1")]


def test_a_unit_that_could_still_do_harm_is_warned_of():
    game = battle(troopers(1, (30, 18), weapons=[LANCE]))
    assert warnings_about_1(game) == ["Unit #1 could still attack."]
    assert not warnings_about_1(play(game, "shoot 1 blockade", dice="1"))
    assert not warnings_about_1(battle(troopers(1, (42, 18), weapons=[RIFLE])))


@pytest.mark.parametrize(
    ("x", "warning"), [(47.6, None), (47.5, "must run"), (35.6, "must run"), (35.5, "no longer")]
)
def test_the_attacker_is_warned_of_a_scoring_unit_that_is_late(x, warning):
    game = open_battle(unit(1, (x, 18), traits="scoring"), turn=6)
    assert [warning in line for line in warnings_about_1(game)] == [True] * bool(warning)


def test_a_unit_that_has_run_is_not_told_to():
    game = open_battle(unit(1, (38, 18), traits="scoring"), turn=6)
    assert not warnings_about_1(play(game, "advance 1 east", dice="4"))


def test_passengers_go_at_their_transports_pace():
    def riding(x):
        return open_battle(transport(5, (x, 18)), passengers(1, 5, traits="scoring"), turn=6)

    assert not warnings_about_1(riding(36))
    assert "no longer" in warnings_about_1(riding(28))[0]


def test_the_defender_has_nowhere_to_be():
    assert not RULES.warnings(open_battle(unit(11, (70, 18), traits="scoring"), side="east").state)
