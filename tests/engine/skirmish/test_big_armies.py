import pytest

from engine.core.dice import BadDice
from tests.engine.playing import new_game, play, position, refusal
from tests.engine.squads import melee


def armies(west, east=1, **setup):
    """Lone minifigs in two files. Squad 1 is in contact with 11, and the others can charge."""
    ours = [melee(n, 17.5 if n == 1 else 15, 2 * n, size=1) for n in range(1, west + 1)]
    theirs = [melee(10 + n, 18.6, 2 * n, size=1) for n in range(1, east + 1)]
    return position(*ours, *theirs, **setup)


def test_a_d4_says_how_many_squads_may_move():
    game = play(armies(5, dice="2"), "move 4 west 1", "move 5 west 1")
    assert "lets 2 squads move this turn, so no more may" in refusal(game, "move 3 west 1")
    assert game.options == ["attack 1 11", "end"]


def test_each_squad_of_a_list_counts():
    game = armies(5, dice="3")
    assert "only 3 more may" in refusal(game, "move 2-5 west 1")
    assert "no more may" in refusal(play(game, "move 3-5 west 1"), "move 2 west 1")


def test_attacks_are_not_limited():
    game = play(armies(5, dice="1"), "move 5 west 1")
    assert play(game, "attack 1 11").waiting == "east defence"


def test_a_charge_is_a_move():
    game = armies(5, dice="1")
    assert "Big Armies" in refusal(play(game, "move 5 west 1"), "charge 2 11")
    assert "Big Armies" in refusal(play(game, "charge 2 11", "parry", dice="2"), "move 5 west 1")


def test_a_charge_from_contact_is_no_move():
    game = play(armies(5, dice="1"), "charge 1 11", "parry", dice="2")
    assert play(game, "move 5 west 1").at(5) == (14, 10)


def test_a_squad_that_moved_and_died_still_counts():
    game = play(armies(5, dice="1"), "charge 2 11", "counter", dice="2  6")
    assert game.alive(2) == 0
    assert "Big Armies" in refusal(game, "move 5 west 1")


def test_each_side_rolls_afresh_at_the_start_of_each_of_its_turns():
    game = play(armies(5, dice="1"), "move 5 west 1", "end", "end", dice="4 2")
    assert play(game, "move 4,5 west 1").at(5) == (13, 10)


def test_a_side_with_no_more_squads_than_the_die_moves_them_all():
    game = play(armies(5, 2, dice="1"), "end", dice="2")
    assert game.events[-1].scene.outcome == "every squad may move"
    assert play(game, "move 11,12 east 1").kinds == ["move"]


def test_the_die_has_four_sides():
    with pytest.raises(BadDice, match="A d4 has no 5"):
        armies(5, dice="5")


@pytest.mark.parametrize(
    ("west", "east", "setting", "on"),
    [
        (4, 4, "auto", False),
        (5, 1, "auto", True),
        (1, 5, "auto", True),
        (2, 2, "on", True),
        (5, 5, "off", False),
    ],
)
def test_the_rule_is_on_when_either_side_starts_with_more_than_four(west, east, setting, on):
    game = armies(west, east, house={"big_armies": setting}, dice="1")
    assert any(event.scene.rolls for event in game.events) == on


def test_the_rule_stays_on_after_losses():
    game = play(armies(5, dice="1"), "attack 1 11", "counter", "end", "end", dice="2 6  1 1")
    assert len(game.state.living("west")) == 4
    assert "Big Armies" in refusal(game, "move 4,5 west 1")


def test_the_first_d4_is_rolled_when_deployment_ends():
    game = play(new_game("big-armies"), "deploy auto", "deploy auto", dice="3")
    assert game.events[-1].scene.outcome == "3 squads may move"
