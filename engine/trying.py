"""Tries an order out on the referee, to learn whether it is allowed and where it leads.

Advice is tried before it is given, so it holds no rule and cannot be wrong.
"""

from engine import referee
from engine.core import orders as o
from engine.core.dice import SeededDice
from engine.core.prose import inches
from engine.core.refusals import Refusal
from engine.core.state import State


class _Rolled(Exception):
    pass


class _NoDice:
    def roll(self, sides: int = 6) -> int:
        raise _Rolled


def accepted(state: State, order: o.Order) -> bool:
    """The referee refuses before it rolls, so the trial can stop at the first die."""
    assert state.waiting
    try:
        referee.apply(state, state.waiting.who, order, _NoDice())
    except Refusal:
        return False
    except _Rolled:
        pass
    return True


def rehearsed(state: State, order: o.Order) -> State | None:
    """Where an order might lead, with throw-away dice. None if it is refused."""
    assert state.waiting
    try:
        return referee.apply(state, state.waiting.who, order, SeededDice(0)).state
    except Refusal:
        return None


def advice(state: State, refused: o.Assault) -> str:
    """A sentence to append to the refusal, or nothing if the unit has no way to attack now."""
    charge = o.Charge(refused.unit, refused.target)
    if refused != charge and accepted(state, charge):
        return f" It can charge: “{charge}”."
    move = o.Move((refused.unit,), o.Toward(refused.target))
    if (moved := rehearsed(state, move)) and accepted(moved, refused):
        reach = min(model.profile.move for model in state.party_models(state.units[refused.unit]))
        return f" It can still move {inches(reach)}. Try “{move}; {refused}”."
    return ""
