"""The figures of many games."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist, fmean

from msgspec import Struct

from engine.computer.simulator.batch import GameSummary
from engine.computer.simulator.games import Player, Simulation
from engine.core.scenario import House
from engine.core.sides import SIDES, Side

CONFIDENCE = 0.95
FAULTS_QUOTED = 10


class Share(Struct, frozen=True):
    """So many of the games, with the Wilson interval of the chance behind it."""

    games: int
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, games: int, among: int) -> "Share":
        z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
        middle = (games + z * z / 2) / (among + z * z)
        half = z * math.sqrt(games * (among - games) / among + z * z / 4) / (among + z * z)
        figures = (games / among, middle - half, middle + half)
        return cls(games, *(round(abs(figure), 4) for figure in figures))


class Length(Struct, frozen=True):
    mean: float
    least: int
    most: int

    @classmethod
    def of(cls, lengths: Sequence[int]) -> "Length":
        return cls(round(fmean(lengths), 2), min(lengths), max(lengths))


class UnitLosses(Struct, frozen=True):
    unit: int
    side: Side
    name: str
    models: int
    lost: float  # on average
    destroyed: float  # the share of games


class Frequency(Struct, frozen=True):
    games: int  # in which it came up
    share: float
    times: int  # in all


class SimulationReport(Struct, frozen=True, kw_only=True):
    scenario: str
    house: House
    armies: dict[Side, str]
    players: dict[Side, Player]
    swap: bool
    games: int
    seed: int
    wins: dict[str, Share]  # by side, and draws
    wins_by_player: dict[Player, Share]  # empty if both sides have the same
    turns: Length
    orders: Length
    losses: list[UnitLosses]
    rules: dict[str, Frequency]
    errors: int
    refused_orders: int
    broken_guarantees: int
    faults: list[str]  # the first few, in words


def report(simulation: Simulation, seed: int, summaries: Sequence[GameSummary]) -> SimulationReport:
    games = len(summaries)
    winners = Counter(summary.winner for summary in summaries)
    victors = Counter(r.players[side] for r in summaries for side in SIDES if r.winner == side)
    rivals = simulation.players.values() if len(set(simulation.players.values())) > 1 else ()
    faults = [fault for summary in summaries for fault in summary.faults]
    kinds = Counter(fault.kind for fault in faults)
    return SimulationReport(
        scenario=simulation.scenario.name,
        house=simulation.scenario.house,
        armies={side: army.name for side, army in simulation.armies.items()},
        players=simulation.players,
        swap=simulation.swap,
        games=games,
        seed=seed,
        wins={winner: Share.of(winners[winner], games) for winner in ("west", "east", "draw")},
        wins_by_player={player: Share.of(victors[player], games) for player in rivals},
        turns=Length.of([summary.turns for summary in summaries]),
        orders=Length.of([summary.orders for summary in summaries]),
        losses=[_losses(summaries, unit) for unit in summaries[0].losses],
        rules=_frequencies(summaries),
        errors=kinds["error"],
        refused_orders=kinds["refused order"],
        broken_guarantees=kinds["broken guarantee"],
        faults=[f"Game {f.game + 1}, {f.kind}: {f.text}" for f in faults[:FAULTS_QUOTED]],
    )


def _losses(summaries: Sequence[GameSummary], unit: int) -> UnitLosses:
    side, name, models, _ = summaries[0].losses[unit]
    lost = [summary.losses[unit].lost for summary in summaries]
    destroyed = lost.count(models) / len(lost)
    return UnitLosses(unit, side, name, models, round(fmean(lost), 2), round(destroyed, 4))


def _frequencies(summaries: Sequence[GameSummary]) -> dict[str, Frequency]:
    games = Counter(rule for summary in summaries for rule in summary.rules)
    times = sum((summary.rules for summary in summaries), Counter[str]())
    return {
        rule: Frequency(games[rule], round(games[rule] / len(summaries), 4), times[rule])
        for rule in sorted(games)
    }
