"""Plays many games on every core, and keeps a summary of each."""

import os
import signal
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from engine import referee
from engine.computer.simulator import guarantees
from engine.computer.simulator.games import Player, SimulatedGame, Simulation
from engine.core.geometry import Point
from engine.core.refusals import BadSetup, Refusal
from engine.core.scene import Fallen, Kind
from engine.core.sides import Side, Winner, named
from engine.runner import Step
from engine.skirmish.attack import Defend

LONGEST_GAME = 20_000  # orders

SPECIAL_RULES: dict[Kind, str] = {
    "charge": "charge",
    "critical-miss": "critical miss",
    "dispute": "dispute",
    "shunt": "shunt",
    "split": "split unit",
    "run-over": "run-over",
    "flee": "flight",
    "explosion": "explosion",
    "blockade-wrecked": "blockade wrecked",
    "orbital-strike": "orbital strike",
}


class Fault(NamedTuple):
    game: int
    kind: Literal["error", "refused order", "broken guarantee"]
    text: str


class Casualties(NamedTuple):
    side: Side
    name: str
    models: int
    lost: int


@dataclass
class GameSummary:
    players: dict[Side, Player]
    winner: Winner | None = None  # none if a fault cut the game short
    turns: int = 0
    orders: int = 0
    losses: dict[int, Casualties] = field(default_factory=dict)
    rules: Counter[str] = field(default_factory=Counter)
    fallen: list[tuple[Side, Point]] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def play_and_summarise(simulation: Simulation, seed: int, number: int) -> GameSummary:
    """Play a game and watch it. Only a simulation that cannot be set up raises anything."""
    game = SimulatedGame(simulation, seed, number)
    began, summary = game.state, GameSummary(game.players)
    try:
        for step in game.steps():
            _watch(summary, step, number)
            if summary.orders == LONGEST_GAME:
                raise TimeoutError(f"no result after {LONGEST_GAME:,} orders")
    except BadSetup:
        raise
    except Refusal as refusal:
        summary.faults.append(Fault(number, "refused order", named(str(refusal))))
    except Exception as error:  # one game's fault must not cost the report on all the others
        summary.faults.append(Fault(number, "error", f"{type(error).__name__}: {error}"))
    state = game.state
    summary.winner = state.result.winner if state.result else None
    summary.turns = state.turn
    for unit in began.living():
        lost = len(unit.models) - len(state.units[unit.id].models)
        summary.losses[unit.id] = Casualties(unit.side, unit.name, len(unit.models), lost)
    return summary


def _watch(summary: GameSummary, step: Step, game: int) -> None:
    summary.orders += 1
    summary.rules.update(_special_rules(step))
    summary.fallen += [
        (mark.side, mark.piece.at)
        for event in step.events
        for mark in event.scene.marks
        if isinstance(mark, Fallen)
    ]
    summary.faults += [
        Fault(game, "broken guarantee", f"after “{step.order}”, {text}")
        for text in guarantees.broken(step)
    ]


def _special_rules(step: Step) -> Iterator[str]:
    for event in step.events:
        scene = event.scene
        if scene.kind in SPECIAL_RULES:
            yield SPECIAL_RULES[scene.kind]
        elif scene.kind == "lava":
            yield from ("lava death" for mark in scene.marks if isinstance(mark, Fallen))
    if isinstance(step.order, Defend):
        yield "choice of defence"
        best = next(option.order for option in referee.options(step.before) if option.usual)
        if best == Defend("parry"):
            yield "parry the better defence"


def simulate(
    simulation: Simulation, games: int, seed: int, jobs: int | None = None
) -> Iterator[GameSummary]:
    """The games in order, so that the number of processes changes nothing but the time."""
    play = partial(play_and_summarise, simulation, seed)
    workers = min(jobs or _cores(), games)
    if workers == 1:
        yield from map(play, range(games))
        return
    # Ctrl-C is for the parent to act on: each worker would print a traceback of its own.
    deaf = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(workers, initializer=deaf)
    try:
        yield from pool.map(play, range(games))
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
