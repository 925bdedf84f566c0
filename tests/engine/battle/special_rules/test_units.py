"""Each rule of a unit or a melee weapon, on both sides of its limit."""

import pytest

from engine.battle.army.gear import model_points
from engine.content.rulebook import rules_explained
from engine.core.refusals import BadSetup
from engine.core.special_rules import UNIT_RULES
from engine.core.weapon_rules import WEAPON_RULES
from tests.engine.battle.forces import TANK, hero
from tests.engine.battle.special_rules.arms import (
    blade,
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
)
from tests.engine.playing import play, refusal

HEAVY = gun(kind="heavy")
BOMB = blade("grenade", name="Bomb", s=8, ap=1)
PISTOL = gun("extra-attack", name="Pistol", kind="pistol", range=12)


def test_relentless():
    game = duel(ours(HEAVY, rules="relentless"), theirs(x=36))
    assert play(game, "move 1 east 2", "shoot 1 11", "charge 1 11", dice="1").kinds[-1] == "charge"
    game = duel(ours(HEAVY), theirs(x=36))
    assert "stands still" in refusal(play(game, "move 1 east 2"), "shoot 1 11")
    assert "after that shooting" in refusal(play(game, "shoot 1 11", dice="1"), "charge 1 11")


def test_one_relentless_model_fires_on_the_move_and_its_neighbour_does_not():
    pair = squad(1, [(30, 18), (30, 19.2)], model("relentless", HEAVY), model("", HEAVY))
    game = play(duel(pair, theirs()), "move 1 east 1", "shoot 1 11", dice="1")
    assert len(game.events[-1].scene.rolls[0].dice) == 1


@pytest.mark.parametrize(("rules", "fired"), [("", 1), ("guns", 2), ("guns 3", 3), ("guns 4", 3)])
def test_guns(rules, fired):
    game = play(
        duel(ours(gun(), gun(), gun(), rules=rules), theirs()), "shoot 1 11", dice="1 " * fired
    )
    assert len(game.events[0].scene.rolls[0].dice) == fired


@pytest.mark.parametrize(
    ("rules", "drives", "fired"),
    [("guns", 6, 2), ("guns", 6.1, 0), ("fast", 6, 3), ("fast", 6.1, 1), ("fast, guns", 12, 2)],
)
def test_a_tanks_fire_after_driving(rules, drives, fired):
    game = play(duel(our_tank(gun(), gun(), gun(), rules=rules), theirs()), f"move 1 east {drives}")
    if fired:
        shooting = play(game, "shoot 1 11", dice="1 " * fired)
        assert len(shooting.events[0].scene.rolls[0].dice) == fired
    else:
        assert "fires nothing" in refusal(game, "shoot 1 11")


def test_fleet():
    def after_running(*units):
        return play(duel(*units, theirs()), "run 1 east", dice="2")

    assert play(after_running(ours(rules="fleet")), "charge 1 11").kinds == ["charge"]
    assert "ran this turn" in refusal(after_running(ours()), "charge 1 11")
    slow_leader = hero(2, (30, 19.2), joins=1)
    assert "ran this turn" in refusal(
        after_running(ours(rules="fleet"), slow_leader), "charge 1 11"
    )


def dummy(**changes):
    """It strikes no blow, and never runs."""
    return theirs(**{"x": 34, "a": 0, "rules": "fearless"} | changes)


@pytest.mark.parametrize(
    ("charger", "dice", "alive", "shown"),
    [
        (ours(), "1 1", 1, ""),
        (ours(rules="rage"), "1 1 1", 1, "(rage)"),
        (ours(rules="rage 3"), "1 1 1 1", 1, "(rage)"),
        (ours(blade("extra-attack 2")), "1 1 1 1", 1, "(extra-attack)"),
        (ours(blade("extra-attack"), PISTOL), "1 1 1", 1, "(extra-attack)"),
        (ours(PISTOL), "1 1 1", 1, "(extra-attack)"),
        (ours(rules="furious"), "4 1  3 1", 0, "(furious)"),
        (ours(rules="furious"), "4 1  2", 1, "(furious)"),
        (ours(rules="hatred"), "1 1  4 1  4 1", 0, "(hatred)"),
        (ours(blade("master")), "1 1  4  4 1", 0, "(master)"),
        (ours(rules="hammer"), "4 1", 0, "Hammer"),
        (ours(blade("power", s=8), rules="hammer, furious"), "3  1 1", 1, "Hammer"),
        (ours(BOMB), "1 1", 1, "Blows"),
    ],
)
def test_the_turn_of_a_charge(charger, dice, alive, shown):
    game = play(duel(charger, dummy()), "charge 1 11", "end", dice=dice)
    assert game.alive(11) == alive
    assert shown in dice_lines(game)


@pytest.mark.parametrize(
    ("rules", "first_round"),
    [("rage", "1 1 1"), ("furious", "1 1"), ("hatred", "1 1 1 1"), ("hammer", "1  1 1")],
)
def test_in_the_second_round_a_charger_has_one_plain_blow(rules, first_round):
    game = play(duel(ours(rules=rules), dummy()), "charge 1 11", "end", dice=first_round)
    assert play(game, "end", dice="4 3").alive(11) == 1
    assert words(play(game, "end", dice="1")) == ""


def test_only_a_model_in_contact_has_a_hammer_hit():
    file = squad(1, [(28, 18), (26.8, 18)], model(count=2, a=0), rules="hammer")
    game = play(duel(file, dummy(x=35)), "charge 1 11", "end", dice="1  1 1")
    assert len(game.events[1].scene.rolls[0].dice) == 1


def test_counter_attack():
    game = duel(ours(a=0, rules="counter-attack"), dummy(a=1, rules="counter-attack"))
    game = play(game, "charge 1 11", "end", dice="1  1 1")
    assert "(counter-attack)" in dice_lines(game)
    assert "counter" not in dice_lines(play(game, "end", dice="1"))


@pytest.mark.parametrize(
    ("rules", "dice", "left"), [("", "4 1 4 1", (1, 0)), ("unwieldy", "4 4 1", (0, 1))]
)
def test_unwieldy(rules, dice, left):
    game = play(duel(ours(blade(rules), i=9), dummy(a=1, i=1)), "charge 1 11", "end", dice=dice)
    assert (game.alive(1), game.alive(11)) == left


def test_a_grenade_strikes_once_at_a_vehicle_or_a_monster():
    charger = ours(BOMB, a=3, rules="rage")
    assert play(duel(charger, their_tank(x=36)), "charge 1 11", "end", dice="3 4").alive(11) == 0
    monster = dummy(rules="monster, fearless", t=8)
    assert play(duel(charger, monster), "charge 1 11", "end", dice="4 4").alive(11) == 0


def test_stealth_is_no_help_against_blows():
    game = duel(ours(blade("power")), dummy(rules="stealth 3"))
    assert play(game, "charge 1 11", "end", dice="4 1 4").alive(11) == 0


@pytest.mark.parametrize(
    ("rules", "dice", "holds"),
    [("stubborn", "4 4", True), ("stubborn", "4 5  6 1", False), ("", "4 4  6 1", False)],
)
def test_stubborn(rules, dice, holds):
    game = play(duel(ours(), dummy(w=2, rules=rules)), "charge 1 11", "end", dice=f"4 1 4 1 {dice}")
    assert game.alive(11) == holds


def carrier(rules="", capacity=6):
    return squad(2, [(28, 18)], model(of=TANK), rules=f"transport, {rules}", capacity=capacity)


def test_bulky():
    def trolls(rules):
        return squad(1, [(31.5, 18), (31.5, 19.2)], model(count=2), rules=rules)

    assert play(duel(trolls("bulky 3"), carrier(), theirs()), "embark 1 2").state.units[1].inside
    assert "room for 8" in refusal(duel(trolls("bulky 4"), carrier(), theirs()), "embark 1 2")
    with pytest.raises(BadSetup, match="carries 6 models, not 8"):
        duel(squad(1, [], model(count=4), rules="bulky", rides=2), carrier(), theirs())


def test_assault_vehicle():
    def landed(rules):
        game = duel(squad(1, [], model(), rides=2), carrier(rules), theirs())
        return play(game, "move 2 east 2", "disembark 1 east")

    assert play(landed("assault-vehicle"), "charge 1 11").kinds == ["charge"]
    assert "had moved" in refusal(landed("assault-vehicle"), "run 1 east")
    assert "had moved" in refusal(landed(""), "charge 1 11")


def price(unit):
    (first,) = duel(unit, theirs()).state.units[1].models
    return model_points(first.profile, unit.entry.traits)


DRAWBACKS = {"hot", "once", "unwieldy", "grenade", "bulky", "hull"}


@pytest.mark.parametrize("rule", WEAPON_RULES.values(), ids=lambda rule: rule.word)
def test_a_weapons_rule_has_a_price(rule):
    weapon = blade if rule.only == "melee" or rule.word == "extra-attack" else gun
    ruled, plain = price(ours(weapon(rule.word, s=6))), price(ours(weapon(s=6)))
    assert ruled < plain if rule.word in DRAWBACKS else ruled > plain


@pytest.mark.parametrize("word", [word for word, rule in UNIT_RULES.items() if rule.personal])
def test_a_models_rule_has_a_price(word):
    kind = our_tank if UNIT_RULES[word].only == "vehicles" else ours
    ruled, plain = price(kind(gun(), gun(), rules=word)), price(kind(gun(), gun()))
    assert ruled < plain if word in DRAWBACKS else ruled > plain


def test_a_better_number_costs_more():
    assert price(ours(gun("rending 4"))) > price(ours(gun("rending")))
    assert price(ours(rules="rage 3")) > price(ours(rules="rage"))


def test_a_units_rules_are_explained_with_their_own_numbers():
    unit = duel(ours(gun("poison 3"), rules="feel-no-pain 4"), theirs()).state.units[1]
    assert rules_explained(unit) == [
        "feel-no-pain 4: It shrugs off an unsaved wound on a 4+, unless that wound kills outright.",
        "poison 3: It never needs more than a 3+ to wound.",
    ]
