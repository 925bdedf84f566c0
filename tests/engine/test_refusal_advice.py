"""A refused attack comes with advice only where following it would work."""

import re

import pytest

from tests.engine.battle.forces import (
    CARBINE,
    LANCE,
    PISTOL,
    RIFLE,
    open_battle,
    tank,
    troopers,
    unit,
)
from tests.engine.playing import play, position, refusal
from tests.engine.squads import melee, ranged

MOVE = 'It can still move {}". Try “move 1 toward 11; {} 1 11”.'
CHARGE = "It can charge: “charge 1 11”."


def apart(gap, *weapons, others=(), **changes):
    ours = troopers(1, (14, 18), weapons=weapons, **changes)
    return open_battle(ours, unit(11, (15 + gap, 18)), *others)


def squads(ours, gap, **setup):
    return position(ours(1, 10, size=1), melee(11, 11 + gap, size=1), **setup)


def locked_target(gap):
    return apart(gap, CARBINE, others=[unit(2, (16 + gap, 18))])


FUTILE = {
    "a heavy weapon does not fire after a move": (lambda: apart(48.5, LANCE), "shoot"),
    "a rapid weapon loses more range than a move gains": (lambda: apart(24.5, RIFLE), "shoot"),
    "the move is too short to shoot": (lambda: apart(24.5, CARBINE), "shoot"),
    "the move is too short to charge": (lambda: apart(13), "charge"),
    "it has no Move": (lambda: apart(18.5, CARBINE, move=0), "shoot"),
    "a locked target is too far to charge": (lambda: locked_target(15), "shoot"),
    "it shot from too far to charge": (
        lambda: play(apart(10, PISTOL), "shoot 1 11", dice="1"),
        "shunt",
    ),
    "a tank is too far to charge": (
        lambda: open_battle(troopers(1, (14, 18)), tank(11, (50, 18))),
        "shunt",
    ),
    "a squad is too far": (lambda: squads(ranged, 10.5), "attack"),
    "a squad moves or attacks": (lambda: squads(ranged, 7, house={"actions": "either"}), "attack"),
}


@pytest.mark.parametrize("case", FUTILE)
def test_no_advice_is_given_that_cannot_work(case):
    game, verb = FUTILE[case]
    assert not re.search(
        r"still move|can be charged|“(charge|move) ", refusal(game(), f"{verb} 1 11")
    )


@pytest.mark.parametrize(
    ("game", "verb", "advice", "dice"),
    [
        (lambda: apart(23.5, CARBINE), "shoot", MOVE.format(6, "attack"), "1"),
        (lambda: apart(11), "charge", MOVE.format(6, "charge"), ""),
        (lambda: locked_target(4), "shoot", CHARGE, ""),
        (lambda: squads(ranged, 9.5), "attack", MOVE.format(4, "attack"), "2"),
        (lambda: squads(melee, 3), "attack", CHARGE, ""),
    ],
)
def test_advice_can_be_typed_as_it_stands(game, verb, advice, dice):
    assert refusal(game(), f"{verb} 1 11").endswith(advice)
    followed = play(game(), re.search("“(.*)”", advice)[1], dice=dice)
    assert not followed.notes
    assert followed.kinds[-1] in ("shoot", "charge", "attack", "declare")


def test_a_squad_that_has_stumbled_is_not_told_to_move():
    game = position(
        melee(1, 10, size=1),
        melee(11, 11, size=1),
        melee(12, 14, 15, size=1),
        house={"actions": "either"},
    )
    game = play(game, "attack 1 11", "parry", "suggest stumble", "accept", "end", "end", dice="1")
    assert "Try “move" not in refusal(game, "charge 1 12")
