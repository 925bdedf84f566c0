"""One-line hints for a player's first game, each given once, when it matters."""

from collections.abc import Callable
from typing import NamedTuple

from engine import referee
from engine.core import orders as o
from engine.core.sides import other
from engine.core.state import State
from engine.core.victory import victory_of
from engine.rulesets import ORDER_RULES, RULE_SETS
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
    **{
        name: _at(name, decision.hint)
        for rules in RULE_SETS.values()
        for name, decision in rules.decisions.items()
        if decision.hint
    },
    "orders": _at("orders", "“Give orders” shows each move and its odds before you confirm it."),
    "cross": Hint("Only scoring units win this. Keep them moving, every turn.", _must_cross),
    "attack": _may(o.Attack, "You can attack now. A unit that has attacked cannot then move."),
    "charge": _may(o.Charge, "An enemy is close enough to charge. Check the odds first."),
    **{rule.kind.verb: _may(rule.kind, rule.hint) for rule in ORDER_RULES if rule.hint},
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
