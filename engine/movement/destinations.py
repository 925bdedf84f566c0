"""What a destination names on the table, and the refusal of one that no unit could go to."""

import math
from collections.abc import Sequence

from engine.core.geometry import BEARINGS, Point
from engine.core.orders import Heading, Spot, Target
from engine.core.prose import inches
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.table import square_centre
from engine.core.units import Model
from engine.movement.ground import disc, terrain
from engine.movement.paths import Disc


def named_point(state: State, start: Point, to: Spot | Heading) -> Point:
    """The point that a spot, or a heading with a distance, names. It is on solid ground."""
    table = state.table
    if isinstance(to, Spot):
        point, name = to.point, str(to)
    else:
        assert to.inches is not None
        point = start.along(BEARINGS[to.direction], to.inches)
        name = f"{inches(to.inches)} {to.direction}"
    if not table.area.holds(point):
        fault = f'is off the table, which is {table.width:g}" by {table.depth:g}"'
    elif any(area.holds(point) for area in table.lava):
        fault = "is in the lava, which no model enters by choice"
    elif any(area.holds(point) for area in table.walls):
        fault = "is inside a wall"
    elif state.blockade and state.blockade.area.holds(point):
        fault = "is inside the blockade, which stops both sides' moves"
    else:
        return point
    if isinstance(to, Heading):
        advice = f"Say just “{to.direction}” to go as far as it can."
    else:
        advice = _nearest_square(state, start, point)
    raise Illegal(f"{name} {fault}. {advice}")


def marks_of(state: State, models: Sequence[Model], target: Target) -> list[Disc]:
    """The bases of a unit to go toward or, for the blockade, its nearest point to each model."""
    if target == "blockade":
        if not state.blockade:
            raise Illegal("There is no blockade on the table. Name a square or a direction.")
        return [(*state.blockade.area.nearest(model.at), 0) for model in models]
    unit = state.unit(target)
    if unit.inside is not None:
        unit = state.units[unit.inside]
    if not unit.on_table:
        raise Illegal(f"Unit {target} is not on the table. Name a square or a direction.")
    if any(model.unit == unit.id for model in models):
        raise Illegal(
            f"Unit {models[0].unit} cannot move toward itself. "
            "Name another unit, a square or a direction."
        )
    return [disc(model) for model in state.party_models(unit)]


def _nearest_square(state: State, start: Point, point: Point) -> str:
    """Of squares that are about as near to the point, the one on the unit's side of it."""
    table, land = state.table, terrain(state, 0.5)
    point = table.area.nearest(point)
    squares = [
        (math.dist(centre, point) + math.dist(centre, start) / 2, name)
        for name in (f"{column}{row}" for column in table.columns for row in table.rows)
        if (centre := square_centre(name)) and land.allows(centre)
    ]
    return f"Name a place on solid ground{f', such as {min(squares)[1]}' if squares else ''}."
