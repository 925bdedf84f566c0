"""What is kept of one simulated game."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine import referee
from engine.computer.simulator import guarantees
from engine.computer.simulator.games import Game, Match, Player
from engine.core.geometry import Point
from engine.core.orders import Defend
from engine.core.refusals import BadSetup, Refusal
from engine.core.scene import Fallen, Kind
from engine.core.sides import Side, Winner, named
from engine.runner import Step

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


class Losses(NamedTuple):
    side: Side
    name: str
    models: int
    lost: int


@dataclass
class Record:
    players: dict[Side, Player]
    winner: Winner | None = None  # none if a fault cut the game short
    turns: int = 0
    orders: int = 0
    losses: dict[int, Losses] = field(default_factory=dict)
    rules: Counter[str] = field(default_factory=Counter)
    fallen: list[tuple[Side, Point]] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def record_game(match: Match, seed: int, number: int) -> Record:
    """Play a game and watch it. Only a match that cannot be set up raises anything."""
    game = Game(match, seed, number)
    began, record = game.state, Record(game.players)
    try:
        for step in game.steps():
            _watch(record, step, number)
            if record.orders == LONGEST_GAME:
                raise TimeoutError(f"no result after {LONGEST_GAME:,} orders")
    except BadSetup:
        raise
    except Refusal as refusal:
        record.faults.append(Fault(number, "refused order", named(str(refusal))))
    except Exception as error:  # one game's fault must not cost the report on all the others
        record.faults.append(Fault(number, "error", f"{type(error).__name__}: {error}"))
    state = game.state
    record.winner = state.result.winner if state.result else None
    record.turns = state.turn
    for unit in began.living():
        lost = len(unit.models) - len(state.units[unit.id].models)
        record.losses[unit.id] = Losses(unit.side, unit.name, len(unit.models), lost)
    return record


def _watch(record: Record, step: Step, game: int) -> None:
    record.orders += 1
    record.rules.update(_special_rules(step))
    record.fallen += [
        (mark.side, mark.piece.at)
        for event in step.events
        for mark in event.scene.marks
        if isinstance(mark, Fallen)
    ]
    record.faults += [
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
