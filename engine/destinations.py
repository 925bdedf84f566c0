"""Destinations worth offering for an order that still needs one."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from engine.core import orders as o
from engine.core.geometry import BEARINGS, Direction
from engine.core.measuring import least_gap
from engine.core.options import target_label
from engine.core.sides import other
from engine.core.state import State
from engine.core.table import SQUARE, square_centre
from engine.core.units import Unit


class Way(NamedTuple):
    to: o.Destination
    label: str


def longest_move(state: State, unit: Unit) -> float:
    return max(model.profile.move for model in state.party_models(unit))


def ways(state: State, unit: Unit) -> Iterator[Way]:
    """Forward, then toward each enemy from the nearest, then the other directions."""
    forward: Direction = other(unit.side)
    yield Way(o.Heading(forward), f"Forward ({forward})")
    enemies = [each for each in state.on_table(other(unit.side)) if each.joined is None]
    if unit.on_table:
        enemies.sort(key=lambda enemy: least_gap(unit.models, enemy.models))
    for enemy in enemies[:15]:
        yield Way(o.Toward(enemy.id), f"Toward {target_label(state, unit, enemy.id)}")
    yield from (Way(o.Heading(each), each.capitalize()) for each in BEARINGS if each != forward)


def squares(state: State, unit: Unit) -> list[o.Spot]:
    """The squares of solid ground in a unit's zone, if it is deploying, else around it."""
    table = state.table
    barred = state.impassable
    names = (f"{column}{row}" for column in table.columns for row in table.rows)
    spots = [o.Spot(point, name) for name in names if (point := square_centre(name))]
    area = table.zone(unit.side) if state.deploying else table.area
    solid = [s for s in spots if area.holds(s.point) and not any(b.holds(s.point) for b in barred)]
    if state.deploying:
        return solid
    origin = state.units[unit.inside or unit.id].centre
    reach = longest_move(state, unit) + 1.5 * SQUARE
    return [spot for spot in solid if math.dist(spot.point, origin) <= reach]
