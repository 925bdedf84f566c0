import pytest
from msgspec.structs import replace

from engine.core.refusals import Gone
from tests.engine.battle.forces import (
    CARBINE,
    FIST,
    FLAMER,
    LANCE,
    MORTAR,
    battle,
    open_battle,
    tank,
    troopers,
    unit,
)
from tests.engine.playing import play, refusal


def siege(*others, at=(20, 18), weapon=LANCE, **changes):
    return battle(troopers(1, at, weapons=[weapon]), *others, **changes)


@pytest.mark.parametrize(
    ("dice", "stands", "hits"),
    [("3", True, 0), ("4 4", True, 1), ("4 5", False, 0), ("5 2", True, 1), ("5 3", False, 0)],
)
def test_it_has_armour_13_and_being_unarmed_and_immobile_is_wrecked_by_a_3(dice, stands, hits):
    game = play(siege(), "shoot 1 blockade", dice=f"3 {dice}")
    assert bool(game.state.blockade) is stands
    assert game.kinds == ["blockade-hit"] + ["blockade-wrecked"] * (not stands)
    assert game.events[0].scene.blockade.hits == hits


def test_a_miss_is_only_a_shot():
    assert play(siege(), "shoot 1 blockade", dice="1").kinds == ["shoot"]


def test_it_has_the_same_armour_behind():
    assert play(siege(at=(55, 18)), "shoot 1 blockade", dice="3 3").state.blockade.hits == 0


def test_it_never_explodes():
    game = play(siege(unit(11, (48.5, 18))), "shoot 1 blockade", dice="3 6 6")
    assert (game.state.blockade, game.alive(11)) == (None, 1)


def test_range_and_line_go_to_its_nearest_point_in_view():
    assert "attack 1 blockade" in siege(at=(27.5, 13), weapon=CARBINE).options
    assert '18.1" from the blockade' in refusal(
        siege(at=(27.49, 13), weapon=CARBINE), "shoot 1 blockade"
    )
    assert "clear line" in refusal(siege(tank(2, (22.5, 14)), at=(20, 14)), "shoot 1 blockade")


@pytest.mark.parametrize(("weapon", "dice"), [(MORTAR, "5"), (FLAMER, "")])
def test_a_template_hits_it_once(weapon, dice):
    game = siege(at=(40, 18), weapon=replace(weapon, s=9))
    assert play(game, "shoot 1 blockade", dice=f"{dice} 5 3").state.blockade is None


def test_it_stops_the_lines_of_both_sides():
    game = siege(troopers(11, (52, 18), weapons=[LANCE]))
    assert "clear line" in refusal(game, "shoot 1 11")
    assert "clear line" in refusal(play(game, "end"), "shoot 11 1")


def test_it_can_be_charged_and_is_hit_automatically_without_locking_anybody():
    game = play(siege(at=(42, 18), weapon=FIST), "charge 1 blockade")
    assert play(game, "end", dice="6 1  3").state.blockade is None
    game = play(game, "end", "end", dice="1 1  1")
    assert "move 1" in game.options


def test_it_can_be_run_over_and_wrecking_it_earns_another_go():
    game = battle(tank(1, (40, 18)), unit(11, (52, 18)))
    game = play(game, "runover 1 blockade", dice="1  4  3")
    assert game.state.blockade is None
    assert play(game, "runover 1 11", dice="1 2").alive(11) == 0


def test_it_cannot_be_shunted():
    assert "cannot be shunted" in refusal(siege(at=(42, 18)), "shunt 1 blockade")


def test_the_defenders_cannot_attack_it():
    game = battle(troopers(11, (52, 18), weapons=[LANCE]), side="east")
    assert "your own" in refusal(game, "shoot 11 blockade")


@pytest.mark.parametrize("verb", ["shoot", "charge", "shunt"])
def test_once_it_is_gone_an_attack_on_it_is_pointless(verb):
    with pytest.raises(Gone):
        play(open_battle(troopers(1, (42, 18), weapons=[LANCE])), f"{verb} 1 blockade")


def test_the_late_attack_removes_it_after_easts_third_turn_and_hurts_nothing_else():
    game = play(siege(unit(11, (48.5, 18)), turn=2), "end", "end", "end")
    assert game.state.blockade
    game = play(game, "end")
    assert (game.state.blockade, game.alive(11)) == (None, 1)
    assert "orbital-strike" in game.kinds


def test_there_is_no_late_attack_on_a_wrecked_blockade():
    assert "orbital-strike" not in play(open_battle(turn=3, side="east"), "end").kinds


def test_the_defenders_own_blast_can_wreck_it():
    gunner = troopers(11, (30, 18), weapons=[replace(MORTAR, s=9)])
    game = battle(gunner, unit(1, (44.5, 18)), side="east")
    assert play(game, "shoot 11 1", dice="5  1  5 3").state.blockade is None


def test_an_explosion_does_not_harm_it():
    game = play(siege(tank(11, (43, 18))), "shoot 1 11", dice="6 6 6  6")
    assert (game.kinds, game.state.blockade.hits) == (["shoot", "explosion"], 0)
