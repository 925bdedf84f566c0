import pytest
from msgspec.structs import replace

from engine.computer.simulator import games, guarantees
from engine.computer.simulator.batch import play_and_summarise, simulate
from engine.computer.simulator.report import Share, report
from engine.core.dice import SeededDice
from engine.core.geometry import Point
from engine.core.play import Play
from engine.notation import parse
from engine.runner import Step
from tests.engine.battle.forces import open_battle, row, unit
from tests.engine.computer.thinking import match

SHORT = match(west="recruit", east="random", swap=True, turns=4)


def test_the_same_seed_gives_the_same_report_on_any_number_of_cores():
    def figures(seed, jobs):
        return report(SHORT, seed, list(simulate(SHORT, 4, seed, jobs)))

    assert figures(7, jobs=1) == figures(7, jobs=2)
    assert figures(7, jobs=1).losses != figures(8, jobs=1).losses


def test_swapped_players_are_credited_with_their_own_wins():
    records = [play_and_summarise(SHORT, 1, number) for number in range(3)]
    assert [each.players["west"] for each in records] == ["recruit", "random", "recruit"]
    for record in records:
        record.winner = "west"
    figures = report(SHORT, 1, records)
    assert figures.wins["west"].games == 3
    assert {name: won.games for name, won in figures.wins_by_player.items()} == {
        "recruit": 2,
        "random": 1,
    }


@pytest.mark.parametrize("scenario", ["skirmish", "cross-the-bridge"])
def test_every_loss_is_on_the_heat_map(scenario):
    record = play_and_summarise(match(scenario, "recruit", "recruit", turns=5), 2, 0)
    assert len(record.fallen) == sum(each.lost for each in record.losses.values()) > 0


@pytest.mark.parametrize(
    ("won", "low", "high"), [(0, 0, 0.2775), (5, 0.2366, 0.7634), (9, 0.5958, 0.9821)]
)
def test_the_interval_is_wilsons(won, low, high):
    assert Share.of(won, 10) == Share(won, won / 10, low, high)


def test_a_refused_order_and_an_error_are_counted_and_the_other_games_go_on(monkeypatch):
    def figures(player):
        monkeypatch.setattr(games, "choose", player)
        return report(SHORT, 1, list(simulate(SHORT, 2, 1, jobs=1)))

    refused = figures(lambda *_: parse("parry")[0])
    assert (refused.refused_orders, refused.errors) == (2, 0)
    assert refused.faults[1].startswith("Game 2, refused order: There is nothing to answer.")
    assert (
        figures(lambda *_: 1 / 0).faults[0] == "Game 1, error: ZeroDivisionError: division by zero"
    )


@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        ((27.2, 14), None),
        ((27.3, 14), 'model (1, 2) went 6.10", and may go 6"'),
        ((26.5, 14), "models (1, 1) and (1, 2) overlap"),
        ((26, 12.4), "model (1, 2) at 26,12.4 is not on solid ground"),
        ((22, 14), "unit 1 is no longer together"),
    ],
)
def test_a_broken_guarantee_is_noticed(second, complaint):
    before = open_battle(unit(1, *row(2, 20, 14))).state
    moved = Play(before, SeededDice(0))
    moved.place({(1, 1): Point(26, 14), (1, 2): Point(*second)})
    step = Step("west", parse("move 1 east")[0], before, moved.state, (), ())
    assert next(guarantees.broken(step), None) == complaint


def test_a_model_that_heals_is_noticed():
    before = open_battle(unit(1, (20, 14))).state
    healed = Play(before, SeededDice(0))
    healed.change(1, models=(replace(before.model((1, 1)), wounds=2),))
    step = Step("west", parse("end")[0], before, healed.state, (), ())
    assert list(guarantees.broken(step)) == ["model (1, 1) has 2 wounds, which it cannot have"]
