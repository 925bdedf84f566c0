"""Giving one order to all the units that go the same way, since each order is a post."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from engine.computer.forces import Force
from engine.core import orders as o
from engine.core.state import State
from engine.trying import accepted

March = o.Move | o.Run | o.Advance


def in_company(
    state: State, order: March, others: Iterable[Force], wish: Callable[[Force], March | None]
) -> March | None:
    """The order for as many of like mind as the referee lets go together; None if it is refused."""
    units = list(order.units)
    for force in others:
        if force.may(type(order)) and wish(force) == replace(order, units=(force.id,)):
            units.append(force.id)
    while units:
        if accepted(state, shared := replace(order, units=tuple(sorted(units)))):
            return shared
        units.pop()
    return None
