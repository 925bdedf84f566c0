import pytest
from msgspec.structs import replace

from engine.core.scene import Burst, Cone
from tests.engine.battle.forces import (
    FLAMER,
    MORTAR,
    PISTOL,
    TROOPER,
    battle,
    marks,
    mixed,
    tank,
    text,
    troopers,
    unit,
)
from tests.engine.playing import play, refusal


def shelling(*others, weapon=MORTAR):
    return battle(troopers(1, (14, 18), weapons=[weapon]), unit(11, (30, 18)), *others)


def landed(game):
    return marks(game.events[0].scene, Burst)[0].at


@pytest.mark.parametrize(("trait", "reach"), [("blast", 2), ("large-blast", 3)])
def test_a_blast_hits_every_base_that_it_touches(trait, reach):
    others = unit(12, (30, 18 + reach)), unit(13, (30, 17.99 - reach)), unit(2, (30 + reach, 18))
    game = shelling(*others, weapon=replace(MORTAR, traits=(trait,)))
    game = play(game, "shoot 1 11", dice="5  6  6  6")
    assert [game.alive(number) for number in (11, 12, 13, 2)] == [0, 0, 1, 0]
    assert game.events[0].scene.outcome == "killed, and 2 others fall"


def test_a_blast_stays_on_a_five_and_drifts_on_a_four():
    assert landed(play(shelling(), "shoot 1 11", dice="5  1")) == (30, 18)
    game = play(shelling(), "shoot 1 11", dice="4  4 5  1 1")
    assert landed(game) == (30, 13)
    assert "no base is touched" in text(game)


@pytest.mark.parametrize(
    ("dice", "at"),
    [("2 4", (35, 18)), ("4 1", (30, 23)), ("5 4", (25, 18)), ("6 6", (29.13, 13.08))],
)
def test_the_bearing_of_a_drift(dice, at):
    assert landed(play(shelling(), "shoot 1 11", dice=f"1  4 5  {dice}")) == at


def test_bs_can_hold_a_blast_on_its_target_but_never_pulls_it_back():
    assert landed(play(shelling(), "shoot 1 11", dice="1  1 1  3 3  1")) == (30, 18)


def test_a_twin_blast_has_a_second_chance_to_stay():
    game = shelling(weapon=replace(MORTAR, traits=("blast", "twin")))
    assert landed(play(game, "shoot 1 11", dice="1 5  1")) == (30, 18)


def test_a_blast_goes_on_the_model_where_it_covers_most():
    target = unit(11, (30, 18), (32.5, 18), (34, 18), (35.5, 18))
    game = battle(troopers(1, (14, 18), weapons=[MORTAR]), target)
    assert landed(play(game, "shoot 1 11", dice="5  1 1 1")) == (34, 18)


def test_a_drifting_blast_strikes_a_tank_on_the_side_that_faces_the_gun():
    game = play(shelling(tank(12, (36, 18), facing=90)), "shoot 1 11", dice="1  4 5  2 4  6  5")
    assert game.alive(12) == 0


def test_a_blast_counts_the_bases_that_stood_there_when_the_attack_began():
    guns = [replace(TROOPER, weapons=(gun,)) for gun in (replace(PISTOL, range=30), MORTAR)]
    game = battle(mixed(1, [(14, 18), (14, 20)], guns), unit(11, (30, 18), (31.2, 18)))
    assert play(game, "shoot 1 11", dice="6 6  5  1 6").alive(11) == 0


def flaming(*others):
    return battle(troopers(1, (20, 18), weapons=[FLAMER]), *others)


def test_a_flame_reaches_eight_inches_with_no_roll_to_hit():
    game = play(flaming(unit(11, (29, 18))), "shoot 1 11", dice="2")
    assert game.alive(11) == 0
    assert marks(game.events[0].scene, Cone)[0].width == 3
    assert 'shoots 8"' in refusal(flaming(unit(11, (29.01, 18))), "shoot 1 11")


def test_a_flame_is_three_inches_wide_at_its_end_and_narrow_at_its_start():
    others = unit(12, (28.5, 20)), unit(13, (28.5, 15.98)), unit(14, (22, 19))
    game = play(flaming(unit(11, (25, 18)), *others), "shoot 1 11", dice="6 6")
    assert [game.alive(number) for number in (11, 12, 13, 14)] == [0, 0, 1, 1]


def test_a_flame_burns_friends_too():
    game = play(flaming(unit(11, (27, 18)), unit(2, (23, 18))), "shoot 1 11", dice="1 6")
    assert (game.alive(11), game.alive(2)) == (1, 0)


def test_a_model_uses_another_gun_rather_than_burn_a_friend():
    def fired(*friends, dice):
        game = battle(troopers(1, (20, 18), weapons=[PISTOL, FLAMER]), unit(11, (27, 18)), *friends)
        return play(game, "shoot 1 11", dice=dice).events[0].scene.rolls[0].label

    assert fired(dice="1") == "Flamer: to wound"
    assert fired(unit(2, (23, 18)), dice="1") == "Pistol: to hit"
