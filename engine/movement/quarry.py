"""What a charge is aimed at, and the places in which a charger touches it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from engine.core.geometry import EPSILON, Point, Rect
from engine.core.measuring import CONTACT
from engine.core.units import Model
from engine.movement.ground import disc
from engine.movement.manoeuvre import Mover
from engine.movement.paths import Disc
from engine.movement.room import Room

BERTH_GAP = 0.05
BERTHS = 24  # round one base; a multiple of six, since six bases fit round one of their size

Pair = tuple[float, Mover, Disc]  # a charger and a mark, after the gap between them


class ChargeTarget:
    """Its marks are the enemy's bases or, for the blockade, points along its outline."""

    def __init__(self, target: Sequence[Model] | Rect, chargers: Sequence[Mover]) -> None:
        if isinstance(target, Rect):
            points = [*(target.nearest(mover.start) for mover in chargers), *_outline(target)]
            self.marks: list[Disc] = [(x, y, 0) for x, y in dict.fromkeys(points)]
        else:
            self.marks = [disc(model) for model in target]

    def gap(self, at: Point, radius: float) -> float:
        return min(math.hypot(x - at.x, y - at.y) - size for x, y, size in self.marks) - radius

    def in_reach(self, chargers: Sequence[Mover]) -> list[Pair]:
        """Each charger and mark that a straight line would bring into contact, nearest first."""
        pairs, marks = [], self.marks
        for mover in chargers:
            _, (at_x, at_y), radius, allowance = mover
            reach = radius + allowance + CONTACT + EPSILON
            for mark in marks:
                x, y, size = mark
                x, y, limit = x - at_x, y - at_y, reach + size
                if x * x + y * y <= limit * limit:
                    pairs.append((math.hypot(x, y) - size - radius, mover, mark))
        return sorted(pairs, key=itemgetter(0))


def berths(room: Room, mark: Disc, radius: float, bearing: float = 0) -> list[Point]:
    """The places round a mark that no base covers, from a bearing on. See also `usable`."""
    x, y, size = mark
    return room.on_ring((x, y, size + radius + BERTH_GAP), radius, bearing, BERTHS)


def usable(room: Room, places: Iterable[Point], radius: float) -> Iterator[Point]:
    """Those that are still free once rounded. This is the slow part, so it is done as needed."""
    return (place for place in map(Point.rounded, places) if room.is_free(place, radius))


def _outline(area: Rect) -> Iterable[Point]:
    """Its corners, and points about an inch apart between them."""
    x0, y0, x1, y1 = area
    across, down = max(round(x1 - x0), 1), max(round(y1 - y0), 1)
    for i in range(across + 1):
        yield from (Point(x0 + (x1 - x0) * i / across, y) for y in (y0, y1))
    for i in range(1, down):
        yield from (Point(x, y0 + (y1 - y0) * i / down) for x in (x0, x1))
