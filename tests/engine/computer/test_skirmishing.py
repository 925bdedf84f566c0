import pytest

from engine.core.geometry import Point
from tests.engine.computer.thinking import choice, whole_turn
from tests.engine.playing import new_game, play, position
from tests.engine.squads import cavalry, in_contact, melee, ranged, tank

LEVELS = ("recruit", "veteran")


@pytest.mark.parametrize("level", LEVELS)
def test_squads_that_march_the_same_way_share_an_order(level):
    game = position(melee(1, 4, 8), melee(2, 4, 16), tank(11, 33))
    assert whole_turn(game, level)[1] == ["move 1,2 18,12", "end"]


def test_the_veteran_shoots_at_what_cannot_strike_back():
    game = position(ranged(1, 17), ranged(11, 20, 14), melee(12, 20.5, 9.5))
    assert choice(game) == "attack 1 12"


def test_only_the_recruit_throws_cavalry_at_a_full_squad():
    game = position(cavalry(1, 14), melee(2, 3, 3), melee(11, 20))
    assert choice(game, "recruit") == "charge 1 11"
    assert "charge 1 11" not in whole_turn(game)[1]


def test_the_veteran_finishes_off_a_weak_squad_rather_than_the_nearest():
    game = position(tank(1, 17), melee(11, 19, 8), melee(12, 20, 15, size=2))
    assert choice(game) == "charge 1 12"


def test_it_gambles_in_the_last_turn_only_if_it_is_behind():
    ahead = in_contact(melee, melee, melee(2, 3, 3, size=1), turn=10, side="west")
    behind = in_contact(melee, melee, melee(12, 33, 3, size=1), turn=10, side="west")
    assert "attack 1 11" not in whole_turn(ahead)[1]
    assert "attack 1 11" in whole_turn(behind)[1]


def test_when_level_it_makes_for_the_centre():
    game, _ = whole_turn(position(tank(1, 9), tank(11, 34), turn=10))
    assert game.state.units[1].centre == pytest.approx(Point(12.45, 12), abs=0.1)


@pytest.mark.parametrize("level", LEVELS)
def test_it_defends_by_the_odds(level):
    many = play(in_contact(), "attack 1 11")
    last = play(position(melee(1, 17.5), ranged(11, 18.6, size=1)), "attack 1 11")
    assert (choice(many, level), choice(last, level)) == ("counter", "parry")


def test_it_suggests_the_usual_result_and_accepts_any():
    fumbled = play(in_contact(), "attack 1 11", "parry", dice="1 1 2 2 2 2")
    assert choice(fumbled) == "suggest casualty"
    assert choice(play(fumbled, "suggest stumble")) == "accept"


def test_it_moves_no_more_squads_than_big_armies_allows():
    game = play(new_game("big-armies"), "deploy auto", "deploy auto", dice="3")
    after, orders = whole_turn(game)
    moved = [n for n in range(1, 9) if after.at(n) != game.at(n)]
    assert len(moved) == 3
    assert len(orders) <= 4
