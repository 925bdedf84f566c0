"""Which unit goes first when one order moves several."""

import math
from collections.abc import Sequence

from engine.core.geometry import BEARINGS, Point, Rect, direction
from engine.core.orders import Destination, Heading, Spot
from engine.core.state import State
from engine.core.units import Model, middle
from engine.movement.course import route, travel_distance
from engine.movement.destinations import marks_of
from engine.movement.paths import length


def foremost_first(
    state: State, parties: Sequence[Sequence[Model]], to: Destination
) -> list[Sequence[Model]]:
    """The order in which units that share an order move: the one with least far to go is first."""
    if len(parties) < 2:
        return list(parties)
    return sorted(parties, key=lambda party: round(_still_to_go(state, party, to), 2))


def _still_to_go(state: State, party: Sequence[Model], to: Destination) -> float:
    centre, radius = middle(party), min(model.radius for model in party)
    if isinstance(to, Heading):
        east, south = (round(part, 2) for part in direction(BEARINGS[to.direction]))
        if east and south:
            return -centre.x * east - centre.y * south
        x, y = state.table.width, state.table.depth
        edge = Rect(x * (east > 0), y * (south > 0), x * (east >= 0), y * (south >= 0))
        way = travel_distance(state, centre, edge, radius, through_blockade=True)
        return edge.distance(centre) if way is None else way
    if isinstance(to, Spot):
        goal = to.point
    elif any(model.unit == to.target for model in party):
        return 0  # its own move will be refused, but that need not stop the others
    else:
        marks = [Point(x, y) for x, y, _ in marks_of(state, party, to.target)]
        goal = min(marks, key=lambda mark: math.dist(mark, centre))
    path = route(state, centre, goal, radius)
    return length(path) + math.dist(path[-1], goal)
