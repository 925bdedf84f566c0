import pytest

from engine.core.scene import Trail
from tests.engine.battle.forces import (
    CARBINE,
    battle,
    block,
    conditions,
    hero,
    marks,
    open_battle,
    status,
    tank,
    text,
    unit,
    walker,
)
from tests.engine.playing import play, refusal


@pytest.mark.parametrize(
    ("mover", "far"),
    [
        (unit(1, (20, 18)), 6),
        (unit(1, (20, 18), move=9), 9),
        (walker(1, (20, 18)), 6),
        (tank(1, (20, 18)), 12),
    ],
)
def test_move_is_six_inches_unless_the_profile_says_otherwise(mover, far):
    assert play(battle(mover), "move 1 east").at(1) == (20 + far, 18)


def test_a_unit_with_its_characters_goes_at_the_pace_of_the_slowest():
    game = battle(unit(1, (20, 18), move=12), hero(2, (20, 16.5), joins=1))
    assert play(game, "move 1 east").at(1) == (26, 18)


def test_a_move_ends_an_inch_from_every_enemy():
    game = battle(unit(1, (20, 18)), unit(11, (26, 18)))
    assert play(game, "move 1 24,18").at(1) == (24, 18)
    assert play(game, "move 1 24.3,18").at(1).x <= 24.05


def test_attackers_keep_an_inch_from_the_blockade_and_defenders_need_not():
    assert play(battle(unit(1, (42, 18))), "move 1 east").at(1).x == pytest.approx(44.5, abs=0.03)
    game = battle(unit(11, (52, 18)), side="east")
    assert play(game, "move 11 west").at(11).x == pytest.approx(48.5, abs=0.03)


def test_a_flier_passes_over_anything_but_lands_on_solid_ground():
    game = battle(unit(1, (43, 18), traits="flies", move=12), unit(11, (49, 18)))
    assert play(game, "move 1 east").at(1) == (55, 18)
    assert "lava" in refusal(game, "move 1 K2")


def test_nobody_enters_lava_by_choice():
    game = battle(unit(1, (30, 14)))
    assert "lava" in refusal(game, "move 1 H2")
    assert "lava" in refusal(game, "run 1 H2")
    assert "lava" in refusal(game, "advance 1 H2")
    assert play(game, "move 1 north").at(1).y == pytest.approx(12.5, abs=0.03)


def test_a_run_is_one_die_of_inches_more():
    game = play(battle(unit(1, (20, 18))), "move 1 east", "run 1 east", dice="4")
    assert game.at(1) == (30, 18)
    assert conditions(game, 1) == ("moved", "ran")


def test_advance_is_a_move_and_a_run_with_one_picture():
    game = play(battle(unit(1, (20, 18))), "advance 1 east", dice="3")
    assert (game.at(1), game.kinds) == ((29, 18), ["run"])
    assert "has run" in refusal(game, "run 1 east")


def test_a_tank_that_advances_only_moves():
    game = battle(tank(1, (20, 18)))
    assert play(game, "advance 1 east").at(1) == (32, 18)
    assert "A tank cannot run" in refusal(game, "run 1 east")


def test_several_units_roll_foremost_first_and_share_a_picture():
    game = battle(unit(1, (14, 18)), unit(2, (24, 18)), tank(3, (20, 21.5)))
    game = play(game, "advance 1-3 east", dice="1 5")
    assert [game.at(n).x for n in (1, 2, 3)] == [25, 31, 32]
    (event,) = game.events
    assert sorted(t.style for t in marks(event.scene, Trail)) == ["track", "walk", "walk"]


def test_a_run_too_short_to_find_room_is_spent_all_the_same():
    game = battle(unit(1, (44.5, 18), traits="flies"))
    assert play(game, "run 1 east", dice="6").at(1) == (50.5, 18)
    game = play(game, "run 1 east", dice="1")
    assert (game.at(1), conditions(game, 1)) == ((44.5, 18), ("ran",))
    assert "no move" in text(game)


@pytest.mark.parametrize(
    ("first", "dice", "then", "reason"),
    [
        ("move 1 east 1", "", "move 1 east", "has moved"),
        ("move 1 east 1", "", "advance 1 east", "can still “run”"),
        ("run 1 west", "1", "move 1 east", "must come before"),
        ("run 1 west", "1", "shoot 1 11", "either shoots or runs"),
        ("run 1 north", "1", "charge 1 11", "ran this turn"),
        ("run 1 north", "1", "shunt 1 11", "ran this turn"),
        ("shoot 1 11", "1", "move 1 east", "must come before"),
        ("shoot 1 11", "1", "run 1 east", "either shoots or runs"),
        ("attack 1 11", "1", "shoot 1 11", "shoots once"),
        ("charge 1 11", "", "shoot 1 11", "comes before the charge"),
        ("charge 1 11", "", "run 1 west", "must come before"),
        ("charge 1 11", "", "move 1 west", "must come before"),
        ("charge 1 11", "", "charge 1 11", "charges or shunts once"),
    ],
)
def test_each_step_comes_once_and_in_order(first, dice, then, reason):
    game = battle(unit(1, (20, 18), weapons=[CARBINE]), tank(11, (26, 18)))
    assert reason in refusal(play(game, first, dice=dice), then)


def test_a_new_turn_brings_a_new_move():
    game = play(battle(unit(1, (20, 18))), "move 1 east", "end", "end", "move 1 east")
    assert game.at(1) == (32, 18)


@pytest.mark.parametrize("order", ["move 1 west", "run 1 west", "shoot 1 12", "charge 1 12"])
def test_contact_locks_a_unit(order):
    def at(x):
        return battle(unit(1, (20, 18), weapons=[CARBINE]), unit(11, (x, 18)), unit(12, (20, 22)))

    assert "locked in a fight with Unit #11" in refusal(at(21.25), order)
    assert order.replace("shoot", "attack").removesuffix(" west") in at(21.26).options


def test_a_locked_unit_cannot_be_shot_at():
    game = battle(unit(1, (20, 18)), unit(11, (21, 18)), unit(2, (14, 14), weapons=[CARBINE]))
    assert "cannot be shot at" in refusal(game, "shoot 2 11")


def test_a_tank_is_never_locked_and_locks_nobody():
    game = open_battle(tank(1, (20, 18), weapons=[CARBINE]), unit(11, *block(3, 22.5)))
    assert play(game, "move 1 west 4").at(1) == (16, 18)
    assert "attack 1 11" in game.options
    game = open_battle(tank(1, (20, 18)), unit(11, (22.5, 18)), side="east")
    assert play(game, "move 11 east").at(11) == (28.5, 18)


def test_a_tank_faces_the_way_it_last_moved():
    game = play(open_battle(tank(1, (70, 18))), "move 1 north 3")
    assert game.state.units[1].facing == 0


def test_a_unit_flies_only_if_its_characters_do():
    def across(traits):
        ours = unit(1, (44, 18), traits="flies"), hero(2, (44, 16), joins=1, traits=traits)
        return play(battle(*ours), "move 1 east").at(1).x > 48

    assert (across("flies"), across("")) == (True, False)


def test_a_run_too_ends_an_inch_from_the_enemy():
    game = play(battle(unit(1, (20, 18)), unit(11, (26, 18))), "run 1 toward 11", dice="6")
    assert game.at(1).x == pytest.approx(24, abs=0.05)


def test_a_tank_that_is_told_six_inches_drives_no_farther_and_may_fire():
    game = battle(tank(5, (20, 18), weapons=[CARBINE]), unit(1, (24.5, 18)), unit(11, (36, 18)))
    game = play(game, "move 5 east 6")
    assert 5 < status(game, 5).drove <= 6
    assert "attack 5 11" in game.options
