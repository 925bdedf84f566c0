"""What holds for every order that the computer gives."""

from itertools import islice

import pytest
from msgspec.structs import replace

from engine.computer import choose
from engine.computer.matchup_odds import matchup_odds
from engine.computer.simulator.batch import play_and_summarise
from engine.computer.simulator.games import SimulatedGame
from engine.formats import saving
from engine.victory.crossing import Crossing
from engine.victory.survivors import Survivors
from tests.engine.computer.thinking import choice, match
from tests.engine.playing import new_game, play


class Sealed(dict):
    def __getitem__(self, side):
        raise AssertionError("the computer read private orders")


@pytest.mark.parametrize("scenario", ["skirmish", "cross-the-bridge"])
def test_a_saved_game_with_its_secrets_sealed_gets_the_same_order_after_a_restart(scenario):
    for step in islice(SimulatedGame(match(scenario), 3, 0).steps(), 20, 60, 10):
        matchup_odds.cache_clear()
        restored = saving.load_state(saving.dump(step.before))
        assert choose(replace(restored, private=Sealed()), "veteran") == step.order


@pytest.mark.parametrize(
    "played",
    [
        match("big-armies", east="recruit", turns=5),
        match("brick-bridge", west="recruit", turns=6),
        match(actions="either", counter="misses", turns=6),
        match("cross-the-bridge", east="random", turns="random", shunt="margin"),
    ],
    ids=lambda played: played.scenario.name,
)
def test_it_plays_a_whole_game_under_any_house_rules(played):
    record = play_and_summarise(played, 1, 0)
    assert (record.faults, bool(record.winner)) == ([], True)
    assert record.fallen


@pytest.mark.parametrize(
    ("scenario", "victory", "winner"),
    [("skirmish", Crossing("east"), "east"), ("cross-the-bridge", Survivors(), None)],
)
def test_it_plays_for_whatever_goal_the_scenario_sets(scenario, victory, winner):
    played = match(scenario, west="random", turns=10 if winner else 5)
    record = play_and_summarise(
        replace(played, scenario=replace(played.scenario, victory=victory)), 1, 0
    )
    assert not record.faults
    assert record.winner == winner or (winner is None and record.fallen)


def test_at_deployment_a_lone_character_joins_and_troops_board():
    game = play(new_game("cross-the-bridge", "iron-oath"), "deploy auto")
    assert choice(game) == "deploy auto"
    assert choice(play(game, "leave 1")).startswith("join 1 ")
    assert choice(play(game, "disembark 6")).startswith("embark ")
