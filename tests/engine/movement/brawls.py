"""Seeded battles in which nothing happens but movement and a few losses."""

import random

from msgspec.structs import replace

from engine.core.geometry import BEARINGS, Point
from engine.core.orders import Heading, Spot, Toward
from engine.core.sides import SIDES, other
from engine.movement.deploying import plan_army
from tests.engine.movement.positions import FOOT, RIDER, TANK, party, placed, position, unit

HORDE = [(30, FOOT)] * 4 + [(12, FOOT)] * 2 + [(6, RIDER)] + [(1, TANK)] * 4
GARRISON = [(30, FOOT)] + [(10, FOOT)] * 6 + [(5, RIDER)] + [(1, TANK)] * 3


def deployed(west, east, **terrain):
    """Two armies, each a list of sizes and profiles, set up by `deploy auto`."""
    units = [unit(number, *entry) for number, entry in (*enumerate(west, 1), *enumerate(east, 51))]
    state = position(*units, **terrain)
    for side in SIDES:
        parties = [party(state, each.id) for each in state.living(side)]
        state = placed(state, plan_army(state, parties, side))
    return state


def any_destination(state, side, chance):
    """Mostly at the enemy, so that the armies meet and crowd."""
    table = state.table
    anywhere = Point(chance.uniform(0, table.width), chance.uniform(0, table.depth)).rounded()
    destinations = [
        Heading(other(side)),
        Toward(chance.choice(state.on_table(other(side))).id),
        Heading(chance.choice(list(BEARINGS)), chance.choice([None, 1.0, 3.5])),
        Spot(anywhere),
    ]
    return chance.choices(destinations, [6, 3, 1, 2])[0]


def any_formation(chance):
    return chance.choice([None] * 12 + ["line", "column", "block", "loose"])


def with_a_loss(state, number, chance: random.Random):
    """One model fewer, which now and then leaves a unit no longer together."""
    models = list(state.units[number].models)
    if len(models) > 1:
        models.remove(chance.choice(models))
    thinned = replace(state.units[number], models=tuple(models))
    return replace(state, units=state.units | {number: thinned})
