"""One-line hints for a player's first game, each given once, when it matters."""

from collections.abc import Callable
from typing import NamedTuple

from engine import referee
from engine.core import orders as o
from engine.core.sides import other
from engine.core.state import State
from engine.core.victory import victory_of
from engine.store.tables import SeatRow


class Hint(NamedTuple):
    text: str
    matters: Callable[[State, list[o.Order]], bool]


def _at(decision: str, text: str) -> Hint:
    return Hint(text, lambda state, _: bool(state.waiting and state.waiting.decision == decision))


def _may(kind: type, text: str) -> Hint:
    return Hint(text, lambda _, orders: any(isinstance(order, kind) for order in orders))


def _must_cross(state: State, _: list[o.Order]) -> bool:
    return victory_of(state.scenario).goal_zone() == other(state.side) and not state.pending


HINTS = {
    "deploy": _at("deploy", "“Deploy for me” sets your units up sensibly, in one tap."),
    "defence": _at(
        "defence", "A Parry may save your minifigs. A Counter-attack hits back instead."
    ),
    "suggestion": _at(
        "suggestion", "You suggest what their Critical Miss costs. They may dispute it."
    ),
    "response": _at(
        "response", "Moderators settle a dispute. Lose two, and you must accept from then on."
    ),
    "fling": _at("fling", "You won the shunt, so you say where their model flies."),
    "split": _at("split", "A unit that regroups spends its moves on that, until it is together."),
    "orders": _at("orders", "“Give orders” shows each move and its odds before you confirm it."),
    "cross": Hint("Only scoring units win this. Keep them moving, every turn.", _must_cross),
    "attack": _may(o.Attack, "You can attack now. A unit that has attacked cannot then move."),
    "charge": _may(o.Charge, "An enemy is close enough to charge. Check the odds first."),
    "shunt": _may(o.Shunt, "A shunt can fling them into the lava, but a loser can be flung too."),
    "runover": _may(o.RunOver, "A tank can run a unit over. Over 10 models take two dice of hits."),
}


def next_hint(seat: SeatRow, state: State) -> str:
    if not seat.hints:
        return ""
    orders = [option.order for option in referee.options(state)]
    for key in seat.hints:
        if key in HINTS and HINTS[key].matters(state, orders):
            seat.hints = [each for each in seat.hints if each != key]
            return HINTS[key].text
    return ""
