"""The veteran among terrain: it takes cover, goes round a marsh, and plays for objectives."""

import math

import pytest
from msgspec.structs import replace

from benchmarks.blind import choose_blindly
from engine import referee
from engine.computer.estimates import ForceMatchup
from engine.computer.forces import Survey
from engine.computer.matchup_odds import expected_losses
from engine.computer.simulator import guarantees
from engine.computer.simulator.batch import play_and_summarise
from engine.content.library import bundled_scenario
from engine.core import orders as o
from engine.core.geometry import Point, Rect
from engine.core.sight import cover_of
from engine.core.table import Terrain
from engine.core.units import middle
from engine.core.victory import victory_of
from engine.rulesets import rules_of
from engine.runner import Step
from engine.victory.objectives import Objectives
from tests.engine.computer.thinking import match, whole_turn
from tests.engine.playing import placed, play, position

FLAGS = Objectives((Point(18, 12), Point(16, 4), Point(20, 20)))


def squad(number, kind, x, y):
    """Two files of three, around a point."""
    places = [(x + east, y + south) for east in (-0.6, 0.6) for south in (-1.2, 0, 1.2)]
    return placed(number, places, type=kind)


def among(*units, pieces=(), **changes):
    terrain = tuple(Terrain.usual(kind, Rect(*area)) for kind, *area in pieces)
    table = replace(bundled_scenario("skirmish").table, terrain=terrain)
    return position(*units, table=table, **changes)


def holders(game):
    return [marker.holder for marker in victory_of(game.state.scenario).markers(game.state)]


@pytest.mark.parametrize(
    "piece", [("crater", 19, 9, 23, 15), ("barricade", 17, 6, 18, 18), ("wood", 12, 9, 16, 15)]
)
def test_its_estimate_of_a_volley_counts_cover_as_the_referee_does(piece):
    def harm(*pieces):
        state = among(squad(1, "ranged", 15, 12), squad(11, "melee", 20, 12), pieces=pieces).state
        survey = Survey(state)
        matchup = ForceMatchup(survey.rules, survey.forces[1], survey.forces[11])
        (exact,) = expected_losses(rules_of(state).odds(state, o.Attack(1, 11)))
        return matchup.fire(matchup.gap).harm, exact.harm

    (guess, exact), (bare_guess, bare_exact) = harm(piece), harm()
    assert guess / bare_guess == pytest.approx(exact / bare_exact, abs=0.05)


@pytest.mark.parametrize("north", [6.5, 13.5])
def test_it_takes_cover_from_archers(north):
    archers = squad(11, "ranged", 23, 12), squad(12, "ranged", 23, 16), squad(13, "ranged", 23, 8)
    game = among(squad(1, "tank", 17, 12), *archers, pieces=[("crater", 14, north, 18, north + 4)])
    after, _ = whole_turn(game)
    assert cover_of(after.state, after.state.units[1], after.state.units[11].models)


def test_it_goes_round_a_marsh_and_gets_there_sooner_than_by_wading():
    def march(think):
        marsh = ("marsh", 6, 10.5, 17, 20)
        game = among(squad(1, "tank", 3, 10), squad(11, "tank", 34, 22), pieces=[marsh])
        for _ in range(4):
            game = play(think(game), "end")
        return math.dist(middle(game.state.units[1].models), (18, 12))

    wading = march(lambda game: play(game, "move 1 18,12", "end"))
    assert march(lambda game: whole_turn(game)[0]) < wading - 3


def test_it_sends_a_squad_to_each_objective():
    ours = squad(1, "melee", 6, 5), squad(2, "melee", 6, 12), squad(3, "melee", 6, 19)
    game = among(*ours, squad(11, "tank", 34, 2), victory=FLAGS, house={"turns": 4})
    for _ in range(3):
        game = play(whole_turn(game)[0], "end")
    assert holders(game) == ["west"] * 3


def test_with_the_last_word_it_spoils_the_enemy_s_objective_and_keeps_its_own():
    theirs = squad(1, "tank", 15, 12), squad(2, "tank", 16, 4)
    ours = squad(11, "melee", 20, 20), squad(12, "ranged", 25, 12), squad(13, "ranged", 23, 4)
    game = among(*theirs, *ours, victory=FLAGS, turn=10, side="east")
    assert holders(game) == ["west", "west", "east"]
    after, _ = whole_turn(game)
    assert (holders(after), after.winner) == ([None, None, "east"], "east")


def test_the_blind_copy_does_not_give_a_charge_that_the_marsh_forbids():
    marsh = ("marsh", 6, 0, 12, 24)
    game = among(
        squad(1, "melee", 11, 4), squad(11, "ranged", 17, 4), pieces=[marsh], victory=FLAGS
    )
    assert "charge 1 11" not in game.options
    assert referee.accepted(game.state, choose_blindly(game.state))


def test_the_simulator_notices_a_move_that_was_not_slowed():
    units = squad(1, "melee", 6, 12), squad(11, "melee", 30, 12)
    order, marshy = o.Move((1,), o.Heading("east")), among(*units, pieces=[("marsh", 0, 0, 8, 24)])
    for game, faults in ((marshy, 0), (among(*units), 6)):
        step = Step("west", order, marshy.state, play(game, str(order)).state, (), ())
        assert len(list(guarantees.broken(step))) == faults


@pytest.mark.parametrize(
    ("scenario", "house"),
    [
        ("three-flags", {"turns": 3}),
        ("ruined-outpost", {"turns": 3, "terrain": "light", "points": 250}),
    ],
)
def test_a_whole_game_has_no_fault(scenario, house):
    summary = play_and_summarise(match(scenario, east="recruit", **house), 1, 0)
    assert (summary.faults, bool(summary.winner)) == ([], True)
