"""The computer opponent: a client of the referee like any player."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from engine import referee
from engine.core import orders as o
from engine.core.dice import SeededDice
from engine.core.measuring import least_gap
from engine.core.refusals import Refusal
from engine.core.sides import other
from engine.core.state import State

Level = Literal["recruit", "veteran"]


def choose(state: State, level: Level) -> o.Order:
    """The next order of whichever side the game waits for. The referee accepts it."""
    assert state.waiting, "the game is over"
    for order in _wishes(state):
        try:
            referee.apply(state, state.waiting.who, order, SeededDice(0))
        except Refusal:
            continue
        return order
    return o.End()


def _wishes(state: State) -> Iterator[o.Order]:
    options = referee.options(state)
    yield from (option.order for option in options if option.usual)
    orders = [option.order for option in options]
    if state.pending:
        yield from orders
    yield from (order for order in orders if isinstance(order, o.Assault))
    enemies = state.on_table(other(state.side))
    for order in orders:
        if isinstance(order, o.Move) and enemies:
            ours = state.units[order.units[0]].models
            enemy = min(enemies, key=lambda unit: least_gap(ours, unit.models))
            yield replace(order, to=o.Toward(enemy.id))
