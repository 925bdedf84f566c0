import pytest

from tests.engine.battle.forces import (
    CARBINE,
    PLAIN_RULES,
    WALKER,
    hero,
    open_battle,
    passengers,
    transport,
    troopers,
    unit,
)
from tests.engine.playing import play, position, refusal


def last_turn(*units, **changes):
    return open_battle(*units, turn=7, side="east", **changes)


@pytest.mark.parametrize(("x", "winner"), [(59.51, "west"), (59.5, "east")])
def test_a_scoring_model_must_be_partly_in_the_zone(x, winner):
    assert play(last_turn(unit(1, (x, 18), traits="scoring")), "end").winner == winner


def test_the_game_ends_after_turn_seven_and_not_before():
    game = open_battle(unit(1, (70, 18), traits="scoring"), turn=6, side="east")
    assert play(game, "end", "end").winner is None
    assert play(game, "end", "end", "end").winner == "west"


@pytest.mark.parametrize(
    "arrival",
    [
        [unit(1, (70, 18))],
        [unit(1, (70, 18), of=WALKER, traits="walker scoring")],
        [unit(1, (58, 18), traits="scoring"), hero(2, (60, 18), joins=1, traits="scoring")],
    ],
)
def test_unmarked_units_vehicles_and_joined_characters_do_not_score(arrival):
    assert play(last_turn(*arrival), "end").winner == "east"


@pytest.mark.parametrize(("x", "winner"), [(58.01, "west"), (58, "east")])
def test_it_counts_from_inside_a_transport_that_is_partly_in_the_zone(x, winner):
    game = last_turn(transport(5, (x, 18)), passengers(1, 5, traits="scoring"))
    assert play(game, "end").winner == winner


@pytest.mark.parametrize(("dice", "winner"), [("3 4", "west"), ("4 4  1 1", "east")])
def test_a_fleeing_unit_does_not_score(dice, winner):
    game = last_turn(
        unit(1, (70, 18), (70, 20), traits="scoring"), troopers(11, (76, 18), weapons=[CARBINE])
    )
    assert play(game, "shoot 11 1", "end", dice=f"6 6  {dice}").winner == winner


def hunted(*at):
    units = (
        unit(1, *at, traits="scoring"),
        unit(2, (2, 2)),
        troopers(11, (40, 18), weapons=[CARBINE]),
    )
    return position(*units, scenario="cross-the-bridge", house=PLAIN_RULES, side="east")


def test_the_defenders_win_at_once_when_the_last_scoring_unit_is_destroyed():
    game = play(hunted((30, 18)), "shoot 11 1", dice="6 6")
    assert game.winner == "east"
    assert "over" in refusal(game, "end")


def test_but_not_while_it_flees_and_may_still_rally():
    game = play(hunted((30, 18), (30, 20)), "shoot 11 1", "end", dice="6 6  6 6  1 1  6 6  1 1")
    assert (game.winner, game.state.units[1].status.fleeing) == (None, True)


def test_the_house_rule_turns_sets_the_length():
    assert play(open_battle(house={"turns": 1}), "end", "end").winner == "east"


@pytest.mark.parametrize(("dice", "turns"), [("2", 5), ("3 3", 6), ("3 4", 7)])
def test_a_game_of_random_length(dice, turns):
    game = open_battle(house={"turns": "random"}, turn=5)
    game = play(game, *["end"] * 2 * (turns - 4), dice=dice)
    assert (game.winner, game.state.turn) == ("east", turns)
