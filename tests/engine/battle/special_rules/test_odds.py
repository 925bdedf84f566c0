"""The odds of each special rule against many seeded rolls of the referee's own dice.

The dice and the odds share the numbers that a roll needs, but none of the arithmetic.
"""

from collections import Counter

import pytest

from engine.battle.melee.fighting import fight_all
from engine.battle.rules import RULES
from engine.battle.shooting.firing import shoot
from engine.core.dice import SeededDice
from engine.core.play import Play
from engine.notation import parse
from tests.engine.battle.special_rules.arms import (
    blade,
    duel,
    gun,
    model,
    our_tank,
    ours,
    squad,
    their_tank,
    theirs,
)
from tests.engine.playing import play

TRIALS = 500
MIXED = squad(11, [(38, 18), (39.2, 18), (40.4, 18)], model(save=2, w=2), model(save=None, count=2))
TENDED = squad(11, [(38, 18), (39.2, 18), (40.4, 18)], model("healer 3"), model(count=2, save=None))


class Untold(Play):
    """It stops at the first event, before any explosion or test of nerve, and draws no Scene."""

    def tell(self, *_, **__):
        raise StopIteration


def rolled(state, act):
    dice = SeededDice(7)
    for _ in range(TRIALS):
        trial = Untold(state, dice)
        with pytest.raises(StopIteration):
            act(trial)
        yield trial.state


def assert_agree(before, afters, odds):
    def lost(state, unit, measure):
        return sum(map(measure, before.units[unit].models)) - sum(
            map(measure, state.units[unit].models)
        )

    counts = {
        "Kills": lambda state: lost(state, 11, lambda _: 1),
        "Wrecked": lambda state: lost(state, 11, lambda _: 1),
        "Wounds": lambda state: lost(state, 11, lambda each: each.wounds),
        "Losses": lambda state: lost(state, 1, lambda _: 1),
    }
    afters, outlooks = list(afters), [each for each in odds.outlooks if each.label in counts]
    assert outlooks[0].mean > 0.05
    for outlook in outlooks:
        seen = Counter(map(counts[outlook.label], afters))
        assert max(seen) < len(outlook.chances)
        for number, chance in enumerate(outlook.chances):
            spread = (TRIALS * abs(chance * (1 - chance))) ** 0.5
            assert abs(seen[number] - TRIALS * chance) <= 3.5 * spread + 1


SHOOTING = {
    "rending": (ours(gun("rending 5", shots=4, s=6)), MIXED),
    "rending armour": (ours(gun("rending 3, armourbane", shots=2, s=3)), their_tank()),
    "breaching": (ours(gun("breaching 4", shots=3)), theirs(count=3, save=2)),
    "shred": (ours(gun("shred, rending", shots=4, s=2)), theirs(count=3, save=4)),
    "poison": (ours(gun("poison 2", shots=3, ap=2)), theirs(count=3, t=9)),
    "instant": (ours(gun("instant", shots=3, ap=2)), theirs(count=2, w=3)),
    "eternal": (ours(gun("instant", shots=3, ap=2)), theirs(w=2, rules="eternal")),
    "brutal": (ours(gun("brutal 3", shots=2, s=6)), theirs(count=2, w=2, save=4)),
    "armourbane": (ours(gun("armourbane", shots=3, s=7)), their_tank()),
    "ordnance": (ours(gun("ordnance", shots=4, s=8, ap=1)), their_tank()),
    "sunder": (ours(gun("sunder", shots=4, s=8, ap=1)), their_tank()),
    "lance": (ours(gun("lance", shots=3, s=9)), their_tank(armour=(16, 16, 16))),
    "hull": (ours(gun(shots=4, s=9)), their_tank(gun(), rules="hull 2")),
    "master": (ours(gun("master", shots=2, s=8, ap=2), bs=3), theirs(count=2)),
    "master blast": (ours(gun("master, blast", shots=2, s=8, ap=2), bs=0), theirs(count=1)),
    "hot": (ours(gun("hot, master", shots=4, ap=2), save=None), theirs(count=2)),
    "feel-no-pain": (ours(gun(shots=4, ap=2)), theirs(count=3, rules="feel-no-pain 4")),
    "healer": (ours(gun(shots=4, s=6)), TENDED),
    "stealth": (ours(gun(shots=4, ap=2)), theirs(count=3, rules="stealth 3")),
    "ignores-cover": (ours(gun("ignores-cover", shots=2, ap=2)), theirs(rules="stealth 3")),
    "guns": (ours(gun(ap=2), gun("barrage", s=8, ap=2), gun(s=1), rules="guns"), theirs(count=2)),
    "barrage": (ours(gun("barrage", shots=3, ap=2, least_range=6)), theirs(count=2)),
    "group": (our_tank(gun(s=8, ap=2, group="a"), gun(ap=2, group="a")), theirs(count=2)),
    "once": (ours(gun("once", name="Rocket", s=8, ap=2), gun()), theirs()),
}


@pytest.mark.parametrize("rule", SHOOTING)
def test_shooting(rule):
    state = duel(*SHOOTING[rule]).state
    (order,) = parse("shoot 1 11" + " with rocket" * (rule == "once"))
    assert_agree(state, rolled(state, lambda trial: shoot(trial, order)), RULES.odds(state, order))


def target(rules="", **changes):
    return theirs(rules=rules, **{"x": 34, "w": 3, "save": None} | changes)


FIGHTING = {
    "furious": (ours(rules="furious 2", a=2), target()),
    "rage": (ours(rules="rage 3"), target()),
    "hammer": (ours(rules="hammer", s=6, i=1), target(w=1, a=3, s=6)),
    "hatred": (ours(rules="hatred", a=3, s=6), target()),
    "counter-attack": (ours(save=None), target("counter-attack", s=6, w=2)),
    "extra-attack": (ours(blade("extra-attack 3")), target()),
    "unwieldy": (ours(blade("unwieldy", s=8), i=9, save=None), target(a=2)),
    "grenade": (ours(blade("grenade, armourbane", s=6)), their_tank(x=36)),
}


@pytest.mark.parametrize("rule", FIGHTING)
def test_fighting(rule):
    game = duel(*FIGHTING[rule])
    charged = play(game, "charge 1 11").state
    assert_agree(charged, rolled(charged, fight_all), RULES.odds(game.state, *parse("charge 1 11")))


def test_rending_first_exactly():
    """Two sure hits: the 2+ save falls only if both rend, or if it fails against the other."""
    pair = squad(11, [(38, 18), (39.2, 18)], model(save=2), model(save=None))
    state = duel(ours(gun("rending 4", shots=2, s=6), bs=5), pair).state
    rends, wounds = 5 / 6 * 3 / 6, 5 / 6 * 2 / 6
    both = rends**2 + (2 * rends * wounds + wounds**2) / 6
    assert RULES.odds(state, *parse("shoot 1 11")).outlooks[0].chances[2] == pytest.approx(both)


def test_the_chance_of_pinning():
    odds = RULES.odds(duel(ours(gun("pinning")), theirs()).state, *parse("shoot 1 11"))
    assert any("pinned is 28%" in note for note in odds.notes)  # 10 in 36 rolls are over Ld 8


@pytest.mark.parametrize(
    "firer", [ours(gun(kind="heavy"), rules="relentless"), our_tank(gun(), gun(), rules="fast")]
)
def test_a_move_that_does_not_hinder_leaves_the_odds_as_they_were(firer):
    game, (order,) = duel(firer, theirs()), parse("shoot 1 11")
    moved = RULES.odds(play(game, "move 1 east 3").state, order)
    assert moved == RULES.odds(game.state, order)
