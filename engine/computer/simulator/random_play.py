"""Random legal play: the yardstick that the computer's levels are measured against."""

import random

from msgspec.structs import replace

from engine import referee
from engine.core import orders as o
from engine.core.geometry import BEARINGS, Point
from engine.core.sides import other
from engine.core.state import State
from engine.trying import accepted


def random_order(state: State, chance: random.Random) -> o.Order:
    """Any of the options, each as likely as the next. Units are deployed automatically."""
    orders = [option.order for option in referee.options(state)]
    if state.deploying:
        return o.DeployAuto() if o.DeployAuto() in orders else o.End()
    while True:
        order = chance.choice(orders)
        if not isinstance(order, o.Travel):
            return order
        order = replace(order, to=_somewhere(state, chance))
        if accepted(state, order):
            return order


def _somewhere(state: State, chance: random.Random) -> o.Destination:
    """Half of all moves are forward, so that the armies meet."""
    table, enemy = state.table, other(state.side)
    anywhere = Point(chance.uniform(0, table.width), chance.uniform(0, table.depth))
    enemies = [unit for unit in state.on_table(enemy) if unit.joined is None]
    choices: list[o.Destination] = [
        o.Heading(enemy),
        o.Toward(chance.choice(enemies).id),
        o.Heading(chance.choice(list(BEARINGS))),
        o.Spot(anywhere.rounded()),
    ]
    return chance.choice(choices)
