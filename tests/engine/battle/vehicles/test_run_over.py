import pytest
from msgspec.structs import replace

from engine.content.library import bundled_scenario
from engine.core.geometry import Rect
from engine.core.measuring import least_gap
from engine.core.scene import Trail
from tests.engine.battle.forces import (
    CARBINE,
    LANCE,
    battle,
    block,
    conditions,
    hero,
    marks,
    open_battle,
    row,
    tank,
    troopers,
    unit,
    walker,
)
from tests.engine.playing import play, refusal


def rolling(*others, at=(24, 18), **changes):
    return battle(tank(5, at, weapons=[CARBINE]), *others, **changes)


def test_it_drives_straight_into_contact_and_that_is_its_move():
    game = play(rolling(unit(11, (30, 21))), "runover 5 11", dice="1 1")
    assert least_gap(game.state.units[5].models, game.state.units[11].models) <= 0.25
    assert game.state.units[5].facing == pytest.approx(116.6, abs=0.2)
    assert (game.kinds, marks(game.events[0].scene, Trail)[0].style) == (["run-over"], "track")
    assert "has moved" in refusal(game, "move 5 west")
    assert "attack 5 11" in game.options


def test_it_reaches_as_far_as_its_move():
    assert play(rolling(unit(11, (38.75, 18))), "runover 5 11", dice="1 1").at(5) == (36, 18)
    assert 'it can drive 12"' in refusal(rolling(unit(11, (38.76, 18))), "runover 5 11")


def test_a_tank_in_contact_needs_no_distance():
    assert play(rolling(unit(11, (26.7, 18))), "runover 5 11", dice="1 1").at(5) == (24, 18)


@pytest.mark.parametrize(("first", "dice"), [("move 5 east 1", ""), ("shoot 5 11", "1")])
def test_it_cannot_follow_a_move_or_a_shot(first, dice):
    assert "move" in refusal(play(rolling(unit(11, (30, 18))), first, dice=dice), "runover 5 11")


@pytest.mark.parametrize(("damage", "word"), [(2, "stunned"), (4, "immobile")])
def test_a_stunned_or_immobile_tank_cannot_run_over(damage, word):
    game = rolling(troopers(11, (30, 18), weapons=[LANCE]), side="east")
    game = play(game, "shoot 11 5", "end", dice=f"6 6 {damage}")
    assert word in refusal(game, "runover 5 11")


def test_a_tank_runs_over_in_its_own_turn_only():
    assert "waiting" in refusal(rolling(unit(11, (30, 18)), side="east"), "west: runover 5 11")


def test_what_is_in_the_way():
    table = replace(bundled_scenario("cross-the-bridge").table, walls=(Rect(28, 19.99, 29, 22),))
    target = unit(11, (34, 18))
    for obstacle, game in {
        "lava": rolling(unit(11, (18, 13)), at=(9, 8)),
        "a wall": rolling(target, table=table),
        "the blockade": rolling(unit(11, (50, 18)), at=(40, 18)),
        "unit 12": rolling(target, unit(12, (29, 20.49))),
    }.items():
        assert f"{obstacle} is in the way" in refusal(game, "runover 5 11")
    assert "runover 5 11" in rolling(target, unit(12, (29, 20.5))).options


def test_it_passes_friends_but_cannot_end_on_one():
    assert "runover 5 11" in rolling(unit(11, (34, 18)), unit(1, (27, 18))).options
    assert "end on a friend" in refusal(
        rolling(unit(11, (34, 18)), unit(1, (31, 18))), "runover 5 11"
    )


def test_it_aims_at_another_model_if_the_nearest_cannot_be_reached():
    game = rolling(unit(11, (34, 15), (35, 17), (35, 19.5), (35, 22)), unit(1, (31, 14)))
    assert play(game, "runover 5 11", dice="1 1").at(5).y > 16


def test_one_die_of_hits_for_ten_models_and_two_for_eleven_with_a_character():
    ten = unit(11, *block(10, 30))
    assert play(rolling(ten), "runover 5 11", dice="2  2 2").alive(11) == 8
    game = rolling(ten, hero(12, (35, 18), joins=11))
    assert play(game, "runover 5 11", dice="2 1  2 2 2").alive(11) == 7


def test_the_hits_are_strength_ten_ap_two_with_all_wounds_before_any_save():
    game = rolling(troopers(11, *block(4, 30), save=2, invulnerable=5, t=5, w=2))
    assert play(game, "runover 5 11", dice="3  2 1 2  5 4").alive(11) == 3


def test_exactly_three_quarters_is_not_enough():
    game = play(rolling(unit(11, *block(4, 30))), "runover 5 11", dice="3  2 2 2")
    assert "more than 75%" in refusal(game, "runover 5 11")


def test_more_earns_another_and_this_can_repeat_within_the_rest_of_its_move():
    others = unit(12, (36, 18)), unit(13, (38.75, 18)), unit(14, (40, 18))
    game = play(rolling(unit(11, *block(5, 30)), *others), "runover 5 11", dice="4  2 2 2 2")
    assert "may run over again" in conditions(game, 5)
    assert game.events[0].details[-1].startswith("It killed over 75%, and may")
    game = play(game, "runover 5 11", "runover 5 12", "runover 5 13", dice="1 2  1 2  1 2")
    assert game.at(5) == (36, 18)
    assert 'it can drive 0"' in refusal(game, "runover 5 14")


def test_the_same_unit_can_be_run_over_again_wherever_its_survivors_stand():
    target = unit(11, *row(4, 38.5)), hero(12, (43.3, 18), joins=11, invulnerable=None)
    game = play(rolling(*target), "runover 5 11", dice="4  2 2 2 2")
    assert play(game, "runover 5 12", dice="1 2").alive(12) == 0


def test_wrecking_the_blockade_is_not_told_as_a_share_of_a_unit():
    game = play(rolling(at=(40, 18)), "runover 5 blockade", dice="1  6  5")
    assert game.events[0].details[-1].startswith("It made a wreck, and may run over again")


def test_a_tank_that_touches_a_fight_is_not_said_to_fight():
    game = rolling(unit(1, (27.9, 18)), unit(11, (26.7, 18)))
    fight = play(game, "end", dice="1 1").events[0].scene
    assert fight.headline == "Unit #1 fights Unit #11"


def test_shooting_gives_up_another_run_over():
    game = rolling(unit(11, (28, 18)), unit(12, (34, 18)))
    game = play(game, "runover 5 11", "shoot 5 12", dice="1 2  1")
    assert "has shot" in refusal(game, "runover 5 12")


@pytest.mark.parametrize(("facing", "armour"), [(270, "13+"), (0, "11+"), (90, "10+")])
def test_against_a_tank_the_hits_penetrate_the_side_that_was_struck(facing, armour):
    game = play(rolling(tank(11, (32, 18), facing=facing)), "runover 5 11", dice="1  6  5")
    assert game.events[0].scene.rolls[1].needs == armour
    assert "may run over again" in conditions(game, 5)


def test_a_walker_is_struck_on_its_front():
    game = play(rolling(walker(11, (18, 18))), "runover 5 11", dice="1  1")
    assert game.events[0].scene.rolls[1].needs == "12+"


def test_survivors_are_not_locked_with_the_tank_but_strike_it():
    game = play(rolling(troopers(11, (30, 18))), "runover 5 11", "end", dice="1 1  4 1")
    assert "fight" in game.kinds
    assert "move 11" in game.options


def test_a_unit_of_tanks_drives_abreast():
    game = open_battle(tank(5, (64, 10), (64, 15)), unit(11, (72, 10)))
    game = play(game, "runover 5 11", dice="1 2")
    assert (game.at(5, 1), game.at(5, 2)) == ((69.5, 10), (69.5, 15))
