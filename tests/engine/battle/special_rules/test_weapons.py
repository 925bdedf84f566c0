"""Each rule of a gun on both sides of its limit. `play` fails if a die is missing or left over."""

import pytest
from msgspec.structs import replace

from engine.battle.rules import RULES
from engine.core.geometry import Rect
from engine.core.orders import Attack
from engine.notation import parse
from tests.engine.battle.forces import conditions, hero, text
from tests.engine.battle.special_rules.arms import (
    dice_lines,
    duel,
    gun,
    model,
    our_tank,
    ours,
    squad,
    their_tank,
    theirs,
    words,
    wounds_left,
)
from tests.engine.playing import Game, play, refusal
from tests.engine.squads import in_contact


def shot(weapon, target, dice, **changes):
    return play(duel(ours(weapon), target, **changes), "shoot 1 11", dice=dice)


@pytest.mark.parametrize(
    ("weapon", "target", "dice", "left", "word"),
    [
        (gun("rending"), theirs(), "3 6", 0, "rending"),
        (gun("rending"), theirs(), "3 5 3", 1, ""),
        (gun("rending 5"), theirs(), "3 5", 0, "rending"),
        (gun("rending"), theirs(invulnerable=5), "3 6 5", 1, "rending"),
        (gun("rending"), theirs(t=9, save=None), "3 6", 0, "rending"),
        (gun("rending"), theirs(t=9), "3 5", 1, ""),
        (gun("breaching 5"), theirs(save=2), "3 5", 0, "breaching"),
        (gun("breaching 5"), theirs(save=2), "3 4 2", 1, ""),
        (gun("breaching 4"), theirs(t=5), "3 4", 1, ""),
        (gun("breaching"), theirs(t=9), "3", 1, ""),
        (gun("shred"), theirs(), "3 3 4 1", 0, "shred"),
        (gun("shred"), theirs(), "3 3 3", 1, ""),
        (gun("shred"), theirs(), "3 4 1", 0, ""),
        (gun("poison"), theirs(t=9), "3 4 1", 0, "poison"),
        (gun("poison"), theirs(t=9), "3 3", 1, ""),
        (gun("poison"), theirs(t=3), "3 3 1", 0, ""),
        (gun("instant"), theirs(w=3), "3 4 2", 0, "instant"),
        (gun("instant"), theirs(w=3), "3 4 3", 3, ""),
        (gun("instant"), theirs(w=3, rules="eternal"), "3 4 2", 2, "eternal"),
        (gun(s=8), theirs(w=3, rules="eternal"), "3 4 2", 2, "eternal"),
        (gun(s=8), theirs(w=3), "3 4 2", 0, ""),
        (gun("brutal"), theirs(), "3 4 3 3", 1, ""),
        (gun("brutal"), theirs(), "3 4 3 2", 0, "brutal"),
        (gun("brutal 3"), theirs(w=3), "3 4 1 6 1", 1, "brutal"),
        (gun("brutal 3"), theirs(count=2), "3 4 1", 1, ""),
        (gun("master", shots=3), theirs(), "1 2 2  3  4 1", 0, "master"),
        (gun("master", shots=2), theirs(), "3 3  1 1", 1, ""),
        (gun("master, twin", shots=2), theirs(), "1 1  2 2", 1, ""),
        (gun(), theirs(rules="feel-no-pain"), "3 4 1 5", 1, ""),
        (gun(), theirs(rules="feel-no-pain"), "3 4 1 4", 0, ""),
        (gun(), theirs(rules="feel-no-pain"), "3 4 3", 1, ""),
        (gun(ap=2), theirs(rules="feel-no-pain 4"), "3 4 4", 1, ""),
        (gun(s=7), theirs(rules="feel-no-pain"), "3 4 1 5", 1, ""),
        (gun(s=8), theirs(rules="feel-no-pain"), "3 4 1", 0, ""),
        (gun(ap=2), theirs(rules="stealth"), "3 4 6", 1, "stealth"),
        (gun(ap=2), theirs(rules="stealth"), "3 4 5", 0, ""),
        (gun(ap=2), theirs(rules="stealth 2"), "3 4 5", 1, "stealth"),
        (gun("ignores-cover", ap=2), theirs(rules="stealth"), "3 4", 0, "ignores-cover"),
    ],
)
def test_a_shot_at_troops(weapon, target, dice, left, word):
    game = shot(weapon, target, dice)
    assert (wounds_left(game), words(game)) == (left, word)


@pytest.mark.parametrize(
    ("weapon", "rules", "dice", "left"),
    [
        (gun(ap=2), "stealth", "3 4 3", 1),
        (gun(ap=2), "stealth", "3 4 2", 0),
        (gun(ap=2), "stealth 5", "3 4 1", 0),
        (gun(ap=2), "", "3 4 4", 1),
        (gun("ignores-cover", ap=2), "", "3 4", 0),
        (gun("ignores-cover"), "", "3 4 3", 1),
        (gun("rending"), "", "3 6 4", 1),
    ],
)
def test_a_shot_into_cover(weapon, rules, dice, left):
    assert wounds_left(shot(weapon, theirs(rules=rules), dice, cover=True)) == left


@pytest.mark.parametrize(
    ("weapon", "target", "dice", "left", "word"),
    [
        (gun("rending", s=6), their_tank(), "3  6 3  5", 0, "rending"),
        (gun("rending", s=6), their_tank(), "3  6 2  6", 1, "rending"),  # a glance
        (gun("rending", s=7), their_tank(), "3  5", 1, ""),
        (gun("armourbane", s=6), their_tank(), "3  4 4  5", 0, "armourbane"),
        (gun("armourbane", s=6), their_tank(), "3  3 3", 1, "armourbane"),
        (gun("ordnance", s=8), their_tank(), "3  1 6  5", 0, "ordnance"),
        (gun("ordnance", s=8), their_tank(), "3  4 4", 1, "ordnance"),
        (gun("sunder", s=8), their_tank(), "3  4 6  5", 0, "sunder"),
        (gun("sunder", s=8), their_tank(), "3  4 4", 1, ""),
        (gun("sunder", s=8), their_tank(), "3  5  6", 1, ""),  # a glance stands
        (gun("lance", s=8), their_tank(), "3  5  5", 0, "lance"),
        (gun("lance", s=8), their_tank(), "3  3", 1, ""),
        (gun("lance", s=8), their_tank(armour=(11, 11, 11)), "3  4  5", 0, ""),
        (gun(s=8, shots=2), their_tank(rules="hull 2"), "3 3  5 5  1 1", 0, ""),
        (gun(s=8, shots=2), their_tank(rules="hull 3"), "3 3  5 5  1 1", 1, ""),
        (gun(s=8), their_tank(rules="hull 1, stealth"), "3  5  6", 1, "stealth"),
        (gun("poison 2"), their_tank(), "3  6", 1, ""),
    ],
)
def test_a_shot_at_armour(weapon, target, dice, left, word):
    game = shot(weapon, target, dice)
    assert (game.alive(11), words(game)) == (left, word)


def test_hits_on_a_hull_add_up_from_turn_to_turn():
    game = shot(gun(s=8), their_tank(rules="hull 2"), "3 5 1")
    assert "1 hit on its hull" in conditions(game, 11)
    game = play(game, "end", "end", "shoot 1 11", dice="3 5 1")
    assert game.alive(11) == 0
    assert "wrecked (hull)" in dice_lines(game)


def test_a_rule_stands_beside_its_die_in_the_words_of_a_post():
    game = shot(gun("rending", shots=3), theirs(count=3), "3 3 3  4 6 1  3")
    assert "6 (rending) 4 | 1" in dice_lines(game)


def test_rending_wounds_are_taken_first():
    target = squad(11, [(38, 18), (39.2, 18)], model(save=2), model(save=None))
    # The unarmoured model is first to fall, so the other is left with the ordinary wound.
    assert shot(gun("rending", shots=2), target, "3 3  4 6  2").living(11) == [1]


def test_each_bearer_of_a_master_weapon_has_one_second_roll():
    pair = squad(1, [(30, 18), (30, 19.2)], model("", gun("master", shots=2), count=2))
    game = play(duel(pair, theirs()), "shoot 1 11", dice="1 1 1 1  1 1")
    assert game.alive(11) == 1


def test_a_master_blast_has_one_second_roll_to_stay():
    dice = "1 5  1  1 1 1 1   1 1"
    assert words(shot(gun("master, blast", shots=2), theirs(), dice)) == "master"


def test_a_healer_tends_its_unit_while_it_lives():
    patients = theirs(count=2)
    medic = hero(12, (38, 19.2), joins=11, traits="healer")
    assert play(duel(ours(gun()), patients, medic), "shoot 1 11", dice="3 4 1 5").alive(11) == 2
    apart = hero(12, (38, 21), traits="healer")
    assert play(duel(ours(gun()), patients, apart), "shoot 1 11", dice="3 4 1").alive(11) == 1


def test_a_models_own_rule_holds_for_it_alone():
    target = squad(11, [(38, 18), (39.2, 18)], model("feel-no-pain"), model())
    assert shot(gun(shots=2), target, "3 3  4 4  1  1 5").living(11) == [1]


@pytest.mark.parametrize(
    ("rules", "dice", "alive"),
    [("hot", "1 2", 0), ("hot", "1 3", 1), ("hot", "2", 1), ("hot, twin", "1 2", 1)],
)
def test_a_hot_gun_wounds_its_firer_on_a_1(rules, dice, alive):
    assert shot(gun(rules), theirs(), dice).alive(1) == alive


def test_overheating_comes_after_the_volley_and_spares_those_with_other_guns():
    firers = squad(1, [(30, 18), (30, 19.2)], model("", gun("hot", shots=2)), model())
    game = play(duel(firers, theirs()), "shoot 1 11", dice="1 3  4 1  2")
    assert (game.living(1), game.alive(11)) == ([2], 0)
    assert "overheats" in text(game)
    assert play(duel(our_tank(gun("hot")), theirs()), "shoot 1 11", dice="1").alive(1) == 1


def pinned(dice, **target):
    return shot(gun("pinning"), theirs(gun(), w=2, **target), dice)


def test_a_pinned_unit_shoots_but_stays_put_for_one_turn():
    game = play(pinned("3 4 1  4 5"), "end")
    for order in ("move 11 west 1", "run 11 west", "charge 11 1"):
        assert "is pinned" in refusal(game, order)
    game = play(game, "shoot 11 1", "end", "end", "move 11 west 1", dice="1")
    assert game.at(11) == (37, 18)


@pytest.mark.parametrize(
    ("dice", "rules"), [("3 4 1  4 4", ""), ("3 4 3", ""), ("3 4 1", "fearless")]
)
def test_a_unit_that_passes_or_is_unhurt_or_fearless_is_not_pinned(dice, rules):
    assert play(pinned(dice, rules=rules), "end", "move 11 west 1").at(11) == (37, 18)


def test_a_barrage_needs_no_line():
    def walled(weapon):
        state = duel(ours(weapon), theirs()).state
        table = replace(state.table, walls=(Rect(33, 10, 34, 26),))
        return Game(replace(state, scenario=replace(state.scenario, table=table)))

    assert play(walled(gun("barrage")), "shoot 1 11", dice="3 4 1").alive(11) == 0
    assert "clear line" in refusal(walled(gun()), "shoot 1 11")
    assert "shoots 6" in refusal(walled(gun("barrage", range=6)), "shoot 1 11")


def test_a_least_range():
    assert shot(gun(least_range=7), theirs(), "3 4 1").alive(11) == 0
    assert "too near" in refusal(duel(ours(gun(least_range=7.1)), theirs()), "shoot 1 11")


ROCKET = gun("once", name="Tank-hunter rocket", s=8, ap=2)
POPGUN = gun(name="Popgun", kind="pistol", range=12, s=3)


def test_a_gun_of_one_use_is_fired_only_by_name_and_only_once():
    game = duel(ours(gun(), ROCKET), theirs(count=2))
    assert play(game, "shoot 1 11", dice="3 3").alive(11) == 2
    game = play(game, "shoot 1 11 with rocket", "end", "end", dice="3 3  1 1")
    assert game.alive(11) == 1
    assert "no gun called “rocket”" in refusal(game, "shoot 1 11 with rocket")


def test_a_unit_with_only_a_gun_of_one_use_is_offered_it_by_name():
    game = duel(ours(ROCKET), theirs())
    assert "add “with tank hunter rocket”" in refusal(game, "shoot 1 11")
    assert "attack 1 11 with tank hunter rocket" in game.options


@pytest.mark.parametrize(
    "line",
    ["shoot 1 11 with POPGUN", "fire at 11 with 1 using the pop", "attack 1 11 with “popguns”."],
)
def test_a_named_gun_is_fired_by_its_bearers_and_the_rest_fire_their_best(line):
    pair = squad(1, [(30, 18), (30, 19.2)], model("", gun(), POPGUN), model("", gun()))
    game = play(duel(pair, theirs()), line, dice="1 1")
    assert [roll.label for roll in game.events[0].scene.rolls] == ["Popgun: to hit", "Gun: to hit"]
    assert parse(str(parse(line)[0])) == parse(line)


def test_a_named_gun_that_cannot_be_fired_is_refused():
    game = duel(ours(gun(name="Long gun"), gun(name="Long bow"), POPGUN, x=20), theirs())
    assert 'shoots 12" with Popgun' in refusal(game, "shoot 1 11 with popgun")
    assert "could be Long gun or Long bow" in refusal(game, "shoot 1 11 with long")
    assert "Did you mean “Popgun”?" in refusal(game, "shoot 1 11 with popgin")
    assert "no choice of weapon" in refusal(in_contact(), "attack 1 11 with sword")


SHELLS = gun(name="Shot", s=3, group="Cannon"), gun(name="Shell", s=8, group="Cannon")


def test_a_gun_fires_one_of_its_modes():
    game = duel(our_tank(*SHELLS, gun()), theirs())
    assert "Shot" not in dice_lines(play(game, "shoot 1 11", dice="1 1"))
    assert "Shell" not in dice_lines(play(game, "shoot 1 11 with shot", dice="1 1"))


def test_a_vehicle_loses_a_gun_with_all_its_modes():
    game = shot(gun(s=8), their_tank(*SHELLS, gun()), "3 6 3")
    assert [weapon.name for weapon in game.state.model((11, 1)).profile.weapons] == ["Gun"]


@pytest.mark.parametrize(
    ("weapons", "offered"),
    [
        ([gun()], []),
        ([gun(), gun(name="Short", range=3)], []),
        ([gun(), POPGUN], ["attack 1 11", "attack 1 11 with popgun"]),
        ([gun(), ROCKET], ["attack 1 11", "attack 1 11 with tank hunter rocket"]),
    ],
)
def test_a_weapon_is_offered_only_where_there_is_a_real_choice(weapons, offered):
    adjustments = RULES.orders[Attack].adjustments(
        duel(ours(*weapons), theirs()).state, Attack(1, 11)
    )
    assert [str(order) for each in adjustments for order, _ in each.variants] == offered
