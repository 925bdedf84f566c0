"""Trying an order out on the referee, to learn whether it is allowed and where it leads."""

from engine import referee
from engine.core.dice import SeededDice
from engine.core.orders import Order
from engine.core.refusals import Refusal
from engine.core.state import State


class _Rolled(Exception):
    pass


class _NoDice:
    def roll(self, sides: int = 6) -> int:
        raise _Rolled


def accepted(state: State, order: Order) -> bool:
    """The referee refuses before it rolls, so the trial can stop at the first die."""
    assert state.waiting
    try:
        referee.apply(state, state.waiting.who, order, _NoDice())
    except Refusal:
        return False
    except _Rolled:
        pass
    return True


def rehearsed(state: State, order: Order) -> State | None:
    """Where an order might lead, with throw-away dice. None if it is refused."""
    assert state.waiting
    try:
        return referee.apply(state, state.waiting.who, order, SeededDice(0)).state
    except Refusal:
        return None
