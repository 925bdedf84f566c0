"""The score says who would win if the game ended now, and by what measure."""

import pytest

from engine.core.sides import named
from engine.core.turns import losing_warning
from engine.core.victory import score_of, victory_of
from tests.engine.battle.forces import battle, passengers, transport, troopers, unit
from tests.engine.playing import new_game, play, position, random_game
from tests.engine.squads import melee, squad

DEFENDER = unit(11, (80, 2))


def told(game):
    return named(score_of(game.state).words)


def test_fewer_models_lead_if_more_of_their_units_survives():
    game = position(squad("cavalry", 1, at=[(4, 6), (4, 8), (4, 10)]), melee(11, 30, size=5))
    score = score_of(game.state)
    assert (score.leader, score.west, score.east) == ("west", "1 unit", "0.83 units")
    assert told(game).startswith("West leads: 1 unit left to 0.83 (tie-break: 0 bases to 0")


def test_the_centre_breaks_a_tie():
    game = position(melee(1, 4), melee(11, 19))
    assert score_of(game.state).east == "1 unit · centre 6"
    assert told(game) == "East leads: 1 unit each, and 6 bases to 0 at the centre."


def test_nobody_leads_a_level_game_or_one_that_is_being_deployed():
    level = position(melee(1, 4), melee(11, 32))
    assert told(level).startswith("The game is level")
    for game in (level, new_game("cross-the-bridge")):
        assert score_of(game.state).leader is None


def test_whoever_has_won_is_the_leader_whatever_the_table_says():
    game = play(position(melee(1, 18), melee(11, 32, size=1)), "resign")
    assert (score_of(game.state).leader, told(game)) == ("east", "")


def test_a_crossing_names_the_nearest_by_the_way_that_it_must_walk():
    by_the_lava, on_the_road = (
        unit(1, (11, 1), traits="scoring"),
        unit(2, (8, 18), traits="scoring"),
    )
    game = battle(by_the_lava, on_the_road, unit(3, (40, 18)), DEFENDER)
    assert score_of(game.state).west == '51.5" to go'
    assert told(game) == (
        "East leads, and would win now: West has no scoring unit in the goal. "
        'Nearest: Unit #2, 51.5" to go.'
    )


def test_a_flier_goes_straight():
    game = battle(unit(1, (11, 1), traits="scoring flies"), DEFENDER)
    assert score_of(game.state).west == '48.5" to go'


def test_a_crossing_names_the_units_that_are_in_even_as_passengers():
    riders, next_up = passengers(1, 5, traits="scoring"), troopers(2, (55, 18), traits="scoring")
    game = battle(transport(5, (64, 18)), riders, next_up, DEFENDER)
    assert (score_of(game.state).leader, score_of(game.state).west) == ("west", "#1 is in")
    assert told(game).endswith('Unit #1 is in the goal. Next: Unit #2, 4.5" to go.')


def test_every_scene_of_a_game_agrees_with_the_rule_that_decides_it():
    leaders = set()
    for step in random_game(3):
        if step.after.turn and not step.after.result and step.events:
            winner = victory_of(step.after.scenario).final_result(step.after).winner
            assert (step.events[-1].scene.score.leader or "draw") == winner
            leaders.add(winner)
    assert len(leaders) > 1


@pytest.mark.parametrize(
    ("turns", "turn", "x", "opening"),
    [
        (7, 6, 50, ""),
        (7, 7, 50, "This is your last turn"),
        (7, 7, 62, ""),
        ("random", 5, 50, "This may be your last turn"),
        ("random", 7, 50, "This is your last turn"),
    ],
)
def test_a_side_that_is_behind_in_its_last_turn_is_warned(turns, turn, x, opening):
    runners = unit(1, (x, 18), traits="scoring")
    game = battle(runners, DEFENDER, house={"turns": turns, "first": "west"}, turn=turn)
    assert losing_warning(game.state).partition(",")[0] == opening
