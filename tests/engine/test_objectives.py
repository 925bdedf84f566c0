"""Victory by objectives."""

import pytest

from engine.core.geometry import Point
from engine.core.onlooker import scene_of
from engine.core.sides import named
from engine.victory.objectives import Objectives
from tests.engine.battle.forces import battle, tank, troopers
from tests.engine.playing import placed, play, position

FLAGS = Objectives((Point(18, 12), Point(10, 4)))
AWAY = (32, 20)


def last_turn(west, east):
    units = placed(1, west, type="melee"), placed(11, east, type="melee")
    return position(*units, victory=FLAGS, turn=10, side="east")


def standing(game):
    first = scene_of(game.state).objectives[0]
    return "contested" if first.contested else first.holder


@pytest.mark.parametrize(
    ("west", "east", "holder"),
    [
        ((18, 15.5), AWAY, "west"),
        ((18, 15.51), AWAY, None),
        ((18, 12), (21.5, 12), "contested"),
        ((18, 12), (21.51, 12), "west"),
    ],
)
def test_a_base_within_three_inches_holds_unless_an_enemy_s_is_too(west, east, holder):
    assert standing(last_turn([west], [east])) == holder


@pytest.mark.parametrize(
    ("west", "east", "winner", "why"),
    [
        ([(18, 12)], [AWAY, (32, 22)], "west", "West holds 1 objective to 0."),
        ([(18, 12)], [(10, 4), (10, 6)], "east", "The sides hold 1 objective each, and East has"),
        ([(18, 12)], [(20, 12)], "draw", "The sides hold no objective, and are level"),
    ],
)
def test_more_objectives_win_and_then_more_left(west, east, winner, why):
    game = last_turn(west, east)
    assert (scene_of(game.state).score.leader or "draw") == winner
    result = play(game, "end").state.result
    assert result.winner == winner
    assert named(result.reason).startswith(why)


def test_the_score_says_how_many_each_holds():
    score = scene_of(last_turn([(18, 12)], [AWAY]).state).score
    assert (score.west, score.east) == ("holds 1", "holds 0")


def test_only_a_scoring_unit_holds_and_anything_contests():
    def table(*units):
        return battle(*units, victory=FLAGS, blockade=None)

    scorers, far = troopers(1, (18, 14), traits="scoring"), troopers(11, (70, 18))
    assert standing(table(scorers, far)) == "west"
    assert standing(table(troopers(1, (18, 14)), far)) is None
    assert standing(table(scorers, tank(11, (22, 14.5)))) == "contested"
