import pytest

from tests.engine.playing import play, position, refusal
from tests.engine.squads import cavalry, far_apart, melee


def result(*squads):
    return play(position(*squads, turn=10, side="east"), "end")


def duel():
    return position(melee(1, 17.5, size=1), melee(11, 18.6, size=1))


def test_a_side_with_no_minifigs_left_loses_at_once():
    game = play(duel(), "attack 1 11", "parry", dice="6 6 1")
    assert (game.winner, game.waiting, game.options) == ("west", None, [])
    assert game.kinds[-2:] == ["attack", "result"]
    assert refusal(game, "end") == "The game is over."


def test_a_side_can_lose_in_its_own_turn():
    assert play(duel(), "attack 1 11", "counter", dice="2 6").winner == "east"


def test_the_game_ends_after_easts_tenth_turn():
    game = play(far_apart(turn=9, side="east"), "end", "end")
    assert (game.state.turn, game.waiting) == (10, "east orders")
    assert play(game, "end").winner == "west"


@pytest.mark.parametrize(("on_foot", "winner"), [(3, "west"), (4, "draw"), (5, "east")])
def test_each_squad_counts_as_the_share_of_it_that_survives(on_foot, winner):
    assert result(cavalry(1, 4, size=2), melee(11, 30, size=on_foot)).winner == winner


def test_shares_are_added_exactly():
    sixths = [melee(n, 4, 3 * n, size=1) for n in range(1, 4)] + [melee(4, 4, 20, size=3)]
    assert result(*sixths, melee(11, 30)).winner == "draw"


def test_strength_comes_before_the_centre():
    game = result(melee(1, 4), melee(11, 18, size=5))
    assert game.state.result.reason == "{west} has more units left: 1 to 0.83."


@pytest.mark.parametrize(("x", "winner"), [(24.5, "east"), (24.51, "draw")])
def test_if_level_a_base_partly_within_six_inches_of_the_centre_counts(x, winner):
    assert result(melee(1, 4, size=1), melee(11, x, size=1)).winner == winner


def test_at_the_centre_bases_count_rather_than_shares():
    assert result(melee(1, 15, size=4), cavalry(11, 21, size=2)).winner == "west"
